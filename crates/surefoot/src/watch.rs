//! Carries a run out in the foreground: shows its events, hears Ctrl-C, and writes its reports.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use surefoot_domain::event::Event;
use surefoot_domain::report::RunReport;
use surefoot_service::approvals::waiting;
use surefoot_service::run::Run;
use surefoot_service::shard::{Part, Share};
use surefoot_service::{ServiceError, Settings};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::commands::Ending;
use crate::failure::Failure;
use crate::output::style::inert_line;
use crate::output::{Output, snippet};
use crate::pause::{Audience, card, is_at_terminal, keeper};
use crate::reporters::records::Outlets;
use crate::reporters::terminal::{Terminal, conclusion};
use crate::reporters::{html, junit, markdown};

#[derive(Debug, Args)]
#[command(next_help_heading = "Reports")]
pub struct Reporting {
    /// Write a JUnit XML file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write an HTML report into this folder
    #[arg(long, value_name = "DIR")]
    pub report: Option<PathBuf>,
    /// Write a Markdown summary, as for $GITHUB_STEP_SUMMARY
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Show the steps and actions of every Scenario
    #[arg(long, short)]
    pub verbose: bool,
    /// For a contract, whose records take the place of the run's document.
    #[arg(skip)]
    pub records: Option<Outlets>,
    /// The run is one shard of a suite.
    #[arg(skip)]
    pub share: Option<Share>,
}

/// In the report folder of a shard: its `--json` document.
pub const SHARD_FILE: &str = "shard.json";

pub struct Watched {
    pub report: RunReport,
    pub heard_ctrl_c: bool,
}

impl Watched {
    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(if self.heard_ctrl_c {
            Failure::CTRL_C
        } else {
            self.report.status.exit_code()
        })
    }
}

type Events = mpsc::UnboundedSender<Event>;
type Render = fn(&RunReport) -> std::io::Result<String>;

impl Reporting {
    /// Sees a run through as a command of its own, with a person to ask if it may need one.
    pub async fn attend(&self, mut run: Run, settings: &Settings, output: Output) -> Ending {
        if settings.cluster.is_some() {
            warn_if_no_worker(settings, output).await;
        } else if run.may_pause() || is_at_terminal() {
            // Someone at a terminal can also be asked about what no file foresaw, such as a CAPTCHA.
            let Some(desk) = Audience::desk(settings) else {
                return keeper::delegate(output).await;
            };
            run = run.attended(desk);
        }
        let audience = Audience::new(settings, output);
        Ok(self.watch_run(run, Some(audience), output).await?.exit_code())
    }

    pub async fn watch(&self, run: Run, output: Output) -> Result<Watched, Failure> {
        self.watch_run(run, None, output).await
    }

    async fn watch_run(
        &self,
        run: Run,
        audience: Option<Audience>,
        output: Output,
    ) -> Result<Watched, Failure> {
        let run = run.with_screenshots(self.report.clone());
        self.watch_with(
            async |events, cancel| Ok(run.execute(events, cancel).await),
            audience,
            output,
        )
        .await
    }

    /// For a run that is carried out elsewhere, as on a session's page.
    pub async fn watch_with(
        &self,
        run: impl AsyncFnOnce(Events, CancellationToken) -> Result<RunReport, Failure>,
        audience: Option<Audience>,
        output: Output,
    ) -> Result<Watched, Failure> {
        self.prepare()?;
        let publish = |report: &RunReport| {
            self.write(report, output);
            match (&self.records, self.share.clone()) {
                (Some(outlets), _) => outlets.publish(report, output),
                (None, Some(shard)) => {
                    self.publish_shard(&Part { report: report.clone(), shard }, output)
                }
                (None, None) => output.document(report),
            }
        };
        let at_pause = |report: &RunReport| {
            // On a terminal the command goes on, and tells of the run once, at its end.
            if !is_at_terminal() {
                output.say(&conclusion(report));
                publish(report);
            }
            audience.clone().map(|audience| audience.meet(waiting(report)))
        };
        let watched = follow(run, &mut Terminal::new(output, self.verbose), at_pause).await?;
        waiting(&watched.report).iter().for_each(|it| output.say(&format!("\n{}", card(it))));
        self.records.iter().try_for_each(|outlets| outlets.write(&watched.report))?;
        publish(&watched.report);
        Ok(watched)
    }

