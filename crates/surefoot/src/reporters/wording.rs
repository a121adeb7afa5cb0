//! The words and marks that the reporters share.

use surefoot_domain::effect::Effect;
use surefoot_domain::report::{CheckReport, RunReport, ScenarioReport, Status, StepStatus};
use surefoot_domain::text::shorten;

const LONGEST_EVIDENCE: usize = 100;
const MOST_OF_A_KIND: usize = 3;

/// How something ended, as far as its mark and colour go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mood {
    Good,
    Bad,
    Doubtful,
    Idle,
}

impl Mood {
    pub fn of_status(status: Status) -> Self {
        match status {
            Status::Passed => Self::Good,
            Status::Failed | Status::Error => Self::Bad,
            Status::Unverified | Status::Blocked | Status::ApprovalRequired => Self::Doubtful,
        }
    }

    pub fn of_step(status: StepStatus) -> Self {
        match status {
            StepStatus::Verified => Self::Good,
            StepStatus::Failed => Self::Bad,
            StepStatus::Unconfirmed | StepStatus::Blocked => Self::Doubtful,
            StepStatus::Skipped | StepStatus::NotRun => Self::Idle,
        }
    }

    pub fn of_check(check: &CheckReport) -> Self {
        match (check.passed, check.was_checked()) {
            (true, _) => Self::Good,
            (false, true) => Self::Bad,
            (false, false) => Self::Idle,
        }
    }

    pub fn mark(self) -> &'static str {
        match self {
            Self::Good => "✓",
            Self::Bad => "✗",
            Self::Doubtful => "!",
            Self::Idle => "–",
        }
    }
}

pub fn status_word(status: Status) -> &'static str {
    match status {
        Status::ApprovalRequired => "approval required",
        other => other.as_str(),
    }
}

/// Nothing for a verified step, whose mark says it all.
pub fn step_remark(status: StepStatus) -> Option<&'static str> {
    match status {
        StepStatus::Verified => None,
        StepStatus::Unconfirmed => Some("unconfirmed"),
        StepStatus::Skipped => Some("skipped"),
        StepStatus::Failed => Some("failed"),
        StepStatus::Blocked => Some("blocked"),
        StepStatus::NotRun => Some("not run"),
    }
}

pub fn attempt_name(report: &ScenarioReport) -> String {
    match report.repeat {
        1 => report.name.clone(),
        repeat => format!("{} (repeat {repeat})", report.name),
    }
}

/// How many attempts have each status that occurs, the best first.
pub fn tally(report: &RunReport) -> Vec<(Status, usize)> {
    let mut counts = std::collections::BTreeMap::new();
    for scenario in &report.scenarios {
        *counts.entry(scenario.status).or_default() += 1;
    }
    counts.into_iter().collect()
}

/// The writes that an action caused.
pub fn writes(effect: &Effect) -> Vec<String> {
    effect.requests.iter().filter(|request| request.may_write()).map(ToString::to_string).collect()
}

/// What else came of an action, each part with the word for its kind.
pub fn evidence(effect: &Effect) -> Vec<(&'static str, String)> {
    let kinds: [(_, Vec<&String>); 6] = [
        ("opened", effect.navigated.iter().collect()),
        ("dialog", effect.dialogs.iter().map(|dialog| &dialog.message).collect()),
        ("downloaded", effect.downloads.iter().map(|download| &download.name).collect()),
        ("appeared", effect.appeared.iter().collect()),
        ("changed", effect.changed.iter().collect()),
        ("problem", effect.problems.iter().map(|problem| &problem.message).collect()),
    ];
    let brief = |(kind, texts): (&'static str, Vec<&String>)| {
        let mut shown: Vec<_> =
            texts.iter().take(MOST_OF_A_KIND).map(|text| shorten(text, LONGEST_EVIDENCE)).collect();
        shown.extend(
            (texts.len() > MOST_OF_A_KIND)
                .then(|| format!("{} more", texts.len() - MOST_OF_A_KIND)),
        );
        (!shown.is_empty()).then(|| (kind, shown.join(" · ")))
    };
    kinds.into_iter().filter_map(brief).collect()
}
