//! A run in brief, for a CI job's summary or a comment on a pull request.

use std::io;

use surefoot_domain::report::{RunReport, ScenarioReport, Status};
use surefoot_domain::text::shorten;

use super::explain::explain;
use super::wording::{Mood, attempt_name, status_word, tally};
use crate::output::style::{duration, inert_line};

/// With these, a summary stays far below the 1 MiB that GitHub takes.
const MOST_ROWS: usize = 100;
const MOST_EXPLAINED: usize = 25;
const LONGEST_TEXT: usize = 500;

pub fn render(run: &RunReport) -> io::Result<String> {
    let mut attempts: Vec<_> = run.scenarios.iter().collect();
    attempts.sort_by_key(|attempt| std::cmp::Reverse(attempt.status));
    let counts: Vec<_> = tally(run)
        .iter()
        .map(|(status, count)| format!("{count} {}", status_word(*status)))
        .collect();
    let mut lines = vec![
        format!(
            "## {} Surefoot run {}\n",
            Mood::of_status(run.status).mark(),
            status_word(run.status)
        ),
        format!(
            "{} in {} · run {}\n",
            counts.join(", "),
            duration(run.duration_ms),
            code(&run.run_id)
        ),
        "| Status | Scenario | Time | Notes |\n|---|---|--:|---|".to_owned(),
    ];
    lines.extend(attempts.iter().take(MOST_ROWS).map(|attempt| row(attempt)));
    if attempts.len() > MOST_ROWS {
        lines.push(format!(
            "\nAnd {} more, none worse than those above.",
            attempts.len() - MOST_ROWS
        ));
    }
    let troubled =
        attempts.iter().filter(|it| it.status != Status::Passed || !it.repairs.is_empty());
    lines.extend(troubled.take(MOST_EXPLAINED).flat_map(|attempt| explanation(attempt)));
    Ok(lines.join("\n") + "\n")
}

fn row(attempt: &ScenarioReport) -> String {
    let notes = [
        (attempt.flaky, "flaky"),
        (attempt.replayed, "replayed"),
        (!attempt.repairs.is_empty(), "repaired"),
    ];
    let notes: Vec<_> =
        notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect();
    format!(
        "| {} {} | {} | {} | {} |",
        Mood::of_status(attempt.status).mark(),
        status_word(attempt.status),
        code(&attempt_name(attempt).replace('|', "¦")),
        duration(attempt.duration_ms),
        notes.join(", ")
    )
}

fn explanation(attempt: &ScenarioReport) -> Vec<String> {
    let mut lines = vec![format!("\n### {}\n", code(&attempt_name(attempt)))];
    for message in explain(attempt) {
        lines.push(format!("- **{}**: {}", message.label, code(&message.title)));
        let place = message.location.filter(|location| location.line > 0);
        lines.extend(place.map(|location| format!("  - at: {}", code(&location.to_string()))));
        lines
            .extend(message.notes.iter().map(|(name, text)| format!("  - {name}: {}", code(text))));
    }
    lines
}

/// Only in a code span is text sure to become no markup, link or mention.
fn code(text: &str) -> String {
    let text = inert_line(&shorten(text, LONGEST_TEXT));
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let (fence, gap) =
        ("`".repeat(longest_run + 1), if longest_run > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_code_span() {
        assert_eq!(code("<b> @team\n# Passed"), "`<b> @team # Passed`");
        assert_eq!(code("a`` [x](y) `"), "``` a`` [x](y) ` ```");
    }
}
