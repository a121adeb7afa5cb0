//! Lets a command exit at a pause while its work lives on.
//!
//! The command starts itself again, as the keeper, with the same arguments, folder and environment.
//! The keeper does the work, and the first process only shows what it prints. At a pause the first
//! exits. What the keeper prints from then on is kept for whoever answers.

use std::io::Write;
use std::os::unix::process::{ExitStatusExt, parent_id};
use std::process::{ExitCode, Stdio};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, Signal, getpid, kill_process};
use serde::{Deserialize, Serialize};
use surefoot_domain::approval::Approval;
use surefoot_service::approvals::{Desk, Printed, Sequel};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;
use tokio::signal::unix::{SignalKind, signal};

use crate::commands::Ending;
use crate::failure::Failure;
use crate::output::Output;

/// Holds the id of the first process.
const MARK: &str = "SUREFOOT_KEEPER_OF";
const CALLER_POLL: Duration = Duration::from_millis(50);

static KEEPER: OnceLock<Mutex<Keeper>> = OnceLock::new();

#[derive(Default)]
struct Keeper {
    desk: Option<Desk>,
    /// Since the last pause.
    printed: Vec<Printed>,
    has_let_go: bool,
}

/// A line of the keeper's stdout.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Message {
    Print(Printed),
    Exit(u8),
}

/// Has a keeper carry this command out, and ends as that does or pauses.
pub async fn delegate(output: Output) -> Ending {
    let failed = |source| Failure::Machine { attempted: "see the command through", source };
    let mut interrupt = signal(SignalKind::interrupt()).map_err(failed)?;
    let mut terminate = signal(SignalKind::terminate()).map_err(failed)?;
    // It gets none of our streams: a caller that reads them to their end would never finish.
    let mut keeper = Command::new(std::env::current_exe().map_err(failed)?)
        .args(std::env::args_os().skip(1))
        .env(MARK, std::process::id().to_string())
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(failed)?;
    let id = keeper.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
    let pass_on = |signal| id.map(|id| kill_process(id, signal));
    let (Some(messages), Some(log)) = (keeper.stdout.take(), keeper.stderr.take()) else {
        return Err(failed(std::io::ErrorKind::BrokenPipe.into()));
    };
    let (mut messages, mut log) = (BufReader::new(messages).lines(), BufReader::new(log).lines());
    loop {
        tokio::select! {
            biased;
            _ = interrupt.recv() => drop(pass_on(Signal::INT)),
            _ = terminate.recv() => drop(pass_on(Signal::TERM)),
            Ok(Some(line)) = log.next_line() => output.note(&line),
            line = messages.next_line() => match line.map_err(failed)?.map(|it| serde_json::from_str(&it)) {
                Some(Ok(Message::Print(printed))) => output.replay(&printed),
                Some(Ok(Message::Exit(code))) => return Ok(code.into()),
                Some(Err(error)) => return Err(failed(error.into())),
                None => break,
            },
        }
    }
    let status = keeper.wait().await.map_err(failed)?;
    match status.code().and_then(|code| u8::try_from(code).ok()) {
        Some(code) => Ok(code.into()),
        // It had not begun to listen.
        None if status.signal() == Some(Signal::INT.as_raw()) => Ok(Failure::CTRL_C.into()),
        None => Err(failed(std::io::Error::other(format!("its process ended with {status}")))),
    }
}

/// Makes this process a keeper, if it was started as one.
pub fn begin() {
    let Ok(caller) = std::env::var(MARK) else { return };
    // Out of reach of the caller's terminal and process group, whose signals are passed on until the pause.
    rustix::process::setsid().ok();
    KEEPER.get_or_init(Mutex::default);
    // Work that has not paused ends with its command, even one that is killed.
    std::thread::spawn(move || {
        while parent_id().to_string() == caller {
            std::thread::sleep(CALLER_POLL);
        }
        if keeper().is_some_and(|keeper| !keeper.has_let_go) {
            kill_process(getpid(), Signal::TERM).ok();
        }
    });
}

fn keeper() -> Option<MutexGuard<'static, Keeper>> {
    Some(KEEPER.get()?.lock().unwrap_or_else(PoisonError::into_inner))
}

pub fn is_keeper() -> bool {
    KEEPER.get().is_some()
}

/// The desk whose answers get this keeper's output. `None` in any other process.
pub(super) fn desk(desk: &Desk) -> Option<Desk> {
    Some(keeper()?.desk.insert(desk.clone().relayed()).clone())
}

pub fn print(printed: Printed) {
    let Some(mut keeper) = keeper() else { return };
    keeper.send(&Message::Print(printed.clone()));
    keeper.printed.push(printed);
}

/// Whoever is waiting for this command, its caller or a person who has answered, exits with `code`.
pub(super) fn let_go(exit_code: u8, waiting: &[Approval]) {
    let Some(mut keeper) = keeper() else { return };
    keeper.conclude(exit_code, waiting);
    keeper.send(&Message::Exit(exit_code));
    keeper.has_let_go = true;
}

pub fn end(code: ExitCode) {
    let code = (0..=u8::MAX).find(|number| ExitCode::from(*number) == code);
    if let Some(mut keeper) = keeper() {
        keeper.conclude(code.unwrap_or(u8::MAX), &[]);
        keeper.has_let_go = true;
    }
}

impl Keeper {
    fn send(&self, message: &Message) {
        if let Some(line) = serde_json::to_string(message).ok().filter(|_| !self.has_let_go) {
            writeln!(std::io::stdout().lock(), "{line}").ok();
        }
    }

    fn conclude(&mut self, exit_code: u8, waiting: &[Approval]) {
        let printed = std::mem::take(&mut self.printed);
        if let Some(desk) = &self.desk {
            desk.conclude(|| Sequel::Command { printed, exit_code }, waiting);
        }
    }
}
