//! `surefoot metrics`

use std::num::NonZeroU16;
use std::process::ExitCode;

use clap::Args;
use surefoot_service::Settings;
use surefoot_store::Figures;

use super::Ending;
use crate::cli::Global;
use crate::output::Output;
use crate::output::style::{FAINT, STRONG, counted, duration, paint};

#[derive(Debug, Args)]
pub struct Metrics {
    /// How many days to take, today included, in UTC
    #[arg(long, value_name = "N", default_value = "30")]
    days: NonZeroU16,
    /// Only the runs in this environment
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
}

impl Metrics {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        let settings = Settings::load(global.flags())?;
        let (store, days) = (settings.store().await?, self.days.get());
        let metrics = store.metrics(days.into(), self.env.as_deref(), settings.costs).await?;
        if !output.is_json() {
            let attempts = counted(metrics.total.counts.attempts as usize, "attempt");
            output.say(&paint(
                STRONG,
                &format!("{attempts} in the last {}", counted(days.into(), "day")),
            ));
            for (name, value, note) in lines(&metrics.total) {
                let value = value.unwrap_or_else(|| "–".to_owned());
                output.say(&format!("  {name:<22}{value:>10}  {}", paint(FAINT, &note)));
            }
        }
        output.document(&metrics);
        Ok(ExitCode::SUCCESS)
    }
}

fn lines(figures: &Figures) -> [(&'static str, Option<String>, String); 12] {
    let counts = figures.counts;
    // Rounded down, so that 100% means all.
    let percent = |rate: Option<f64>| {
        rate.map(|rate| format!("{:.1}%", (rate * 1000.0 + 1e-9).floor() / 10.0))
    };
    let dollars = |usd: f64| format!("${usd:.4}");
    let of_all = |part: u64| format!("{part} of {}", counts.attempts);
    let each = |usd: Option<f64>| {
        format!("{}per completed task", usd.map(|usd| dollars(usd) + " ").unwrap_or_default())
    };
    let unpriced = match counts.unpriced_calls {
        0 => String::new(),
        calls => format!(", without {}", counted(calls as usize, "unpriced call")),
    };
    let browser_time = figures.browser_ms_per_completion.map(|ms| duration(ms as u64));
    let tool_calls = figures.tool_calls_per_completion.map(|calls| format!("{calls:.1}"));
    [
        ("Verified completion", percent(figures.verified_completion_rate), of_all(counts.passed)),
        (
            "False claims caught",
            Some(counts.false_claims.to_string()),
            format!("of {} of success", counted(counts.claims as usize, "claim")),
        ),
        (
            "Field accuracy",
            percent(figures.field_accuracy),
            format!("{} of {} with an expected value", counts.fields_right, counts.fields_expected),
        ),
        (
            "Retries",
            Some(counts.retries.to_string()),
            format!("in {}", counted(counts.retried as usize, "attempt")),
        ),
        (
            "Recovery rate",
            percent(figures.recovery_rate),
            format!("{} of those passed", counts.recovered),
        ),
        ("Median time", figures.median_ms.map(duration), "of attempts that passed".to_owned()),
        ("Approval rate", percent(figures.approval_rate), of_all(counts.approved)),
        ("Rescue rate", percent(figures.rescue_rate), of_all(counts.rescued)),
        ("Model cost", figures.model_usd_per_completion.map(dollars), each(None) + &unpriced),
        ("Browser time", browser_time, each(figures.browser_usd_per_completion)),
        ("Tool calls", tool_calls, each(figures.tool_usd_per_completion)),
        ("Evidence complete", percent(figures.evidence_completeness), of_all(counts.evidenced)),
    ]
}
