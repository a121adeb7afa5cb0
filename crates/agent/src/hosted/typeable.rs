//! The values that a model may have typed: those with a name, and the step's own words.

use std::ops::Range;

use surefoot_domain::text::shorten;
use surefoot_domain::values::{self, Part, Value, Values};

use crate::language::intent::Intent;
use crate::language::tokens::{Sentence, TokenKind};
use crate::plan::{Situation, Text};

/// A longer text is offered in part: its whole, its endings and its short runs.
const MOST_UNITS: usize = 120;

/// Those that the step or the Scenario sets apart as values.
pub fn likely(situation: &Situation) -> Vec<Text> {
    let item = situation.item;
    let intents = item.readings().iter().flatten().flat_map(|intent| match intent {
        Intent::Details(details) => &details.otherwise[..],
        intent => std::slice::from_ref(intent),
    });
    let understood = intents.flat_map(|intent| match intent {
        Intent::Set(assignment) => assignment.value.iter().map(|it| it.text.clone()).collect(),
        Intent::Search { query, .. } => vec![query.text.clone()],
        Intent::SignIn { user, password, .. } => {
            user.iter().chain(password).map(|it| it.text.clone()).collect()
        }
        Intent::Answer { text, .. } => text.iter().cloned().collect(),
        _ => Vec::new(),
    });
    let named = (situation.values.iter())
        .filter(|(name, value)| *name != Values::RUN_ID && !matches!(value, Value::File(_)))
        .map(|(name, _)| Text::Named(name.to_owned()));
    let sentence = Sentence::read(&values::literal(&item.sentence), &Values::default(), &[]);
    let runs = sentence.tokens.chunk_by(|a, b| {
        a.is_name && b.is_name && a.kind == TokenKind::Word && b.kind == TokenKind::Word
    });
    let names = runs
        .filter(|run| run[0].is_name)
        .filter_map(|run| of_written(situation, &sentence.slice(run)));
    let count = (item.times() > 1).then_some(Text::Count);
    distinct(understood.chain(named).chain(names).chain(count).chain([Text::Empty]))
}

/// Every run of the step's words, the likelier first.
pub fn words(situation: &Situation) -> Vec<Text> {
    let item = situation.item;
    let runs =
        [&item.text, &item.sentence].map(|text| runs(text).into_iter().map(|run| &text[run]));
    let plain = runs.into_iter().flatten().filter(|words| !words.contains("${"));
    distinct(plain.map(|words| Text::Words(words.to_owned())))
}

/// What a model wrote, if the Scenario holds it.
pub fn of_written(situation: &Situation, written: &str) -> Option<Text> {
    let Situation { item, values, .. } = *situation;
    match values::parts(written)[..] {
        [] => return Some(Text::Empty),
        [Part::Name(name)] => {
            let typeable = values.get(name).filter(|value| !matches!(value, Value::File(_)));
            return typeable.map(|_| Text::Named(name.to_owned()));
        }
        _ => {}
    }
    let text = values.expand(written).ok()?;
    let named = values.iter().find(|(_, value)| matches!(value, Value::Plain(it) if *it == text));
    if let Some((name, _)) = named {
        return Some(Text::Named(name.to_owned()));
    }
    if item.sentence.contains(&text) {
        return Some(Text::Words(text));
    }
    (item.times() > 1 && text == item.times().to_string()).then_some(Text::Count)
}

/// What would be typed, unless it is a secret.
pub fn plain(situation: &Situation, text: &Text) -> Option<String> {
    match text {
        Text::Named(name) => match situation.values.get(name)? {
            Value::Plain(text) => Some(text.clone()),
            _ => None,
        },
        Text::Words(words) => Some(words.clone()),
        Text::Count => Some(situation.item.times().to_string()),
        Text::Empty => Some(String::new()),
    }
}

pub fn describe(situation: &Situation, text: &Text) -> String {
    match (text, plain(situation, text)) {
        (Text::Empty, _) => "nothing: clear it".to_owned(),
        (Text::Named(name), None) => format!("the secret ${{{name}}}"),
        (Text::Named(name), Some(plain)) => format!("${{{name}}}: {}", shorten(&plain, 60)),
        (_, plain) => shorten(&plain.unwrap_or_default(), 200),
    }
}

/// The runs of words in `text`, without the marks around them: the whole, its endings, then by length.
pub fn runs(text: &str) -> Vec<Range<usize>> {
    let is_unspaced = |c: char| ('\u{2e80}'..'\u{a000}').contains(&c);
    let mut units: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
        match units.last_mut() {
            Some(last)
                if last.end == at && !is_unspaced(c) && !text[..at].ends_with(is_unspaced) =>
            {
                last.end += c.len_utf8();
            }
            _ => units.push(at..at + c.len_utf8()),
        }
    }
    units.truncate(MOST_UNITS);
    let trimmed = |run: Range<usize>, is_mark: fn(char) -> bool| {
        let rest = text[run.clone()].trim_start_matches(is_mark);
        run.end - rest.len()..run.end - rest.len() + rest.trim_end_matches(is_mark).len()
    };
    let is_punctuation = |c: char| ",;:.!?()\"'“”‘’«»「」。、".contains(c);
    let endings = units.iter().map(|unit| unit.start..text.len());
    let by_length = (1..=units.len())
        .flat_map(|length| units.windows(length).map(move |run| run[0].start..run[length - 1].end));
    let bare = units.iter().map(|unit| trimmed(unit.clone(), |c| !c.is_alphanumeric()));
    let whole = std::iter::once(0..text.len());
    let all =
        whole.chain(bare).chain(endings.chain(by_length).map(|run| trimmed(run, is_punctuation)));
    let mut known = std::collections::HashSet::new();
    all.filter(|run| !run.is_empty() && known.insert(&text[run.clone()])).collect()
}

fn distinct(texts: impl Iterator<Item = Text>) -> Vec<Text> {
    texts.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}
