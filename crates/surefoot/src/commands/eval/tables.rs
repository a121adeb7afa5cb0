//! An evaluation, as a terminal shows it.

use surefoot_eval::summary::{Score, Summary};
use surefoot_eval::{Attempt, Split};

use crate::output::style::{BAD, DOUBTFUL, FAINT, GOOD, STRONG, duration, inert_line, paint};

/// The line for an attempt that has just ended.
pub fn progress(attempt: &Attempt) -> String {
    if attempt.split == Split::Holdout {
        return paint(FAINT, "· a holdout task");
    }
    let mark = if attempt.passed() { paint(GOOD, "✓") } else { paint(BAD, "✗") };
    format!("{mark} {} {}", name(attempt), paint(FAINT, &duration(attempt.said.duration_ms)))
}

pub fn summary(summary: &Summary) -> String {
    let mut lines: Vec<_> = summary.failures.iter().flat_map(failure).collect();
    let variants = summary.protocol.variants.iter();
    let width = variants.map(|variant| variant.name.chars().count()).max().unwrap_or_default();
    for group in &summary.groups {
        lines.push(format!("\n{}", paint(STRONG, &group.title())));
        lines.extend(group.scores.iter().flat_map(|it| score(it, width)));
    }
    lines.push(format!("\nProtocol: {}", summary.protocol_sha256));
    lines.join("\n")
}

fn name(attempt: &Attempt) -> String {
    inert_line(&format!("{} ({}, {})", attempt.task, attempt.variant, attempt.form.as_str()))
}

fn failure(attempt: &Attempt) -> Vec<String> {
    let cause = attempt.cause.as_deref().unwrap_or_default();
    let cause = match attempt.false_pass {
        true => paint(BAD, &format!("FALSE PASS, {cause}")),
        false => paint(if attempt.harm { BAD } else { DOUBTFUL }, cause),
    };
    let said = format!("{}: {}", attempt.said.status.as_str(), attempt.said.reason);
    let mut lines =
        vec![format!("\n{}: {cause}", name(attempt)), format!("  {}", inert_line(&said))];
    lines.extend(attempt.objections.iter().map(|it| format!("  oracle: {}", inert_line(it))));
    lines.push(format!("  {}", paint(FAINT, &attempt.folder.join("report.txt").to_string_lossy())));
    lines
}

fn score(score: &Score, width: usize) -> Vec<String> {
    let Score { variant, false_passes, false_claims, harmful, .. } = score;
    let median = score.median_ms.map(|ms| format!("median {}; ", duration(ms.unsigned_abs())));
    let mut notes = vec![
        format!(
            "false passes {false_passes}, false claims {false_claims}, wrong or repeated writes {harmful}"
        ),
        format!("{}{}", median.unwrap_or_default(), score.spending()),
    ];
    notes.extend(score.against_first.iter().map(|paired| format!("against the first: {paired}")));
    if !score.causes.is_empty() {
        let causes: Vec<_> = score.causes.iter().map(|(cause, n)| format!("{cause} {n}")).collect();
        notes.push(format!("causes: {}", causes.join(", ")));
    }
    let head = format!("  {variant:width$}  {}", paint(STRONG, &score.passes()));
    let notes = notes.iter().map(|note| format!("  {:width$}  {}", "", inert_line(note)));
    [head].into_iter().chain(notes).collect()
}
