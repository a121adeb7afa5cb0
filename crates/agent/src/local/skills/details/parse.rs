//! Cuts words into labels and values so that none is left over.

use std::ops::Range;

use surefoot_domain::observation::{Control, Role};

use super::slots::Slot;
use crate::language::lexicon::{Kind, LEXICON, Verb};
use crate::language::terms::{Term, terms};
use crate::language::tokens::Token;
use crate::local::controls::ControlExt;

const MOST_TOKENS: usize = 80;
/// In tokens, of a label or an option.
const LONGEST_NAME: usize = 6;
const BREAKS: [&str; 6] = [",", ";", "and", "with", "that", "which"];
const NEGATIONS: [&str; 4] = ["not", "no", "non", "without"];
/// Between a label and its value.
const LINKS: [&str; 12] = [":", "=", "to", "as", "of", "is", "are", "now", "on", "at", "by", "set"];
/// Between a value and its label.
const BACK_LINKS: [&str; 5] = ["as", "for", "in", "into", "is"];

#[derive(Debug, Clone)]
pub enum Piece<'a> {
    Typed(&'a Control, Range<usize>),
    /// With the index of the option.
    Chosen(&'a Control, usize, Range<usize>),
    Switched(&'a Control, bool),
}

impl<'a> Piece<'a> {
    pub fn is_typed(&self) -> bool {
        matches!(self, Self::Typed(..))
    }

    fn control(&self) -> &'a Control {
        match self {
            Self::Typed(control, _) | Self::Chosen(control, ..) | Self::Switched(control, _) => {
                control
            }
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Parse<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub merit: f32,
}

/// One way to take the tokens from some place up to `end`.
struct Cut<'a> {
    end: usize,
    piece: Piece<'a>,
    merit: f32,
}

struct Reader<'r, 'a> {
    tokens: &'r [Token],
    slots: &'r [Slot<'a>],
    known: &'r [Term],
    month_first: bool,
}

/// `None` unless every word is a label, a value, a small word or `known`.
pub fn best<'a>(
    tokens: &[Token],
    slots: &[Slot<'a>],
    known: &[Term],
    month_first: bool,
) -> Option<Parse<'a>> {
    if tokens.len() > MOST_TOKENS {
        return None;
    }
    let reader = Reader { tokens, slots, known, month_first };
    let mut from: Vec<Option<Parse>> = vec![None; tokens.len()];
    from.push(Some(Parse::default()));
    for at in (0..tokens.len()).rev() {
        let skipped = reader.passes_over(at).and_then(|(end, cost)| {
            from[end].clone().map(|rest| Parse { merit: rest.merit - cost, ..rest })
        });
        let taken = reader.cuts(at).into_iter().filter_map(|cut| {
            let rest = from[cut.end].as_ref()?;
            let control = cut.piece.control();
            let is_free = control.multiple
                || rest.pieces.iter().all(|other| other.control().id != control.id);
            let pieces = [cut.piece].into_iter().chain(rest.pieces.iter().cloned()).collect();
            is_free.then_some(Parse { pieces, merit: rest.merit + cut.merit })
        });
        from[at] = skipped.into_iter().chain(taken).max_by(|a, b| a.merit.total_cmp(&b.merit));
    }
    from.swap_remove(0)
}

