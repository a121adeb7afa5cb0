//! Clauses about how things stand: "if it asks", "make sure that it is on", "wait for the receipt".

use std::time::Duration;

use super::clauses::verb_at;
use super::grammar::Grammar;
use super::intent::{Intent, Reading};
use super::lexicon::{Kind, LEXICON, Verb};
use super::phrase::{Part, Phrase};
use super::tokens::{Token, members, split_last, trim};

const NEGATIONS: [&str; 8] =
    ["not", "no", "never", "disappears", "disappear", "gone", "isn't", "doesn't"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Condition {
    /// The step is to be done only if the page offers it, as in "confirm if asked".
    IfOffered,
    /// One that takes judgement.
    Other,
}

/// Parts a clause from its closing condition.
pub(super) fn without_condition(tokens: &[Token]) -> (&[Token], Option<Condition>) {
    let opens = |token: &Token| !token.is_name && token.among(&["if", "unless"]);
    let Some(at) = tokens.iter().position(opens) else { return (tokens, None) };
    let said = &tokens[at..];
    let is_about_presence = said[0].among(&["if"])
        && said.last().is_some_and(|last| last.is(Kind::Presence))
        && !said.iter().any(|token| token.among(&["not", "no"]));
    let condition = if is_about_presence { Condition::IfOffered } else { Condition::Other };
    (trim(&tokens[..at]), Some(condition))
}

/// "5 seconds" and "for two minutes", but not "up to 5 seconds for the receipt".
fn stated_time(tokens: &[Token]) -> Option<Duration> {
    let ([count, unit] | [_, count, unit]) = tokens else { return None };
    let count = LEXICON.number(&count.lower).map_or(count.lower.clone(), |it| it.to_string());
    humantime::parse_duration(&format!("{count}{}", unit.lower)).ok()
}

pub(super) fn switch_state(word: &Token) -> Option<bool> {
    let is_on = word.among(&["on", "ticked", "checked", "enabled"]);
    (is_on || word.among(&["off", "unticked", "unchecked", "unselected", "disabled"]))
        .then_some(is_on)
}

/// "X is on" and "X is not ticked".
fn stated(tokens: &[Token]) -> Option<(&[Token], bool)> {
    match split_last(tokens, &["is", "are"])? {
        (target, [state]) => Some((target, switch_state(state)?)),
        (target, [not, state]) if not.among(&["not"]) => Some((target, !switch_state(state)?)),
        (target, [turned, state]) if turned.among(&["turned", "switched"]) => {
            Some((target, switch_state(state)?))
        }
        _ => None,
    }
}

impl Grammar<'_> {
    /// "A and B are on, and C is off".
    fn switches(&self, rest: &[Token]) -> Option<Reading> {
        let mut state = None;
        let mut toggles = Vec::new();
        for member in members(rest).into_iter().rev() {
            let (target, on) = stated(member).or(state.map(|on| (member, on)))?;
            state = Some(on);
            toggles.insert(0, Intent::Toggle { target: self.object(target), on: Some(on) });
        }
        state.map(|_| toggles)
    }

    /// "Load more until X is listed" looks for X, by whichever means the list has.
    pub(super) fn sought_until(&mut self, tokens: &[Token]) -> Option<Intent> {
        let is_waiting = matches!(verb_at(tokens), Some((Verb::Wait, _)));
        let (_, goal) = split_last(tokens, &["until", "till"]).filter(|_| !is_waiting)?;
        let says_seen = |token: &Token| !token.is_name && token.is(Kind::Showing);
        let named: Vec<_> = goal.iter().filter(|token| !says_seen(token)).cloned().collect();
        let is_denied = goal.iter().any(|token| token.among(&NEGATIONS));
        let sought = self.phrase(&named);
        (named.len() < goal.len() && !sought.names.is_empty() && !is_denied).then(|| {
            self.remember(&sought);
            Intent::Find(sought)
        })
    }

    pub(super) fn expect(&mut self, verb: Verb, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let is_time = |token: &Token| {
            token.among(&["second", "seconds", "minute", "minutes", "moment", "ms", "while", "bit"])
        };
        let quoted: Vec<_> = rest.iter().filter(|token| token.is_literal()).cloned().collect();
        let kept: Vec<_> = rest
            .iter()
            .filter(|token| (token.is_name || !token.is(Kind::Showing)) && !token.among(&["that"]))
            .cloned()
            .collect();
        let intent = if verb == Verb::Wait
            && (rest.iter().any(is_time) || rest.iter().any(|token| token.among(&NEGATIONS)))
        {
            self.meaning.pause = stated_time(rest);
            Intent::Await(Phrase::default())
        } else if rest.iter().any(|token| token.among(&NEGATIONS)) {
            Intent::Unreadable(
                "a step can't check that something is absent; use `expect` with `no_text`",
            )
        } else if let [only] = &quoted[..] {
            Intent::Await(Phrase::literal(&only.text))
        } else {
            Intent::Await(self.phrase(&kept))
        };
        let mut readings = vec![vec![intent]];
        if let Some(each) = self.switches(rest) {
            // To find its words on the page would say nothing of its state.
            let unchecked = "a step can't check the state of a control; use `expect` with `field`";
            let whole = stated(rest)
                .filter(|(target, _)| stated(members(target).first().unwrap_or(target)).is_none());
            let whole = whole.map(|(target, on)| {
                vec![Intent::Toggle { target: self.object(target), on: Some(on) }]
            });
            readings = match said[0].among(&["make", "ensure"]) {
                true => [each].into_iter().chain(whole).collect(),
                false => vec![vec![Intent::Unreadable(unchecked)]],
            };
        }
        if said[0].among(&["confirm"]) {
            // "Confirm that both should go" answers a question, if one is being asked.
            let words = Phrase::default().with(&Phrase::plain("confirm"), Part::Verb);
            readings.insert(0, vec![Intent::Answer { accept: true, text: None, words }]);
        }
        readings
    }
}
