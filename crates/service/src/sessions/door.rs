//! The serving end of a socket: greets, takes one request, and relays its progress and its answer.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncReadExt, BufReader};
use tokio::net::UnixStream;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::replies::Replies;
use super::window::Caller;
use super::wire::{self, Hello, Outcome, Reply, Request};
use super::{Operation, folder};

const REQUEST_LIMIT: Duration = Duration::from_secs(30);

pub struct Door {
    hello: Hello,
    replies: Replies,
    /// Every caller is taken to have left.
    pub closing: CancellationToken,
}

impl Door {
    pub fn new() -> Self {
        Self {
            hello: Hello {
                version: wire::VERSION.into(),
                instance: uuid::Uuid::new_v4().to_string(),
            },
            replies: Replies::default(),
            closing: CancellationToken::new(),
        }
    }

    pub async fn attend<F>(
        &self,
        stream: UnixStream,
        work: impl FnOnce(Operation, Caller) -> F,
    ) -> io::Result<()>
    where
        F: Future<Output = Outcome> + Send + 'static,
    {
        if !folder::is_own(&stream) {
            return Ok(());
        }
        let (reader, mut writer) = stream.into_split();
        let mut reader = BufReader::new(reader);
        wire::send(&mut writer, &self.hello).await?;
        let request = wire::receive(&mut reader, wire::LONGEST_REQUEST);
        let request: Request = tokio::time::timeout(REQUEST_LIMIT, request).await??;

        let (progress, mut events) = mpsc::unbounded_channel();
        let cancel = self.closing.child_token();
        let _interrupts = cancel.clone().drop_guard();
        let outcome = self.replies.once(request, |Request { ceiling, operation, .. }| {
            work(operation, Caller { ceiling, progress, cancel, attendant: None })
        });
        tokio::pin!(outcome);
        loop {
            tokio::select! {
                biased;
                Some(event) = events.recv() => wire::send(&mut writer, &Reply::Progress(event)).await?,
                outcome = &mut outcome => return wire::send(&mut writer, &Reply::Done(outcome)).await,
                // A client says nothing more, so this is the end of its connection.
                _ = reader.read_u8() => return Ok(()),
            }
        }
    }
}
