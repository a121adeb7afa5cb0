//! A run as people read it: a line for each attempt, then each failure, then the sum.

use anstyle::Style;
use indexmap::IndexSet;
use surefoot_domain::event::{Event, Phase, Progress};
use surefoot_domain::report::{CheckReport, RunReport, ScenarioReport, Status, StepReport};

use surefoot_domain::usage::Usage;

use super::explain::explain;
use super::live::Live;
use super::wording::{Mood, attempt_name, status_word, step_remark, tally, writes};
use crate::output::Output;
use crate::output::style::{
    BAD, DOUBTFUL, FAINT, GOOD, STRONG, counted, duration, inert_line, paint,
};

pub struct Terminal {
    output: Output,
    verbose: bool,
    /// With one attempt, its steps can be shown as they end.
    is_alone: bool,
    live: Live,
}

impl Terminal {
    pub fn new(output: Output, verbose: bool) -> Self {
        Self { output, verbose, is_alone: false, live: Live::default() }
    }

    pub fn show(&mut self, event: &Event) {
        match event {
            Event::RunStarted { attempts, .. } => self.is_alone = *attempts == 1,
            Event::Attempt { attempt, progress } => self.progress(*attempt, progress),
            Event::RunPaused(_) => {}
            Event::RunFinished(report) => self.print(&conclusion(report)),
        }
    }

    pub fn announce_stop(&self) {
        self.live
            .above(|| self.output.note("Stopping after the teardown; Ctrl-C again stops at once."));
    }

    fn progress(&mut self, attempt: usize, progress: &Progress) {
        match progress {
            Progress::Started { name, .. } if self.is_alone => {
                self.print(&paint(STRONG, name));
                self.live.add(attempt, "");
            }
            Progress::Started { name, .. } => self.live.add(attempt, name),
            Progress::StepStarted { text, .. } => self.live.update(attempt, text),
            Progress::Spent(_) | Progress::Acted(_) => {}
            Progress::Paused(approval) => {
                self.live.remove(attempt);
                if !self.is_alone {
                    let status = paint(DOUBTFUL, &format!("{} paused ", Mood::Doubtful.mark()));
                    let (name, id) = (inert_line(&approval.subject), paint(FAINT, &approval.id));
                    self.print(&format!("{status} {name} {id}"));
                }
            }
            // No moving line: it would draw over the question about another attempt.
            Progress::Resumed(_) => {}
            Progress::StepFinished { phase, step } => {
                self.live.update(attempt, "");
                if self.is_alone {
                    self.print(&step_lines(*phase, step));
                }
            }
            Progress::OutcomeChecked(check) => {
                self.live.update(attempt, "checking the outcomes");
                if self.is_alone {
                    self.print(&outcome_line(check));
                }
            }
            Progress::Finished(report) => {
                self.live.remove(attempt);
                if !self.is_alone {
                    self.print(&attempt_lines(report, self.verbose));
                }
            }
        }
    }

    fn print(&self, text: &str) {
        self.live.above(|| self.output.say(text));
    }
}

pub(super) fn colour(mood: Mood) -> Style {
    match mood {
        Mood::Good => GOOD,
        Mood::Bad => BAD,
        Mood::Doubtful => DOUBTFUL,
        Mood::Idle => FAINT,
    }
}

fn mark(mood: Mood) -> String {
    paint(colour(mood), mood.mark())
}

pub(super) fn attempt_lines(report: &ScenarioReport, with_steps: bool) -> String {
    let mood = Mood::of_status(report.status);
    let status = paint(colour(mood), &format!("{} {:<7}", mood.mark(), status_word(report.status)));
    let line = format!(
        "{status} {} {}",
        inert_line(&attempt_name(report)),
        paint(FAINT, &duration(report.duration_ms))
    );
    if with_steps { format!("{line}\n{}", timeline(report)) } else { line }
}

