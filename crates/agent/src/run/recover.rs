//! Tells what kind of trouble has stopped a step, and gives each kind its own bounded remedy.
//!
//! No remedy makes an input again that was delivered, or asks again for what may have changed data.

use std::sync::LazyLock;
use std::time::Duration;

use serde::Deserialize;
use surefoot_browser::BrowserError;
use surefoot_domain::action::{Action, Refusal};
use surefoot_domain::observation::{Control, FieldValue};
use surefoot_domain::policy::ActionClass;
use surefoot_domain::recovery::{Recovery, Trouble};
use surefoot_domain::report::{Fault, FaultKind, ScenarioReport};
use surefoot_domain::request::{Request, RequestKind, RequestOutcome};
use surefoot_domain::text::shorten;
use tokio::time::Instant;

use super::{Halt, Runner};
use crate::guard::may_change_data;
use crate::phrases::{Phrases, words};
use crate::plan::{Skill, Turn};

/// Each of these is for a whole attempt.
const MOST_RATE_LIMITS: usize = 3;
const MOST_APP_ERRORS: usize = 1;
const MOST_CHALLENGES: usize = 2;
const FIRST_PAUSE: Duration = Duration::from_secs(1);
/// A server that asks for a longer pause is not asked again.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// Some challenges pass by themselves.
const CHALLENGE_PATIENCE: Duration = Duration::from_secs(6);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Signs {
    challenge: Phrases,
    sign_out: Phrases,
}

static SIGNS: LazyLock<Signs> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/troubles.toml")).expect("troubles.toml is valid")
});

#[derive(Default)]
pub struct Troubles {
    pub log: Vec<Recovery>,
    /// The attempt began with a named login.
    pub began_signed_in: bool,
    /// An input has been begun that is meant to change something, if only by a GET.
    has_meant_to_write: bool,
    /// Requests before this one have been dealt with.
    next_request: usize,
}

impl Troubles {
    pub fn note(&mut self, trouble: Trouble, sign: impl Into<String>, remedy: Option<&str>) {
        self.log.push(Recovery { trouble, sign: sign.into(), remedy: remedy.map(str::to_owned) });
    }

    pub(super) fn note_input(&mut self, skill: Skill) {
        self.has_meant_to_write |=
            !only_looks(skill) && !matches!(skill, Skill::FillForm | Skill::Choose);
    }

    pub(super) fn note_refusal(&mut self, what: &str, refusal: &Refusal) {
        let (trouble, remedy) = match refusal {
            Refusal::Gone | Refusal::Changed { .. } | Refusal::Hidden => {
                (Trouble::StaleTarget, "looked again, and chose anew")
            }
            Refusal::Covered { .. } => (Trouble::Covered, "tried to close the layer"),
            Refusal::Moving | Refusal::Disabled => (Trouble::SlowPage, "waited for the page"),
            _ => return,
        };
        self.note(trouble, format!("{what}: {refusal}"), Some(remedy));
    }

    pub fn note_browser(&mut self, error: &BrowserError) {
        match error {
            BrowserError::Crashed => self.note(Trouble::TabCrash, error.to_string(), None),
            BrowserError::Disconnected => self.note(Trouble::BrowserCrash, error.to_string(), None),
            _ => {}
        }
    }

    fn remedied(&self, trouble: Trouble) -> usize {
        self.log.iter().filter(|it| it.trouble == trouble && it.remedy.is_some()).count()
    }
}

fn only_looks(skill: Skill) -> bool {
    matches!(skill, Skill::Open | Skill::Search | Skill::Apply | Skill::LookAround | Skill::Dismiss)
}

