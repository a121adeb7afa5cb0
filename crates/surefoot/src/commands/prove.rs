//! `surefoot prove`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use surefoot_discovery::prove::{Loss, Proof, Verdict, prove};
use surefoot_service::{ServiceError, Settings};

use super::Ending;
use super::run::Target;
use crate::cli::Global;
use crate::failure::Failure;
use crate::interrupt::until_interrupted;
use crate::output::Output;
use crate::output::snippet::{self, Message, Tone};
use crate::output::style::{BAD, DOUBTFUL, FAINT, GOOD, counted, inert_line, paint};

#[derive(Debug, Args)]
pub struct Prove {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Accept that each Scenario runs several times, and that all its other writes are real
    #[arg(long)]
    allow_writes: bool,
    #[command(flatten)]
    target: Target,
}

impl Prove {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        if !self.allow_writes {
            let cause = "a proof runs each Scenario several times, and only one write in each run \
                         is kept from the server";
            let fix = "pass --allow-writes, with an app whose data may change";
            return Err(ServiceError::usage(cause, fix).into());
        }
        let settings = Settings::load(self.target.flags(global))?;
        let tell = |proof: &Proof| show(proof, output);
        let proving = async |cancel| prove(&settings, &self.paths, &tell, cancel).await;
        let (report, heard_ctrl_c) = until_interrupted(proving, output).await?;
        let report = report?;

        let with = |verdict| report.scenarios.iter().filter(move |proof| proof.status == verdict);
        let verdicts = [
            Verdict::Proved,
            Verdict::PartlyProved,
            Verdict::Weak,
            Verdict::Inconclusive,
            Verdict::NoWrites,
            Verdict::Error,
        ];
        let counts = verdicts.map(|verdict| (with(verdict).count(), verdict.as_str()));
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        let counts: Vec<_> = counts.map(|(count, verdict)| format!("{count} {verdict}")).collect();
        let all = counted(report.scenarios.len(), "Scenario");
        output.say(&format!("\n{all}: {}", counts.join(", ")));
        for Proof { name, location, .. } in with(Verdict::Weak) {
            let line = inert_line(&format!("{name} ({})", location.file));
            output.say(&format!("{} {line}", paint(BAD, "Still passes:")));
        }
        output.document(&report);
        Ok(ExitCode::from(if heard_ctrl_c { Failure::CTRL_C } else { report.status.exit_code() }))
    }
}

fn show(proof: &Proof, output: Output) {
    let mark = match proof.status {
        Verdict::Proved | Verdict::PartlyProved => paint(GOOD, "✓"),
        Verdict::Weak | Verdict::Error => paint(BAD, "✗"),
        Verdict::Inconclusive | Verdict::NoWrites => paint(DOUBTFUL, "?"),
    };
    let verdict = paint(FAINT, &format!("{}: {}", proof.status.as_str(), proof.reason));
    output.say(&format!("{mark} {}  {verdict}", inert_line(&proof.name)));
    for write in &proof.writes {
        let result = match write.result {
            Loss::Noticed => paint(GOOD, "noticed     "),
            Loss::Unnoticed => paint(BAD, "unnoticed   "),
            Loss::Inconclusive => paint(DOUBTFUL, "inconclusive"),
        };
        let (request, detail) = (inert_line(&write.request), paint(FAINT, &write.detail));
        output.say(&format!("    {result} {request}  {detail}"));
    }
    for write in &proof.writes {
        let Some(suggestion) = &write.suggestion else { continue };
        let message = Message {
            tone: Tone::Error,
            label: "weak",
            title: format!("no outcome notices when {} is lost", write.request),
            location: Some(&write.location),
            notes: vec![("help", suggestion.clone())],
        };
        output.say(&format!("\n{}", message.render()));
    }
    for outcome in &proof.weak_outcomes {
        let message = Message {
            tone: Tone::Warning,
            label: "weak outcome",
            title: outcome.name.clone(),
            location: Some(&outcome.location),
            notes: vec![("why", outcome.why.clone()), ("help", outcome.suggestion.clone())],
        };
        output.say(&format!("\n{}", message.render()));
    }
    proof.warnings.iter().for_each(|warning| output.note(&snippet::warning(warning)));
}
