//! Clauses about getting somewhere: signing in, opening, finding and searching.

use super::details::Standing;
use super::grammar::Grammar;
use super::intent::{Intent, Manner, Reading};
use super::lexicon::Kind;
use super::phrase::{Part, Phrase, name_runs};
use super::tokens::{Token, TokenKind, split_first, split_last, trim};
use surefoot_domain::values::Value;

impl Grammar<'_> {
    pub(super) fn sign_in(&self, rest: &[Token]) -> Intent {
        let is_secret = |token: &&Token| match &token.kind {
            TokenKind::Named(name) => matches!(self.values.get(name), Some(Value::Secret(_))),
            _ => false,
        };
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
        let is_list =
            |noun: &Token| !noun.is_name && !noun.is(Kind::Layout) && !noun.is(Kind::FieldWord);
        let names_list = matches!(place, [the, .., noun] if the.is(Kind::Article) && is_list(noun));
        let narrowed = (names_list && place.iter().any(|token| token.is_name))
            .then(|| vec![self.details(place, Standing::Values, Vec::new()), search.clone()]);
        by_form.into_iter().chain(narrowed).chain([vec![search]]).collect()
    }
}
