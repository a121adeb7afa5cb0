//! `surefoot session`

use std::path::PathBuf;

use clap::Subcommand;
use surefoot_service::ServiceError;
use surefoot_service::sessions::{Answer, Name, Operation, PageOperation};

use super::{Remote, absolute};
use crate::commands::Ending;
use crate::output::snippet;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List the live sessions, and those that ended on their own
    List,
    /// Close a session, and store its browser's cookies and storage
    Close {
        /// [default: that of --session]
        name: Option<Name>,
    },
    /// Write what the session has done as a Scenario
    Export {
        /// The file to write [default: stdout]
        path: Option<PathBuf>,
        /// The Scenario's name [default: the session's]
        #[arg(long)]
        name: Option<String>,
    },
    /// Close every session, and end the background process
    Stop,
}

impl Command {
    pub async fn execute(self, remote: &Remote) -> Ending {
        match self {
            Self::List => remote.tell(Operation::ListSessions).await,
            Self::Close { name } => {
                remote.tell(Operation::Close(name.unwrap_or(remote.session.clone()))).await
            }
            Self::Export { path, name } => export(remote, path, name).await,
            Self::Stop => {
                let was_running = remote.client.stop().await?;
                let message = if was_running {
                    "stopped the background process"
                } else {
                    "no background process is running"
                };
                Ok(remote.show(&Answer::Done { message: message.to_owned() }))
            }
        }
    }
}

async fn export(remote: &Remote, path: Option<PathBuf>, name: Option<String>) -> Ending {
    let mut folder = absolute(path.as_deref().unwrap_or("scenario.yaml".as_ref()))?;
    folder.pop();
    let answer = remote.ask_page(PageOperation::Export { name, folder: folder.clone() }).await?;
    if let Answer::Exported { yaml, notes } = &answer {
        notes.iter().for_each(|note| remote.output.note(&snippet::warning(note)));
        if let Some(path) = path {
            let written =
                std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, yaml));
            written.map_err(ServiceError::writing(&path))?;
            return Ok(remote.show_saved("the Scenario", &path));
        }
    }
    Ok(remote.show(&answer))
}
