//! Console errors, uncaught exceptions and failed requests, by the action in whose time they came.

use std::collections::HashMap;

use serde::Deserialize;
use surefoot_domain::action::ActionId;
use surefoot_domain::effect::{Problem, ProblemKind};
use surefoot_domain::text::shorten;

use super::{Page, State};
use crate::cdp::Event;
use crate::frame::{Exception, RemoteObject};

/// Of what scripts report, and again of failed requests.
const MOST_PER_ACTION: usize = 20;
const MESSAGE_LIMIT: usize = 500;

pub(super) type Problems = HashMap<ActionId, Vec<Problem>>;

#[derive(Deserialize)]
struct Logged {
    #[serde(rename = "type")]
    level: String,
    args: Vec<RemoteObject>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Thrown {
    exception_details: Exception,
}

impl Page {
    /// It may grow after the action has ended, as late answers come in.
    pub fn problems(&self, action: ActionId) -> Vec<Problem> {
        let state = self.state();
        let mut failed = Vec::new();
        for request in state.traffic.failures(action) {
            note(&mut failed, ProblemKind::FailedRequest, request.to_string());
        }
        state.problems.get(&action).into_iter().flatten().cloned().chain(failed).collect()
    }

    pub(super) fn hear_problem(&self, state: &mut State, event: &Event) -> Option<()> {
        let (kind, text) = match event.method {
            "Runtime.consoleAPICalled" => {
                let logged = event.params::<Logged>();
                let logged = logged.filter(|it| matches!(it.level.as_str(), "error" | "assert"))?;
                let words: Vec<_> = logged.args.into_iter().map(RemoteObject::into_text).collect();
                (ProblemKind::ConsoleError, words.join(" "))
            }
            "Runtime.exceptionThrown" => {
                let Thrown { exception_details } = event.params()?;
                (ProblemKind::UncaughtException, exception_details.into_text())
            }
            _ => return None,
        };
        let text = self.redactor().redact(&text);
        let without_stack = text.split("\n    at ").next().unwrap_or_default();
        let problems = state.problems.entry(state.causes.last).or_default();
        note(problems, kind, shorten(without_stack, MESSAGE_LIMIT).to_string());
        Some(())
    }
}

fn note(problems: &mut Vec<Problem>, kind: ProblemKind, message: String) {
    let problem = Problem { kind, message };
    if problems.len() < MOST_PER_ACTION && !problems.contains(&problem) {
        problems.push(problem);
    }
}
