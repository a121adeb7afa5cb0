//! Windows on a paused page, which stays under the guard of whoever paused it.

use surefoot_agent::Guard;
use surefoot_browser::{ActError, Gesture, Page};
use surefoot_domain::policy::Origin;

use super::Window;
use crate::sessions::wire::Outcome;
use crate::sessions::{Answer, Limits, Name, PageOperation, SessionError};

/// A window's say over its page.
pub enum Standing {
    Owner(Guard),
    Onlooker,
    /// A person who has been asked for help.
    Rescuer,
}

impl Standing {
    pub fn guard(&self) -> Option<&Guard> {
        match self {
            Self::Owner(guard) => Some(guard),
            Self::Onlooker | Self::Rescuer => None,
        }
    }

    pub fn permit(&self, operation: &PageOperation) -> Result<(), SessionError> {
        let reason = match (self, operation) {
            (Self::Rescuer, PageOperation::Input(_) | PageOperation::Gesture(_)) => return Ok(()),
            (Self::Owner(_), PageOperation::Gesture(_)) => {
                "the page has not been handed to a person"
            }
            (Self::Owner(_), _) => return Ok(()),
            _ if operation.only_looks() => return Ok(()),
            (Self::Onlooker, _) => "a page that waits for an approval can only be looked at",
            (Self::Rescuer, _) => {
                "a page that waits for help can be read and given inputs, and no more"
            }
        };
        Err(SessionError::Forbidden { reason: reason.to_owned() })
    }
}

impl Window {
    pub fn visiting(page: Page, may_act: bool) -> Self {
        let standing = if may_act { Standing::Rescuer } else { Standing::Onlooker };
        let named_origins =
            page.outline().ok().and_then(|it| Origin::of(&it.url)).into_iter().collect();
        Self {
            named_origins,
            ..Self::with(standing, &Name::default(), page, Limits::default(), None)
        }
    }

    /// It has this one's limits and numbers.
    pub fn onlooker(&self) -> Self {
        let (page, limits) = (self.page.clone(), self.own_limits.clone());
        Self {
            numbers: self.numbers.clone(),
            screen_height: self.screen_height,
            ..Self::with(Standing::Onlooker, &Name::default(), page, limits, None)
        }
    }

    pub(super) async fn gesture(&mut self, gesture: &Gesture) -> Outcome {
        if let Gesture::Type { text } = gesture {
            self.observe().await?;
            let focused = self.seen.controls.iter().find(|control| control.focused);
            focused.inspect(|field| self.hide_if_password(field.id, text));
        }
        match self.page.gesture(gesture).await {
            Ok(()) => Ok(Answer::Done { message: "sent".to_owned() }),
            Err(ActError::Browser(error)) => Err(error.into()),
            Err(refused) => Err(SessionError::usage(refused.to_string())),
        }
    }
}
