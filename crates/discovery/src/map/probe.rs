//! Presses a page's harmless buttons, to find what they show and which of them do nothing.

use std::time::Duration;

use surefoot_domain::action::{Action, ClickKind};
use surefoot_domain::observation::{Control, Role};
use surefoot_domain::request::RequestOutcome;
use tokio::time::Instant;

use super::{Lead, Mapper};
use crate::caution::{self, Risk};
use crate::discover::FindingKind;
use crate::sheet::{Sheet, is_name};
use crate::walk::Stuck;
use crate::words::WORDS;

const MOST_PRESSES: usize = 8;
/// How long a button that seems dead is given to show otherwise.
const LAST_CHANCE: Duration = Duration::from_millis(800);
const MARKUP: &str = "document.documentElement.outerHTML";

impl Mapper<'_, '_, '_> {
    pub(super) async fn press_buttons(&mut self, at: usize) -> Result<(), Stuck> {
        let seen = self.map.places[at].seen.clone();
        let sheet = Sheet(&seen);
        let mut chosen = Vec::new();
        for control in seen.controls.iter().filter(|control| is_button(control, &seen.url)) {
            // A row's buttons are told apart by their place, as their labels may name its record.
            let verb = control.label().split(' ').next().unwrap_or_default();
            let identity = match sheet.records_around(control.container).next() {
                Some(_) if !sheet.is_navigation(control.container) => format!("{at} {verb}"),
                _ => format!("{} {}", control.label(), control.hints),
            };
            if chosen.len() == MOST_PRESSES || !self.pressed.insert(identity) {
                continue;
            }
            match caution::of_control(&seen, control) {
                Some(risk @ Risk::Sensitive(_)) => self.leave_alone(at, control, risk),
                _ if control.submits && control.form.is_some() => {}
                Some(risk) => self.leave_alone(at, control, risk),
                None => chosen.push(control),
            }
        }
        let mut is_fresh = true;
        for control in chosen {
            if Instant::now() >= self.until {
                break;
            } else if !is_fresh {
                self.walk.go(&self.map.places[at].address).await?;
            }
            // One that is covered or has gone is not worth a note.
            is_fresh = self.press(at, control).await.unwrap_or(false);
        }
        Ok(())
    }

    /// Whether the page is as it was.
    async fn press(&mut self, at: usize, button: &Control) -> Result<bool, Stuck> {
        let expedition = self.walk.expedition;
        let is_it = |it: &&Control| it.role == button.role && it.label() == button.label();
        let Some(target) = self.walk.seen.controls.iter().find(is_it).map(|it| it.id) else {
            return Ok(true);
        };
        let markup = self.walk.page().evaluate(MARKUP).await.ok();
        let address = self.map.places[at].address.clone();
        self.walk.trail = vec![format!("Go to {address}"), format!("Click {:?}", button.label())];
        let effect = self.walk.act(&Action::Click { target, kind: ClickKind::Single }).await?;
        expedition.note_problems(self.walk, &effect).await;

        if effect.requests.iter().any(|it| it.outcome == RequestOutcome::Stopped && it.may_write())
        {
            self.leave_alone(at, button, Risk::Changes);
        }
        let now = self.walk.address();
        if now != address && !now.is_empty() {
            let (label, depth) = (button.label().to_owned(), self.map.places[at].lead.depth + 1);
            let lead =
                Lead { label, depth, from: Some(at), is_shown: true, ..Lead::to(now.clone()) };
            self.map.places[at].links.insert(now);
            self.leads.add(self.map.kinds.of(&lead), lead);
        } else if effect.is_visible() {
            let seen = self.walk.seen.clone();
            let revealed = seen.controls.iter().filter(|it| effect.revealed.contains(&it.id));
            self.gather(at, &seen, revealed, false);
        } else if effect.problems.is_empty() && self.is_dead(button, markup).await {
            let title = format!("The {button} on {} does nothing", self.map.places[at].kind);
            let detail = "A click sent no request and changed nothing in the page.".to_owned();
            expedition.note_finding(self.walk, FindingKind::DeadControl, title, detail).await;
            return Ok(true);
        }
        Ok(false)
    }

    async fn is_dead(&self, button: &Control, markup: Option<serde_json::Value>) -> bool {
        let page = self.walk.page();
        let is_meant_to_show = matches!(button.role, Role::Button | Role::Link)
            && !button.name.is_empty()
            && !button.selected
            && !WORDS.unseen.starts(button.label())
            && !self.walk.seen.controls.iter().any(|it| it.focused && it.value.is_some());
        is_meant_to_show
            && page.wait_for_change(LAST_CHANCE).await == Ok(false)
            && page.evaluate(MARKUP).await.ok() == markup
    }
}

/// A link counts if it leads nowhere by itself.
fn is_button(control: &Control, url: &str) -> bool {
    let leads_nowhere = |href: &str| href.strip_suffix('#') == Some(url.trim_end_matches('#'));
    let is_pressed = match control.role {
        Role::Button | Role::Tab | Role::Menuitem | Role::Clickable | Role::Link => {
            control.href.as_deref().is_none_or(leads_nowhere)
        }
        _ => false,
    };
    is_pressed
        && !control.disabled
        && !control.inert
        && control.checked.is_none()
        && is_name(control.label())
}
