//! One live session. Its operations take turns, and one that pauses for a person outlives its command.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use surefoot_domain::approval::Approval;
use surefoot_domain::event::Progress;
use tokio::sync::{OwnedMutexGuard, mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

use super::browsers::Seat;
use crate::Home;
use crate::approvals::{ApprovalSettings, Desk, Provisional, Sequel};
use crate::sessions::window::{Caller, Window};
use crate::sessions::wire::{self, Outcome};
use crate::sessions::{Answer, Name, Open, PageOperation, SessionError};

const IDLE_TIMEOUT: Duration = Duration::from_secs(30 * 60);

pub struct Session {
    name: Name,
    pub seat: Seat,
    pub idle_timeout: Duration,
    pub recent: Mutex<Recent>,
    pub closed: CancellationToken,
    home: Home,
    approvals: ApprovalSettings,
    window: Arc<tokio::sync::Mutex<Window>>,
    /// Reads the page while a paused operation has the window.
    onlooker: tokio::sync::Mutex<Window>,
    paused: watch::Sender<Option<Arc<Paused>>>,
}

pub struct Recent {
    pub used: Instant,
    pub url: String,
    pub is_stored: bool,
}

struct Paused {
    id: String,
    desk: Desk,
    request: Option<Vec<u8>>,
    answer: Answer,
}

impl Session {
    pub fn new(name: &Name, seat: Seat, open: &Open, home: &Home) -> Self {
        let window = Window::new(name, seat.page.clone(), seat.limits.clone(), open.viewport);
        Self {
            name: name.clone(),
            seat,
            idle_timeout: open.idle_timeout.unwrap_or(IDLE_TIMEOUT),
            recent: Recent { used: Instant::now(), url: "about:blank".into(), is_stored: true }
                .into(),
            closed: CancellationToken::new(),
            home: home.clone(),
            approvals: open.approvals.clone(),
            onlooker: window.onlooker().into(),
            window: Arc::new(window.into()),
            paused: watch::Sender::default(),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.window.try_lock().is_err()
    }

    pub fn approval_id(&self) -> Option<String> {
        self.paused.borrow().as_ref().map(|paused| paused.id.clone())
    }

    /// While the session is paused it can be read. Any other input calls the paused one off.
    pub async fn carry_out(self: &Arc<Self>, operation: PageOperation, caller: &Caller) -> Outcome {
        let request = wire::encode(&operation).ok();
        let mut turn = std::pin::pin!(self.window.clone().lock_owned());
        let mut pauses = self.paused.subscribe();
        pauses.mark_changed();
        let window = loop {
            tokio::select! {
                biased;
                // An operation whose caller gave up while it was queued is not begun.
                () = caller.cancel.cancelled() => return Err(SessionError::Interrupted),
                window = &mut turn => break window,
                _ = pauses.changed() => {}
            }
            let paused = pauses.borrow_and_update().clone();
            match paused {
                Some(_) if operation.only_looks() => {
                    return self.onlooker.lock().await.carry_out(operation, caller).await;
                }
                Some(paused) if paused.request == request => return Ok(paused.answer.clone()),
                Some(paused) if operation.acts() => paused.desk.withdraw(),
                Some(paused) => return Ok(paused.answer.clone()),
                None => {}
            }
        };
        let (reply, answer) = oneshot::channel();
        tokio::spawn(self.clone().see_through(window, operation, caller.clone(), reply));
        let crashed = || SessionError::Unreachable { reason: "Surefoot has a bug".to_owned() };
        answer.await.map_err(|_| crashed())?
    }

    /// `reply` gets the answer or the first pause. What follows a pause goes to whoever answered it.
    async fn see_through(
        self: Arc<Self>,
        mut window: OwnedMutexGuard<Window>,
        operation: PageOperation,
        caller: Caller,
        reply: oneshot::Sender<Outcome>,
    ) {
        let (request, acts) = (wire::encode(&operation).ok(), operation.acts());
        let mut goal = match &operation {
            PageOperation::Do(goal) => Some(Provisional::of(&goal.scenario)),
            _ => None,
        };
        let desk = Desk::at(self.home.clone(), self.approvals.clone());
        let (progress, mut events) = mpsc::unbounded_channel();
        let pauses = progress.clone();
        let subject = goal.as_ref().map_or(self.name.as_str(), |goal| &goal.report().name);
        let attendant = Some(desk.attendant(subject, move |event| drop(pauses.send(event))));
        let own =
            Caller { progress, attendant, cancel: CancellationToken::new(), ..caller.clone() };

        let mut reply = Some(reply);
        let mut work = Box::pin(self.closed.run_until_cancelled(window.carry_out(operation, &own)));
        let outcome = loop {
            let event = tokio::select! {
                biased;
                Some(event) = events.recv() => event,
                () = caller.cancel.cancelled(), if reply.is_some() && !own.cancel.is_cancelled() => {
                    own.cancel.cancel();
                    continue;
                }
                outcome = &mut work => break outcome.unwrap_or_else(|| Err(self.was_closed())),
            };
            goal.iter_mut().for_each(|goal| goal.hear(&event));
            caller.progress.send(event.clone()).ok();
            match event {
                Progress::Paused(approval) => {
                    let answer = paused_answer(&approval, goal.as_ref());
                    let (id, desk, request) = (approval.id.clone(), desk.clone(), request.clone());
                    desk.conclude(|| Sequel::Session(Ok(answer.clone())), &[*approval]);
                    self.paused.send_replace(Some(Arc::new(Paused {
                        id,
                        desk,
                        request,
                        answer: answer.clone(),
                    })));
                    reply.take().map(|reply| reply.send(Ok(answer)));
                }
                Progress::Resumed(_) => drop(self.paused.send_replace(None)),
                _ => {}
            }
        };
        drop(work);
        while let Ok(event) = events.try_recv() {
            caller.progress.send(event).ok();
        }
        self.paused.send_replace(None);
        let recent = &mut *self.recent.lock();
        (recent.used, recent.url) = (Instant::now(), window.url().to_owned());
        recent.is_stored &= !acts;
        desk.conclude(|| Sequel::Session(outcome.clone()), &[]);
        reply.map(|reply| reply.send(outcome));
    }

    fn was_closed(&self) -> SessionError {
        let reason = format!("the session `{}` was closed while this command ran", self.name);
        SessionError::Browser { reason }
    }
}

fn paused_answer(approval: &Approval, goal: Option<&Provisional>) -> Answer {
    match goal {
        Some(goal) => Answer::Ran(Box::new(goal.report().clone())),
        None => Answer::Paused {
            approval_id: approval.id.clone(),
            approval: Box::new(approval.clone()),
        },
    }
}
