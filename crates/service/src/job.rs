//! A Scenario with its start, inputs and secrets resolved, so that a mistake stops a run before it begins.

use std::sync::Arc;

use secrecy::ExposeSecret;
use surefoot_browser::{Browser, Page, PageOptions};
use surefoot_domain::policy::Origin;
use surefoot_domain::redact::Redactor;
use surefoot_domain::scenario::{Diagnostic, Scenario, SecretDeclaration, SecretSource};
use surefoot_domain::values::{Secret, Value, Values};
use url::Url;

use crate::error::mistake;
use crate::files::read_text;
use crate::login::{Helper, Login, NotSignedIn};
use crate::settings::{Variables, WEB_ADDRESS_FIX, web_address};

#[derive(Debug, Clone)]
pub struct Job {
    pub scenario: Scenario,
    /// Set by [`Logins::attach`](crate::login::Logins::attach).
    pub(crate) login: Option<Arc<Login>>,
    /// What its page's inputs and writes must pass, on a worker.
    pub(crate) fence: Option<crate::cluster::SharedFence>,
    base_url: Option<Url>,
    /// Secrets and files, which are the same for every attempt.
    fixed: Values,
}

/// What one attempt at a [`Job`] begins with.
#[derive(Debug, Clone)]
pub struct Outset {
    pub start: Url,
    pub values: Values,
}

impl Job {
    /// Reads the secrets, from `variables` and from files. An empty `start` stands for `base_url`.
    pub fn prepare(
        scenario: Scenario,
        base_url: Option<&Url>,
        variables: Variables<'_>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut job = Self {
            scenario,
            login: None,
            fence: None,
            base_url: base_url.cloned(),
            fixed: Values::default(),
        };
        let mut mistakes = job.add_files();
        let home = job.outset().map_err(|mistake| mistakes.push(mistake)).ok();
        let home = home.and_then(|outset| Origin::of(outset.start.as_str()));
        for (name, declared) in &job.scenario.secrets {
            match read_secret(name, declared, home.as_ref(), variables) {
                Ok(secret) => job.fixed.insert(name, Value::Secret(secret)),
                Err(mistake) => mistakes.push(mistake),
            }
        }
        if mistakes.is_empty() { Ok(job) } else { Err(mistakes) }
    }

    /// Each call has a `${run.id}` of its own, so that repeats don't collide in the app.
    pub fn outset(&self) -> Result<Outset, Diagnostic> {
        let mut values = self.fixed.clone();
        values.insert(Values::RUN_ID, Value::Plain(short_id()));
        let unusable = |error| {
            mistake(&self.scenario.location, format!("{error}"), "write `$${` for a literal `${`")
        };
        for (name, template) in &self.scenario.inputs {
            values.insert(name, Value::Plain(values.expand(template).map_err(unusable)?));
        }
        let start = values.expand_url(&self.scenario.start).map_err(unusable)?;
        Ok(Outset { start: self.locate(&start)?, values })
    }

    /// A fresh context for one attempt, signed in if the Scenario names a login.
    pub async fn open_page(&self, browser: &Browser) -> Result<Page, NotSignedIn> {
        self.open_page_with(browser, None).await
    }

    /// As [`Self::open_page`], with someone whom the login may ask for help.
    pub async fn open_page_with(
        &self,
        browser: &Browser,
        helper: Helper<'_>,
    ) -> Result<Page, NotSignedIn> {
        let page = self.open_context(browser, helper).await?;
        if let Some(fence) = &self.fence {
            page.set_fence(fence.0.clone());
        }
        Ok(page)
    }

    async fn open_context(
        &self,
        browser: &Browser,
        helper: Helper<'_>,
    ) -> Result<Page, NotSignedIn> {
        match (&self.login, &self.scenario.login) {
            (Some(login), _) => login.open(browser, self.page_options(), helper).await,
            (None, Some(name)) => {
                Err(NotSignedIn::error(format!("the login {name:?} can't be used here")))
            }
            (None, None) => Ok(browser.new_page(self.page_options()).await?),
        }
    }

    pub fn page_options(&self) -> PageOptions {
        let mut redactor = Redactor::default();
        self.fixed.secrets().for_each(|secret| redactor.add(secret.content.expose_secret()));
        let viewport = self.scenario.viewport.unwrap_or_default();
        PageOptions { viewport, locale: self.scenario.locale.clone(), redactor }
    }

    fn locate(&self, start: &str) -> Result<Url, Diagnostic> {
        let at = &self.scenario.start_location;
        let url = match Url::options()
            .base_url(self.base_url.as_ref().map(|base| as_folder(base, start)).as_ref())
            .parse(start)
        {
            Err(url::ParseError::RelativeUrlWithoutBase) => {
                let cause = "the start is a relative address, and there is no base URL";
                let fix = "pass --base-url, set `base_url` in surefoot.toml, or begin it with http:// or https://";
                return Err(mistake(at, cause, fix));
            }
            parsed => parsed.ok().and_then(|url| web_address(url.as_str())),
        };
        url.ok_or_else(|| {
            mistake(at, format!("the start {start:?} is not a web address"), WEB_ADDRESS_FIX)
        })
    }

    fn add_files(&mut self) -> Vec<Diagnostic> {
        let mut mistakes = Vec::new();
        for (name, path) in &self.scenario.files {
            // Absolute, as the browser has a working folder of its own.
            let file = std::path::absolute(path).ok().filter(|path| path.is_file());
            if file.is_none() {
                let cause = format!("the file `{name}` is not at {}", path.display());
                mistakes.push(mistake(
                    &self.scenario.location,
                    cause,
                    "give its path from the Scenario's folder",
                ));
            }
            self.fixed.insert(name, Value::File(file.unwrap_or_else(|| path.clone())));
        }
        mistakes
    }
}

