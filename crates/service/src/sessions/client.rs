//! Reaches the background process, starting it when there is none.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use surefoot_domain::event::Progress;
use tokio::io::{AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::process::{Child, Command};
use tokio::time::{sleep, timeout};

use super::folder::Folder;
use super::wire::{self, Hello, Outcome, Reply, Request};
use super::{Limits, Name, Operation, PageOperation, SessionError};
use crate::Home;
use crate::approvals::Case;

/// The hidden command of the `surefoot` program that runs [`super::serve`]. It is given the home.
pub const SERVE_COMMAND: &str = "serve-sessions";

const REACH_LIMIT: Duration = Duration::from_secs(30);
const RETRY_PAUSE: Duration = Duration::from_millis(4);
const SENDS: usize = 3;

type Connection = BufReader<UnixStream>;

#[derive(Debug, Clone)]
pub struct Client {
    home: Home,
    program: PathBuf,
    ceiling: Option<Limits>,
}

impl Client {
    /// `program` is the `surefoot` program.
    pub fn new(home: Home, program: PathBuf) -> Self {
        Self { home, program, ceiling: None }
    }

    /// Nothing that this client asks for goes beyond `limits`, whatever its session allows.
    #[must_use]
    pub fn limited_to(self, limits: Limits) -> Self {
        Self { ceiling: Some(limits), ..self }
    }

    pub async fn call(&self, operation: Operation) -> Outcome {
        self.request(None, operation, &|_| {}).await
    }

    /// An `id` that was used before gets the first answer again. Dropping the future interrupts a
    /// goal or a wait; a single input is seen through.
    pub async fn request(
        &self,
        id: Option<String>,
        operation: Operation,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Outcome {
        let paused = match &operation {
            Operation::Page(name, _) => Case::find(&self.home, name.as_str()),
            _ => None,
        };
        let request = encode(id, self.ceiling.clone(), operation)?;
        if let Some(case) = paused {
            return send_to_pause(&case, &request).await;
        }
        let (mut connection, hello) = timeout(REACH_LIMIT, self.reach())
            .await
            .map_err(|_| unreachable("it does not answer; try `surefoot session stop`"))??;
        check_version(&hello)?;
        for _ in 0..SENDS {
            match exchange(&mut connection, &request, progress).await {
                Ok(outcome) => return outcome,
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    return Err(unreachable(
                        "its answer was not understood; try `surefoot session stop`",
                    ));
                }
                Err(_) => {}
            }
            // Only the process that may have had the request knows not to act on it twice.
            match timeout(REACH_LIMIT, greet(&self.folder())).await {
                Ok(Ok((again, same))) if same.instance == hello.instance => connection = again,
                _ => break,
            }
        }
        Err(SessionError::Unanswered)
    }

    /// Ends the background process of any version, and waits for that. False if there was none.
    pub async fn stop(&self) -> Result<bool, SessionError> {
        let folder = self.folder();
        let Ok(stream) = folder.connect().await else { return Ok(false) };
        let process = stream.peer_cred().ok().and_then(|peer| Pid::from_raw(peer.pid()?));
        let process = process.ok_or_else(|| unreachable("its process id is unknown"))?;
        kill_process(process, Signal::TERM).map_err(unreachable)?;
        let ended = async {
            while matches!(folder.lock(), Ok(None)) {
                sleep(RETRY_PAUSE).await;
            }
        };
        timeout(REACH_LIMIT, ended).await.map_err(|_| {
            unreachable(format!("it does not stop; kill process {}", process.as_raw_nonzero()))
        })?;
        Ok(true)
    }

    fn folder(&self) -> Folder {
        Folder::in_home(&self.home)
    }

    /// Several clients may start one at once: all but one of those find the lock taken, and quit.
    async fn reach(&self) -> Result<(Connection, Hello), SessionError> {
        let mut started: Option<Child> = None;
        loop {
            match greet(&self.folder()).await {
                Ok(greeted) => return Ok(greeted),
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                    return Err(SessionError::file(&self.folder().socket(), error));
                }
                Err(_) => {}
            }
            match started.as_mut().map(Child::try_wait).transpose().map_err(unreachable)? {
                Some(None) => {}
                Some(Some(status)) if !status.success() => {
                    let log = self.folder().log();
                    return Err(unreachable(format!("it quit ({status}); see {}", log.display())));
                }
                _ => started = Some(self.start()?),
            }
            sleep(RETRY_PAUSE).await;
        }
    }

    fn start(&self) -> Result<Child, SessionError> {
        let folder = Folder::create(&self.home)?;
        let log = std::fs::File::options().create(true).append(true).open(folder.log());
        // It keeps none of our streams: a caller that reads them to their end would never finish.
        Command::new(&self.program)
            .arg(SERVE_COMMAND)
            .arg(self.home.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(log.map_err(|error| SessionError::file(&folder.log(), error))?)
            .spawn()
            .map_err(|error| SessionError::file(&self.program, error))
    }
}

/// Carries an operation out on a paused page.
pub(crate) async fn visit(case: &Case, operation: PageOperation) -> Outcome {
    send_to_pause(case, &encode(None, None, Operation::Page(Name::default(), operation))?).await
}

async fn send_to_pause(case: &Case, request: &[u8]) -> Outcome {
    let is_over = || SessionError::PauseOver { id: case.id.clone() };
    let greeted = timeout(REACH_LIMIT, greet(&case.folder())).await;
    let (mut connection, hello) = greeted.ok().and_then(Result::ok).ok_or_else(is_over)?;
    check_version(&hello)?;
    exchange(&mut connection, request, &|_| {}).await.map_err(|_| is_over())?
}

fn encode(
    id: Option<String>,
    ceiling: Option<Limits>,
    operation: Operation,
) -> Result<Vec<u8>, SessionError> {
    let id = id.unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
    let request = wire::encode(&Request { id, ceiling, operation })
        .map_err(|error| SessionError::usage(format!("the command can't be sent: {error}")))?;
    if request.len() as u64 > wire::LONGEST_REQUEST {
        let limit = wire::LONGEST_REQUEST >> 20;
        return Err(SessionError::usage(format!("a command may hold at most {limit} MiB")));
    }
    Ok(request)
}

async fn greet(folder: &Folder) -> io::Result<(Connection, Hello)> {
    let mut connection = BufReader::with_capacity(1 << 16, folder.connect().await?);
    let hello = wire::receive(&mut connection, wire::LONGEST_REQUEST).await?;
    Ok((connection, hello))
}

fn check_version(hello: &Hello) -> Result<(), SessionError> {
    if hello.version == wire::VERSION {
        return Ok(());
    }
    Err(SessionError::Version { ours: wire::VERSION.to_owned(), theirs: hello.version.clone() })
}

async fn exchange(
    connection: &mut Connection,
    request: &[u8],
    progress: &(dyn Fn(Progress) + Sync),
) -> io::Result<Outcome> {
    connection.write_all(request).await?;
    loop {
        match wire::receive(connection, u64::MAX).await? {
            Reply::Progress(event) => progress(event),
            Reply::Done(outcome) => return Ok(outcome),
        }
    }
}

fn unreachable(reason: impl ToString) -> SessionError {
    SessionError::Unreachable { reason: reason.to_string() }
}
