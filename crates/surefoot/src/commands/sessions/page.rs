//! The commands for a session's page.

mod input;

use std::path::PathBuf;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use clap::Subcommand;
use surefoot_service::sessions::{Answer, Get, Input, PageOperation, Wait};

use self::input::InputCommand;
use super::target::{SecretArgs, TargetArgs};
use super::{Remote, save};
use crate::commands::Ending;
use crate::failure::Failure;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List the page's controls, each with its number, and its text
    State {
        /// List everything, however long that is
        #[arg(long)]
        all: bool,
        /// List what matches these words, best first
        #[arg(long, value_name = "TEXT")]
        find: Option<String>,
    },
    #[command(flatten)]
    Input(InputCommand),
    /// Print the page's title, address or content, or that of one element
    #[command(subcommand)]
    Get(GetCommand),
    /// Save a picture of the page as a PNG, with secrets covered
    Screenshot {
        /// [default: a file under SUREFOOT_HOME]
        path: Option<PathBuf>,
        /// The whole page, and not only what is on screen
        #[arg(long)]
        full: bool,
    },
    /// Wait for the page to settle, or to show something
    Wait {
        #[command(subcommand)]
        until: WaitCommand,
        /// Seconds, or a time such as 500ms
        #[arg(long, global = true, default_value = "10", value_name = "TIME", value_parser = crate::cli::duration)]
        timeout: Duration,
    },
    /// Test the page with one check of a Scenario, such as 'text: Saved'
    Check {
        /// The check, in YAML or JSON
        check: String,
    },
    /// List, switch and close the session's tabs
    #[command(subcommand)]
    Tab(TabCommand),
    /// See and answer a confirm, a prompt or a leave-page question
    #[command(subcommand)]
    Dialog(DialogCommand),
    /// See what the session has sent
    #[command(subcommand)]
    Network(NetworkCommand),
}

#[derive(Debug, Subcommand)]
pub enum GetCommand {
    /// The page's title
    Title,
    /// The page's address
    Url,
    /// What is visible, as Markdown
    Markdown(TargetArgs),
    /// The markup as it is now, hidden parts included
    Html(TargetArgs),
    /// The visible text
    Text(TargetArgs),
    /// What a field holds; `true` or `false` for a toggle
    Value(TargetArgs),
}

#[derive(Debug, Subcommand)]
pub enum WaitCommand {
    /// Until nothing that an action started is still going on
    Stable,
    /// Until the page shows this text
    Text {
        /// The text to wait for
        text: String,
    },
    /// Until a visible element matches
    #[group(required = true, multiple = false)]
    Selector {
        /// A CSS selector
        css: Option<String>,
        /// The same, as a flag
        #[arg(long, value_name = "CSS")]
        selector: Option<String>,
    },
}

#[derive(Debug, Subcommand)]
pub enum TabCommand {
    /// List the tabs, each with its number
    List,
    /// Make a tab the active one
    Switch {
        /// Its number in `tab list`
        tab: u32,
    },
    /// Close a tab [default: the active one]
    Close {
        /// Its number in `tab list`
        tab: Option<u32>,
    },
}

#[derive(Debug, Subcommand)]
pub enum DialogCommand {
    /// Print the dialog that is waiting, if there is one
    Status,
    /// Answer yes, with this text for a prompt
    Accept {
        /// What to type into a prompt
        #[arg(allow_hyphen_values = true)]
        text: Option<String>,
        #[command(flatten)]
        secret: SecretArgs,
    },
    /// Answer no
    Dismiss,
}

#[derive(Debug, Subcommand)]
pub enum NetworkCommand {
    /// List documents, script requests and messages, oldest first
    Requests {
        /// Only those whose address holds this
        #[arg(long, value_name = "TEXT")]
        filter: Option<String>,
        /// Images, style sheets and script files too
        #[arg(long)]
        all: bool,
    },
}

impl Command {
    pub async fn execute(self, remote: &Remote) -> Ending {
        let operation = match self {
            Self::Screenshot { path, full } => return screenshot(remote, path, full).await,
            Self::State { all, find } => {
                PageOperation::State { all, find, with_controls: remote.output.is_json() }
            }
            Self::Input(input) => PageOperation::Input(input.try_into()?),
            Self::Get(what) => PageOperation::Get(what.try_into()?),
            Self::Wait { until, timeout } => PageOperation::Wait { until: until.into(), timeout },
            Self::Check { check } => PageOperation::check(&check)?,
            Self::Tab(TabCommand::List) => PageOperation::Tabs,
            Self::Tab(TabCommand::Switch { tab }) => PageOperation::Input(Input::SwitchTab { tab }),
            Self::Tab(TabCommand::Close { tab }) => PageOperation::Input(Input::CloseTab { tab }),
            Self::Dialog(DialogCommand::Status) => PageOperation::Dialog,
            Self::Dialog(DialogCommand::Accept { text, secret }) => {
                PageOperation::Input(Input::AnswerDialog {
                    accept: true,
                    text: secret.or(Vec::from_iter(text))?,
                })
            }
            Self::Dialog(DialogCommand::Dismiss) => {
                PageOperation::Input(Input::AnswerDialog { accept: false, text: None })
            }
            Self::Network(NetworkCommand::Requests { filter, all }) => {
                PageOperation::Requests { filter, all }
            }
        };
        remote.tell_page(operation).await
    }
}

impl TryFrom<GetCommand> for Get {
    type Error = Failure;

    fn try_from(command: GetCommand) -> Result<Self, Failure> {
        Ok(match command {
            GetCommand::Title => Self::Title,
            GetCommand::Url => Self::Url,
            GetCommand::Markdown(target) => Self::Markdown(target.optional()?),
            GetCommand::Html(target) => Self::Html(target.optional()?),
            GetCommand::Text(target) => Self::Text(target.optional()?),
            GetCommand::Value(target) => Self::Value(target.required()?),
        })
    }
}

impl From<WaitCommand> for Wait {
    fn from(command: WaitCommand) -> Self {
        match command {
            WaitCommand::Stable => Self::Stable,
            WaitCommand::Text { text } => Self::Text(text),
            WaitCommand::Selector { css, selector } => {
                Self::Selector(css.or(selector).unwrap_or_default())
            }
        }
    }
}

async fn screenshot(remote: &Remote, path: Option<PathBuf>, full: bool) -> Ending {
    let answer = remote.ask_page(PageOperation::Screenshot { full }).await?;
    let Answer::Screenshot { png_base64 } = &answer else { return Ok(remote.show(&answer)) };
    let png = STANDARD.decode(png_base64).map_err(|error| Failure::Machine {
        attempted: "decode the screenshot",
        source: std::io::Error::other(error),
    })?;
    let path = match path {
        Some(path) => path,
        None => {
            let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
            remote
                .settings
                .home
                .folder("screenshots")?
                .join(format!("{}-{now}.png", remote.session))
        }
    };
    save(&path, &png)?;
    Ok(remote.show_saved("the screenshot", &path))
}
