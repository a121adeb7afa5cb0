//! Faults of the app, each noted once with the steps that led to it and a picture.

use serde::{Deserialize, Serialize};
use surefoot_browser::{ImageFormat, ScreenshotOptions};
use surefoot_domain::effect::{Effect, ProblemKind};
use surefoot_domain::request::{Request, RequestOutcome};
use surefoot_domain::text::shorten;

use super::{Expedition, Progress};
use crate::address::{self, starred};
use crate::walk::Walk;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The same in every discovery that sees it.
    pub id: String,
    pub kind: FindingKind,
    pub title: String,
    pub detail: String,
    pub url: String,
    pub steps: Vec<String>,
    /// Its key among the project's evidence.
    pub picture: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    ServerError,
    UncaughtException,
    DeadLink,
    DeadControl,
    LostSave,
    /// A write did more than it was asked to.
    SideEffect,
    /// A Scenario that an earlier discovery wrote now fails.
    Regression,
}

/// Where the picture of the finding with that id is kept.
pub fn picture_key(id: &str) -> String {
    format!("findings/{id}.jpg")
}

impl FindingKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::ServerError => "server_error",
            Self::UncaughtException => "uncaught_exception",
            Self::DeadLink => "dead_link",
            Self::DeadControl => "dead_control",
            Self::LostSave => "lost_save",
            Self::SideEffect => "side_effect",
            Self::Regression => "regression",
        }
    }
}

impl Expedition<'_> {
    /// `title` must have nothing in it that differs between occurrences.
    pub async fn note_finding(
        &self,
        walk: &Walk<'_, '_>,
        kind: FindingKind,
        title: String,
        detail: String,
    ) {
        if self.notes.lock().findings.iter().any(|(known, _)| known.title == title) {
            return;
        }
        let picture = walk
            .page()
            .screenshot(ScreenshotOptions { full_page: false, format: ImageFormat::Jpeg });
        let (url, steps) = (walk.seen.url.clone(), walk.trail.clone());
        let finding = Finding { id: String::new(), kind, title, detail, url, steps, picture: None };
        self.keep_finding(finding, picture.await.ok());
    }

    pub fn keep_finding(&self, finding: Finding, picture: Option<Vec<u8>>) {
        (self.tell)(Progress::Finding(Box::new(finding.clone())));
        self.notes.lock().findings.push((finding, picture));
    }

    /// Notes what went wrong in `effect`. Gives the title of a server error, if there was one.
    pub async fn note_problems(&self, walk: &Walk<'_, '_>, effect: &Effect) -> Option<String> {
        let log = walk.page().requests();
        let caused: Vec<_> = log.iter().filter(|sent| sent.cause == Some(effect.action)).collect();
        // A script may well throw when its request is stopped, and that is no fault of the app.
        if caused.iter().all(|sent| sent.outcome != RequestOutcome::Stopped) {
            let problems = walk.page().problems(effect.action);
            for thrown in problems.iter().filter(|it| it.kind == ProblemKind::UncaughtException) {
                let title = without_numbers(thrown.message.lines().next().unwrap_or_default());
                self.note_finding(
                    walk,
                    FindingKind::UncaughtException,
                    title,
                    thrown.message.clone(),
                )
                .await;
            }
        }
        let has_failed = |sent: &&&Request| {
            sent.status().is_some_and(|it| it >= 500)
                && address::within(&self.app, &sent.url).is_some()
        };
        let mut first = None;
        for failed in caused.iter().filter(has_failed) {
            let (path, status) = (starred(&failed.path()), failed.status().unwrap_or_default());
            let title = format!("{} {path} is answered with {status}", failed.method);
            first.get_or_insert_with(|| title.clone());
            self.note_finding(walk, FindingKind::ServerError, title, failed.to_string()).await;
        }
        first
    }
}

fn without_numbers(message: &str) -> String {
    let words = message.split(' ').map(|word| if address::is_id(word) { "*" } else { word });
    shorten(&words.collect::<Vec<_>>().join(" "), 160)
}
