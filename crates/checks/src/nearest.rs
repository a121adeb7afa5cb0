//! Picks the text that best explains a finding.

use std::collections::HashSet;

use surefoot_domain::text::{comparable, normalize, shorten};

const LONGEST_QUOTE: usize = 200;
const LEAST_LIKENESS: f64 = 0.4;
/// How much of a quote comes before the place that matters.
const LEAD: usize = 60;

pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", shorten(&normalize(text), LONGEST_QUOTE))
}

/// Quotes `text` from a little before `wanted`, if that lies too deep in it to be seen otherwise.
pub(crate) fn quote_around(text: &str, wanted: &str) -> String {
    let text = normalize(text);
    let lead =
        text.find(&normalize(wanted)).and_then(|at| text[..at].char_indices().nth_back(LEAD));
    lead.map_or_else(|| quote(&text), |(from, _)| quote(&format!("…{}", &text[from..])))
}

/// The candidate most like `wanted`, if any is much like it.
pub(crate) fn nearest<'a>(
    wanted: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let fold = |text: &str| comparable(text).to_lowercase();
    let wanted = fold(&shorten(wanted, LONGEST_QUOTE));
    let mut seen = HashSet::new();
    let mut best = (LEAST_LIKENESS, None);
    for candidate in candidates.into_iter().filter(|candidate| seen.insert(*candidate)) {
        let folded = fold(candidate);
        let alike = strsim::sorensen_dice(&wanted, &folded);
        let likeness = if folded.contains(&wanted) { 1.0 + alike } else { alike };
        if likeness > best.0 {
            best = (likeness, Some(candidate));
        }
    }
    best.1
}

/// At most a few of `items`, and how many more there are.
pub(crate) fn some_of(items: impl IntoIterator<Item = impl ToString>) -> String {
    const MOST: usize = 6;
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(MOST).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
