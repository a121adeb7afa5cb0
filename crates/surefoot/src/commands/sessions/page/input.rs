//! The commands that give a session's page an input.

use clap::{Args, Subcommand, ValueEnum};
use surefoot_domain::action::{ClickKind, Direction};
use surefoot_service::sessions::{Input, Target};

use crate::commands::sessions::absolute;
use crate::commands::sessions::target::{SecretArgs, TargetArgs, number};
use crate::failure::Failure;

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
