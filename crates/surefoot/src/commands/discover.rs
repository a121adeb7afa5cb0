//! `surefoot discover`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use surefoot_discovery::discover::{self, Finding, Options, Progress, Report};
use surefoot_discovery::memory::{Difference, Obstacle};
use surefoot_domain::policy::EffectClass;
use surefoot_service::Settings;
use surefoot_service::settings::Layer;

use super::Ending;
use super::memory::journey_line;
use crate::cli::Global;
use crate::failure::Failure;
use crate::interrupt::until_interrupted;
use crate::output::style::{BAD, FAINT, STRONG, counted, duration, inert_line, paint};
use crate::output::{Output, snippet};
use crate::watch::warn_if_no_worker;

#[derive(Debug, Args)]
pub struct Discover {
    /// Where to start. Only its origin is explored
    url: String,
    /// The folder to write Scenario files to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Sign in with this login of surefoot.toml
    #[arg(long, value_name = "NAME")]
    login: Option<String>,
    /// Let it make, change and remove records of its own
    #[arg(long)]
    allow_writes: bool,
    /// Approve a side effect beforehand: purchase, send_message or permission_change
    #[arg(long, value_name = "CLASS", value_delimiter = ',', value_parser = side_effect)]
    allow: Vec<EffectClass>,
    /// The path of a POST that only reads, such as /api/search
    #[arg(long = "read-request", value_name = "GLOB")]
    read_requests: Vec<String>,
    /// What to explore first, such as "billing"
    #[arg(long, value_name = "WORDS")]
    focus: Option<String>,
    /// Stop after this long, and then clean up
    #[arg(long, value_name = "SECONDS", default_value_t = discover::DEFAULT_SECONDS)]
    max_time: u64,
    /// Map at most this many kinds of page
    #[arg(long, value_name = "N", default_value_t = discover::DEFAULT_PAGES)]
    max_pages: usize,
    /// Take a relative URL from this environment of surefoot.toml
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
}

fn side_effect(name: &str) -> Result<EffectClass, &'static str> {
    let classes = [EffectClass::Purchase, EffectClass::SendMessage, EffectClass::PermissionChange];
    let class = classes.into_iter().find(|class| class.as_str() == name);
    class.ok_or("give purchase, send_message or permission_change")
}

impl Discover {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        let headed = self.headed.then_some(true);
        let settings = Settings::load(Layer { env: self.env, headed, ..global.flags() })?;
        let options = Options {
            url: self.url,
            out: self.out,
            login: self.login,
            allow_writes: self.allow_writes,
            allow: self.allow,
            read_requests: self.read_requests,
            focus: self.focus,
            max_seconds: self.max_time,
            max_pages: self.max_pages,
        };
        warn_if_no_worker(&settings, output).await;
        let tell = |progress| output.note(&progress_line(&progress));
        let discovering =
            async |cancel| discover::discover(&settings, &options, &tell, cancel).await;
        let (report, heard_ctrl_c) = until_interrupted(discovering, output).await?;
        let report = report?;
        if report.reason.is_empty() {
            summarise(&report, &options, output);
        } else {
            output.note(&snippet::error(&report.reason, None));
        }
        output.document(&report);
        Ok(ExitCode::from(if heard_ctrl_c { Failure::CTRL_C } else { report.status.exit_code() }))
    }
}

fn progress_line(progress: &Progress) -> String {
    match progress {
        Progress::Page { kind, name } => paint(FAINT, &format!("  page    {kind}  {name}")),
        Progress::Trying { journey } => paint(FAINT, &format!("  trying  {journey}")),
        Progress::Journey(journey) => journey_line(journey),
        Progress::Finding(finding) => format!("{} {}", paint(BAD, "!"), inert_line(&finding.title)),
    }
}

fn summarise(report: &Report, options: &Options, output: Output) {
    let section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            output.say(&format!("\n{}", paint(STRONG, title)));
            lines.iter().for_each(|line| output.say(&format!("  {}", inert_line(line))));
        }
    };
    section("Findings", report.findings.iter().flat_map(finding_lines).collect());
    let changes = report.changes.iter().filter(|_| !report.is_first).map(|change| {
        let difference = match change.difference {
            Difference::New => "new    ",
            Difference::Changed => "changed",
            Difference::Gone => "gone   ",
        };
        format!("{difference} {}: {}", change.what, change.detail)
    });
    section("Since the last discovery", changes.collect());
    let journeys = report.frontier.iter().filter(|it| it.what.starts_with("journey"));
    let untaken = journeys.filter(|stop| stop.obstacle != Obstacle::Budget);
    let walls = report.frontier.iter().filter(|stop| stop.obstacle == Obstacle::Login).take(1);
    section(
        "Not explored",
        untaken
            .chain(walls)
            .map(|it| format!("{} at {}: {}", it.what, it.address, it.why))
            .collect(),
    );
    section("Left in the app", report.leftovers.clone());
    report.warnings.iter().for_each(|warning| output.note(&snippet::warning(warning)));

    let files = report.journeys.iter().filter(|journey| journey.file.is_some()).count();
    output.say(&format!(
        "\n{} of page, {} in {}, {}, in {}",
        counted(report.pages.len(), "kind"),
        counted(files, "Scenario"),
        inert_line(&options.out.to_string_lossy()),
        counted(report.findings.len(), "finding"),
        duration(report.duration_ms),
    ));
    if report.status == discover::Ending::Partial {
        output.say("There is more to explore; the next discovery resumes where this one stopped.");
    }
    if !report.frontier.is_empty() {
        output.say(&paint(FAINT, "`surefoot memory show` lists the map and the whole frontier."));
    }
}

fn finding_lines(finding: &Finding) -> [String; 3] {
    [
        format!("{}: {}", finding.kind.as_str(), finding.title),
        format!("    {}", finding.detail),
        format!("    To reproduce: {}", finding.steps.join(" → ")),
    ]
}
