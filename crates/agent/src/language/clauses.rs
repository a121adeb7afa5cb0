//! Splits a sentence into clauses that each ask for one thing.

use super::lexicon::{Kind, LEXICON, Verb};
use super::statements::{is_labelled, leaves_be};
use super::tokens::{Token, TokenKind, trim};

/// More would be a load test, and is more likely a number that belongs to a name.
pub const MOST_REPEATS: usize = 50;

#[derive(Debug, Clone)]
pub struct Clause<'a> {
    /// From the verb on, without words of repetition.
    pub tokens: Vec<Token>,
    /// The whole clause, for messages.
    pub written: &'a [Token],
    /// From "In the billing section, …".
    pub setting: &'a [Token],
    pub times: usize,
    pub again: bool,
    /// It follows "but".
    pub is_contrast: bool,
}

pub fn split(tokens: &[Token]) -> Vec<Clause<'_>> {
    let mut clauses = Vec::new();
    let mut setting: &[Token] = &[];
    let mut rest = skip_lead_in(tokens);
    while !rest.is_empty() {
        if let Some(length) = setting_length(rest) {
            setting = &rest[..length];
            rest = skip_lead_in(&rest[length..]);
        }
        let end = (1..rest.len()).find(|&at| ends_clause(rest, at)).unwrap_or(rest.len());
        let written = trim(&rest[..end]);
        if !written.is_empty() {
            let start = tokens.iter().position(|token| *token == written[0]);
            let is_contrast =
                tokens[..start.unwrap_or_default()].last().is_some_and(|it| it.among(&["but"]));
            clauses.push(Clause { is_contrast, ..counted(written, setting) });
        }
        if rest.get(end).is_some_and(|token| token.among(&["."])) {
            setting = &[];
        }
        rest = skip_lead_in(&rest[end..]);
    }
    clauses
}

/// The verb that `tokens` start with, and how many tokens it takes. "-ing" forms count.
pub fn verb_at(tokens: &[Token]) -> Option<(Verb, usize)> {
    let words: Vec<_> =
        tokens.iter().take(4).take_while(|token| token.kind == TokenKind::Word).collect();
    let first = words.first()?.lower.as_str();
    let mut forms = vec![first.to_owned()];
    if let Some(stem) = first.strip_suffix("ing").filter(|stem| stem.is_ascii() && stem.len() > 1) {
        forms.extend([stem.to_owned(), format!("{stem}e"), stem[..stem.len() - 1].to_owned()]);
    }
    (1..=words.len()).rev().find_map(|length| {
        let particles = &words[1..length];
        // In "Open Up next", "Up" belongs to the name.
        if particles
            .last()
            .is_some_and(|word| word.is_name && !word.among(&["in", "on", "to", "for"]))
        {
            return None;
        }
        let tail: String = particles.iter().map(|word| format!(" {}", word.lower)).collect();
        forms.iter().find_map(|form| Some((LEXICON.verb(&format!("{form}{tail}"))?, length)))
    })
}

fn skip_lead_in(mut tokens: &[Token]) -> &[Token] {
    while let [first, rest @ ..] = tokens {
        let is_lead_in = first.is(Kind::LeadIn)
            && !trim(rest).is_empty()
            && (starts_clause(rest) || !first.among(&["next", "first"]));
        let is_purpose =
            first.among(&["to"]) && verb_at(rest).is_some_and(|(verb, _)| verb == Verb::Find);
        if first.is_mark() || is_lead_in || is_purpose {
            tokens = rest;
        } else if let [to, rest @ ..] = rest
            && first.among(&["choose", "opt", "decide", "try", "attempt", "please"])
            && to.among(&["to"])
            && !to.is_name
            && !rest.is_empty()
        {
            tokens = rest;
        } else if let [subject, verb, ..] = rest
            && first.among(&["when", "given"])
            && subject.among(&["i", "we"])
            && !verb.is(Kind::Copula)
            && !verb.among(&["am", "get", "see"])
        {
            tokens = rest;
        } else if first.among(&["after"]) && rest.first().is_some_and(|next| next.among(&["that"]))
        {
            tokens = &rest[1..];
        } else {
            break;
        }
    }
    tokens
}

/// The length of an opening such as "In the billing section" or "When asked".
fn setting_length(tokens: &[Token]) -> Option<usize> {
    let first = tokens.first()?;
    if !first.is(Kind::Preposition) && !first.among(&["when", "once", "after", "next", "if"]) {
        return None;
    }
    let after_comma = (2..tokens.len()).find(|&at| tokens[at - 1].among(&[",", ":"]));
    after_comma.or_else(|| {
        (2..tokens.len()).find(|&at| !tokens[at].is_name && verb_at(&tokens[at..]).is_some())
    })
}

