//! Clauses that make a record, or put one somewhere.

use super::details::Standing;
use super::grammar::Grammar;
use super::intent::{Companion, Intent, Manner, Reading};
use super::lexicon::{Kind, Verb};
use super::phrase::{Part, Phrase};
use super::terms::singular;
use super::tokens::{Token, members, split_first, split_last, trim};

const TOWARDS: [&str; 6] = ["to", "into", "in", "onto", "on", "under"];

/// Parts "a site called Pier in the North region" after the name. Without quotes or a closing
/// noun, "in" may be part of the name, as in "Death in Venice".
fn split_setting(record: &[Token]) -> (&[Token], &[Token]) {
    let is_setting = |(named, setting): &(&[Token], &[Token])| {
        let is_closed = setting.last().is_some_and(|last| !last.is_name);
        let is_described = is_closed && setting.len() > 2 && setting[0].among(&["the"]);
        named.last().is_some_and(|last| last.is_literal() || last.is_name && is_closed)
            && setting.iter().any(|token| token.is_name)
            || is_described && named.iter().any(|token| token.is(Kind::Naming))
    };
    let after_quote = || {
        split_last(record, &TOWARDS)
            .filter(|(named, _)| named.last().is_some_and(Token::is_literal))
    };
    let split = split_last(record, &["in", "under", "for"]).filter(is_setting);
    split.or_else(|| after_quote().filter(is_setting)).unwrap_or((record, &[]))
}

