//! `surefoot demo`: real runs against the sample app, with nothing staged.

use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;

use clap::Args;
use surefoot_domain::report::Status;
use surefoot_domain::scenario::Invalid;
use surefoot_sample::{PASSWORD, PASSWORD_VARIABLE, SCENARIOS, Sample, SampleScenario};
use surefoot_service::job::Job;
use surefoot_service::run::Run;
use surefoot_service::settings::Layer;
use surefoot_service::{ServiceError, Settings, files};

use super::Ending;
use crate::cli::Global;
use crate::failure::Failure;
use crate::output::Output;
use crate::output::style::{BAD, GOOD, STRONG, inert_line, paint};
use crate::watch::Reporting;

#[derive(Debug, Args)]
pub struct Demo {
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
    #[command(flatten)]
    reporting: Reporting,
}

impl Demo {
    pub async fn execute(mut self, global: &Global, output: Output) -> Ending {
        // One window at a time can be watched; otherwise all run at once.
        let jobs = NonZeroUsize::new(if self.headed { 1 } else { SCENARIOS.len() });
        let settings =
            Settings::load(Layer { headed: self.headed.then_some(true), jobs, ..global.flags() })?;
        let folder = settings.home.folder("demo")?;
        let nearby = std::env::current_dir().ok().and_then(|here| folder.strip_prefix(here).ok());
        let folder = nearby.unwrap_or(&folder);

        let (mut apps, mut jobs) = (Vec::new(), Vec::new());
        for sample in SCENARIOS {
            let started = Sample::start(sample.bugs).await;
            let app = started
                .map_err(|source| Failure::Machine { attempted: "start the sample app", source })?;
            jobs.push(prepare(sample, &app, folder)?);
            apps.push(app);
        }
        let title = paint(STRONG, "Surefoot demo");
        output.say(&format!(
            "{title}: {} Scenarios on a sample app, in a real browser. One meets a planted bug.\n",
            jobs.len()
        ));
        self.reporting.report.get_or_insert_with(|| folder.to_owned());
        let watched = self.reporting.watch(Run::of_jobs(&settings, jobs)?, output).await?;

        let mut ends = SCENARIOS.iter().zip(&watched.report.scenarios);
        let Some((sample, report)) = ends.find(|(sample, report)| report.status != sample.expected)
        else {
            let verdict =
                paint(GOOD, "Each Scenario ended as it should, and the planted bug was caught.");
            let folder = inert_line(&folder.to_string_lossy());
            output.say(&format!(
                "\n{verdict}\nThe Scenarios are in {folder}. To see the run in the \
                 dashboard: surefoot serve\nTo start your own: surefoot init"
            ));
            return Ok(ExitCode::SUCCESS);
        };
        if watched.heard_ctrl_c {
            return Ok(watched.exit_code());
        }
        if report.status == Status::Error {
            return Ok(ExitCode::from(Status::Error.exit_code()));
        }
        output.say(&paint(
            BAD,
            &format!("{:?} should have ended as {}.", report.name, sample.expected.as_str()),
        ));
        Ok(ExitCode::from(Status::Failed.exit_code()))
    }
}

/// Through a real file, so that a failure points at a line that can be opened.
fn prepare(sample: &SampleScenario, app: &Sample, folder: &Path) -> Result<Job, ServiceError> {
    let path = folder.join(sample.name);
    std::fs::write(&path, sample.yaml).map_err(ServiceError::writing(&path))?;
    let password = |variable: &str| (variable == PASSWORD_VARIABLE).then(|| PASSWORD.to_owned());
    let job =
        Job::prepare(files::load(&path)?.scenario, app.url().parse().ok().as_ref(), &password);
    Ok(job.map_err(|diagnostics| Invalid { diagnostics })?)
}
