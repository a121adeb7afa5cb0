//! Clauses that give a control a value: which words are the field, and which the value.

use super::grammar::Grammar;
use super::intent::{Assignment, Intent, Manner, Reading, Wording};
use super::lexicon::{Kind, LEXICON};
use super::phrase::{Part, Phrase, name_runs};
use super::tokens::{Token, members, split_first, split_last, trim};
use super::values::{name_terms, spaced, value_named};
use crate::plan::Text;

impl Grammar<'_> {
    pub(super) fn wording(&self, tokens: &[Token]) -> Wording {
        Wording::read(self.sentence, tokens, self.values)
    }

    /// Parts `the code "X1"` into the words that describe a value and the value.
    pub(super) fn described<'t>(
        &self,
        tokens: &'t [Token],
        is_bare_label: bool,
    ) -> (Vec<Token>, &'t [Token]) {
        let tokens = trim(tokens);
        let has_article =
            tokens.first().is_some_and(|first| first.is(Kind::Article) && !first.is_name);
        let is_quoted = |token: &&Token| token.span.len() > token.text.len();
        let quoted = tokens.iter().rfind(is_quoted).map(std::slice::from_ref);
        let runs = name_runs(tokens);
        let closing = runs
            .last()
            .copied()
            .filter(|run| run.last() == tokens.last() && (has_article || is_bare_label));
        let closing = closing.map(|run| match run {
            [.., before, last]
                if is_bare_label
                    && last.is_literal()
                    && before.span.end < last.span.start
                    && has_article =>
            {
                std::slice::from_ref(last)
            }
            // In "CVC 123" the capitals are the label's.
            [label, value @ ..]
                if is_bare_label
                    && LEXICON.knows(&label.lower)
                    && run.len() == tokens.len()
                    && value.first().is_some_and(|first| {
                        first.text.starts_with(|c: char| c.is_ascii_digit())
                    }) =>
            {
                value
            }
            run => run,
        });
        match quoted.or(closing) {
            Some(value) => {
                (tokens.iter().filter(|token| !value.contains(token)).cloned().collect(), value)
            }
            None => (Vec::new(), tokens),
        }
    }

    /// With no `field`, what describes the value and the value's own name are the clues to it.
    pub(super) fn assign(&self, field: &[Token], value: &[Token], manner: Manner) -> Intent {
        let (description, bare) = self.described(value, false);
        let mut wording = self.wording(bare);
        if manner == Manner::Choose
            && !bare.iter().any(Token::is_literal)
            && matches!(wording.text, Text::Words(_))
        {
            wording.phrase = self.phrase(value);
        }
        // "The message" is a field here, and no longer the record that earlier steps were about.
        let points_back = |token: &Token| {
            token.is(Kind::Pronoun) || token.is(Kind::Earlier) || token.among(&["its"])
        };
        let field = if field.is_empty() || field.iter().any(points_back) {
            self.object(field)
        } else {
            self.phrase(field).with(&self.setting, Part::Scope)
        };
        let mut field = field.with(&self.phrase(&description), Part::Gloss);
        if let Text::Named(name) = &wording.text {
            field = field.with(&Phrase::plain(&spaced(name)), Part::Gloss);
        }
        Intent::Set(Assignment { field, value: Some(wording), manner, twice: false })
    }

    /// "the code X1", "Name: Ada", "42", or only "the password".
    pub(super) fn labelled_value(&self, tokens: &[Token]) -> Intent {
        if let Some((field, value)) = split_first(tokens, &[":", "="]) {
            return self.assign(field, value, Manner::Either);
        }
        let (mut field, value) = self.described(tokens, true);
        let is_described =
            tokens.first().is_some_and(|first| first.is(Kind::Article) && !first.is_name);
        let names_value = value_named(self.values, &self.phrase(tokens).terms()).is_some();
        if names_value && field.iter().all(|token| token.is(Kind::Article)) {
            // "The Password" is "the password".
            field.clear();
        }
        if field.is_empty()
            && !tokens.iter().any(Token::is_literal)
            && (is_described || names_value)
        {
            return self.field_alone(tokens);
        }
        let field: Vec<_> =
            field.into_iter().filter(|token| !token.among(&["of", "as", "is"])).collect();
        self.assign(&field, value, Manner::Either)
    }

    /// A field whose value has to come from the input that is named like it.
    fn field_alone(&self, tokens: &[Token]) -> Intent {
        let mut field = self.phrase(tokens);
        let name = value_named(self.values, &field.terms_of(Part::Head));
        if let Some(name) = name {
            // "The filter for expired notes" describes the value more than the field.
            let terms = name_terms(name);
            let says_little = |word: &super::phrase::Word| {
                word.term.found_in(&terms) == 0.0 || word.term.is(Kind::Earlier)
            };
            field
                .words
                .iter_mut()
                .filter(|word| !word.is_name && says_little(word))
                .for_each(|word| word.part = Part::Gloss);
        }
        let value = name.map(|name| Wording::named(name, self.values));
        Intent::Set(Assignment {
            field: field.with(&self.setting, Part::Scope),
            value,
            ..Assignment::default()
        })
    }

    /// One intent per member of a list, if each member says enough by itself; else one for the whole.
    fn each(
        &self,
        tokens: &[Token],
        is_whole: impl Fn(&[Token]) -> bool,
        read: impl Fn(&[Token]) -> Intent,
    ) -> Reading {
        let members = members(tokens);
        if members.len() > 1 && members.iter().all(|member| is_whole(member)) {
            members.into_iter().map(read).collect()
        } else {
            vec![read(tokens)]
        }
    }

    pub(super) fn labelled_values(&self, tokens: &[Token]) -> Reading {
        let is_whole = |member: &[Token]| {
            member.iter().any(Token::is_literal)
                || member.len() > 1
                    && member
                        .last()
                        .is_some_and(|last| last.text.contains(|c: char| c.is_ascii_digit()))
                || member.iter().any(|token| !token.is_name)
                    && member.iter().any(|token| token.is_name)
                || value_named(self.values, &self.phrase(member).terms()).is_some()
                || member.iter().any(|token| token.among(&[":"]))
        };
        self.each(tokens, is_whole, |member| self.labelled_value(member))
    }

    pub(super) fn enter(&mut self, rest: &[Token]) -> Vec<Reading> {
        const INTO: [&str; 4] = ["into", "in", "as", "for"];
        let rest = match rest {
            [value @ .., to, why]
                if !value.is_empty()
                    && to.among(&["to"])
                    && !why.is_name
                    && (why.is(Kind::Agree) || why.is(Kind::Repeat)) =>
            {
                value
            }
            rest => rest,
        };
        let split = |tokens| {
            let tokens: &[Token] = tokens;
            // One within a name, as in "Included in rent", leads nowhere.
            let is_into = |at: &usize| tokens[*at].among(&INTO[..2]) && !tokens[*at].is_name;
            // The field may have a place of its own: "X in the Name field in the billing section".
            let first = (1..tokens.len()).filter(is_into).find(|&at| {
                tokens[at].among(&["into"])
                    || tokens[at - 1].is_literal()
                    || tokens[at + 1..]
                        .iter()
                        .take_while(|token| !token.among(&INTO))
                        .any(|token| token.is(Kind::FieldWord))
            });
            let at = first.or_else(|| (1..tokens.len()).rfind(is_into));
            let is_value = |value: &[Token]| {
                value.iter().any(|token| token.is_name) || !value[0].is(Kind::Article)
            };
            at.map(|at| (&tokens[..at], &tokens[at + 1..])).or_else(|| {
                // A field may end in a preposition, as "what it is for" does.
                let end =
                    tokens.len() - usize::from(tokens.last().is_some_and(|last| last.among(&INTO)));
                // "250 as the quantity for Dock".
                let named = split_first(&tokens[..end], &["as"])
                    .filter(|(value, _)| value.iter().all(|token| token.is_name));
                named
                    .or_else(|| split_last(&tokens[..end], &INTO[2..]))
                    .filter(|(value, _)| !value.is_empty() && is_value(value))
            })
        };
        let members = members(rest);
        let names_value = |member: &[Token]| {
            member.len() > 1 && value_named(self.values, &self.phrase(member).terms()).is_some()
        };
        let is_list = members.len() > 1
            && members.iter().any(|member| split(member).is_some())
            && members.iter().all(|member| split(member).is_some() || names_value(member))
            && (split(members[0]).is_some() || split(members[members.len() - 1]).is_none());
        // "The password in Password and in Repeat".
        let is_more_places =
            |more: &&[Token]| matches!(more, [link, _, ..] if link.among(&INTO[..2]));
        if let [first, more @ ..] = &members[..]
            && !more.is_empty()
            && more.iter().all(is_more_places)
            && let Some((value, field)) = split(first)
        {
            let fields = [field].into_iter().chain(more.iter().map(|it| &it[1..]));
            return vec![fields.map(|field| self.assign(field, value, Manner::Type)).collect()];
        }
        let reading = if is_list {
            let read = |member| match split(member) {
                Some((value, field)) => self.assign(field, value, Manner::Type),
                None => self.labelled_value(member),
            };
            members.into_iter().map(read).collect()
        } else {
            match split(rest) {
                Some((values, field))
                    if self.phrase(field).is_vague() && self.labelled_values(values).len() > 1 =>
                {
                    self.labelled_values(values)
                }
                Some((value, field)) => vec![self.assign(field, value, Manner::Type)],
                None => self.labelled_values(rest),
            }
        };
        vec![reading]
    }

    /// A value that is entered twice goes into its field and the one that asks for it again.
    pub(super) fn twice_if_said(&mut self, rest: &[Token], readings: &mut [Reading]) {
        let says_both = rest.iter().any(|token| token.among(&["both"]));
        if (self.meaning.times == 2 || says_both)
            && let Some(Intent::Set(assignment)) =
                readings.first_mut().and_then(|reading| reading.last_mut())
        {
            (assignment.twice, self.meaning.times) = (true, 1);
        }
    }

    pub(super) fn fill(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let has_with = |member: &[Token]| split_first(member, &["with", "as"]).is_some();
        let mut readings = match split_first(rest, &["with", ":"]) {
            Some((form, values))
                if self.phrase(form).has(Kind::Generic)
                    && self.phrase(form).role.is_none()
                    && self.labelled_values(values).len() > 1
                    && !members(rest).into_iter().all(has_with) =>
            {
                vec![self.labelled_values(values)]
            }
            Some((form, values)) if form.last().is_some_and(|last| last.among(&["form"])) => {
                let described = self.phrase(values).names.is_empty();
                vec![if described {
                    vec![Intent::FillForm(self.phrase(form))]
                } else {
                    self.labelled_values(values)
                }]
            }
            Some(_) => vec![self.each(rest, has_with, |member| {
                let (field, value) =
                    split_first(member, &["with", "as", ":"]).unwrap_or((member, &[]));
                self.assign(field, value, Manner::Either)
            })],
            None if rest.iter().any(|token| token.among(&["into", "in", "as"]))
                && rest[0].is_name =>
            {
                self.enter(rest)
            }
            None if let Some((field, value)) = split_first(rest, &["as"])
                && value.first().is_some_and(|first| first.is_name) =>
            {
                vec![vec![self.assign(field, value, Manner::Either)]]
            }
            None => {
                let is_form = rest.iter().any(|token| {
                    token.among(&[
                        "form",
                        "details",
                        "fields",
                        "information",
                        "everything",
                        "rest",
                        "it",
                    ])
                });
                let form = vec![Intent::FillForm(self.phrase(rest))];
                let gives_name = match rest {
                    [the, label, .., last] => {
                        the.is(Kind::Article) && !label.is_name && last.is_name && !is_form
                    }
                    _ => false,
                };
                let fields = if gives_name || rest.iter().any(Token::is_literal) {
                    self.labelled_values(rest)
                } else {
                    members(rest).into_iter().map(|member| self.field_alone(member)).collect()
                };
                if is_form || fields.is_empty() { vec![form] } else { vec![fields, form] }
            }
        };
        if said[0].among(&["complete"]) {
            readings.insert(0, vec![self.act(said, rest)]);
            readings.push(vec![Intent::Toggle { target: self.phrase(rest), on: Some(true) }]);
            readings.push(vec![Intent::Submit(
                self.phrase(rest).with(&Phrase::plain("complete"), Part::Verb),
            )]);
        }
        readings
    }

    pub(super) fn set(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        const TO: [&str; 3] = ["to", "with", "="];
        let has_to = |member: &[Token]| split_first(member, &TO).is_some();
        if has_to(rest) {
            let read = |member: &[Token]| {
                let (field, value) = split_first(member, &TO).unwrap_or((member, &[]));
                // "Change it from A to B" needs no A, but "make it run from 9 to 5" gives two values.
                let old = split_last(field, &["from"]).filter(|_| !said[0].among(&["make", "set"]));
                let field = old.map_or(field, |(field, _)| field);
                self.assign(field, value, Manner::Either)
            };
            let reading = self.each(rest, has_to, read);
            if let [Intent::Set(Assignment { field, value: Some(value), .. })] = &reading[..]
                && rest[0].among(&["its"])
                && (field.has(Kind::Name) || rest[1].among(&["text"]))
            {
                self.discourse.subject = value.phrase.clone();
            }
            return vec![reading];
        }
        match rest {
            [it, value @ ..] if it.is(Kind::Pronoun) && !value.is_empty() => {
                let toggle = Intent::Toggle { target: self.phrase(value), on: Some(true) };
                vec![
                    vec![self.assign(&[], value, Manner::Either)],
                    vec![toggle],
                    vec![self.act(said, rest)],
                ]
            }
            _ if said[0].among(&["update"]) && self.phrase(rest).is_vague() => {
                vec![vec![self.act(said, rest)], vec![self.labelled_value(rest)]]
            }
            _ => vec![vec![self.labelled_value(rest)], vec![self.act(said, rest)]],
        }
    }

    /// "Give it the urgent label", "make her an editor".
    pub(super) fn endow(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let given = &rest[1..];
        let mut readings = vec![self.values_in(given)];
        if let [article, value @ .., field] = given
            && article.is(Kind::Article)
            && !value.is_empty()
            && !field.is_name
            && !value.iter().any(|token| token.is(Kind::Preposition))
        {
            readings.push(vec![self.assign(std::slice::from_ref(field), value, Manner::Either)]);
        }
        if said[0].among(&["give"]) {
            readings.push(self.labelled_values(given));
        } else {
            readings.extend(self.set(said, rest));
        }
        readings
    }
}
