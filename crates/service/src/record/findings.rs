//! The server errors and uncaught exceptions that an attempt met, whatever its verdict.

use std::collections::HashSet;

use surefoot_domain::effect::ProblemKind;
use surefoot_domain::report::{ActionReport, ScenarioReport};
use surefoot_domain::text::shorten;
use surefoot_store::{Journal, Sighting};
use url::Url;

use crate::Settings;

const LONGEST_TITLE: usize = 160;
const MOST_OF_AN_ATTEMPT: usize = 20;

pub(crate) fn note_findings(
    journal: &Journal,
    attempt: usize,
    report: &ScenarioReport,
    settings: &Settings,
    start: &Url,
) {
    let named = settings.environment.as_ref().map(|it| it.name.clone());
    let app = named.unwrap_or_else(|| start.origin().ascii_serialization());
    let (mut steps, mut titles) = (Vec::new(), HashSet::new());
    for step in report.all_steps() {
        steps.push(step.text.clone());
        for action in &step.actions {
            for sighting in sightings(action) {
                if titles.len() < MOST_OF_AN_ATTEMPT && titles.insert(sighting.title.clone()) {
                    journal.note(Sighting {
                        app: app.clone(),
                        steps: steps.clone(),
                        run_id: Some(journal.run_id().to_owned()),
                        attempt: Some(attempt),
                        picture: action.after.as_ref().map(|picture| picture.file.clone()),
                        ..sighting
                    });
                }
            }
        }
    }
}

fn sightings(action: &ActionReport) -> impl Iterator<Item = Sighting> {
    let errors = action.effect.requests.iter().filter_map(|request| {
        let status = request.status().filter(|status| *status >= 500)?;
        let path = shorten(&without_ids(&request.path()), LONGEST_TITLE);
        Some(Sighting {
            kind: "server_error".to_owned(),
            title: format!("{} {path} is answered with {status}", request.method),
            detail: format!("{}\n{request}", action.description),
            url: request.url.clone(),
            ..Sighting::default()
        })
    });
    let thrown =
        action.effect.problems.iter().filter(|it| it.kind == ProblemKind::UncaughtException);
    errors.chain(thrown.map(|problem| Sighting {
        kind: "uncaught_exception".to_owned(),
        title: shorten(
            &without_ids(problem.message.lines().next().unwrap_or_default()),
            LONGEST_TITLE,
        ),
        detail: problem.message.clone(),
        ..Sighting::default()
    }))
}

/// A word with a digit in it is taken for an id, which differs between occurrences, unless it is a version.
fn without_ids(text: &str) -> String {
    let is_gap = |c: char| !(c.is_alphanumeric() || c == '-');
    let general = text.split_inclusive(is_gap).flat_map(|piece| {
        let word = piece.trim_end_matches(is_gap);
        let is_version = word.len() == 2 && word.starts_with('v');
        let is_id = word.contains(|c: char| c.is_ascii_digit()) && !is_version;
        [if is_id { "*" } else { word }, &piece[word.len()..]]
    });
    general.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_left_out_of_a_title() {
        assert_eq!(without_ids("/api/v2/orders/17/lines/3f2a-b1"), "/api/v2/orders/*/lines/*");
        assert_eq!(without_ids("Error: no café 42."), "Error: no café *.");
    }
}