impl Runner<'_> {
    pub fn report_troubles(&mut self, report: &mut ScenarioReport) {
        let calls = self.models.log();
        for (at, call) in calls.iter().enumerate() {
            let was_answered = calls[at..].iter().any(|later| later.error.is_none());
            if let Some(error) = call.error.as_ref().filter(|_| was_answered) {
                self.troubles.note(Trouble::ModelService, error, Some("asked again"));
            }
        }
        for Recovery { trouble, sign, remedy } in &self.troubles.log {
            if let (Trouble::RateLimited | Trouble::AppError, Some(remedy)) = (trouble, remedy) {
                report.warnings.push(format!("the app answered {sign}, so Surefoot {remedy}"));
            }
        }
        // Refused inputs are counted on their own.
        let is_retry = |it: &&Recovery| {
            it.remedy.is_some()
                && !matches!(
                    it.trouble,
                    Trouble::StaleTarget | Trouble::Covered | Trouble::SlowPage
                )
        };
        report.retries += self.troubles.log.iter().filter(is_retry).count() as u32;
        report.may_have_written = self.may_have_written();
        report.recoveries = std::mem::take(&mut self.troubles.log);
    }

    /// Whether anything that the attempt did may have changed data, so that it must not begin again.
    fn may_have_written(&self) -> bool {
        let has_left = |it: &Request| it.outcome != RequestOutcome::Stopped && it.cause.is_some();
        let writes = |it: &Request| {
            it.may_write()
                && !it.on_load
                && !crate::guard::traffic::only_reads(it, self.guard.policy())
        };
        let is_grave = |it: &Request| it.kind == RequestKind::Page && may_change_data(&it.url);
        self.troubles.has_meant_to_write
            || self.page.requests().iter().any(|it| has_left(it) && (writes(it) || is_grave(it)))
    }

    /// Gets past a page that only says "too many requests" or "unavailable", before anyone plans on it.
    pub(super) async fn pass_error_page(&mut self) -> Result<(), Halt> {
        while self.observation.status.is_some_and(|status| status == 429 || status >= 500) {
            let log = self.page.requests();
            let Some(document) =
                log.iter().rfind(|it| it.kind == RequestKind::Page && it.status().is_some())
            else {
                break;
            };
            if !self.ask_again(document).await? {
                break;
            }
        }
        Ok(())
    }

    /// `Ok` when the cause of `fault` has been put right, so that its step may go on.
    pub(super) async fn recover(
        &mut self,
        mut fault: Fault,
        first_turn: usize,
    ) -> Result<(), Halt> {
        use FaultKind::{NoEvidence, NoSuchControl, Rejected, Unusable};
        if fault.kind == FaultKind::ModelService {
            self.troubles.note(Trouble::ModelService, &fault.message, None);
        }
        if !matches!(fault.kind, NoSuchControl | Unusable | Rejected | NoEvidence) {
            return Err(fault.into());
        }
        self.mark_writes();
        let has_written = self.history[first_turn..].iter().any(|turn| turn.wrote);
        let cause = if let Some(sign) = self.challenge() {
            if !has_written && self.pass_challenge(&sign).await? {
                return Ok(());
            }
            self.troubles.note(Trouble::Challenge, &sign, None);
            fault.help =
                Some("add a `request_human` step, or turn the challenge off for tests".to_owned());
            sign
        } else if let Some(sign) = self.expired_login() {
            self.troubles.note(Trouble::LoginExpired, &sign, None);
            sign
        } else if let Some(request) = self.refused_read() {
            let is_untouched = !self
                .history
                .iter()
                .any(|it| it.document == self.observation.document && it.skill.advances());
            if !has_written && is_untouched && self.ask_again(&request).await? {
                return Ok(());
            }
            format!("the app answered {request}")
        } else {
            return Err(fault.into());
        };
        fault.message = format!("{}; {cause}", fault.message);
        Err(fault.into())
    }

    /// The last read of this document, or the document itself, if the server turned it down.
    fn refused_read(&self) -> Option<Request> {
        let log = self.page.requests();
        let document =
            log.iter().rposition(|it| it.kind == RequestKind::Page && it.status().is_some())?;
        let is_refused =
            |it: &&Request| it.status().is_some_and(|status| status == 429 || status >= 500);
        let is_own = |it: &&Request| {
            matches!(it.kind, RequestKind::Page | RequestKind::Script)
                && self.guard.may_visit(&it.url)
        };
        let is_made_good = |it: &&Request| {
            log[it.index..].iter().any(|later| {
                later.url == it.url && later.status().is_some_and(|status| status < 400)
            })
        };
        log[document..]
            .iter()
            .filter(is_own)
            .filter(is_refused)
            .rfind(|it| !it.may_write() && !is_made_good(it))
            .cloned()
    }

    /// Waits, and reloads the page that needed `request`. False if that is unsafe or has been tried enough.
    async fn ask_again(&mut self, request: &Request) -> Result<bool, Halt> {
        if request.index < self.troubles.next_request {
            return Ok(false);
        }
        self.troubles.next_request = request.index + 1;
        let (trouble, most) = match request.status() {
            Some(429) => (Trouble::RateLimited, MOST_RATE_LIMITS),
            // A 500 is the app's own fault, which a test is there to find.
            Some(502..=504) => (Trouble::AppError, MOST_APP_ERRORS),
            _ => (Trouble::AppError, 0),
        };
        let log = self.page.requests();
        let document = log.iter().rfind(|it| it.kind == RequestKind::Page && it.status().is_some());
        let opened_it = |turn: &&Turn| {
            turn.effect()
                .is_some_and(|effect| Some(effect.action) == document.and_then(|it| it.cause))
        };
        let is_safe = document.is_some_and(|it| !it.may_write() && !may_change_data(&it.url))
            && self.history.iter().rfind(opened_it).is_none_or(|turn| only_looks(turn.skill))
            && self.guard.policy().allowed_actions.contains(&ActionClass::Navigate);
        let tries = self.troubles.remedied(trouble);
        let pause = self.page.retry_after(request).unwrap_or(FIRST_PAUSE * (1_u32 << tries.min(4)));
        if !is_safe || tries >= most || pause > LONGEST_PAUSE {
            self.troubles.note(trouble, request.to_string(), None);
            return Ok(false);
        }
        let remedy = format!("waited {} s, and loaded the page again", pause.as_secs());
        self.troubles.note(trouble, request.to_string(), Some(&remedy));
        tokio::time::sleep(pause).await;
        let acted = self.guard.act(self.page, &self.observation, &Action::Reload).await?;
        self.last_action = self.page.last_action();
        self.guard.review(&acted.effect)?;
        self.observe().await?;
        Ok(true)
    }

    fn challenge(&self) -> Option<String> {
        let lines = self.observation.texts.iter().map(|line| line.text.as_str());
        let mut all = lines.chain(self.observation.controls.iter().map(Control::label));
        let said = all.find(|text| text.len() < 200 && SIGNS.challenge.occurs_in(&words(text)))?;
        Some(format!("the page asks for a person: {:?}", shorten(said, 80)))
    }

    /// Never answers it. It is given time to pass, and then a person is asked, if there is one.
    async fn pass_challenge(&mut self, sign: &str) -> Result<bool, Halt> {
        if self.troubles.remedied(Trouble::Challenge) >= MOST_CHALLENGES {
            return Ok(false);
        }
        let until = Instant::now() + CHALLENGE_PATIENCE;
        while self.challenge().is_some() && Instant::now() < until {
            tokio::time::sleep(CHALLENGE_PATIENCE / 30).await;
            self.observe().await?;
        }
        let remedy = if self.challenge().is_none() {
            "waited for it to pass"
        } else if self.guard.has_approver() {
            self.guard.request_human(self.page, sign).await?;
            self.observe().await?;
            "asked a person"
        } else {
            return Ok(false);
        };
        self.troubles.note(Trouble::Challenge, sign, Some(remedy));
        Ok(true)
    }

    fn expired_login(&self) -> Option<String> {
        let sign_in = self.history.iter().rposition(|turn| turn.skill == Skill::SignIn);
        let since = &self.history[sign_in.map_or(0, |at| at + 1)..];
        // A wrong password also leaves the form on the page, but then nothing was ever done behind it.
        let has_been_inside = |at: usize| {
            since.iter().any(|turn| turn.skill.advances() && turn.url != self.history[at].url)
        };
        let says_out = |turn: &Turn| {
            turn.control.as_ref().is_some_and(|it| SIGNS.sign_out.occurs_in(&words(it.label())))
        };
        let was_signed_in = sign_in.map_or(self.troubles.began_signed_in, has_been_inside)
            && !since.iter().any(says_out);
        let controls = &self.observation.controls;
        let passwords = controls
            .iter()
            .filter(|it| matches!(it.value, Some(FieldValue::Secret { .. })))
            .count();
        let offers_out = controls.iter().any(|it| SIGNS.sign_out.occurs_in(&words(it.label())));
        let is_outside = self.observation.status == Some(401) || passwords == 1 && !offers_out;
        (was_signed_in && is_outside).then(|| {
            format!("the login has expired: {} asks to sign in again", self.observation.url)
        })
    }
}
