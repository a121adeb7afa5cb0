//! The commands for a session's page.

use std::path::PathBuf;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use clap::{Args, Subcommand, ValueEnum};
use surefoot_domain::action::{ClickKind, Direction};
use surefoot_service::sessions::{Answer, Get, Input, PageOperation, Target, Wait};

use super::target::{SecretArgs, TargetArgs, number};
use super::{Remote, absolute, save};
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
pub enum InputCommand {
    /// Go to an address, or to a path on the same site
    Navigate {
        /// An address, or a path
        url: String,
    },
    /// Go back one page
    Back,
    /// Go forward one page
    Forward,
    /// Load the page again, without sending a form again
    Reload,
    /// Click a control
    Click {
        #[command(flatten)]
        target: TargetArgs,
        /// Click twice
        #[arg(long)]
        double: bool,
        /// Click with the right button
        #[arg(long, conflicts_with = "double")]
        right: bool,
    },
    /// Move the pointer over a control
    Hover(TargetArgs),
    /// Replace the content of a field, and read it back
    Input {
        #[command(flatten)]
        target: TargetArgs,
        /// What to type
        #[arg(allow_hyphen_values = true)]
        text: Option<String>,
        #[command(flatten)]
        secret: SecretArgs,
    },
    /// Choose options of a select, by label or by value
    Select {
        #[command(flatten)]
        target: TargetArgs,
        /// The label or the value of each
        #[arg(value_name = "OPTION", allow_negative_numbers = true)]
        options: Vec<String>,
    },
    /// Press a key or a combination, such as Enter or Control+A, in a control or where the focus is
    Keys {
        /// The key, with any modifiers before it
        #[arg(value_name = "COMBO")]
        keys: String,
        #[command(flatten)]
        target: TargetArgs,
    },
    /// Scroll the page, or a pane, by about a screenful
    Scroll {
        /// Which way
        direction: Way,
        #[command(flatten)]
        pane: TargetArgs,
    },
    /// Drag one element onto another
    Drag(DragArgs),
    /// Give files to a file field, or to a control that opens a file chooser
    Upload {
        #[command(flatten)]
        target: TargetArgs,
        /// The files to give it
        #[arg(value_name = "PATH")]
        files: Vec<String>,
    },
}

#[derive(Debug, Args)]
pub struct DragArgs {
    #[command(flatten)]
    from: TargetArgs,
    /// The number of the place to drop on
    #[arg(value_name = "M")]
    to: Option<String>,
    /// A CSS selector in place of M
    #[arg(long, value_name = "CSS")]
    to_selector: Option<String>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Way {
    Up,
    Down,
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

impl TryFrom<InputCommand> for Input {
    type Error = Failure;

    fn try_from(command: InputCommand) -> Result<Self, Failure> {
        Ok(match command {
            InputCommand::Navigate { url } => Self::Navigate { url },
            InputCommand::Back => Self::Back,
            InputCommand::Forward => Self::Forward,
            InputCommand::Reload => Self::Reload,
            InputCommand::Click { target, double, right } => {
                let kind = match (double, right) {
                    (true, _) => ClickKind::Double,
                    (_, true) => ClickKind::Right,
                    _ => ClickKind::Single,
                };
                Self::Click { target: target.required()?, kind }
            }
            InputCommand::Hover(target) => Self::Hover { target: target.required()? },
            InputCommand::Input { target, text, secret } => {
                let (target, text) = target.with(text)?;
                let missing = || {
                    Failure::Usage(
                        "give the text to type, '' to clear the field, or --secret NAME".into(),
                    )
                };
                Self::Type { target, text: secret.or(text)?.ok_or_else(missing)? }
            }
            InputCommand::Select { target, options } => {
                let (target, options) = target.with(options)?;
                Self::Select { target, options }
            }
            InputCommand::Keys { keys, target } => Self::Keys { target: target.optional()?, keys },
            InputCommand::Scroll { direction, pane } => {
                let direction = match direction {
                    Way::Up => Direction::Up,
                    Way::Down => Direction::Down,
                };
                Self::Scroll { pane: pane.optional()?, direction }
            }
            InputCommand::Drag(DragArgs { from, to, to_selector }) => {
                let (from, rest) = from.with(to)?;
                let to = match (&rest[..], to_selector) {
                    ([], Some(selector)) => Target::Selector(selector),
                    ([word], None) => number(word)?,
                    _ => {
                        return Err(Failure::Usage(
                            "name one place to drop on, by number or with --to-selector".into(),
                        ));
                    }
                };
                Self::Drag { from, to }
            }
            InputCommand::Upload { target, files } => {
                let (target, files) = target.with(files)?;
                let files = files.iter().map(|file| absolute(file.as_ref()));
                Self::Upload { target, files: files.collect::<Result<_, _>>()? }
            }
        })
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
