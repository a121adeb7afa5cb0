//! Clauses that settle a form or a question: saving, confirming, declining.

use super::grammar::Grammar;
use super::intent::{Intent, Manner, Reading};
use super::lexicon::{Kind, Verb};
use super::phrase::{Part, Phrase};
use super::tokens::{Token, split_first, split_last};
use surefoot_domain::action::ClickKind;

impl Grammar<'_> {
    pub(super) fn submit(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let words = self.object(rest).with(&Phrase::plain(&said[0].lower), Part::Verb);
        let submit = vec![Intent::Submit(Phrase { text: self.sentence.slice(said), ..words })];
        match split_first(rest, &["to", "into"]) {
            Some((_, place)) if !place.is_empty() => {
                vec![vec![self.act(said, rest)], vec![self.act_as("add", self.object(rest))]]
            }
            // "Store it Chilled" gives a value.
            _ if said[0].among(&["store"]) => {
                vec![self.values_in(rest), submit, vec![self.act(said, rest)]]
            }
            _ => vec![submit, vec![self.act(said, rest)]],
        }
    }

    pub(super) fn answer(&mut self, verb: Verb, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let mut words = self.phrase(rest);
        let is_tab = words.role == Some(Kind::TabWord)
            || rest.iter().any(|token| token.among(&["window", "popup"]));
        if verb == Verb::Close && is_tab {
            return vec![vec![Intent::CloseTab], vec![self.act(said, rest)]];
        }
        let accept = matches!(verb, Verb::Accept | Verb::Answer);
        let text = rest.iter().rfind(|token| token.is_literal()).map(std::slice::from_ref);
        let text =
            text.or_else(|| split_first(rest, &["with"]).map(|(_, text)| text)).filter(|_| accept);
        let text = text.map(|text| self.wording(text).text);
        words = words.with(&Phrase::plain(&self.sentence.slice(said)), Part::Verb);
        words.text = format!("{} {}", self.sentence.slice(said), words.text).trim().to_owned();
        let mut readings = vec![
            vec![Intent::Answer { accept, text, words: words.clone() }],
            vec![self.act(said, rest)],
        ];
        if said[0].among(&["answer", "say"]) {
            let given = split_first(rest, &["to", "for"]).map(|(value, question)| match value {
                [] => (question, &said[1..]),
                value => (question, value),
            });
            let given = given
                .or_else(|| split_last(rest, &["with"]))
                .filter(|(_, value)| !value.is_empty());
            let answers =
                given.map(|(question, value)| vec![self.assign(question, value, Manner::Either)]);
            readings.splice(1..1, answers);
            readings
                .push(vec![Intent::Press { target: self.phrase(rest), kind: ClickKind::Single }]);
        }
        if said[0].among(&["confirm"]) && words.has(Kind::Password) {
            readings.insert(
                0,
                vec![self.labelled_value(rest).with_field(&Phrase::plain("confirm"), Part::Gloss)],
            );
        }
        if verb == Verb::Accept
            && !(said[0].among(&["confirm"]) && words.has(Kind::Order))
            && !rest.iter().all(|token| token.is(Kind::Pronoun))
        {
            readings.insert(1, vec![Intent::Toggle { target: self.phrase(rest), on: Some(true) }]);
        }
        readings
    }
}
