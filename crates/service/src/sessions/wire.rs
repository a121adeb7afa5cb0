//! What crosses the socket: a line of JSON for each message, and one request for each connection.

use std::io;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use surefoot_domain::event::Progress;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use super::{Answer, Limits, Operation, SessionError};

/// The number after the slash goes up with any change to the messages.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/2");
pub const LONGEST_REQUEST: u64 = 16 << 20;

pub type Outcome = Result<Answer, SessionError>;

/// The background process speaks first. Every version must be able to read this.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Hello {
    pub version: String,
    /// Differs for each background process. Only the one that got a request remembers it.
    pub instance: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub id: String,
    /// The client's own limits, which apply on top of the session's.
    pub ceiling: Option<Limits>,
    pub operation: Operation,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Progress(Progress),
    Done(Outcome),
}

pub fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(line)
}

pub async fn send(
    writer: &mut (impl AsyncWrite + Unpin),
    message: &impl Serialize,
) -> io::Result<()> {
    writer.write_all(&encode(message)?).await
}

pub async fn receive<T: DeserializeOwned>(
    reader: &mut (impl AsyncBufRead + Unpin),
    limit: u64,
) -> io::Result<T> {
    let mut line = Vec::new();
    reader.take(limit).read_until(b'\n', &mut line).await?;
    if line.last() != Some(&b'\n') {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    // Not the error's own text, which may quote a secret.
    serde_json::from_slice(&line).map_err(|_| io::ErrorKind::InvalidData.into())
}
