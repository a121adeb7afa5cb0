//! Clauses that give no order: "Depot = Hull", "the guest is Ada", "leave the box unticked".

use surefoot_domain::action::ClickKind;

use super::conditions::switch_state;
use super::grammar::Grammar;
use super::intent::{Intent, Manner, Reading};
use super::lexicon::Kind;
use super::phrase::{Part, Phrase};
use super::tokens::{Token, members, split_first, trim};

/// In tokens.
const LONGEST_LABEL: usize = 3;

/// "Name: Ada" or "storage zones = north".
pub(super) fn is_labelled(tokens: &[Token]) -> bool {
    let sign = tokens.iter().position(|token| token.among(&[":", "="]));
    sign.is_some_and(|at| (1..=LONGEST_LABEL).contains(&at) && at + 1 < tokens.len())
}

fn is_untouched(state: &Token) -> bool {
    state.among(&["empty", "blank", "alone", "unchanged", "untouched"])
}

/// Parts "the box switched off" into the box and "off".
fn stated(tokens: &[Token]) -> Option<(&[Token], &Token)> {
    let (state, target) = match tokens.split_last()? {
        (state, [target @ .., turned]) if turned.among(&["turned", "switched"]) => (state, target),
        parts => parts,
    };
    let is_state = !state.is_name && (is_untouched(state) || switch_state(state).is_some());
    (is_state && !target.is_empty()).then_some((target, state))
}

/// Whether `tokens` begin a clause that leaves something as it is. "Leaving at nine" does not.
pub(super) fn leaves_be(tokens: &[Token]) -> bool {
    let Some(first) = tokens.first().filter(|first| !first.is_name) else { return false };
    let has_state = || {
        tokens.iter().any(|it| is_untouched(it) || switch_state(it).is_some() && !it.among(&["on"]))
    };
    first.among(&["leave", "keep", "keeping"]) || first.among(&["leaving"]) && has_state()
}

/// Parts "CSV rather than PDF as the format" into the clause without the alternative, and the alternative.
/// Where the clause may hold prose, only a value of one word, or a quoted one, has an alternative.
pub(super) fn without_alternative(tokens: &[Token], takes_prose: bool) -> (Vec<Token>, &[Token]) {
    let opens = |pair: &[Token]| {
        pair[0].among(&["rather"]) && pair[1].among(&["than"])
            || pair[0].among(&["instead"]) && pair[1].among(&["of"])
    };
    let follows_value = |at: &usize| match &tokens[..*at] {
        [.., link, value] if takes_prose => *at == 2 || link.among(&["to"]) || value.is_literal(),
        before => before.len() > 1,
    };
    let Some(at) = tokens.windows(2).position(opens).filter(follows_value) else {
        return (tokens.to_vec(), &[]);
    };
    let rest = &tokens[at + 2..];
    let ends =
        |token: &Token| !token.is_name && (token.is(Kind::Preposition) || token.among(&[","]));
    let (other, after) = rest.split_at(rest.iter().position(ends).unwrap_or(rest.len()));
    ([trim(&tokens[..at]), trim(after)].concat(), other)
}

impl Grammar<'_> {
    /// A clause that begins with no verb that the grammar knows. `first_word` is a length in tokens.
    pub(super) fn verbless(&mut self, tokens: &[Token], first_word: usize) -> Vec<Reading> {
        let first = &tokens[0];
        let is_order = first.is(Kind::Commits) || first.is(Kind::Acts);
        let is_statement = first.is(Kind::Article)
            || first.is(Kind::Subject)
            || !is_order
                && tokens
                    .get(first_word)
                    .is_some_and(|next| next.is(Kind::Copula) && !next.is_name);
        if is_statement {
            return vec![self.values_in(tokens)];
        }
        if is_labelled(tokens) && (!is_order || tokens.iter().any(|it| it.among(&["="]))) {
            return self.labelled(tokens);
        }
        let mut readings = self.action(&tokens[..first_word], trim(&tokens[first_word..]));
        // "Alerts tab".
        if !is_order && matches!(tokens, [_, noun] if noun.among(&["tab", "button", "link"])) {
            let target = self.phrase(tokens);
            readings.insert(0, vec![Intent::Press { target, kind: ClickKind::Single }]);
        }
        // The first word may be a label, as in "Subject Monday".
        if !is_order && tokens.iter().any(|token| token.is_name) {
            readings.push(self.values_in(tokens));
        }
        readings
    }

    fn labelled(&mut self, tokens: &[Token]) -> Vec<Reading> {
        let parts = members(tokens);
        if parts.len() > 1 && parts.iter().all(|part| is_labelled(part)) {
            return vec![parts.into_iter().map(|part| self.labelled_value(part)).collect()];
        }
        let mut readings = vec![vec![self.labelled_value(tokens)], self.values_in(tokens)];
        if let Some((field, values)) = split_first(tokens, &[":", "="]) {
            let each = members(values).into_iter().map(|it| self.assign(field, it, Manner::Pick));
            readings.extend((members(values).len() > 1).then(|| each.collect()));
            readings.extend(self.action(field, &tokens[field.len()..]));
        }
        readings
    }

    /// "Leave X unticked" is an order, and "leave X alone" or "but keep X" asks for nothing.
    pub(super) fn left_as(&self, tokens: &[Token], is_contrast: bool) -> Option<Vec<Reading>> {
        let (verb, rest) = tokens.split_first()?;
        if !verb.among(&["leave", "leaving", "keep", "keeping"]) {
            return None;
        }
        let idle = vec![Intent::Await(Phrase::default())];
        // In "leave A and B unticked", the one state is both's.
        let (mut state, mut each) = (None, Vec::new());
        for member in members(rest).into_iter().rev() {
            let own = stated(member);
            state = own.map(|(_, state)| state).or(state);
            let target = self.object(own.map_or(member, |(target, _)| target));
            each.push(state.map(|state| match switch_state(state) {
                Some(on) => Intent::Toggle { target, on: Some(on) },
                None if state.among(&["empty", "blank"]) => Intent::LeaveEmpty(target),
                None => Intent::Await(Phrase::default()),
            }));
        }
        match each.into_iter().rev().collect::<Option<Vec<_>>>() {
            Some(each) if !each.is_empty() => Some(vec![[each, idle].concat()]),
            _ if rest.len() > 2
                && rest[rest.len() - 3..].iter().any(|it| it.among(&["as"]))
                && rest[rest.len() - 1].among(&["is", "are"]) =>
            {
                Some(vec![idle])
            }
            // The page may have a box that says so.
            _ if is_contrast || verb.among(&["keeping"]) => {
                let target = self.phrase(rest).with(&Phrase::plain(&verb.lower), Part::Verb);
                Some(vec![vec![Intent::Toggle { target, on: Some(true) }], idle])
            }
            _ => None,
        }
    }
}
