//! Clauses about records and whole tasks: signing in, finding, creating, adding and other actions.

use surefoot_domain::values::Value;

use super::details::Standing;
use super::grammar::Grammar;
use super::intent::{Companion, Intent, Manner, Reading};
use super::lexicon::{Kind, Verb};
use super::phrase::{Part, Phrase, name_runs};
use super::terms::singular;
use super::tokens::{Token, TokenKind, members, split_first, split_last, trim};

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
    pub(super) fn sign_in(&self, rest: &[Token]) -> Intent {
        let is_secret = |token: &&Token| matches!(&token.kind, TokenKind::Named(name) if matches!(self.values.get(name), Some(Value::Secret(_))));
        let after = |is_cue: &dyn Fn(&Token) -> bool| {
            let cue = rest.iter().position(is_cue)?;
            let rest = trim(&rest[cue + 1..]);
            let end = rest.iter().position(|token| {
                token.among(&["with", "using", "and", "to", "on", "in", "from", ","])
            });
            Some(&rest[..end.unwrap_or(rest.len())]).filter(|value| !value.is_empty())
        };
        let password = rest.iter().find(is_secret).map(std::slice::from_ref);
        let password = password.or_else(|| after(&|token| token.is(Kind::Password)));
        // In "the admin password", "admin" says whose it is, even if an input spells it.
        let describes_password = |run: &[Token]| {
            let next = rest
                .iter()
                .find(|next| run.last().is_some_and(|last| next.span.start >= last.span.end));
            next.is_some_and(|next| next.is(Kind::Password))
        };
        let is_password =
            |run: &[Token]| password.is_some_and(|password| password.contains(&run[0]));
        let is_plainly_user = |run: &&[Token]| {
            !is_password(run) && (run[0].is_literal() || run[0].text.contains('@'))
        };
        let user = after(&|token| token.among(&["as"]))
            .or_else(|| name_runs(rest).into_iter().find(is_plainly_user))
            .or_else(|| {
                after(&|token| token.is(Kind::Identity)).filter(|user| !user[0].is(Kind::Password))
            })
            .map(|user| self.described(user, user.iter().any(Token::is_literal)).1)
            .filter(|user| !user[0].is(Kind::Article));
        let password = password.or_else(|| {
            name_runs(rest).into_iter().rfind(|run| {
                run[0].is_literal()
                    && !describes_password(run)
                    && user.is_some_and(|user| user[0].span.end < run[0].span.start)
            })
        });
        Intent::SignIn {
            user: user.map(|user| self.wording(user)),
            password: password.map(|password| self.wording(password)),
            words: self.phrase(rest),
        }
    }

    pub(super) fn open(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let is_address = |token: &&Token| {
            ["http://", "https://", "/"].iter().any(|start| token.lower.starts_with(start))
        };
        if let Some(first) = rest.iter().find(is_address) {
            let from = rest.iter().position(|token| token == first).unwrap_or_default();
            let touching = rest[from..]
                .windows(2)
                .take_while(|pair| pair[0].span.end == pair[1].span.start)
                .count();
            return vec![vec![Intent::Visit(
                self.sentence.slice(trim(&rest[from..=from + touching])),
            )]];
        }
        if let Some(path) = self.menu_path(rest) {
            return vec![path];
        }
        // "Show 10 rows per page".
        if let [count, field @ ..] = rest
            && said[0].among(&["show", "display"])
            && count.text.parse::<u32>().is_ok()
            && field.first().is_some_and(|noun| !noun.is_name)
        {
            return vec![vec![
                self.assign(&[], &rest[..1], Manner::Choose)
                    .with_field(&self.phrase(field), Part::Gloss),
            ]];
        }

        let is_list =
            rest.iter().any(|token| token.among(&["list", "table", "results", "previous"]))
                && rest.iter().all(|token| {
                    token.is(Kind::Article)
                        || token.is(Kind::Layout)
                        || token.among(&["results", "search", "previous"])
                });
        if is_list && said.iter().any(|token| token.among(&["back", "return"])) {
            return vec![vec![Intent::Back]];
        }
        let for_editing = rest
            .windows(2)
            .position(|pair| pair[0].among(&["for", "to"]) && pair[1].among(&["editing", "edit"]));
        let mut target = self.object(&rest[..for_editing.unwrap_or(rest.len())]);
        self.remember(&target);
        if target.words.iter().any(|word| word.part == Part::Implied) {
            let subject = &self.discourse.subject;
            target.words.retain(|word| word.part != Part::Implied);
            target = target.with(subject, Part::Head);
        }
        let mut readings = vec![vec![Intent::Open(target.clone())]];
        if said[0].among(&["reopen", "re-open"]) {
            readings.insert(0, vec![self.act_as("reopen", target.clone())]);
            if rest.iter().any(|token| token.among(&["menu"])) {
                return vec![readings.remove(0)];
            }
        }
        if for_editing.is_some() {
            return vec![vec![self.act_as("edit", target)], readings.remove(0)];
        }
        if target.role == Some(Kind::TabWord)
            || rest.iter().any(|token| token.among(&["window", "popup"]))
        {
            readings.push(vec![Intent::SwitchTab(target.clone())]);
        }
        if said[0].among(&["switch"]) {
            readings.push(vec![self.assign(&[], rest, Manner::Choose)]);
            readings.push(vec![Intent::Toggle { target: target.clone(), on: Some(true) }]);
        }
        if said[0].among(&["show", "display"])
            && !target.names.is_empty()
            && let Some((first, second)) = split_last(rest, &["for", "in"])
        {
            // "Show annual prices for Germany" may be two settings of this page.
            let chosen = |value| self.assign(&[], value, Manner::Choose);
            readings.push(vec![chosen(first), chosen(second)]);
        }
        // "Show the frozen members".
        if said[0].among(&["show", "display"]) && target.names.is_empty() && target.words.len() > 1
        {
            readings.extend(self.filter(said, rest).into_iter().take(1));
        }
        if said[0].among(&["expand"]) {
            readings.push(vec![self.act_as("expand", target)]);
        } else if !target.names.is_empty() {
            readings.push(vec![self.act_as("open", target.clone())]);
            readings.push(vec![self.act_as("edit", target)]);
        }
        readings
    }

    pub(super) fn find(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let target = self.phrase(rest);
        self.remember(&target);
        // "The books by Ada" are all of them, which one line with her name doesn't show.
        let wants_all = !target.names.is_empty()
            && target.words.first().is_some_and(|noun| !noun.is_name && noun.term.is_plural());
        let searches = if wants_all { self.search(said, rest) } else { Vec::new() };
        searches.into_iter().chain([vec![Intent::Find(target)]]).collect()
    }

    pub(super) fn search(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        if rest.is_empty() {
            return vec![vec![Intent::Submit(
                Phrase::default().with(&Phrase::plain("search"), Part::Verb),
            )]];
        }
        let names_place = |(query, place): &(&[Token], &[Token])| {
            let is_place =
                place.first().is_some_and(|first| first.is(Kind::Article) || first.is_name);
            query.last().is_some_and(|last| last.is_literal() || is_place)
        };
        let (query, place) = match split_first(rest, &["for"]) {
            Some((place, query)) if said.len() == 1 => (query, place),
            _ => split_last(rest, &["in", "among", "on", "within", "under", "using"])
                .filter(names_place)
                .unwrap_or((rest, &[])),
        };
        // "Trains from Leeds to York" are for a form with several fields.
        let is_composite =
            name_runs(query).len() > 1 || query.iter().any(|token| token.among(&["from"]));
        let task = Standing::Task(Phrase::plain("search"));
        let by_form = is_composite.then(|| vec![self.details(rest, task, Vec::new())]);
        let query = self.wording(self.described(query, false).1);
        let search =
            Intent::Search { query, place: self.phrase(place).with(&self.setting, Part::Scope) };
        // "In the Pests board" may be a list beside the search box.
        let narrowed = matches!(place, [the, .., list] if the.is(Kind::Article) && !list.is_name && !list.is(Kind::Layout) && !list.is(Kind::FieldWord) && place.iter().any(|token| token.is_name))
            .then(|| vec![self.details(place, Standing::Values, Vec::new()), search.clone()]);
        by_form.into_iter().chain(narrowed).chain([vec![search]]).collect()
    }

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
            return self.create(Verb::Create, said, rest);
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
            && rest.iter().any(|it| it.among(&["in", "into", "as"]))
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
        let gives_text = matches!(rest, [text, link, _, ..] if text.is_name && link.among(&["as", "in", "into", "for"]));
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