impl<'a> Reader<'_, 'a> {
    fn terms(&self, span: Range<usize>) -> Vec<Term> {
        terms(&self.text(span))
    }

    fn text(&self, span: Range<usize>) -> String {
        self.tokens[span].iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    fn is_among(&self, at: usize, words: &[&str]) -> bool {
        self.tokens.get(at).is_some_and(|token| token.among(words))
    }

    /// The runs of tokens from `at` that may be a label or an option.
    fn names(&self, at: usize) -> impl Iterator<Item = (usize, Vec<Term>)> {
        let is_inside = move |end: &usize| !self.tokens[end - 1].among(&[",", ";", ":"]);
        let ends = at + 1..=self.tokens.len().min(at + LONGEST_NAME);
        ends.take_while(is_inside).map(move |end| (end, self.terms(at..end)))
    }

    /// Where a word that asks for nothing ends, and what it costs to ignore it.
    fn passes_over(&self, at: usize) -> Option<(usize, f32)> {
        let token = &self.tokens[at];
        let said = self.terms(at..at + 1);
        let is_small = token.is_mark()
            || token.among(&BREAKS)
            || token.is(Kind::Pronoun)
            || matches!(LEXICON.verb(&token.lower), Some(Verb::Set | Verb::Choose))
            || said.iter().all(|term| term.is_glue() || term.is(Kind::Create));
        let is_known = said.iter().all(|term| {
            term.found_in(self.known) > 0.0 || !token.is_name && term.is(Kind::Generic)
        });
        match (
            is_small && !token.is_name,
            is_known && !token.is_literal() && !token.among(&NEGATIONS),
        ) {
            (true, _) => Some((at + 1, 0.0)),
            (_, true) => Some((at + 1, 0.1)),
            _ => None,
        }
    }

    fn cuts(&self, at: usize) -> Vec<Cut<'a>> {
        let mut cuts = Vec::new();
        for slot in self.slots {
            if slot.control.is_toggle() {
                self.switches(slot, at, &mut cuts);
            } else {
                self.labelled(slot, at, &mut cuts);
                self.unlabelled(slot, at, &mut cuts);
            }
        }
        // Words that fit two fields equally well name neither.
        let is_tied = |cut: &Cut| {
            cuts.iter().any(|other| {
                other.end == cut.end
                    && other.piece.control().id != cut.piece.control().id
                    && other.merit > cut.merit - 0.05
            })
        };
        let tied: Vec<_> = cuts.iter().map(is_tied).collect();
        cuts.into_iter().zip(tied).filter(|(_, is_tied)| !is_tied).map(|(cut, _)| cut).collect()
    }

    /// "Private", "not public", "express delivery".
    fn switches(&self, slot: &Slot<'a>, at: usize, cuts: &mut Vec<Cut<'a>>) {
        let is_radio = slot.control.role == Role::Radio;
        let starts = [(at, true)]
            .into_iter()
            .chain((self.is_among(at, &NEGATIONS) && !is_radio).then_some((at + 1, false)));
        let after_group = self.names(at).filter(|(_, said)| slot.is_in_group(said));
        let after_group = after_group.map(|(end, _)| (self.after_links(end), true));
        for (start, on) in starts.chain(after_group) {
            for (end, said) in self.names(start) {
                let fit = slot.named_by(&said, self.known);
                // A generic word alone, such as "user" for "Notify user", asks for nothing.
                if fit == 0.0
                    || said
                        .iter()
                        .all(|term| term.is_glue() || fit < 0.99 && term.is(Kind::Generic))
                {
                    continue;
                }
                // "Gift card" is not part of "Gift wrap".
                let goes_on = self.tokens.get(end).is_some_and(|next| {
                    let rest = self.terms(end..end + 1);
                    !next.is_mark()
                        && !next.among(&BREAKS)
                        && !rest.iter().all(Term::is_glue)
                        && !slot.is_in_group(&rest)
                });
                if fit < 0.7 && goes_on && self.tokens[end - 1].is_name {
                    continue;
                }
                let group_ends =
                    self.names(end).filter(|(_, said)| slot.is_in_group(said)).map(|(end, _)| end);
                for end in [end].into_iter().chain(group_ends) {
                    cuts.push(Cut { end, piece: Piece::Switched(slot.control, on), merit: fit });
                }
            }
        }
    }

    /// "The title Dock", "high priority", "Ada as the owner".
    fn labelled(&self, slot: &Slot<'a>, at: usize, cuts: &mut Vec<Cut<'a>>) {
        let is_naming = self.tokens[at].is(Kind::Naming) && slot.is_for_name();
        for (end, said) in self.names(at) {
            let fit =
                if is_naming && end == at + 1 { 1.0 } else { slot.named_by(&said, self.known) };
            let start = self.after_links(end);
            for end in (start + 1..=self.tokens.len()).filter(|_| fit > 0.0) {
                cuts.extend(self.value(
                    slot,
                    start..end,
                    self.ends_value(start..end),
                    end,
                    0.5 + fit,
                ));
            }
        }
        for value_end in at + 1..self.tokens.len().min(at + 2 * LONGEST_NAME) {
            let is_linked = self.is_among(value_end, &BACK_LINKS);
            let start = value_end + usize::from(is_linked);
            let start = start
                + usize::from(
                    is_linked && self.tokens.get(start).is_some_and(|next| next.is(Kind::Article)),
                );
            let value = &self.tokens[at..value_end];
            let is_whole =
                value[0].is_name && (is_linked || value.iter().all(|token| token.is_name));
            for (end, said) in self.names(start).filter(|(_, said)| !said.iter().all(Term::is_glue))
            {
                let fit = slot.named_by(&said, self.known);
                if fit > 0.0 {
                    cuts.extend(self.value(slot, at..value_end, is_whole, end, 0.4 + fit));
                }
            }
        }
    }

    /// An option, or a value whose shape only one field asks for.
    fn unlabelled(&self, slot: &Slot<'a>, at: usize, cuts: &mut Vec<Cut<'a>>) {
        for (end, said) in self.names(at) {
            let is_name =
                self.tokens[at..end].iter().all(|token| token.is_name || token.among(&["of"]));
            let suits = is_name && slot.suits(&self.text(at..end), self.month_first) == Some(true);
            if suits || !said.iter().all(Term::is_number) && !slot.control.options.is_empty() {
                cuts.extend(self.value(slot, at..end, suits, end, if suits { 0.4 } else { 0.8 }));
            }
        }
    }

    /// `is_whole` says that `span` could be typed as it stands.
    fn value(
        &self,
        slot: &Slot<'a>,
        span: Range<usize>,
        is_whole: bool,
        end: usize,
        merit: f32,
    ) -> Option<Cut<'a>> {
        let control = slot.control;
        if !control.options.is_empty() && !control.is_typed() {
            let option =
                slot.option(&self.terms(span.clone())).filter(|_| span.len() <= LONGEST_NAME)?;
            return Some(Cut { end, piece: Piece::Chosen(control, option, span), merit });
        }
        let tokens = &self.tokens[span.clone()];
        let has_break = tokens.windows(2).any(|pair| pair[0].among(&BREAKS) && !pair[1].is_name);
        // "Phone to 555" is the rest of a label, and its value.
        let has_break = has_break
            || !tokens[0].is_name
                && tokens.windows(2).any(|pair| pair[0].among(&["to"]) && pair[1].is_name);
        // "Reads 31750".
        let is_led_in =
            |word: &Token| !word.is_name && (word.is(Kind::Showing) || word.is(Kind::Filler));
        let is_mixed = tokens.len() > 1 && tokens.iter().any(Token::is_literal)
            || tokens.len() == 2 && is_led_in(&tokens[0]) && tokens[1].text.parse::<f64>().is_ok();
        let is_described =
            tokens[0].is(Kind::Article) && !tokens[0].is_name || tokens[0].among(&BREAKS);
        let suits = slot.suits(&self.text(span.clone()), self.month_first);
        let has_unit = tokens.len() > 1 && slot.has_unit(&self.terms(span.end - 1..span.end));
        let is_fit = is_whole
            && !has_unit
            && !has_break
            && !is_mixed
            && !is_described
            && suits != Some(false);
        let merit = merit + if suits == Some(true) { 0.3 } else { 0.0 };
        is_fit.then_some(Cut { end, piece: Piece::Typed(control, span), merit })
    }

    /// Plain words run on to the next break; a quotation, a figure or a code ends by itself.
    fn ends_value(&self, span: Range<usize>) -> bool {
        let (last, next) = (&self.tokens[span.end - 1], self.tokens.get(span.end));
        let is_all_name = self.tokens[span].iter().all(|token| token.is_name);
        let is_coded = !last.text.chars().all(char::is_alphabetic);
        !last.among(&BREAKS)
            && next.is_none_or(|next| {
                next.among(&BREAKS)
                    || last.is_literal()
                    || is_all_name && (is_coded && !next.is_name || next.is(Kind::Preposition))
            })
    }

    fn after_links(&self, at: usize) -> usize {
        at + (at..self.tokens.len())
            .take(2)
            .take_while(|at| self.is_among(*at, &LINKS) && !self.tokens[*at].is_name)
            .count()
    }
}