    pub fn prepare(&self) -> Result<(), ServiceError> {
        self.files()
            .map(|(path, _)| path)
            .chain(self.shard_file())
            .try_for_each(|path| empty(&path))
    }

    fn shard_file(&self) -> Option<PathBuf> {
        self.share.as_ref().and(self.report.as_ref()).map(|folder| folder.join(SHARD_FILE))
    }

    fn publish_shard(&self, part: &Part, output: Output) {
        let write =
            |path: &Path| -> std::io::Result<()> { fs::write(path, serde_json::to_vec(part)?) };
        if let Some(path) = self.shard_file()
            && let Err(error) = write(&path)
        {
            output.note(&snippet::warning(&ServiceError::writing(&path)(error).to_string()));
        }
        output.document(part);
    }

    pub fn write(&self, report: &RunReport, output: Output) {
        for (path, render) in self.files() {
            // The verdict stands, whatever becomes of its copies.
            if let Err(error) = render(report).and_then(|text| fs::write(&path, text)) {
                output.note(&snippet::warning(&ServiceError::writing(&path)(error).to_string()));
            }
        }
        if let Some(page) = self.page() {
            output.say(&format!("Report: {}", inert_line(&page.to_string_lossy())));
        }
    }

    fn page(&self) -> Option<PathBuf> {
        self.report.as_ref().map(|folder| folder.join("index.html"))
    }

    fn files(&self) -> impl Iterator<Item = (PathBuf, Render)> {
        let files: [(_, Render); 3] = [
            (self.junit.clone(), junit::render),
            (self.page(), html::render),
            (self.summary.clone(), markdown::render),
        ];
        files.into_iter().filter_map(|(path, render)| Some((path?, render)))
    }
}

/// Whatever is wrong with a cluster's servers, the run itself reports.
pub async fn warn_if_no_worker(settings: &Settings, output: Output) {
    if let Some(cluster) = &settings.cluster
        && matches!(cluster.workers().await, Ok(0))
    {
        let queue = cluster.task_queue();
        output.note(&snippet::warning(&format!(
            "the task queue {queue:?} has no worker; the run waits for `surefoot worker`"
        )));
    }
}

/// Finds a bad path before the run, and keeps an older report from standing for a run that is killed.
fn empty(path: &Path) -> Result<(), ServiceError> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).and_then(|()| fs::write(path, "")).map_err(|error| {
        ServiceError::usage(
            format!("the report can't be written to {}: {error}", path.display()),
            "name another place",
        )
    })
}

async fn follow<Meeting: Future<Output = ()>>(
    run: impl AsyncFnOnce(Events, CancellationToken) -> Result<RunReport, Failure>,
    terminal: &mut Terminal,
    at_pause: impl Fn(&RunReport) -> Option<Meeting>,
) -> Result<Watched, Failure> {
    let (mut interrupt, mut terminate) = crate::interrupt::listen()?;
    let (sender, mut events) = mpsc::unbounded_channel();
    let cancel = CancellationToken::new();
    let mut running = std::pin::pin!(run(sender, cancel.clone()));
    let mut heard_ctrl_c = false;
    let mut meeting = None;
    loop {
        tokio::select! {
            biased;
            _ = interrupt.recv() => {
                if std::mem::replace(&mut heard_ctrl_c, true) {
                    return Err(Failure::Interrupted);
                }
                terminal.announce_stop();
                cancel.cancel();
            }
            _ = terminate.recv() => cancel.cancel(),
            () = async { meeting.as_mut().expect("a meeting").await }, if meeting.is_some() => meeting = None,
            Some(event) = events.recv() => match &event {
                Event::RunPaused(_) if cancel.is_cancelled() => {}
                Event::RunPaused(report) => meeting = at_pause(report).map(Box::pin),
                event => terminal.show(event),
            },
            report = &mut running => {
                while let Ok(event) = events.try_recv() {
                    terminal.show(&event);
                }
                return Ok(Watched { report: report?, heard_ctrl_c });
            }
        }
    }
}
