//! Waits for the page to show something, waking when it changes.

use std::time::Duration;

use surefoot_browser::{BrowserError, ReadError};
use surefoot_checks::Checker;
use surefoot_domain::check::Scope;
use surefoot_domain::scenario::Scenario;
use surefoot_domain::text::comparable;
use tokio::time::Instant;

use super::Window;
use super::target::unreadable;
use crate::sessions::wire::Outcome;
use crate::sessions::{Answer, SessionError, Wait};

const LONGEST_WAIT: Duration = Duration::from_secs(600);
/// Some changes, such as the end of a request or of a transition, alter no element.
const RECHECK: Duration = Duration::from_millis(100);
/// A page that changes without pause is not read without pause.
const BREATHER: Duration = Duration::from_millis(20);

impl Window {
    pub(super) async fn wait(&mut self, until: &Wait, timeout: Duration) -> Outcome {
        if timeout > LONGEST_WAIT {
            return Err(SessionError::usage("a wait may last at most 10 minutes"));
        }
        let (success, failure) = match until {
            Wait::Stable => ("the page is stable".to_owned(), "the page is still busy".to_owned()),
            Wait::Text(text) if comparable(text).is_empty() => {
                return Err(SessionError::usage("the text to wait for is empty"));
            }
            Wait::Text(text) => {
                (format!("the page shows {text:?}"), format!("the page does not show {text:?}"))
            }
            Wait::Selector(css) => {
                (format!("{css:?} is visible"), format!("nothing visible matches {css:?}"))
            }
        };
        let deadline = Instant::now() + timeout;
        while !self.holds(until).await? {
            if Instant::now() >= deadline {
                let reason = self.page.redact(&failure);
                return Err(SessionError::TimedOut { seconds: timeout.as_secs_f32(), reason });
            }
            tokio::time::sleep(BREATHER).await;
            self.page.wait_for_change(RECHECK).await?;
        }
        if let Wait::Text(text) = until {
            self.journal.saw(text);
        }
        self.observe().await?;
        Ok(Answer::Done { message: self.page.redact(&success) })
    }

    async fn holds(&self, until: &Wait) -> Result<bool, SessionError> {
        if self.page.outline()?.dialog.is_some() {
            return Err(BrowserError::DialogOpen.into());
        }
        match until {
            Wait::Stable => Ok(!self.page.is_busy().await?),
            Wait::Text(text) => Ok(Checker::new(&Scenario::default(), self.here()?)
                .is_visible(&self.page, text)
                .await?),
            Wait::Selector(css) => match self.page.count(&Scope::Css(css.clone()), None).await {
                Ok(count) => Ok(count.matches > 0),
                Err(ReadError::Browser(BrowserError::Gone)) => Ok(false),
                Err(error) => Err(unreadable(error, css)),
            },
        }
    }
}
