//! Words that give several values at once. Only the form can say which are labels and which are values.

use super::grammar::Grammar;
use super::intent::{Intent, Reading};
use super::phrase::Phrase;
use super::tokens::{Sentence, Token, trim};

/// "A bug with high priority", "from /old to /new", "2 hours of design, not billable".
#[derive(Debug, Clone, PartialEq)]
pub struct Details {
    pub sentence: Sentence,
    pub tokens: Vec<Token>,
    pub standing: Standing,
    /// How to take the words if the form does not account for them all.
    pub otherwise: Reading,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Standing {
    /// Values for the form in hand.
    Values,
    /// They describe a new record, and may only repeat what sort it is.
    Sort,
    /// Values for the form whose button says this verb, which is then to be sent.
    Task(Phrase),
}

impl Details {
    pub fn task(&self) -> Option<&Phrase> {
        match &self.standing {
            Standing::Task(verb) => Some(verb),
            _ => None,
        }
    }

    pub fn phrase(&self) -> Phrase {
        Phrase::parse(&self.sentence, &self.tokens)
    }
}

impl Grammar<'_> {
    pub(super) fn details(
        &self,
        tokens: &[Token],
        standing: Standing,
        otherwise: Reading,
    ) -> Intent {
        let (sentence, tokens) = (self.sentence.clone(), trim(tokens).to_vec());
        Intent::Details(Box::new(Details { sentence, tokens, standing, otherwise }))
    }

    /// A reading of `tokens` as values, which applies only where a form accounts for every word.
    pub(super) fn values_in(&self, tokens: &[Token]) -> Reading {
        vec![self.details(tokens, Standing::Values, Vec::new())]
    }
}
