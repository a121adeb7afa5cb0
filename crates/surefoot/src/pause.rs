//! What a command does when its work waits for a person.
//!
//! On a terminal it asks. Anywhere else it must exit while the browser lives on, so the work is done
//! by a second copy of the command from the start: see [`keeper`].

pub mod keeper;
mod prompt;

use std::io::IsTerminal;

use surefoot_domain::approval::Approval;
use surefoot_domain::report::Status;
use surefoot_service::Settings;
use surefoot_service::approvals::{Desk, Inbox};
use surefoot_service::sessions::Card;

pub use self::prompt::user_name;
use crate::output::Output;
use crate::output::style::inert;

/// Who answers the pauses of this command's own work.
#[derive(Clone)]
pub struct Audience {
    inbox: Inbox,
    output: Output,
}

impl Audience {
    pub fn new(settings: &Settings, output: Output) -> Self {
        Self { inbox: Inbox::new(&settings.home), output }
    }

    /// `None` if the work must be left to [`keeper::delegate`].
    pub fn desk(settings: &Settings) -> Option<Desk> {
        let desk = Desk::new(settings);
        keeper::desk(&desk).or_else(|| is_at_terminal().then_some(desk))
    }

    /// Shows what is waiting, and asks or lets the caller go. Call it once all else has been told.
    pub async fn meet(self, waiting: Vec<Approval>) {
        for approval in &waiting {
            if is_at_terminal() {
                prompt::ask(&self.inbox, approval, self.output).await;
            } else {
                self.output.say(&format!("\n{}", card(approval)));
            }
        }
        keeper::let_go(Status::ApprovalRequired.exit_code(), &waiting);
    }
}

pub fn is_at_terminal() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

pub fn card(approval: &Approval) -> String {
    inert(Card(approval).to_string().trim_end())
}
