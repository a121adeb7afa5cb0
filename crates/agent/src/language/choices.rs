//! Clauses that pick among what a page offers: options, filters, switches and marks.

use super::grammar::Grammar;
use super::intent::{Companion, Intent, Manner, Reading};
use super::lexicon::Kind;
use super::phrase::{Part, Phrase};
use super::terms::content;
use super::tokens::{Token, members, split_first, split_last};
use surefoot_domain::action::ClickKind;

fn value_and_field(tokens: &[Token]) -> Option<(&[Token], &[Token])> {
    split_last(tokens, &["from", "in", "as", "for", "with", "using", "under", "on"])
        .filter(|(value, field)| !value.is_empty() && !field.is_empty())
}

impl Grammar<'_> {
    pub(super) fn choose(&mut self, rest: &[Token]) -> Vec<Reading> {
        if let Some(path) = self.menu_path(rest) {
            return vec![path];
        }
        if matches!(rest, [only] if only.among(&["nothing", "none"]) && !only.is_name) {
            return vec![vec![Intent::Await(Phrase::default())]];
        }
        if self.phrase(rest).role == Some(Kind::CheckboxWord) {
            return vec![vec![Intent::Toggle { target: self.object(rest), on: Some(true) }]];
        }
        let (values, field) = value_and_field(rest).unwrap_or((rest, &[]));
        let mut readings = vec![vec![self.assign(field, values, Manner::Choose)]];
        let pairs: Option<Vec<_>> = members(rest).into_iter().map(value_and_field).collect();
        if let Some(pairs) = pairs.filter(|pairs| pairs.len() > 1) {
            let chosen = |(value, field)| self.assign(field, value, Manner::Choose);
            readings.insert(0, pairs.into_iter().map(chosen).collect());
        }
        if members(values).len() > 1 {
            let each =
                members(values).into_iter().map(|value| self.assign(field, value, Manner::Choose));
            // "Bosnia and Herzegovina" is one option, but "the finish and the size" are two.
            let is_list = values.iter().any(|token| token.among(&[","]))
                || members(values)[1][0].is(Kind::Article) && values[0].is(Kind::Article);
            readings.insert(usize::from(!is_list), each.collect());
        }
        if !field.is_empty() {
            readings.push(vec![self.assign(&[], rest, Manner::Choose)]);
        }
        readings.push(vec![Intent::Toggle { target: self.object(rest), on: Some(true) }]);
        readings.push(vec![self.act_as("select", self.object(rest))]);
        readings.push(vec![Intent::Press { target: self.object(rest), kind: ClickKind::Single }]);
        readings
    }

    pub(super) fn filter(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let sorts = said[0].among(&["sort", "order"]);
        // In "low to high", "to" is part of the order.
        let links: &[&str] = if sorts { &["by", "on", "with"] } else { &["to", "by", "for", "on"] };
        let wanted = split_first(rest, links).map_or(rest, |(_, wanted)| wanted);
        let wanted = wanted
            .strip_prefix(
                &wanted[..usize::from(
                    wanted.first().is_some_and(|word| word.among(&["show", "only"])),
                )],
            )
            .unwrap_or(wanted);
        let apply = Intent::Apply(Companion::Run);
        let mut chosen = self.assign(&[], wanted, Manner::Choose);
        if let Intent::Set(assignment) = &mut chosen {
            assignment.field = std::mem::take(&mut assignment.field)
                .with(&Phrase::plain(&said[0].lower), Part::Gloss);
        }
        let mut readings = vec![vec![chosen, apply.clone()]];
        if sorts {
            return readings;
        }
        readings.push([self.values_in(wanted), vec![apply.clone()]].concat());
        // "The Sympathy occasion" names a list and its option, and is nothing to search for.
        if let [the, value @ .., field] = wanted
            && the.is(Kind::Article)
            && !field.is_name
            && !field.is(Kind::Generic)
            && !field.lower.ends_with('s')
            && !value.is_empty()
            && value.iter().all(|token| token.is_name)
        {
            readings
                .push(vec![self.assign(std::slice::from_ref(field), value, Manner::Choose), apply]);
            return readings;
        }
        let (field, value) = self.described(wanted, true);
        if !field.is_empty() {
            readings.push(vec![self.assign(&field, value, Manner::Either), apply]);
        }
        readings
            .push(vec![Intent::Search { query: self.wording(value), place: Phrase::default() }]);
        readings
    }

    pub(super) fn toggle(
        &mut self,
        said: &[Token],
        rest: &[Token],
        on: Option<bool>,
    ) -> Vec<Reading> {
        if split_first(rest, &["from"])
            .is_some_and(|(_, ends)| split_first(ends, &["to"]).is_some())
        {
            return self.set(said, rest);
        }
        let (rest, on) = match rest {
            [rest @ .., state] if on.is_none() && state.among(&["on", "off"]) => {
                (rest, Some(state.among(&["on"])))
            }
            _ => (rest, on),
        };
        let toggle = |tokens| Intent::Toggle { target: self.object(tokens), on };
        let mut readings = vec![vec![toggle(rest)]];
        if members(rest).len() > 1 {
            // One box for "Ada and Bo" would leave the other as it is.
            let are_named =
                members(rest).iter().all(|member| member.iter().any(|token| token.is_name));
            readings
                .insert(usize::from(!are_named), members(rest).into_iter().map(toggle).collect());
        }
        readings.push(vec![self.act(said, rest)]);
        readings
    }

    pub(super) fn mark(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let split = split_last(rest, &["as"])
            .or_else(|| rest.len().checked_sub(1).map(|at| rest.split_at(at)));
        let Some((record, state)) = split.filter(|(_, state)| !state.is_empty()) else {
            return vec![vec![self.act(said, rest)]];
        };
        let on = !state[0].among(&["not"]);
        let state = &state[usize::from(!on)..];
        let (record, wanted) = (self.object(record), self.phrase(state));
        let toggle = |target| vec![Intent::Toggle { target, on: Some(on) }];
        // The state must be the box's own word, and not that of the row that it selects.
        let named =
            Phrase { text: wanted.text.clone(), ..Phrase::default() }.with(&wanted, Part::Verb);
        let mut readings = vec![toggle(named.with(&record, Part::Scope))];
        if said[0].among(&["flag"]) && !rest.iter().any(|token| token.among(&["as"])) {
            readings.insert(0, vec![self.act(said, rest)]);
        }
        if on {
            readings.push(vec![
                self.act_as(&wanted.text, record.clone().with(&Phrase::plain("mark"), Part::Gloss)),
            ]);
            let mut chosen = self.assign(&[], state, Manner::Choose);
            if let Intent::Set(assignment) = &mut chosen {
                assignment.field = std::mem::take(&mut assignment.field).with(&record, Part::Scope);
            }
            readings.push(vec![chosen]);
        }
        if wanted.terms().iter().any(|term| term.found_in(&content("done")) > 0.0) {
            readings.push(toggle(
                Phrase { role: Some(Kind::CheckboxWord), ..Phrase::default() }
                    .with(&record, Part::Scope),
            ));
        }
        readings
    }
}
