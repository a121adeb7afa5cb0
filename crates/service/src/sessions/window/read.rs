//! What a session tells about its page, and the two ways into it that are no input.

use surefoot_browser::{BrowserError, Markup};
use surefoot_domain::observation::{Concealed, ControlId};
use surefoot_domain::request::{Request, RequestKind};

use super::Window;
use super::target::READ;
use crate::sessions::answer::shown_value;
use crate::sessions::listing::{self, Choice, Query, STATE_BUDGET, control_line};
use crate::sessions::wire::Outcome;
use crate::sessions::{Answer, CookieOperation, Get, SessionError, State, Target};

const CONCEALED_NAMED: usize = 8;

impl Window {
    pub(super) async fn state(
        &mut self,
        all: bool,
        find: Option<&str>,
        with_controls: bool,
    ) -> Outcome {
        self.observe().await?;
        let query = find.map(Query::new);
        let choice = match &query {
            Some(query) => {
                Choice::Matching { query, budget: if all { usize::MAX } else { STATE_BUDGET } }
            }
            None if all => Choice::All,
            None => Choice::Nearby { screen_height: self.screen_height, budget: STATE_BUDGET },
        };
        let listing = listing::list(&self.seen, choice, &mut self.numbers, with_controls);
        let mut state = State::new(&self.seen, listing);
        if let Some(query) = query.filter(|_| self.seen.dialog.is_none()) {
            let concealed = self.page.concealed(&self.seen).await?;
            let matching = concealed.iter().filter(|it| query.matches(&it.control));
            state.concealed =
                matching.take(CONCEALED_NAMED).map(|it| self.concealed_line(it)).collect();
        }
        Ok(Answer::State(Box::new(state)))
    }

    fn concealed_line(&mut self, concealed: &Concealed) -> String {
        let opener = concealed.openers.iter().find_map(|id| self.seen.control(*id));
        let opener = opener.map(|opener| control_line(&self.seen, opener, &mut self.numbers));
        let way = opener.map(|line| format!("; to reveal it, try {line}")).unwrap_or_default();
        format!("hidden: {}{way}", concealed.control)
    }

    pub(super) async fn get(&mut self, what: Get) -> Result<String, SessionError> {
        match what {
            Get::Url => Ok(self.page.outline()?.url),
            Get::Title => {
                self.catch_up().await?;
                Ok(self.seen.title.clone())
            }
            Get::Html(target) => self.markup(target, Markup::Source).await,
            Get::Text(target) => self.markup(target, Markup::Text).await,
            Get::Markdown(target) => {
                let html = self.markup(target, Markup::Visible).await?;
                let markdown = tokio::task::spawn_blocking(move || markdown(&html)).await;
                let markdown = markdown.map_err(std::io::Error::from).flatten();
                markdown.map_err(|error| SessionError::Browser { reason: error.to_string() })
            }
            Get::Value(target) => {
                self.observe().await?;
                let id = self.locate("read the value of", &target).await?;
                self.value(id).ok_or_else(|| SessionError::Refused {
                    action: "read a value".to_owned(),
                    reason: "that is no field; use `get text`".to_owned(),
                })
            }
        }
    }

    fn value(&self, id: ControlId) -> Option<String> {
        let control = self.seen.control(id)?;
        control
            .checked
            .map(|checked| checked.to_string())
            .or(control.value.as_ref().map(shown_value))
    }

    async fn markup(
        &mut self,
        target: Option<Target>,
        markup: Markup,
    ) -> Result<String, SessionError> {
        // The whole page too: an observation is what finds its closed shadow roots.
        self.catch_up().await?;
        let element = match target {
            Some(target) => Some(self.locate(READ, &target).await?),
            None => None,
        };
        Ok(self.page.markup(element, markup).await?)
    }

    pub(super) fn requests(&self, filter: Option<&str>, all: bool) -> Answer {
        let is_wanted = |request: &Request| {
            (all || request.kind != RequestKind::Resource)
                && filter.is_none_or(|part| request.url.contains(part))
        };
        let requests = self.page.requests().into_iter().filter(is_wanted);
        Answer::Requests { requests: requests.map(without_body).collect() }
    }

    pub(super) async fn cookies(&mut self, operation: CookieOperation) -> Outcome {
        let message = match operation {
            CookieOperation::Get { name } => {
                let mut cookies = self.page.cookies().await?;
                cookies.retain(|cookie| name.as_ref().is_none_or(|name| *name == cookie.name));
                cookies
                    .iter_mut()
                    .for_each(|cookie| cookie.value = self.page.redact(&cookie.value));
                return Ok(Answer::Cookies { cookies });
            }
            CookieOperation::Clear if self.page.is_borrowed() => {
                let reason =
                    "the cookies of a Chrome that was attached to are its user's; clear them there";
                return Err(SessionError::Forbidden { reason: reason.to_owned() });
            }
            CookieOperation::Clear => {
                self.page.clear_cookies().await?;
                "cleared the browser's cookies".to_owned()
            }
            CookieOperation::Set(mut cookies) => {
                for cookie in cookies.iter_mut().filter(|cookie| cookie.domain.is_empty()) {
                    cookie.domain = self.here()?.host_str().unwrap_or_default().to_owned();
                }
                self.page.set_cookies(&cookies).await?;
                format!("set {} cookie{}", cookies.len(), if cookies.len() == 1 { "" } else { "s" })
            }
        };
        self.journal.leave_out("a change to the cookies");
        Ok(Answer::Done { message })
    }

    pub(super) async fn eval(&mut self, script: &str) -> Outcome {
        if !self.limits.eval {
            let reason = "the policy does not allow `eval`, as a script gets past the guard; \
                          open a session with --allow-eval";
            return Err(SessionError::Forbidden { reason: reason.to_owned() });
        }
        self.journal.leave_out("a script that was run with `eval`");
        match self.page.evaluate(script).await {
            Ok(value) => Ok(Answer::Evaluated { value }),
            Err(error @ BrowserError::Script { .. }) => {
                Err(SessionError::Script { reason: error.to_string() })
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// A price stays as the page shows it: `htmd` would escape its dollar sign, for fear of formulas.
fn markdown(html: &str) -> std::io::Result<String> {
    const NONCHARACTER: &str = "\u{FDD0}";
    Ok(htmd::convert(html.replace('$', NONCHARACTER))?.replace(NONCHARACTER, "$"))
}

/// A body may hold a password or a token that the session was never told about.
pub(super) fn without_body(request: Request) -> Request {
    Request { body: None, ..request }
}
