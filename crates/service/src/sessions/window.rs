//! One session's page, and what its caller has been shown of it.

mod act;
mod goal;
mod read;
mod target;
mod visit;
mod wait;

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use surefoot_agent::Guard;
use surefoot_browser::{ImageFormat, Page, ScreenshotOptions};
use surefoot_domain::event::Progress;
use surefoot_domain::observation::Observation;
use surefoot_domain::policy::{ActionClass, Origin};
use surefoot_domain::scenario::Viewport;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use self::visit::Standing;
use super::journal::Journal;
use super::numbers::Numbers;
use super::wire::Outcome;
use super::{Answer, Input, Limits, Name, PageOperation, SessionError};

use crate::approvals::Attendant;

/// Who asked for an operation.
#[derive(Clone)]
pub struct Caller {
    pub ceiling: Option<Limits>,
    pub progress: mpsc::UnboundedSender<Progress>,
    /// It has stopped waiting for the answer.
    pub cancel: CancellationToken,
    /// Asks a person, where the operation needs one.
    pub attendant: Option<Arc<Attendant>>,
}

pub struct Window {
    page: Page,
    screen_height: f32,
    own_limits: Limits,
    /// The session's own, within those of its latest caller. An owner's guard enforces them.
    limits: Limits,
    standing: Standing,
    /// The latest observation, of which the caller may have seen only a part.
    seen: Observation,
    /// The page before the input whose dialog is open, which the effect of the answer is taken from.
    behind_dialog: Option<Observation>,
    numbers: Numbers,
    /// The origins that a caller gave an address on, rather than a link or a redirect.
    named_origins: Vec<Origin>,
    journal: Journal,
}

impl Window {
    pub fn new(name: &Name, page: Page, limits: Limits, viewport: Option<Viewport>) -> Self {
        let standing = Standing::Owner(Guard::install(&page, &limits.policy(), None));
        Self::with(standing, name, page, limits, viewport)
    }

    fn with(
        standing: Standing,
        name: &Name,
        page: Page,
        limits: Limits,
        viewport: Option<Viewport>,
    ) -> Self {
        Self {
            standing,
            page,
            screen_height: viewport.unwrap_or_default().height as f32,
            own_limits: limits.clone(),
            limits,
            seen: Observation::default(),
            behind_dialog: None,
            numbers: Numbers::default(),
            named_origins: Vec::new(),
            journal: Journal::new(name, viewport),
        }
    }

    pub fn url(&self) -> &str {
        &self.seen.url
    }

    pub async fn carry_out(&mut self, operation: PageOperation, caller: &Caller) -> Outcome {
        self.standing.permit(&operation)?;
        let limits = match &caller.ceiling {
            Some(ceiling) => self.own_limits.within(ceiling)?,
            None => self.own_limits.clone(),
        };
        if limits != self.limits {
            self.limits = limits;
            self.install_guard();
        }
        // A caller with fewer origins than the session may find it on a page that is not for them.
        if !matches!(operation, PageOperation::Input(Input::Navigate { .. })) {
            self.limits.admit(&self.page.outline()?.url)?;
        }
        if !operation.acts() {
            self.allow(ActionClass::Read)?;
        }
        match operation {
            PageOperation::Input(input) => self.act(input, caller).await,
            PageOperation::Gesture(gesture) => self.gesture(&gesture).await,
            PageOperation::State { all, find, with_controls } => {
                self.state(all, find.as_deref(), with_controls).await
            }
            PageOperation::Screenshot { full } => {
                let png = self
                    .page
                    .screenshot(ScreenshotOptions { full_page: full, format: ImageFormat::Png })
                    .await?;
                Ok(Answer::Screenshot { png_base64: STANDARD.encode(png) })
            }
            PageOperation::Get(what) => Ok(Answer::Text { text: self.get(what).await? }),
            PageOperation::Wait { until, timeout } => {
                let waited = caller.cancel.run_until_cancelled(self.wait(&until, timeout)).await;
                waited.unwrap_or(Err(SessionError::Interrupted))
            }
            PageOperation::Tabs => Ok(Answer::Tabs { tabs: self.page.outline()?.tabs }),
            PageOperation::Dialog => Ok(Answer::Dialog { dialog: self.page.outline()?.dialog }),
            PageOperation::Requests { filter, all } => Ok(self.requests(filter.as_deref(), all)),
            PageOperation::Cookies(operation) => self.cookies(operation).await,
            PageOperation::Eval { script } => self.eval(&script).await,
            PageOperation::Do(goal) => self.pursue(*goal, caller).await,
            PageOperation::Check(check) => self.check(*check).await,
            PageOperation::Export { name, folder } => {
                self.journal.export(name, &folder, &self.page)
            }
        }
    }

    fn install_guard(&mut self) {
        if let Standing::Owner(guard) = &mut self.standing {
            // What one policy has held back, a laxer one must not let out.
            self.page.stop_held();
            *guard = Guard::install(&self.page, &self.limits.policy(), None);
        }
    }

    fn allow(&self, class: ActionClass) -> Result<(), SessionError> {
        if self.limits.allowed_actions.contains(&class) {
            return Ok(());
        }
        let reason = format!("the policy does not allow `{}`", class.as_str());
        Err(SessionError::Forbidden { reason })
    }

    async fn observe(&mut self) -> Result<(), SessionError> {
        // Two observations of a huge page are never held at once.
        self.seen =
            Observation { url: std::mem::take(&mut self.seen.url), ..Observation::default() };
        self.seen = self.page.observe().await?;
        Ok(())
    }

    /// What the page did on its own since the last look is no effect of the next input.
    async fn catch_up(&mut self) -> Result<(), SessionError> {
        let now = self.page.outline()?;
        // The page knows only whether it has changed since anyone's last look.
        let is_same = self.standing.guard().is_some()
            && now.document == self.seen.document
            && now.url == self.seen.url
            && now.dialog == self.seen.dialog;
        if !is_same || self.page.wait_for_change(Duration::ZERO).await? {
            self.observe().await?;
        }
        Ok(())
    }
}