impl Grammar<'_> {
    pub(super) fn create(&mut self, verb: Verb, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let (record, details) = split_first(rest, &["with", ":"]).unwrap_or((rest, &[]));
        let (record, details) = match split_first(record, &[","]) {
            Some((record, _)) if record.iter().any(|token| token.is_name) => {
                (record, trim(&rest[record.len()..]))
            }
            _ => (record, details),
        };
        let details = details
            .strip_prefix(
                &details[..usize::from(details.first().is_some_and(|word| word.among(&["with"])))],
            )
            .unwrap_or(details);
        let (record, setting) = split_setting(record);
        // "A redirect from /old to /new" has no name.
        let is_named = |tokens: &[Token]| {
            tokens.iter().any(|token| token.is(Kind::Naming) || token.is_literal())
        };
        let tail = (2..record.len()).find(|&at| {
            record[at].among(&["from", "for", "to", "on", "in", "of", "at"])
                && !record[at - 1].is_name
                && !record.iter().any(|token| token.is(Kind::Naming))
                && !is_named(&record[..at])
                && record[at..].iter().any(|token| token.is_name)
        });
        let (record, tail) = record.split_at(tail.unwrap_or(record.len()));
        let (sort, name) = match record.iter().position(|token| token.is(Kind::Naming)) {
            Some(at) => (record[..at].to_vec(), &record[at + 1..]),
            None if record.iter().any(Token::is_literal)
                || record.last().is_some_and(|last| last.is_name)
                    && record.iter().any(|token| {
                        !token.is_name && !token.is(Kind::Article) && !token.among(&["new"])
                    }) =>
            {
                self.described(record, true)
            }
            None => (record.to_vec(), &[][..]),
        };
        let sort_words = sort;
        let sort = self
            .phrase(&sort_words)
            .only(|word| !word.term.is(Kind::Create) && word.part == Part::Head);
        let owner =
            self.phrase(if tail.is_empty() { setting } else { tail }).only(|word| word.is_name);
        let mut reading = vec![Intent::Begin(
            sort.clone().with(&self.setting, Part::Scope).with(&owner, Part::Gloss),
        )];
        if let Some(Intent::Set(mut named)) =
            (!name.is_empty()).then(|| self.assign(&[], name, Manner::Name))
        {
            named.field = Phrase { text: "the name".to_owned(), ..Phrase::default() }
                .with(&named.field.only(|word| word.part == Part::Gloss), Part::Gloss)
                .with(&sort, Part::Gloss);
            self.discourse.subject = named
                .value
                .iter()
                .fold(Phrase::default(), |all, value| all.with(&value.phrase, Part::Head));
            reading.push(Intent::Set(named));
        }
        if !setting.is_empty() {
            reading.push(self.assign(&[], setting, Manner::Choose));
        }
        if let [_, value @ ..] = tail {
            reading.push(self.details(
                tail,
                Standing::Sort,
                vec![self.assign(&[], value, Manner::Choose)],
            ));
        }
        if !details.is_empty() {
            reading.push(self.details(details, Standing::Values, self.labelled_values(details)));
        }
        let is_bare = reading.len() == 1;
        if sort.words.len() > 1 {
            reading.insert(1, self.details(&sort_words, Standing::Sort, Vec::new()));
        }
        self.meaning.owes_submit = verb != Verb::Begin;
        let is_definite =
            rest.first().is_none_or(|first| first.among(&["the", "it"])) && said.len() == 1;
        match (is_bare, verb) {
            (true, Verb::Begin) if is_definite => {
                vec![vec![self.act(said, rest)], vec![Intent::Open(self.phrase(rest))], reading]
            }
            (true, _) if is_definite => vec![
                vec![Intent::Submit(self.object(rest).with(&Phrase::plain("create"), Part::Verb))],
                reading,
            ],
            _ => vec![reading],
        }
    }

    pub(super) fn add(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let is_new = rest.iter().any(|token| token.is(Kind::Naming) || token.among(&["with"]));
        if is_new && said[0].among(&["add"]) {
            // "Add the roses to the basket with a vase" makes nothing new.
            let is_placed =
                rest.windows(2).any(|pair| pair[0].among(&["to"]) && pair[1].among(&["the", "my"]));
            let is_named = rest.iter().any(|token| token.is(Kind::Naming) || token.is_literal());
            let act = (is_placed && !is_named).then(|| vec![self.act(said, rest)]);
            return act.into_iter().chain(self.create(Verb::Create, said, rest)).collect();
        }
        let rest = self.without_quantity(rest);
        let (thing, place) = split_last(rest, &TOWARDS).unwrap_or((rest, &[]));
        let object = self.object(thing);
        let mut whole = object.clone().with(&self.phrase(place), Part::Scope);
        whole.text = self.sentence.slice(rest);
        let is_it = thing.iter().all(|token| token.is(Kind::Pronoun))
            || object.words.iter().any(|word| word.part == Part::Implied);
        let then_add = |intent| vec![intent, Intent::Apply(Companion::Add)];
        let verb =
            if said[0].among(&["put"]) && !place.is_empty() { "add" } else { &said[0].lower };
        let mut readings = vec![vec![self.act_as(verb, whole)]];
        // "Add it to favourites" is what a star does.
        if let [.., list] = place
            && list.among(&["favourites", "favorites", "bookmarks"])
        {
            readings.push(vec![self.act_as(&singular(&list.lower), object.clone())]);
        }
        let things = members(thing);
        if things.len() > 1
            && things.iter().all(|one| one.iter().any(|token| token.is_name))
            && self.meaning.times == 1
        {
            let each = things.into_iter().map(|one| {
                self.act_as(verb, self.object(one).with(&self.phrase(place), Part::Scope))
            });
            readings.push(each.collect());
        }
        if !place.is_empty() && (is_it || !said[0].among(&["add", "put"])) {
            let record = if is_it { &Phrase::default() } else { &object };
            let chosen = self
                .assign(&[], place, Manner::Choose)
                .with_field(record, Part::Scope)
                .with_field(&Phrase::plain(&said[0].lower), Part::Gloss);
            // "Assign it to Ada" is a choice before it is a button, which may be "Assign to me".
            let at = if is_it && said[0].among(&["assign", "file"]) { 0 } else { readings.len() };
            readings.insert(at, then_add(chosen));
        } else if !self.phrase(place).is_vague() && said[0].among(&["add"]) {
            // "Add Java and SQL to his skills".
            let each = members(thing).into_iter().map(|it| self.assign(place, it, Manner::Pick));
            readings.push(each.collect());
        }
        if said[0].among(&["put"])
            && !is_it
            && rest.iter().any(|it| it.among(&["in", "into", "as", "for"]))
        {
            let typed = self.enter(rest).into_iter().filter(
                |reading| matches!(&reading[..], [Intent::Set(given)] if !given.field.is_empty()),
            );
            readings.extend(typed);
        }
        if let Some((values, field)) =
            split_last(rest, &["as"]).filter(|_| place.is_empty() && !is_it)
            && members(values)
                .iter()
                .all(|value| value.iter().all(|token| token.is_name || token.is(Kind::Article)))
        {
            let each =
                members(values).into_iter().map(|value| self.assign(field, value, Manner::Either));
            readings.insert(0, each.flat_map(then_add).collect());
        }
        let gives_text =
            rest.len() > 2 && rest[0].is_name && rest[1].among(&["as", "in", "into", "for"]);
        if gives_text {
            readings.push(vec![self.assign(&rest[2..], &rest[..1], Manner::Type)]);
        }
        if said[0].among(&["move"]) {
            readings.extend(self.drag(rest));
        } else if !is_it && self.phrase(place).role == Some(Kind::FieldWord) {
            readings.insert(0, vec![self.assign(place, thing, Manner::Type)]);
        } else if !is_it && said[0].among(&["add"]) {
            let is_labelled = !self.described(thing, true).0.is_empty();
            // "Add the tag X to it" names a field; "add the Deck Mug to the cart" does not.
            let names_field =
                self.phrase(&self.described(thing, true).0).words.iter().any(|word| !word.is_name);
            if names_field {
                let is_for_it = place.iter().all(|token| token.is(Kind::Pronoun));
                let at = if is_for_it && !place.is_empty() { 0 } else { readings.len() };
                let (field, values) = self.described(thing, true);
                let each = members(values);
                let is_list = each.len() > 1 && field.iter().any(|it| it.lower.ends_with('s'));
                readings.insert(
                    at,
                    match is_list {
                        true => each
                            .into_iter()
                            .flat_map(|it| then_add(self.assign(&field, it, Manner::Either)))
                            .collect(),
                        false => then_add(self.labelled_value(thing)),
                    },
                );
            }
            // "Add the flavours cherry and vanilla".
            if let [the, field, values @ ..] = rest
                && the.among(&["the"])
                && !field.is_name
                && !field.is(Kind::Generic)
                && !values.is_empty()
                && members(values).iter().all(|it| matches!(it, [word] if !word.is_name))
            {
                let field = std::slice::from_ref(field);
                let each =
                    members(values).into_iter().map(|it| self.assign(field, it, Manner::Either));
                readings.push(each.flat_map(then_add).collect());
            }
            let is_new = is_labelled
                || thing
                    .first()
                    .is_some_and(|first| first.is_literal() || first.among(&["a", "an"]));
            if is_new
                && (place.is_empty() || self.phrase(place).is_vague() || thing[0].is_literal())
            {
                let subject = self.discourse.subject.clone();
                let is_placed = thing.last().is_some_and(Token::is_literal)
                    && place.iter().any(|token| token.is_name);
                readings.extend(self.create(
                    Verb::Create,
                    said,
                    if is_placed { rest } else { thing },
                ));
                self.discourse.subject = subject;
            } else if is_new && thing[0].among(&["a", "an"]) {
                readings.extend(self.create(Verb::Create, said, rest));
            }
        }
        self.remember(&object);
        readings
    }

    pub(super) fn take_out(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        match split_last(rest, &["out", "off"]) {
            Some((thing, place)) => {
                vec![
                    vec![self.act(said, rest)],
                    vec![self.act_as(
                        "remove",
                        self.object(thing).with(&self.phrase(place), Part::Scope),
                    )],
                ]
            }
            None if said.len() > 1 => vec![vec![self.act_as("remove", self.object(rest))]],
            None => [vec![vec![self.act(said, rest)]], self.choose(rest)].concat(),
        }
    }
}
