//! `surefoot worker`

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use clap::Args;
use serde_json::json;
use surefoot_discovery::discover::Explorer;
use surefoot_service::Settings;
use surefoot_service::cluster::worker::{Stop, WorkerEvent};
use surefoot_service::settings::Layer;
use tokio::sync::mpsc;

use super::Ending;
use crate::cli::Global;
use crate::failure::Failure;
use crate::output::Output;
use crate::output::style::{counted, duration, inert_line};

#[derive(Debug, Args)]
pub struct Worker {
    /// How many attempts it carries out at once
    #[arg(long, value_name = "N", default_value = "4")]
    slots: NonZeroUsize,
    /// How long its attempts may go on after SIGTERM or Ctrl-C
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = crate::cli::duration)]
    drain: Duration,
}

impl Worker {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        let settings = Settings::load(Layer { cluster: true, ..global.flags() })?;
        let (mut interrupt, mut terminate) = crate::interrupt::listen()?;
        let log = |text: &str| {
            let now = humantime::format_rfc3339_seconds(SystemTime::now());
            output.note(&format!("{now} {}", inert_line(text)));
        };
        let (stop, (sender, mut events)) = (Stop::default(), mpsc::unbounded_channel());
        let (cluster, explorer) = (settings.on_cluster()?, Box::new(Explorer));
        let working = cluster.work(&settings, self.slots, explorer, stop.clone(), sender);
        let overdue = async {
            stop.drain.cancelled().await;
            tokio::time::sleep(self.drain).await;
        };
        let (mut working, mut overdue) = (std::pin::pin!(working), std::pin::pin!(overdue));
        let mut ended = 0;
        loop {
            tokio::select! {
                biased;
                Some(event) = events.recv() => {
                    ended += usize::from(matches!(event, WorkerEvent::Ended { .. }));
                    log(&line(event));
                    continue;
                }
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
                () = &mut overdue, if !stop.abort.is_cancelled() => {}
                worked = &mut working => break worked?,
            }
            if stop.abort.is_cancelled() {
                return Err(Failure::Interrupted);
            } else if stop.drain.is_cancelled() {
                log("interrupting the attempts that are left");
                stop.abort.cancel();
            } else {
                log(
                    "draining: no new attempt is taken, and another signal interrupts those that run",
                );
                stop.drain.cancel();
            }
        }
        log(&format!("stopped after {}", counted(ended, "attempt")));
        output.document(&json!({ "attempts": ended }));
        Ok(ExitCode::SUCCESS)
    }
}

fn line(event: WorkerEvent) -> String {
    match event {
        WorkerEvent::Ready { worker, slots, task_queue } => {
            format!(
                "ready: {worker} has {} for the task queue {task_queue}",
                counted(slots, "slot")
            )
        }
        WorkerEvent::Began { run, attempt, name } => format!("began {run}/{attempt} {name}"),
        WorkerEvent::Ended { run, attempt, name, status, duration_ms } => {
            format!(
                "ended {run}/{attempt} {name}: {} in {}",
                status.as_str(),
                duration(duration_ms)
            )
        }
        WorkerEvent::Trouble { message } => format!("trouble: {message}"),
    }
}
