//! Stored runs as people read them.

use serde::Serialize;
use surefoot_domain::report::RunReport;
use surefoot_store::{AttemptSummary, RunSummary};

use super::terminal::{attempt_lines, colour, conclusion};
use super::wording::{Mood, attempt_name, status_word};
use crate::output::style::{FAINT, duration, inert_line, paint};

/// What `run --json` gave, with what the store knows beside it.
#[derive(Serialize)]
pub struct Document<'a> {
    #[serde(flatten)]
    pub report: &'a RunReport,
    pub run: &'a RunSummary,
}

pub fn table(runs: &[RunSummary]) -> String {
    let line = |run: &RunSummary| {
        let mood = run.status.map_or(Mood::Idle, Mood::of_status);
        let status = format!("{} {:<10}", mood.mark(), run.status.map_or("running", status_word));
        let took = run.duration_ms.map(duration).unwrap_or_default();
        let passed = run.tally.get("passed").unwrap_or(&0);
        let share = format!("{passed}/{}", run.tally.values().sum::<u64>());
        let (status, title) = (paint(colour(mood), &status), inert_line(&run.title));
        let line =
            format!("{}  {status} {}  {share:>7} {took:>11}  {title}", run.id, local_time(run));
        place(run).fold(line, |line, part| format!("{line}  {}", paint(FAINT, part)))
    };
    runs.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn about(run: &RunSummary) -> String {
    let time = local_time(run);
    [&run.id, &time].into_iter().chain(place(run)).cloned().collect::<Vec<_>>().join(" · ")
}

/// With no conclusion while any goes on, as it has no verdict yet.
pub fn attempts(report: &RunReport, summaries: &[AttemptSummary], verbose: bool) -> String {
    let with_steps = verbose || summaries.len() == 1;
    let lines =
        report.scenarios.iter().zip(summaries).map(|(attempt, summary)| match summary.status {
            Some(_) => attempt_lines(attempt, with_steps),
            None => {
                paint(FAINT, &format!("… going on {}  {}", attempt_name(attempt), summary.reason))
            }
        });
    let has_ended = summaries.iter().all(|summary| summary.status.is_some());
    lines.chain(has_ended.then(|| conclusion(report))).collect::<Vec<_>>().join("\n")
}

fn place(run: &RunSummary) -> impl Iterator<Item = &String> {
    run.environment.iter().chain(&run.revision)
}

fn local_time(run: &RunSummary) -> String {
    let started = jiff::Timestamp::from_millisecond(run.started_ms).unwrap_or_default();
    started.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}
