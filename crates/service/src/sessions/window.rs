//! One session's page, and what its caller has been shown of it.

mod act;
mod goal;
mod read;
mod target;
mod wait;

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

use super::journal::Journal;
use super::numbers::Numbers;
use super::wire::Outcome;
use super::{Answer, Input, Limits, Name, PageOperation, SessionError};

/// Who asked for an operation.
pub struct Caller {
    pub ceiling: Option<Limits>,
    pub progress: mpsc::UnboundedSender<Progress>,
    /// It has stopped waiting for the answer.
    pub cancel: CancellationToken,
}

pub struct Window {
    page: Page,
    screen_height: f32,
    own_limits: Limits,
    /// The session's own, within those of its latest caller. `guard` enforces them.
    limits: Limits,
    guard: Guard,
    /// The latest observation, of which the caller may have seen only a part.
    seen: Observation,
    numbers: Numbers,
    /// The origins that a caller gave an address on, rather than a link or a redirect.
    named_origins: Vec<Origin>,
    journal: Journal,
}

impl Window {
    pub fn new(name: &Name, page: Page, limits: Limits, viewport: Option<Viewport>) -> Self {
        Self {
            guard: Guard::install(&page, &limits.policy(), None),
            page,
            screen_height: viewport.unwrap_or_default().height as f32,
            own_limits: limits.clone(),
            limits,
            seen: Observation::default(),
            numbers: Numbers::default(),
            named_origins: Vec::new(),
            journal: Journal::new(name, viewport),
        }
    }

    pub fn url(&self) -> &str {
        &self.seen.url
    }

    pub async fn carry_out(&mut self, operation: PageOperation, caller: &Caller) -> Outcome {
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
            PageOperation::Input(input) => self.act(input).await,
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
        self.guard = Guard::install(&self.page, &self.limits.policy(), None);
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
        let is_same = now.document == self.seen.document
            && now.url == self.seen.url
            && now.dialog == self.seen.dialog;
        if !is_same || self.page.wait_for_change(Duration::ZERO).await? {
            self.observe().await?;
        }
        Ok(())
    }
}
