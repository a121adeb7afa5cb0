//! Remembers the requests that act, so that one that comes again is answered and not carried out.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, RandomState};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;

use crate::sessions::SessionError;
use crate::sessions::wire::{self, Outcome, Request};

/// Older requests are still known, at 16 bytes each, but their answers are not.
const ANSWERS_KEPT: usize = 128;

type Pending = Shared<BoxFuture<'static, Outcome>>;

#[derive(Default)]
pub struct Replies {
    hasher: RandomState,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    /// From the hash of each id to the hash of its request.
    requests: HashMap<u64, u64>,
    answers: VecDeque<(u64, Pending)>,
}

impl Replies {
    /// The work goes on even if the returned future is dropped.
    pub fn once<F>(&self, request: Request, work: impl FnOnce(Request) -> F) -> Pending
    where
        F: Future<Output = Outcome> + Send + 'static,
    {
        if !request.operation.acts() {
            return detach(work(request));
        }
        let id = self.hasher.hash_one(&request.id);
        let content = self.hasher.hash_one(wire::encode(&request).ok());
        let memory = &mut *self.memory.lock();
        let refusal = match memory.requests.get(&id) {
            None => {
                let pending = detach(work(request));
                memory.requests.insert(id, content);
                memory.answers.push_front((id, pending.clone()));
                memory.answers.truncate(ANSWERS_KEPT);
                return pending;
            }
            Some(first) if *first != content => "was used for another command; choose a new one",
            Some(_) => match memory.answers.iter().find(|(known, _)| *known == id) {
                Some((_, pending)) => return pending.clone(),
                None => "was carried out earlier, and its answer is no longer kept",
            },
        };
        let error = SessionError::usage(format!("the request id {:?} {refusal}", request.id));
        std::future::ready(Err(error)).boxed().shared()
    }
}

fn detach(work: impl Future<Output = Outcome> + Send + 'static) -> Pending {
    let crashed = |error| Err(SessionError::Unreachable { reason: format!("{error}") });
    tokio::spawn(work).map(move |ended| ended.unwrap_or_else(crashed)).boxed().shared()
}
