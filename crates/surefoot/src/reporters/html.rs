//! One static page with no script, which opens from a file or a CI artifact. The template escapes all text.

use std::io;
use std::time::SystemTime;

use askama::Template;
use surefoot_domain::report::{RunReport, ScenarioReport, Status, StepReport};

use super::explain::explain;
use super::wording::{Mood, attempt_name, evidence, status_word, step_remark, tally, writes};
use crate::output::snippet::Tone;
use crate::output::style::{counted, duration, inert};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    run: &'a RunReport,
    /// The worst first.
    attempts: Vec<&'a ScenarioReport>,
    finished: String,
}

pub fn render(run: &RunReport) -> io::Result<String> {
    let mut attempts: Vec<_> = run.scenarios.iter().collect();
    attempts.sort_by_key(|attempt| std::cmp::Reverse(attempt.status));
    let finished = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let finished = finished.replace('T', " ").replace('Z', " UTC");
    Page { run, attempts, finished }.render().map(|page| inert(&page)).map_err(io::Error::other)
}

fn class(mood: Mood) -> &'static str {
    match mood {
        Mood::Good => "good",
        Mood::Bad => "bad",
        Mood::Doubtful => "doubtful",
        Mood::Idle => "idle",
    }
}

/// The parts of an attempt that have steps, each with its heading.
fn phases(attempt: &ScenarioReport) -> Vec<(&'static str, &[StepReport])> {
    let all =
        [("Setup", &attempt.setup[..]), ("Steps", &attempt.steps), ("Teardown", &attempt.teardown)];
    all.into_iter().filter(|(_, steps)| !steps.is_empty()).collect()
}