/// Ten lower-case letters and digits, which suit a user name or a slug.
pub fn short_id() -> String {
    format!("r{}", &uuid::Uuid::new_v4().simple().to_string()[..9])
}

/// `login` under the base `https://host/app` means `/app/login`, with or without a last slash.
fn as_folder(base: &Url, start: &str) -> Url {
    let mut base = base.clone();
    if !start.is_empty() && !start.starts_with(['?', '#']) && !base.path().ends_with('/') {
        base.set_path(&format!("{}/", base.path()));
    }
    base
}

fn read_secret(
    name: &str,
    declared: &SecretDeclaration,
    home: Option<&Origin>,
    variables: Variables<'_>,
) -> Result<Secret, Diagnostic> {
    let missing = |why: String, fix: &str| {
        mistake(&declared.location, format!("the secret `{name}` has no value: {why}"), fix)
    };
    let content = match &declared.source {
        SecretSource::Env(variable) => variables(variable).ok_or_else(|| {
            // Anything else may be the secret itself, given by mistake.
            let is_name = variable.chars().all(|c| matches!(c, 'A'..='Z' | '0'..='9' | '_'));
            let shown = if is_name { variable } else { "that it names" };
            missing(
                format!("the environment variable {shown} is not set"),
                "export that variable before the run",
            )
        })?,
        SecretSource::File(path) => {
            let unusable = |why: String| {
                missing(format!("{}: {why}", path.display()), "put the secret in that file")
            };
            let text = read_text(path).map_err(|error| unusable(error.to_string()))?;
            match text.trim_end_matches(['\r', '\n']) {
                "" => return Err(unusable("it is empty".to_owned())),
                line => line.to_owned(),
            }
        }
    };
    let origins = match &declared.origins[..] {
        [] => home.into_iter().cloned().collect(),
        listed => listed.to_vec(),
    };
    Ok(Secret { name: name.to_owned(), content: content.into(), totp: declared.totp, origins })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn job(base: &str, start: &str) -> Job {
        let scenario = Scenario { start: start.to_owned(), ..Scenario::default() };
        Job::prepare(scenario, Some(&base.parse().unwrap()), &|_| None).unwrap()
    }

    #[test]
    fn a_start_is_resolved_as_a_link_in_the_base_folder() {
        for (start, url) in [
            ("login", "http://a.test/app/login"),
            ("/login", "http://a.test/login"),
            ("", "http://a.test/app"),
            ("https://b.test/x", "https://b.test/x"),
        ] {
            assert_eq!(job("http://a.test/app", start).outset().unwrap().start.as_str(), url);
        }
    }

    #[test]
    fn each_attempt_has_its_own_run_id() {
        let job = job("http://a.test", "/${run.id}");
        assert_ne!(job.outset().unwrap().start, job.outset().unwrap().start);
    }
}
