//! One static page with no script, which opens from a file or a CI artifact. The template escapes all text.

use std::io;
use std::time::SystemTime;

use askama::Template;
use surefoot_domain::evidence::Picture;
use surefoot_domain::report::{RunReport, ScenarioReport, Status, StepReport};
use surefoot_service::record::picture_path;

use super::explain::explain;
use super::wording::{Mood, attempt_name, evidence, status_word, step_remark, tally, writes};
use crate::output::snippet::Tone;
use crate::output::style::{counted, duration, inert};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    run: &'a RunReport,
    /// Each with its place in the run, the worst first.
    attempts: Vec<(usize, &'a ScenarioReport)>,
    written: String,
}

pub fn render(run: &RunReport) -> io::Result<String> {
    let mut attempts: Vec<_> = run.scenarios.iter().enumerate().collect();
    attempts.sort_by_key(|(_, attempt)| std::cmp::Reverse(attempt.status));
    let written = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let written = written.replace('T', " ").replace('Z', " UTC");
    Page { run, attempts, written }.render().map(|page| inert(&page)).map_err(io::Error::other)
}

/// One picture of an attempt's recording.
struct Frame<'a> {
    path: String,
    caption: &'a str,
    /// Where the action's target is, as CSS.
    mark: Option<String>,
}

/// The page as each action was about to be made, and as each outcome was checked.
fn frames<'a>(index: &usize, attempt: &'a ScenarioReport) -> Vec<Frame<'a>> {
    let before = |steps: &'a [StepReport]| {
        steps
            .iter()
            .flat_map(|step| &step.actions)
            .map(|action| (&action.before, &action.description))
    };
    let checked = attempt.outcomes.iter().map(|outcome| (&outcome.picture, &outcome.name));
    let all = before(&attempt.setup)
        .chain(before(&attempt.steps))
        .chain(checked)
        .chain(before(&attempt.teardown));
    let frame = |(picture, caption): (&Option<Picture>, &'a String)| {
        let Picture { file, mark, .. } = picture.as_ref()?;
        let mark = mark.map(|it| {
            format!("--x:{};--y:{};--width:{};--height:{}", it.x, it.y, it.width, it.height)
        });
        Some(Frame { path: picture_path(*index, file), caption, mark })
    };
    all.filter_map(frame).collect()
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
