//! The commands of named sessions. Each becomes one operation, and prints its answer.

mod browser;
mod cookies;
mod goal;
mod limits;
mod mcp;
mod page;
mod session;
mod target;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand};
use serde_json::json;
use surefoot_domain::report::Status;
use surefoot_service::approvals::{Inbox, Sequel};
use surefoot_service::sessions::{
    self, Answer, Client, Name, Operation, PageOperation, SessionError,
};
use surefoot_service::{Home, Settings};

use super::Ending;
use crate::cli::Global;
use crate::failure::Failure;
use crate::output::style::inert;
use crate::output::{Output, snippet};
use crate::pause::{Audience, is_at_terminal};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List, create, delete and open browsers, which are stored identities
    #[command(subcommand)]
    Browser(browser::Command),
    /// List, close and export sessions, which are named windows on a browser
    #[command(subcommand)]
    Session(session::Command),
    #[command(flatten)]
    Page(page::Command),
    /// Read and change the cookies of a session's browser
    #[command(subcommand)]
    Cookies(cookies::Command),
    /// Serve sessions, goals and Scenarios to an agent, over MCP on stdin and stdout
    Mcp(mcp::Mcp),
    /// Print a one-page guide to sessions, for an agent
    Guide,
    #[command(name = sessions::SERVE_COMMAND, hide = true)]
    Serve { home: PathBuf },
}

#[derive(Debug, Args)]
pub struct SessionFlags {
    /// The named session to use [default: default]
    #[arg(
        long,
        global = true,
        value_name = "NAME",
        env = "SUREFOOT_SESSION",
        hide_env_values = true
    )]
    pub session: Option<Name>,
    /// A session command that is sent again with this id is answered, and does not act again
    #[arg(long, global = true, value_name = "ID", hide_short_help = true)]
    request_id: Option<String>,
}

impl Command {
    pub fn only_asks(&self) -> bool {
        !matches!(self, Self::Mcp(_) | Self::Serve { .. })
    }

    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        let remote = || Remote::new(global, output);
        match self {
            Self::Browser(command) => command.execute(&remote()?).await,
            Self::Session(command) => command.execute(&remote()?).await,
            Self::Page(command) => command.execute(&remote()?).await,
            Self::Cookies(command) => command.execute(&remote()?).await,
            Self::Mcp(command) => command.execute(global).await,
            Self::Guide => {
                let guide = include_str!("sessions/guide.md");
                output.say(guide.trim_end());
                output.document(&json!({ "guide": guide }));
                Ok(ExitCode::SUCCESS)
            }
            Self::Serve { home } => {
                sessions::serve(&Home::at(home)).await?;
                Ok(ExitCode::SUCCESS)
            }
        }
    }
}

/// The other meaning of `eval`, whose arguments are parsed beside those of a suite.
pub async fn run_script(script: String, global: &Global, output: Output) -> Ending {
    Remote::new(global, output)?.tell_page(PageOperation::Eval { script }).await
}

/// The background process, as one command sees it.
pub struct Remote {
    pub settings: Settings,
    pub client: Client,
    pub session: Name,
    pub request_id: Option<String>,
    output: Output,
}

impl Remote {
    pub fn new(global: &Global, output: Output) -> Result<Self, Failure> {
        let settings = Settings::load(global.flags())?;
        Ok(Self {
            client: client(&settings)?,
            settings,
            session: global.sessions.session.clone().unwrap_or_default(),
            request_id: global.sessions.request_id.clone(),
            output,
        })
    }

    async fn ask(&self, operation: Operation) -> Result<Answer, Failure> {
        let mut answer = self.client.request(self.request_id.clone(), operation, &|_| {}).await?;
        while let Some(approval) = answer.waiting().filter(|_| is_at_terminal()).cloned() {
            Audience::new(&self.settings, self.output).meet(vec![approval.clone()]).await;
            answer = self.sequel(&approval.id).await?;
        }
        Ok(answer)
    }

    /// The answer that a paused operation ends with.
    async fn sequel(&self, id: &str) -> Result<Answer, Failure> {
        match Inbox::new(&self.settings.home).sequel(id).await? {
            Sequel::Session(outcome) => Ok(outcome?),
            _ => Err(SessionError::Unanswered.into()),
        }
    }

    async fn ask_page(&self, operation: PageOperation) -> Result<Answer, Failure> {
        self.ask(Operation::Page(self.session.clone(), operation)).await
    }

    async fn tell(&self, operation: Operation) -> Ending {
        Ok(self.show(&self.ask(operation).await?))
    }

    async fn tell_page(&self, operation: PageOperation) -> Ending {
        Ok(self.show(&self.ask_page(operation).await?))
    }

    fn show(&self, answer: &Answer) -> ExitCode {
        show(answer, self.output)
    }

    /// Says where a file was written.
    fn show_saved(&self, what: &str, path: &Path) -> ExitCode {
        if !self.output.is_json() {
            self.output.say(&inert(&format!("saved {what} to {}", path.display())));
        }
        self.output
            .document(&json!({ "status": "ok", "kind": "saved", "path": path.to_string_lossy() }));
        ExitCode::SUCCESS
    }
}

pub fn show(answer: &Answer, output: Output) -> ExitCode {
    let shortfall = answer.shortfall();
    if output.is_json() {
        let mut document = json!(answer);
        if let Some(fields) = document.as_object_mut() {
            let status = shortfall.map_or("ok", Status::as_str);
            fields.shift_insert(0, "status".to_owned(), status.into());
        }
        output.document(&document);
    } else {
        output.say(inert(&answer.to_string()).trim_end_matches('\n'));
    }
    // A caller that shows only stderr on failure still learns where to look.
    if let Some(status) = shortfall {
        output.note(&snippet::error(
            &format!("{}; the details are on stdout", status.as_str()),
            None,
        ));
    }
    ExitCode::from(shortfall.map_or(0, Status::exit_code))
}

fn client(settings: &Settings) -> Result<Client, Failure> {
    let program = std::env::current_exe()
        .map_err(|source| Failure::Machine { attempted: "find the surefoot program", source })?;
    Ok(Client::new(settings.home.clone(), program))
}

/// The background process has another working folder.
fn absolute(path: &Path) -> Result<PathBuf, Failure> {
    std::path::absolute(path)
        .map_err(|error| Failure::Usage(format!("{path:?} is not a usable path: {error}")))
}

/// Owner-only, since a screenshot or a cookie may be as good as a password.
fn save(path: &Path, content: &[u8]) -> Result<(), Failure> {
    use std::io::Write;
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
    let write = || {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = std::fs::File::options()
            .write(true)
            .create(true)
            .truncate(true)
            .mode(0o600)
            .open(path)?;
        if file.metadata()?.is_file() {
            file.set_permissions(PermissionsExt::from_mode(0o600))?;
        }
        file.write_all(content)
    };
    Ok(write().map_err(surefoot_service::ServiceError::writing(path))?)
}
