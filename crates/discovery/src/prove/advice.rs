//! Which outcomes say little, and what would say more.

use surefoot_domain::check::{Check, CheckKind};
use surefoot_domain::report::ScenarioReport;
use surefoot_domain::scenario::Scenario;

use super::WeakOutcome;
use super::tap::{Write, is_typing};
use super::trial::Trial;

/// Those that held before the route and, in a Scenario that `is_weak`, those that ask no server.
pub fn weak_outcomes(
    scenario: &Scenario,
    at_start: &ScenarioReport,
    is_weak: bool,
) -> Vec<WeakOutcome> {
    let mut is_fresh = false;
    let mut weak = Vec::new();
    for (check, before) in scenario.outcomes.iter().zip(&at_start.outcomes) {
        is_fresh |= check.after.is_some();
        // To hold at the start is the whole point of `unchanged`.
        if matches!(check.kind, CheckKind::Unchanged(_)) {
            continue;
        }
        let (why, suggestion) = if before.passed {
            (
                "it is already true at the start, so it can only guard against damage",
                "to show that the steps worked, check a value that only they produce, such as a \
                 name with ${run.id}",
            )
        } else if is_weak {
            shortcoming(check, is_fresh)
        } else {
            continue;
        };
        weak.push(WeakOutcome {
            name: check.name.clone().unwrap_or_else(|| check.to_string()),
            location: check.location.clone(),
            held_at_start: before.passed,
            why: why.to_owned(),
            suggestion: suggestion.to_owned(),
        });
    }
    weak
}

fn shortcoming(check: &Check, is_fresh: bool) -> (&'static str, &'static str) {
    match check.kind {
        CheckKind::Request(_) => (
            "it shows that the request was sent, not that the server stored it",
            "keep it, and add a check of the stored value with `after: reload`",
        ),
        CheckKind::Url(_) | CheckKind::Title(_) => (
            "it shows where the route ended, not what was stored",
            "add a check of the stored value with `after: reload`",
        ),
        CheckKind::Http(_) => ("the answer is the same without the write", UNIQUE_VALUE),
        _ if is_fresh => ("the fresh page reads the same without the write", UNIQUE_VALUE),
        _ => (
            "it reads what the page drew by itself",
            "check the stored value instead of a message, with `after: reload`",
        ),
    }
}

const UNIQUE_VALUE: &str =
    "check what the write changes, with ${run.id} in it so that an earlier run can't satisfy it";

/// A check that would notice the loss of `write`, from the last value that was typed for it.
pub fn check_for(scenario: &Scenario, healthy: &Trial, write: &Write) -> String {
    let steps = healthy.report.steps.iter().take(write.key.step + 1);
    let typed = steps.flat_map(|step| &step.actions).filter(|made| is_typing(made));
    let mut texts =
        typed.filter_map(|made| made.description.strip_prefix("type \"")?.split_once("\" into "));
    let first_word = |text: &str| text.split(' ').next().unwrap_or_default().to_owned();
    let body = write.request.body.as_deref().unwrap_or_default();
    let Some((text, _)) = texts.rfind(|(text, _)| body.contains(&first_word(text))) else {
        return format!(
            "check what it changes with `after: reload`; if it only reads, list {} in \
             `policy.read_requests`",
            write.request.path()
        );
    };
    let text = text.replace(&healthy.run_id, "${run.id}");
    let input = scenario.inputs.iter().find(|(_, value)| **value == text);
    let text = input.map_or(text.clone(), |(name, _)| format!("${{{name}}}"));
    format!("add an outcome such as `{{ text: \"{text}\", after: reload }}`")
}
