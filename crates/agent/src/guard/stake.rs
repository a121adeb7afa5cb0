//! What would be at stake if an attempt were made again. In doubt, something is.

use surefoot_domain::action::Action;
use surefoot_domain::observation::Observation;
use surefoot_domain::policy::{EffectClass, Policy};
use surefoot_domain::request::{Request, RequestKind};

use super::{sensitivity, traffic};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stake {
    /// It only looks around.
    None,
    /// Its requests will tell.
    Possible,
    /// Its words say that it deletes, pays or sends, which it may do by a GET.
    Likely,
}

impl Stake {
    pub fn of_input(seen: &Observation, action: &Action) -> Self {
        let likely = sensitivity::judge(seen, action).likely;
        if likely.iter().any(|class| EffectClass::SENSITIVE.contains(class)) {
            return Self::Likely;
        }
        match action {
            Action::Navigate { .. } | Action::Scroll { .. } | Action::SwitchTab { .. } => {
                Self::None
            }
            _ => Self::Possible,
        }
    }

    /// Never [`Self::Possible`].
    pub fn of_request(request: &Request, policy: &Policy) -> Self {
        let is_incidental = request.on_load && sensitivity::is_incidental(request);
        let writes = request.may_write() && !is_incidental && !traffic::only_reads(request, policy);
        let is_grave =
            request.kind == RequestKind::Page && sensitivity::may_change_data(&request.url);
        if request.cause.is_some() && (writes || is_grave) { Self::Likely } else { Self::None }
    }
}