fn ends_clause(tokens: &[Token], at: usize) -> bool {
    let in_brackets = tokens[..at]
        .iter()
        .rfind(|token| token.among(&["(", ")"]))
        .is_some_and(|mark| mark.among(&["("]));
    // "Edit it: set the status…", but not "Set it to: set the table".
    let introduces = tokens[at].among(&[":"])
        && at > 1
        && !tokens[at - 1].is(Kind::Preposition)
        && !tokens[at - 1].is(Kind::Naming)
        && !matches!(verb_at(tokens), Some((Verb::Type | Verb::Set | Verb::Fill | Verb::Add, _)));
    let rest = &tokens[at + 1..];

    let is_terse = tokens[at].among(&[";"])
        && (is_labelled(tokens)
            || is_labelled(rest)
            || rest.first().is_some_and(|next| !next.is_name)
                && verb_at(tokens).is_some_and(|(verb, _)| {
                    matches!(verb, Verb::Press | Verb::Check | Verb::Uncheck | Verb::Open)
                }));
    if !in_brackets && (is_terse || leaves_be(rest) && tokens[at].among(&["but", ",", "and"])) {
        return true;
    }
    if in_brackets
        || !introduces && !tokens[at].among(&[",", ";", ".", "and", "then"])
        || tokens[at].is_name
    {
        return false;
    }
    let is_one_verb = verb_at(tokens).is_some_and(|(_, length)| at < length);
    // "Enter the password and confirm it" fills two fields.
    if confirms_password(tokens, at) {
        return false;
    }
    let is_new_sentence =
        tokens[at].among(&["."]) && tokens[at - 1].text.len() > 3 && !tokens[at - 1].is_name;
    !is_one_verb && (tokens[at].among(&["then"]) || is_new_sentence || starts_clause(rest))
}

fn confirms_password(tokens: &[Token], at: usize) -> bool {
    matches!(verb_at(tokens), Some((Verb::Type | Verb::Set | Verb::Fill | Verb::Choose, _)))
        && tokens[..at].iter().any(|token| token.lower.contains("password"))
        && match &tokens[at..] {
            [and, verb, it, ..] => {
                and.among(&["and"]) && verb.is(Kind::Repeat) && it.among(&["it"])
            }
            _ => false,
        }
}

fn starts_clause(tokens: &[Token]) -> bool {
    let [first, rest @ ..] = tokens else { return false };
    if first.among(&["to"]) {
        return verb_at(rest).is_some_and(|(verb, _)| verb == Verb::Find);
    }
    if first.among(&["if"]) {
        return setting_length(tokens).is_some();
    }
    if first.among(&["then", "and", "but", "finally", "also", ","]) {
        return first.among(&["then"]) || starts_clause(rest);
    }
    let has_object =
        rest.first().is_some_and(|next| next.is(Kind::Article) || next.among(&["it", "them"]));
    match verb_at(tokens) {
        // ", using the card" says how the clause before it is done.
        _ if first.among(&["using"]) => false,
        Some((Verb::Press | Verb::Submit, _)) => true,
        _ if first.is_name || first.kind != TokenKind::Word => false,
        // These are as often nouns: "the name and title".
        Some((Verb::Call | Verb::Begin | Verb::Review | Verb::Copy | Verb::Answer, _)) => {
            has_object
        }
        Some(_)
            if first.among(&[
                "type", "file", "place", "store", "input", "display", "limit", "access", "flag",
            ]) =>
        {
            let own = rest.iter().take_while(|token| !token.among(&[",", ";", "and"]));
            has_object
                || rest.first().is_some_and(|next| next.is_name)
                || own.skip(1).any(|token| {
                    token.among(&["into"]) || first.among(&["type"]) && token.among(&["as", "in"])
                })
        }
        Some(_) => !first.lower.ends_with("ing") || !rest.is_empty(),
        None => {
            first.is(Kind::Acts)
                || has_object
                    && !first.is(Kind::Preposition)
                    && !first.is(Kind::Filler)
                    && !first.among(&["not"])
        }
    }
}

/// Takes "twice", "three times" and "again" out of a clause.
fn counted<'a>(written: &'a [Token], setting: &'a [Token]) -> Clause<'a> {
    let mut clause =
        Clause { tokens: Vec::new(), written, setting, times: 1, again: false, is_contrast: false };
    let mut rest = written;
    while let [token, after @ ..] = rest {
        let count = LEXICON.number(&token.lower).filter(|count| (1..=MOST_REPEATS).contains(count));
        let is_word =
            |words: &[&str]| token.among(words) && !token.is_name && !clause.tokens.is_empty();
        let is_confirmed = confirms_password(written, written.len() - rest.len());
        let is_described = clause
            .tokens
            .iter()
            .nth_back(1)
            .is_some_and(|was| was.among(&["was", "were", "been", "being"]));
        rest = after;
        match (count, after) {
            (_, [_, _, after @ ..]) if is_confirmed => (clause.times, rest) = (2, after),
            (Some(count), [times, after @ ..]) | (Some(count), [_, times, after @ ..])
                if times.among(&["times", "time"])
                    && (rest.len() == after.len() + 1 || rest[0].among(&["more"])) =>
            {
                clause.again |= rest[0].among(&["more"]);
                clause.times = count;
                rest = after;
            }
            (_, [more, after @ ..]) if is_word(&["once"]) && more.among(&["more"]) => {
                clause.again = true;
                rest = after;
            }
            // "The coupon that was applied twice" counts nothing.
            _ if is_word(&["twice"]) && !is_described => clause.times = 2,
            _ if is_word(&["thrice"]) => clause.times = 3,
            (_, [] | [_])
                if is_word(&["once", "exactly", "only"])
                    && after.iter().all(|next| next.among(&["once", "only", "again"])) => {}
            (_, []) if is_word(&["again"]) => clause.again = true,
            _ => {
                clause.again |= is_word(&["again", "another"]);
                clause.tokens.push(token.clone());
            }
        }
    }
    clause
}
