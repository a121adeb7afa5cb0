//! Clauses that clear, rename, copy or paste.

use super::grammar::Grammar;
use super::intent::{Assignment, Intent, Manner, Reading, Wording};
use super::lexicon::{Kind, Verb};
use super::phrase::{Part, Phrase};
use super::tokens::{Token, split_first};
use crate::plan::Text;

/// Where "copy" leaves its text for "paste".
const CLIPBOARD: &str = "copied text";

impl Grammar<'_> {
    pub(super) fn clear(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let value = Some(Wording { text: Text::Empty, phrase: Phrase::default() });
        let mut field = self.object(rest);
        field.words.retain(|word| {
            !(word.term.is(Kind::Everything) && rest.iter().any(|it| it.among(&["text"])))
        });
        let emptied = Assignment { field, value, manner: Manner::Type, twice: false };
        vec![vec![Intent::Set(emptied)], vec![self.act(said, rest)]]
    }

    pub(super) fn rename(&mut self, verb: Verb, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let (record, name) = match (split_first(rest, &["to", "as"]), rest) {
            (_, [it, name @ ..]) if it.is(Kind::Pronoun) => (
                Vec::new(),
                name.strip_prefix(
                    &name[..usize::from(name.first().is_some_and(|to| to.among(&["to", "as"])))],
                )
                .unwrap_or(name),
            ),
            (Some((record, name)), _) if verb == Verb::Rename => (record.to_vec(), name),
            _ => self.described(rest, true),
        };
        if name.is_empty()
            || name.len() == rest.len()
            || verb == Verb::Rename
                && name.last() == rest.last()
                && !record.is_empty()
                && split_first(rest, &["to", "as"]).is_none()
        {
            return vec![vec![self.act(said, rest)]];
        }
        let mut record = self.object(&record);
        // "The meeting" is whatever the form in hand makes.
        record.words.retain(|word| word.is_name || !word.term.is(Kind::Sort));
        let Intent::Set(assignment) = self.assign(&[], name, Manner::Name) else {
            return Vec::new();
        };
        let field = Phrase { text: "the name".to_owned(), ..Phrase::default() };
        let clues = assignment.field.only(|word| word.part == Part::Gloss);
        let field = field.with(&record, Part::Scope).with(&clues, Part::Gloss);
        self.meaning.owes_submit = verb == Verb::Rename;
        self.discourse.subject =
            assignment.value.as_ref().map(|value| value.phrase.clone()).unwrap_or_default();
        vec![vec![Intent::Set(Assignment { field, ..assignment })]]
    }

    pub(super) fn copy(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let what = self.phrase(rest);
        let is_text =
            what.role.is_some() || rest.iter().any(|token| token.among(&["text", "value"]));
        let mut readings = vec![
            vec![self.act(said, rest)],
            vec![Intent::Capture { what, into: CLIPBOARD.to_owned() }],
        ];
        if is_text {
            readings.reverse();
        }
        readings
    }

    pub(super) fn paste(&self, rest: &[Token]) -> Intent {
        let field = split_first(rest, &["into", "in"]).map_or(&[][..], |(_, field)| field);
        let value = match rest.first().filter(|token| token.is_literal()) {
            Some(text) => self.wording(std::slice::from_ref(text)),
            None => Wording::named(CLIPBOARD, self.values),
        };
        Intent::Set(Assignment {
            field: self.phrase(field),
            value: Some(value),
            manner: Manner::Type,
            twice: false,
        })
    }
}
