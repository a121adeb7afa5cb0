//! Clauses whose verb says little, since a noun or a participle names the deed: "make a copy", "have it delivered".

use surefoot_domain::action::ClickKind;

use super::grammar::Grammar;
use super::intent::{Intent, Manner, Reading};
use super::lexicon::{Kind, LEXICON};
use super::phrase::{Part, Phrase};
use super::terms::{plain_verb, singular};
use super::tokens::{Token, split_first};

impl Grammar<'_> {
    /// "Start a return for X" is the button "Return" of X, if nothing makes a new one.
    pub(super) fn begun_deed(&self, rest: &[Token]) -> Option<Reading> {
        let [article, noun, object @ ..] = rest else { return None };
        let is_whole = object.first().is_none_or(|link| link.is(Kind::Preposition));
        let verb = LEXICON.deed(&noun.lower).unwrap_or(&noun.lower);
        let target = self.object(object).with(&Phrase::plain(verb), Part::Verb);
        (article.among(&["a", "an"]) && !noun.is_name && is_whole)
            .then(|| vec![Intent::Press { target, kind: ClickKind::Single }])
    }

    pub(super) fn deed(&self, tokens: &[Token]) -> Option<Reading> {
        if let [say, rest @ ..] = tokens
            && say.among(&["say", "state", "indicate"])
            && let Some((_, value)) = split_first(rest, &["is", "was", "it's"])
            && !value.is_empty()
        {
            return Some(vec![self.assign(&[], value, Manner::Choose)]);
        }
        // "Give the post an upvote".
        if let [give, object @ .., a, noun] = tokens
            && give.among(&["give"])
            && a.among(&["a", "an"])
            && !noun.is_name
            && !object.is_empty()
        {
            return Some(vec![self.act_as(&noun.lower, self.object(object))]);
        }
        // "Give Ada the admin role".
        if let [give, rest @ .., field] = tokens
            && give.among(&["give"])
            && !field.is_name
            && let Some((whose @ [_, ..], value @ [_, ..])) = split_first(rest, &["the"])
            && whose.iter().all(|token| token.is_name)
        {
            let chosen = self
                .assign(&[], value, Manner::Choose)
                .with_field(&self.phrase(whose), Part::Scope);
            return Some(vec![chosen.with_field(&Phrase::plain(&field.lower), Part::Gloss)]);
        }
        let (verb, rest) = tokens.split_first().filter(|(verb, _)| verb.is(Kind::Light))?;
        let rest = &rest[usize::from(rest.first()?.among(&["out"]))..];
        if let [it, done, link, value @ ..] = rest
            && verb.among(&["have", "get"])
            && it.among(&["it", "them"])
            && link.is(Kind::Preposition)
            && !value.is_empty()
            && let Intent::Set(mut given) = self.assign(&[], value, Manner::Either)
        {
            given.field = Phrase::plain(&plain_verb(&done.lower)?).with(&self.setting, Part::Scope);
            return Some(vec![Intent::Set(given)]);
        }
        let (noun, object) = rest[usize::from(rest.first()?.is(Kind::Article))..].split_first()?;
        let deed = LEXICON.deed(&singular(&noun.lower)).filter(|_| !noun.is_name)?;
        let object = match object {
            [] => object,
            [link, object @ ..] if link.among(&["of", "for", "on"]) => object,
            _ => return None,
        };
        let sends_form = object.is_empty() && noun.is(Kind::Search);
        Some(vec![match sends_form {
            true => Intent::Submit(Phrase::default().with(&Phrase::plain(deed), Part::Verb)),
            false => self.act_as(deed, self.object(object)),
        }])
    }
}
