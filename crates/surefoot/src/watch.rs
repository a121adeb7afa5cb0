//! Carries a run out in the foreground: shows its events, hears Ctrl-C, and writes its reports.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use surefoot_domain::event::Event;
use surefoot_domain::report::RunReport;
use surefoot_service::ServiceError;
use surefoot_service::run::Run;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::failure::Failure;
use crate::output::style::inert_line;
use crate::output::{Output, snippet};
use crate::reporters::terminal::Terminal;
use crate::reporters::{html, junit};

#[derive(Debug, Args)]
#[command(next_help_heading = "Reports")]
pub struct Reporting {
    /// Write a JUnit XML file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write an HTML report into this folder
    #[arg(long, value_name = "DIR")]
    pub report: Option<PathBuf>,
    /// Show the steps and actions of every Scenario
    #[arg(long, short)]
    verbose: bool,
}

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
    pub async fn watch(&self, run: Run, output: Output) -> Result<Watched, Failure> {
        let run = run.with_screenshots(self.report.clone());
        self.watch_with(async |events, cancel| Ok(run.execute(events, cancel).await), output).await
    }

    /// For a run that is carried out elsewhere, as on a session's page.
    pub async fn watch_with(
        &self,
        run: impl AsyncFnOnce(Events, CancellationToken) -> Result<RunReport, Failure>,
        output: Output,
    ) -> Result<Watched, Failure> {
        let page = self.report.as_ref().map(|folder| folder.join("index.html"));
        let files: [(_, Render); 2] = [(&self.junit, junit::render), (&page, html::render)];
        let files: Vec<_> = files
            .into_iter()
            .filter_map(|(path, render)| Some((path.as_deref()?, render)))
            .collect();
        files.iter().try_for_each(|(path, _)| empty(path))?;

        let watched = follow(run, &mut Terminal::new(output, self.verbose)).await?;
        for (path, render) in files {
            // The verdict stands, whatever becomes of its copies.
            if let Err(error) = render(&watched.report).and_then(|text| fs::write(path, text)) {
                output.note(&snippet::warning(&ServiceError::writing(path)(error).to_string()));
            }
        }
        if let Some(page) = page {
            output.say(&format!("Report: {}", inert_line(&page.to_string_lossy())));
        }
        output.document(&watched.report);
        Ok(watched)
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

async fn follow(
    run: impl AsyncFnOnce(Events, CancellationToken) -> Result<RunReport, Failure>,
    terminal: &mut Terminal,
) -> Result<Watched, Failure> {
    let listen = |kind| {
        signal(kind).map_err(|source| Failure::Machine { attempted: "listen for signals", source })
    };
    let (mut interrupt, mut terminate) =
        (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    let (sender, mut events) = mpsc::unbounded_channel();
    let cancel = CancellationToken::new();
    let mut running = std::pin::pin!(run(sender, cancel.clone()));
    let mut heard_ctrl_c = false;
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
            Some(event) = events.recv() => terminal.show(&event),
            report = &mut running => {
                while let Ok(event) = events.try_recv() {
                    terminal.show(&event);
                }
                return Ok(Watched { report: report?, heard_ctrl_c });
            }
        }
    }
}
