//! Clauses that pick among what a page offers: options, switches and marks.

use super::grammar::Grammar;
use super::intent::{Intent, Manner, Reading, Several};
use super::lexicon::{Kind, LEXICON};
use super::phrase::{Part, Phrase, Word};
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
            return vec![
                vec![Intent::Labelled(rest[0].text.clone())],
                vec![Intent::Await(Phrase::default())],
            ];
        }
        if let Some(several) = self.several(rest, true) {
            return vec![several];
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
        // "Ada as the owner with Net 15 terms".
        if let Some((first, more)) = split_first(rest, &["with"])
            && let Some((value, field)) = value_and_field(first)
        {
            let more = members(more).into_iter().map(|it| self.assign(&[], it, Manner::Choose));
            readings.insert(
                0,
                [self.assign(field, value, Manner::Choose)].into_iter().chain(more).collect(),
            );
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
        // "Choose Delete" is an entry of a menu, before it is the row that the menu is in.
        readings.push(vec![Intent::Labelled(self.sentence.slice(rest))]);
        readings.push(vec![Intent::Toggle { target: self.object(rest), on: Some(true) }]);
        readings.push(vec![self.act_as("select", self.object(rest))]);
        readings.push(vec![Intent::Press { target: self.object(rest), kind: ClickKind::Single }]);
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
        let ends_in_state =
            |it: &&[Token]| matches!(it, [_, .., state] if state.among(&["on", "off"]));
        if on.is_none() && members(rest).len() > 1 && members(rest).iter().all(ends_in_state) {
            let each = members(rest)
                .into_iter()
                .flat_map(|it| self.toggle(said, it, None).into_iter().next());
            return vec![each.flatten().collect()];
        }
        let (rest, on) = match rest {
            [rest @ .., state] if on.is_none() && state.among(&["on", "off"]) => {
                (rest, Some(state.among(&["on"])))
            }
            _ => (rest, on),
        };
        if let Some(several) = on.and_then(|on| self.several(rest, on)) {
            return vec![several];
        }
        let ticks =
            !said[0].among(&["turn", "switch", "enable", "disable", "activate", "deactivate"]);
        let toggle = |tokens| {
            let mut target = self.object(tokens);
            // A row's own box selects it, and turns nothing on.
            if !ticks && !target.terms().contains(&content("select")[0]) {
                target.excluded.extend(content("select"));
                target = target.with(&Phrase::plain("switch"), Part::Gloss);
            }
            Intent::Toggle { target, on }
        };
        let mut readings = vec![vec![toggle(rest)]];
        if members(rest).len() > 1 {
            // One box for "Ada and Bo" would leave the other as it is.
            let are_named =
                members(rest).iter().all(|member| member.iter().any(|token| token.is_name));
            readings
                .insert(usize::from(!are_named), members(rest).into_iter().map(toggle).collect());
        }
        readings.push(vec![self.act(said, rest)]);
        if said[0].among(&["deselect", "unselect"]) {
            readings.push(vec![self.act_as("remove", self.object(rest))]);
        }
        // The boxes may be in a closed list, which the last word names.
        if let [the, options @ .., list] = rest
            && ticks
            && on == Some(true)
            && the.is(Kind::Article)
            && !list.is_name
            && options.iter().any(|token| token.is_name)
        {
            let list = std::slice::from_ref(list);
            readings.push(
                members(options)
                    .into_iter()
                    .map(|it| self.assign(list, it, Manner::Pick))
                    .collect(),
            );
        }
        readings
    }

    /// "Both of Ada's requests", "all three files", "every photo except Dock". A plain "all" has a box of its own.
    fn several(&self, rest: &[Token], on: bool) -> Option<Reading> {
        let (rest, except) = split_first(rest, &["except"]).unwrap_or((rest, &[]));
        let (count, things) = match rest {
            [both, things @ ..] if both.among(&["both"]) && members(things).len() == 1 => {
                (Some(2), things)
            }
            [all, count, things @ ..]
                if all.among(&["all"])
                    && let Some(count) = LEXICON.number(&count.lower) =>
            {
                (Some(count), things)
            }
            [the, count, things @ ..]
                if the.among(&["the"])
                    && !count.is_name
                    && let Some(count @ 2..) = LEXICON.number(&count.lower) =>
            {
                (Some(count), things)
            }
            [all, things @ ..]
                if all.is(Kind::Everything)
                    && !all.is_name
                    && (!except.is_empty()
                        || all.among(&["every"])
                        || things.iter().any(|it| it.is_name)) =>
            {
                (None, things)
            }
            _ => return None,
        };
        let mut target = self.phrase(things).with(&self.setting, Part::Scope);
        let is_noun = |word: &&mut Word| word.part == Part::Head && !word.is_name;
        target.words.iter_mut().rfind(is_noun).into_iter().for_each(|noun| noun.part = Part::Gloss);
        let except = members(except).into_iter().map(|one| self.phrase(one)).collect();
        Some(vec![Intent::ToggleEach(Several { target, count, except, on })])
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
        if state.iter().any(|token| token.among(&["with", "and", ","])) {
            readings.push(self.values_in(state));
        }
        if said[0].among(&["flag"]) && !rest.iter().any(|token| token.among(&["as"])) {
            readings.insert(0, vec![self.act(said, rest)]);
        }
        if on {
            readings.push(vec![
                self.act_as(&wanted.text, record.clone().with(&Phrase::plain("mark"), Part::Gloss)),
            ]);
            readings.push(vec![
                self.assign(&[], state, Manner::Choose).with_field(&record, Part::Scope),
            ]);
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
