//! `surefoot approvals`

use std::process::ExitCode;

use clap::{Args, Subcommand};
use serde_json::json;
use surefoot_domain::approval::{Approval, ApprovalState};
use surefoot_domain::report::{RunReport, SCHEMA_VERSION};
use surefoot_service::Settings;
use surefoot_service::approvals::{Decision, Inbox, Sequel, waiting};
use surefoot_service::sessions::Answer;

use super::Ending;
use crate::cli::Global;
use crate::failure::Failure;
use crate::output::Output;
use crate::output::style::inert_line;
use crate::pause::{card, user_name};
use crate::reporters::records::{Outlets, extraction_of};
use crate::reporters::terminal::recount;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List what is waiting for a person
    List {
        /// Also those that have been answered
        #[arg(long)]
        all: bool,
    },
    /// Show the proposed action, the facts that it rests on, and where its screenshot is
    Show {
        /// The id of the approval
        id: String,
    },
    /// Let it happen once, or hand a rescued page back; then print and exit as the run would
    Approve(Ruling),
    /// Refuse it, which blocks its Scenario
    Reject(Ruling),
    /// Refuse it, and whatever else the same run has asked or would ask
    Cancel(Ruling),
    /// Wait until someone else has answered; then print and exit as the run would
    Wait {
        /// The id of the approval
        id: String,
    },
}

#[derive(Debug, Args)]
pub struct Ruling {
    /// The id of the approval
    id: String,
    /// Who decides, for the record [default: your user name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Why, for the record
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

impl Command {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        let inbox = Inbox::of(&Settings::load(global.flags())?);
        let id = match self {
            Self::List { all } => return list(&inbox, all, output).await,
            Self::Show { id } => {
                let approval = inbox.get(&id).await?;
                output.say(&card(&approval));
                output.document(&approval);
                return Ok(ExitCode::SUCCESS);
            }
            Self::Approve(ruling) => ruling.give(Decision::Approve, &inbox, output).await?,
            Self::Reject(ruling) => ruling.give(Decision::Reject, &inbox, output).await?,
            Self::Cancel(ruling) => ruling.give(Decision::Cancel, &inbox, output).await?,
            Self::Wait { id } => id,
        };
        show_sequel(&inbox, &id, output).await
    }
}

impl Ruling {
    async fn give(
        self,
        decision: Decision,
        inbox: &Inbox,
        output: Output,
    ) -> Result<String, Failure> {
        let by = self.by.filter(|name| !name.trim().is_empty()).unwrap_or_else(user_name);
        let approval = inbox.decide(&self.id, decision, &by, self.note).await?;
        output.note(&inert_line(&approval.ending()));
        Ok(approval.id)
    }
}

async fn list(inbox: &Inbox, all: bool, output: Output) -> Ending {
    let mut approvals = inbox.list().await?;
    approvals.retain(|approval| all || approval.state == ApprovalState::Pending);
    let line = |approval: &Approval| {
        let Approval { id, state, subject, requested_at, .. } = approval;
        inert_line(&format!(
            "{id}  {:<9}  {requested_at}  {subject}: {}",
            state.as_str(),
            approval.reason()
        ))
    };
    approvals.iter().for_each(|approval| output.say(&line(approval)));
    if approvals.is_empty() {
        output.say("nothing is waiting for a person");
    }
    output.document(&json!({ "approvals": approvals }));
    Ok(ExitCode::SUCCESS)
}

async fn show_sequel(inbox: &Inbox, id: &str, output: Output) -> Ending {
    let report = match inbox.sequel(id).await? {
        Sequel::Command { printed, exit_code } => {
            printed.iter().for_each(|printed| output.replay(printed));
            return Ok(exit_code.into());
        }
        Sequel::Run(report) => report,
        Sequel::Session(outcome) => match outcome? {
            Answer::Ran(goal) => RunReport {
                schema_version: SCHEMA_VERSION,
                run_id: id.to_owned(),
                status: goal.status,
                duration_ms: goal.duration_ms,
                scenarios: vec![*goal],
            },
            answer => return Ok(super::sessions::show(&answer, output)),
        },
    };
    output.say(&recount(&report));
    waiting(&report).iter().for_each(|approval| output.say(&format!("\n{}", card(approval))));
    match extraction_of(&report) {
        Some(_) => Outlets::default().publish(&report, output),
        None => output.document(&report),
    }
    Ok(report.status.exit_code().into())
}