/// Every step with its actions, and every outcome.
pub fn timeline(report: &ScenarioReport) -> String {
    let lines = |phase, steps: &[StepReport]| {
        steps.iter().map(|step| step_lines(phase, step)).collect::<Vec<_>>()
    };
    let outcomes = report.outcomes.iter().map(outcome_line).collect();
    [
        lines(Phase::Setup, &report.setup),
        lines(Phase::Route, &report.steps),
        outcomes,
        lines(Phase::Teardown, &report.teardown),
    ]
    .concat()
    .join("\n")
}

fn step_lines(phase: Phase, step: &StepReport) -> String {
    let phase = match phase {
        Phase::Setup => paint(FAINT, "setup: "),
        Phase::Route => String::new(),
        Phase::Teardown => paint(FAINT, "teardown: "),
    };
    let mood = Mood::of_step(step.status);
    let mut lines = format!("  {} {phase}{}", mark(mood), inert_line(&step.text));
    if let Some(remark) = step_remark(step.status) {
        lines += &paint(colour(mood), &format!(" ({remark})"));
    }
    if step.usage.calls > 0 {
        let deciders: IndexSet<_> =
            step.actions.iter().map(|action| action.decider.as_str()).collect();
        let by: String = deciders.iter().map(|decider| format!("{decider}, ")).collect();
        lines += &paint(FAINT, &format!(" ({by}{})", step.usage));
    }
    for action in &step.actions {
        let sent = writes(&action.effect).join(", ");
        let sent = if sent.is_empty() { sent } else { format!("  [{sent}]") };
        lines += &format!("\n      {}", paint(FAINT, &format!("{}{sent}", action.description)));
    }
    lines
}

fn outcome_line(check: &CheckReport) -> String {
    format!(
        "  {} {}{}",
        mark(Mood::of_check(check)),
        paint(FAINT, "outcome: "),
        inert_line(&check.name)
    )
}

/// A run that was not watched as it went.
pub fn recount(report: &RunReport) -> String {
    let is_alone = report.scenarios.len() == 1;
    let lines = report.scenarios.iter().map(|attempt| attempt_lines(attempt, is_alone));
    lines.chain([conclusion(report)]).collect::<Vec<_>>().join("\n")
}

pub fn conclusion(report: &RunReport) -> String {
    // Repeats that fail alike, or attempts that all lack a browser, are explained once.
    let messages: IndexSet<_> =
        report.scenarios.iter().flat_map(explain).map(|message| message.render()).collect();
    let mut text: String = messages.iter().map(|message| format!("\n{message}\n")).collect();
    text.push('\n');
    if let [only] = &report.scenarios[..]
        && let Some(found) = &only.extraction
    {
        return text + &super::records::summary(only, found);
    }
    let flaky: IndexSet<_> = report
        .scenarios
        .iter()
        .filter(|attempt| attempt.flaky)
        .map(|attempt| &attempt.name)
        .collect();
    for name in flaky {
        text += &format!(
            "{} {}: its repeats did not all end alike\n",
            paint(DOUBTFUL, "flaky"),
            inert_line(name)
        );
    }
    let count = |(status, count)| {
        let words = match status {
            Status::Error => counted(count, "error"),
            _ => format!("{count} {}", status_word(status)),
        };
        paint(colour(Mood::of_status(status)), &words)
    };
    text += &tally(report).into_iter().map(count).collect::<Vec<_>>().join(", ");
    text += &format!(" in {}", duration(report.duration_ms));
    let replayed = report.scenarios.iter().filter(|attempt| attempt.replayed).count();
    if replayed > 0 {
        text += &paint(FAINT, &format!(" ({replayed} replayed)"));
    }
    let usage: Usage = report.scenarios.iter().map(|attempt| attempt.usage).sum();
    if usage.calls > 0 {
        text += &format!(" ({usage})");
    }
    if let [only] = &report.scenarios[..]
        && only.status == Status::Unverified
    {
        text += &format!(": {}", inert_line(&only.reason));
    }
    text
}
