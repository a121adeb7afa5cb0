//! Clauses whose verb the grammar doesn't know: the label of a control, or the name of a field.

use super::details::Standing;
use super::grammar::Grammar;
use super::intent::{Companion, Intent, Manner, Reading};
use super::lexicon::{Kind, LEXICON};
use super::phrase::{Part, Phrase};
use super::tokens::{Token, TokenKind, members, split_first, split_last};

impl Grammar<'_> {
    /// A verb that the grammar doesn't know: the label of a control, or the name of a field.
    pub(super) fn action(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let verb = self.phrase(said);
        // A record's menu is looked in unasked.
        let rest = match split_last(rest, &["from", "in", "using", "via"]) {
            Some((record @ [_, ..], [its, .., menu]))
                if its.among(&["its", "her", "his", "their"]) && menu.among(&["menu"]) =>
            {
                record
            }
            _ => rest,
        };
        let rest = if verb.has(Kind::Purchase) || verb.has(Kind::Order) {
            self.without_quantity(rest)
        } else {
            rest
        };
        let mut readings = vec![vec![self.act(said, rest)]];
        let given = match rest {
            [it, link, value @ ..] if it.is(Kind::Pronoun) && link.is(Kind::Preposition) => {
                Some((&rest[..1], value))
            }
            [it, value @ ..] if it.is(Kind::Pronoun) && !it.is(Kind::Article) => {
                Some((&rest[..1], value))
            }
            _ => split_last(rest, &["with", "saying", ":"])
                .or_else(|| split_last(rest, &["to", "at", "as"])),
        };
        // What a verb such as "delete" is done to may have any word in its name.
        let takes_value =
            !verb.has(Kind::Commits) && !verb.has(Kind::Delete) || verb.has(Kind::SendMessage);
        if verb.has(Kind::Edit) && verb.has(Kind::Generic) || verb.has(Kind::View) {
            // In "edit the row with sku 7" nothing is a value.
            if rest.iter().any(|token| token.among(&["to"])) {
                readings.extend(self.set(said, rest).into_iter().take(1));
            }
        } else if let Some((record, value)) =
            given.filter(|(_, value)| takes_value && value.iter().any(|token| token.is_name))
        {
            if let Some(fields) = self.spelled_inputs(value) {
                self.meaning.owes_submit = true;
                return vec![fields];
            }
            let whose = self.phrase(record).only(|word| word.is_name);
            let filled = self.assign(said, value, Manner::Either).with_field(&whose, Part::Scope);
            readings.insert(0, vec![filled, Intent::Apply(Companion::Add)]);
            let link = rest.iter().rfind(|token| token.span.end <= value[0].span.start);
            let mut detail = self.assign(&[], value, Manner::Either);
            if let Intent::Set(assignment) = &mut detail {
                let clue = if link.is_some_and(|link| link.among(&["to"])) {
                    "to"
                } else {
                    "body message"
                };
                assignment.field = assignment
                    .field
                    .only(|_| false)
                    .with(&Phrase::plain(clue), Part::Gloss)
                    .with(&verb, Part::Gloss);
            }
            let send = Intent::Submit(
                Phrase::default().with(&verb, Part::Gloss).with(&Phrase::plain("send"), Part::Verb),
            );
            let is_message = verb.has(Kind::SendMessage)
                && value.iter().any(Token::is_literal)
                && link.is_some_and(|link| !link.among(&["to"]));
            let at = if is_message { 1 } else { readings.len() };
            readings.insert(at, vec![self.act(said, record), detail, send]);
        } else if rest.first().is_some_and(|token| token.among(&[":"]))
            || matches!(rest, [_]) && takes_value && rest[0].is_literal()
        {
            let at = if rest[0].is_mark() { 0 } else { readings.len() };
            readings.insert(at, vec![self.assign(said, rest, Manner::Either)]);
        } else if takes_value
            && !verb.has(Kind::Generic)
            && rest.last().is_some_and(Token::is_literal)
        {
            readings.push(vec![self.assign(said, rest, Manner::Type)]);
        }
        self.meaning.owes_submit |=
            verb.has(Kind::SendMessage) && rest.last().is_some_and(Token::is_literal);
        if !verb.has(Kind::Delete) && rest.iter().any(|token| token.is_name) {
            let task = self.details(rest, Standing::Task(verb.clone()), Vec::new());
            readings.insert(0, vec![task]);
            // "Log 2 hours" and "book a table for 4" give values; "recall parcel 7" names a record.
            let gives_values = rest[0].among(&["a", "an"])
                || rest[0].text.parse::<f64>().is_ok() && rest.len() > 1
                || verb.has(Kind::SendMessage) && rest[0].text.contains('@');
            if gives_values && !verb.has(Kind::Edit) && !verb.has(Kind::View) {
                let opener =
                    Phrase::default().with(&verb, Part::Verb).with(&self.phrase(rest), Part::Gloss);
                readings.push(vec![
                    Intent::Launch(opener),
                    self.details(rest, Standing::Values, Vec::new()),
                ]);
            }
        }
        match rest {
            _ if !takes_value || verb.has(Kind::Generic) => {}
            // "Address it to Ada" leaves it to the form to say what "to" is.
            [it, link, ..] if it.among(&["it"]) && link.is(Kind::Preposition) => {
                readings.push(self.values_in(rest));
                // "Resolve it as fixed" may be a radio button and the list beside it.
                let target = Phrase::default().with(&verb, Part::Verb);
                let chosen = self.assign(&[], &rest[2..], Manner::Choose);
                readings.push(vec![Intent::Toggle { target, on: Some(true) }, chosen]);
            }
            // "Label the key ci-runner": the verb is the field.
            [the, _, value] if the.among(&["the"]) && value.text.contains('-') => {
                readings.push(vec![self.assign(said, &rest[2..], Manner::Either)]);
            }
            [it, value] if it.among(&["it"]) && !value.is_name && !value.is(Kind::Filler) => {
                readings.push(vec![self.assign(said, &rest[1..], Manner::Either)]);
            }
            _ => {}
        }
        // "Demote Omar from admin to viewer".
        if let Some((record, ends)) = split_first(rest, &["from"])
            && let Some((_, value)) = split_last(ends, &["to"])
            && takes_value
        {
            let whose = self.object(record).only(|word| word.is_name);
            readings.push(vec![
                self.assign(&[], value, Manner::Choose).with_field(&whose, Part::Scope),
            ]);
        }
        // "Discard it with the reason …" fills in its confirmation.
        if let Some((record, given @ [_, .., value])) = split_last(rest, &["with"])
            && verb.has(Kind::Commits)
            && value.is_literal()
        {
            let words = Phrase::default().with(&verb, Part::Verb);
            let yes = Intent::Answer { accept: true, text: None, words };
            readings.push(vec![self.act(said, record), self.labelled_value(given), yes]);
        }
        if verb.has(Kind::Purchase) && rest.len() == 1 {
            readings.push(vec![self.assign(&[], rest, Manner::Choose)]);
        }
        let things = members(rest);
        if things.len() > 1
            && things.iter().all(|one| one.iter().any(|token| token.is_name))
            && given.is_none()
        {
            readings.push(things.into_iter().map(|one| self.act(said, one)).collect());
        }
        if !verb.has(Kind::Delete) && !rest.is_empty() {
            // "Require a code" may be what a switch says.
            let target = self.phrase(rest).with(&verb, Part::Verb);
            readings.push(vec![Intent::Toggle { target, on: Some(true) }]);
        }
        let object = self.object(rest);
        self.remember(&object);
        readings
    }

    /// "Ada Byron, 14 Mill Row, Leeds": a list that spells out inputs, each of which names its own field.
    fn spelled_inputs(&self, tokens: &[Token]) -> Option<Reading> {
        let is_named = |token: &Token| matches!(token.kind, TokenKind::Named(_));
        let pieces = members(tokens).into_iter().flat_map(|member| {
            if member.iter().all(is_named) { member.chunks(1).collect() } else { vec![member] }
        });
        let assign = |piece: &[Token]| {
            self.assign(
                &[],
                piece,
                if is_named(&piece[0]) { Manner::Either } else { Manner::Choose },
            )
        };
        (tokens.iter().filter(|token| is_named(token)).count() > 1)
            .then(|| pieces.map(assign).collect())
    }

    /// Takes "two" or "two of" from the front of an object, and counts it.
    pub(super) fn without_quantity<'t>(&mut self, tokens: &'t [Token]) -> &'t [Token] {
        let [first, rest @ ..] = tokens else { return tokens };
        let count = LEXICON
            .number(&first.lower)
            .filter(|count| (1..=50).contains(count) && !first.is_literal());
        let counted = rest
            .iter()
            .take_while(|token| token.among(&["of", "x", "×", "more", "copies", "units"]))
            .count();
        let is_count = counted > 0
            || !first.is_name
            || first.lower == "1"
            || rest.iter().any(|token| token.lower.ends_with('s') && !token.is(Kind::Preposition));
        match count {
            Some(count) if is_count && rest.len() > counted => {
                self.meaning.is_quantity = self.meaning.times == 1;
                self.meaning.times *= count;
                &rest[counted..]
            }
            _ => tokens,
        }
    }
}
