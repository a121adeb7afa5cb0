//! Asks the person at the terminal. Only a clear yes is one.

use std::io::Write;
use std::sync::LazyLock;

use surefoot_domain::approval::{Approval, ApprovalKind, ApprovalState};
use surefoot_service::approvals::{Decision, Inbox};
use surefoot_service::settings::process_variable;
use tokio::sync::{Mutex, mpsc};

use crate::output::style::inert_line;
use crate::output::{Output, snippet};

/// Read by a thread of its own, since a read of stdin can't be given up when the answer comes from
/// elsewhere.
static LINES: LazyLock<Mutex<mpsc::UnboundedReceiver<String>>> = LazyLock::new(|| {
    let (sender, lines) = mpsc::unbounded_channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    Mutex::new(lines)
});

/// Returns once it is answered, here or anywhere else, or has expired.
pub async fn ask(inbox: &Inbox, approval: &Approval, output: Output) {
    let id = &approval.id;
    if inbox.get(id).await.is_ok_and(|now| now.state != ApprovalState::Pending) {
        return;
    }
    output.note(&format!("\n{}", super::card(approval)));
    let ended = tokio::select! {
        (decision, note) = hear(approval.kind) => inbox.decide(id, decision, &user_name(), note).await,
        settled = inbox.settled(id) => settled.inspect(|_| output.note("")),
    };
    match ended {
        Ok(approval) => output.note(&inert_line(&approval.ending())),
        Err(error) => output.note(&snippet::warning(&error.to_string())),
    }
}

async fn hear(kind: ApprovalKind) -> (Decision, Option<String>) {
    let question = match kind {
        ApprovalKind::Approval => "Approve? [y]es, [n]o, [c]ancel the run: ",
        ApprovalKind::Rescue => "Is it done? [y]es, [n]o, [c]ancel the run: ",
    };
    let mut lines = LINES.lock().await;
    // What was typed for an earlier question is no answer to this one.
    while lines.try_recv().is_ok() {}
    loop {
        write!(std::io::stderr(), "{question}").ok();
        let Some(line) = lines.recv().await else {
            return (Decision::Reject, Some("the terminal gave no answer".to_owned()));
        };
        match line.trim().to_lowercase().as_str() {
            "y" | "yes" => return (Decision::Approve, None),
            "n" | "no" => return (Decision::Reject, None),
            "c" | "cancel" => return (Decision::Cancel, None),
            _ => {}
        }
    }
}

pub fn user_name() -> String {
    let named = ["USER", "LOGNAME"].into_iter().find_map(process_variable);
    named.unwrap_or_else(|| format!("user {}", rustix::process::getuid().as_raw()))
}
