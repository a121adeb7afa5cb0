//! A description of something on a page: "the second Save button in the billing section".

use surefoot_domain::observation::ControlId;

use super::lexicon::{Kind, LEXICON};
use super::terms::{Term, compound_length, content, terms};
use super::tokens::{Sentence, Token, trim};

const ROLE_WORDS: [Kind; 8] = [
    Kind::ButtonWord,
    Kind::LinkWord,
    Kind::FieldWord,
    Kind::CheckboxWord,
    Kind::ListWord,
    Kind::TabWord,
    Kind::OptionWord,
    Kind::SliderWord,
];

/// The job that a word has in its phrase.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// What the control does. It must be in the control's own label.
    Verb,
    /// What the thing is called.
    Head,
    /// Where it is, or whose it is.
    Scope,
    /// Stands for "it": the record that earlier steps were about.
    Implied,
    /// May help to choose, but need not be found.
    Gloss,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Word {
    pub term: Term,
    pub part: Part,
    pub is_name: bool,
    /// Quoted or given by `${name}`, and so meant to the letter.
    pub is_literal: bool,
}

impl Word {
    /// Whether it only says what sort of thing is meant.
    pub fn is_generic(&self) -> bool {
        !self.is_name && self.part != Part::Verb && self.term.is(Kind::Generic)
    }

    /// Whether a control that has no trace of it is the wrong one.
    pub fn is_needed(&self) -> bool {
        !self.is_generic() && !matches!(self.part, Part::Gloss | Part::Implied)
    }
}

/// Which of several alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// From 1.
    Nth(usize),
    Last,
    /// By the price that each one's record shows.
    Cheapest,
    Dearest,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Phrase {
    /// As written, for messages.
    pub text: String,
    pub words: Vec<Word>,
    /// Runs of words that look like names, as written.
    pub names: Vec<String>,
    /// The sort of control that it asks for, such as [`Kind::ButtonWord`].
    pub role: Option<Kind>,
    /// With the word that said so, which may instead be part of a name ("2nd edition").
    pub position: Option<(Position, Term)>,
    /// From "not the wick".
    pub excluded: Vec<Term>,
    /// The control that it is already known to mean, for as long as that is on the page.
    pub pinned: Option<ControlId>,
}

impl Phrase {
    pub fn parse(sentence: &Sentence, tokens: &[Token]) -> Self {
        let tokens = trim(tokens);
        let mut phrase = Self { text: sentence.slice(tokens), ..Self::default() };
        let lowers: Vec<_> = tokens.iter().map(|token| token.lower.clone()).collect();
        let (mut part, mut excluding, mut restricting) = (Part::Head, false, false);
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let run = &tokens[at..at + compound_length(&lowers[at..])];
            // "The Home page" is the page called Home.
            let ends_in_noun =
                run.last().is_some_and(|last| !last.is_name && last.is(Kind::Layout));
            let run = if token.is_name && ends_in_noun { &run[..1] } else { run };
            let next = tokens.get(at + run.len());
            at += run.len();
            if token.is_mark() {
                let is_aside = token.among(&["("])
                    && next.is_some_and(|next| !next.is_name && next.is(Kind::Article));
                part = if is_aside { Part::Gloss } else { part };
                excluding &= !token.among(&[")"]);
            } else if !token.is_name && token.among(&["not", "except", "without"]) {
                excluding = true;
            } else if excluding {
                phrase.excluded.extend(
                    terms(&token.text)
                        .into_iter()
                        .filter(|term| !term.is_glue() && !term.is(Kind::Pronoun)),
                );
            } else if !token.is_name
                && (token.text.ends_with("'s") || token.text.ends_with("’s"))
                && at > 1
                && tokens[at - 2].is(Kind::Article)
            {
                // "The project's settings" are those of whatever is in view.
                phrase.add(&token.text, Part::Gloss, false, false);
            } else if token.is_name || run.len() > 1 {
                // In "the one who is based in Leeds" only the name has to be found.
                let part = if restricting && token.is_name { Part::Scope } else { part };
                phrase.add(&sentence.slice(run), part, token.is_name, token.is_literal());
            } else if is_appearance(&tokens[at - 1..]) {
                phrase.add(&token.text, Part::Gloss, false, false);
            } else if token.is(Kind::ListWord) && next.is_some_and(|next| next.is(Kind::LinkWord)) {
                // "The select link" is a link.
                phrase.add(&token.text, part, true, false);
            } else if token.among(&["all"]) && at > 1 && tokens[at - 2].is(Kind::Pronoun) {
                // "Add it all" is "add it".
            } else if is_link(token, next) && !phrase.words.is_empty() && !token.is(Kind::Naming) {
                phrase.add(&token.text, Part::Gloss, false, false);
            } else if token.is(Kind::Relative) && !phrase.words.is_empty() {
                (part, restricting) = (Part::Gloss, token.is(Kind::Restrictive));
            } else if token.is(Kind::Preposition)
                || token.among(&["next"]) && next.is_some_and(|next| next.among(&["to"]))
            {
                let is_purpose = token.among(&["to"])
                    && phrase.role.is_some()
                    && next.is_some_and(|next| !next.is_name);
                let has_head =
                    phrase.role.is_some() || phrase.words.iter().any(|word| !word.is_generic());
                part = match part {
                    _ if is_purpose => Part::Gloss,
                    Part::Head if has_head => Part::Scope,
                    part => part,
                };
            } else if !token.is(Kind::Naming) && !token.is(Kind::Pronoun) {
                // A generic word is a label in "the edit button", "the actions of X" and "the password confirmation".
                let is_label = token.is(Kind::Generic)
                    && part == Part::Head
                    && (next.is_some_and(|next| !next.is_name && next.is(Kind::ButtonWord))
                        && (token.is(Kind::Edit) || token.is(Kind::View) || token.is(Kind::More))
                        || token.is(Kind::More)
                            && next.is_some_and(|next| next.among(&["of", "for", "menu"]))
                        || token.is(Kind::Edit)
                            && at == 1
                            && next.is_some_and(|next| {
                                next.among(&["on", "for", "next", "in", "beside"])
                            })
                        || token.is(Kind::Repeat) && phrase.has(Kind::Password));
                phrase.add(&token.text, part, is_label, false);
            }
        }
        phrase.names = name_runs(tokens).into_iter().map(|run| sentence.slice(run)).collect();
        phrase.excluded.retain(|term| phrase.words.iter().all(|word| word.term != *term));
        phrase
    }

    /// Words that Surefoot supplies, such as the name of an input.
    pub fn plain(text: &str) -> Self {
        Self::of(text, false)
    }

    /// A label or a value, taken as it stands.
    pub fn literal(text: &str) -> Self {
        Self { names: vec![text.to_owned()], ..Self::of(text, true) }
    }

    fn of(text: &str, is_name: bool) -> Self {
        let words = content(text).into_iter().map(|term| Word {
            term,
            part: Part::Head,
            is_name,
            is_literal: is_name,
        });
        Self { text: text.to_owned(), words: words.collect(), ..Self::default() }
    }

    fn add(&mut self, text: &str, part: Part, is_name: bool, is_literal: bool) {
        let found = if is_literal { content(text) } else { terms(text) };
        let position = match &found[..] {
            [only] if !is_name && part != Part::Gloss => match LEXICON.ordinal(&only.base) {
                Some(place) => Some(Position::Nth(place)),
                None if only.is(Kind::First) => Some(Position::Nth(1)),
                None if only.is(Kind::Cheapest) => Some(Position::Cheapest),
                None if only.is(Kind::Dearest) => Some(Position::Dearest),
                None => only.is(Kind::Last).then_some(Position::Last),
            },
            _ => None,
        };
        for term in found {
            let role = ROLE_WORDS.into_iter().find(|role| !is_name && term.is(*role));
            if let Some(position) = position {
                self.position = Some((position, term));
            } else if role.is_some() {
                self.role = self.role.or(role.filter(|_| part == Part::Head));
                self.words.push(Word { term, part: Part::Gloss, is_name, is_literal });
            } else if is_literal
                || !term.is_glue()
                || is_name && (term.base != "the" && term.base != "s")
            {
                let part = if term.is_glue() && !is_literal && (term.base.len() > 1 || text == "a")
                {
                    Part::Gloss
                } else {
                    part
                };
                self.words.push(Word { term, part, is_name, is_literal });
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|word| word.part == Part::Gloss)
            && self.role.is_none()
            && self.position.is_none()
    }

    /// Whether it says no more than what sort of thing is meant.
    pub fn is_vague(&self) -> bool {
        !self.words.iter().any(Word::is_needed)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.words.iter().any(|word| word.term.is(kind))
    }

    pub fn terms(&self) -> Vec<Term> {
        self.words.iter().map(|word| word.term.clone()).collect()
    }

    /// What follows "with", as in "the roses with a vase".
    pub fn extras(&self) -> Vec<Term> {
        self.text.split_once(" with ").map(|(_, extras)| content(extras)).unwrap_or_default()
    }

    pub fn terms_of(&self, part: Part) -> Vec<Term> {
        self.words.iter().filter(|word| word.part == part).map(|word| word.term.clone()).collect()
    }

    /// This phrase with the words of `other` added in the given job.
    #[must_use]
    pub fn with(mut self, other: &Self, part: Part) -> Self {
        let recast = |word: &Word| {
            let keeps = matches!(word.part, Part::Gloss | Part::Implied);
            Word { part: if keeps { word.part } else { part }, ..word.clone() }
        };
        self.words.extend(other.words.iter().map(recast));
        if matches!(part, Part::Head | Part::Scope) {
            self.names.extend(other.names.iter().cloned());
            self.position = self.position.or_else(|| other.position.clone());
            self.excluded.extend(other.excluded.iter().cloned());
        }
        self
    }

    /// Only the words that `keep` accepts, all as the head.
    #[must_use]
    pub fn only(&self, keep: impl Fn(&Word) -> bool) -> Self {
        let kept = self.words.iter().filter(|word| keep(word));
        let words: Vec<_> = kept.map(|word| Word { part: Part::Head, ..word.clone() }).collect();
        let names =
            if words.iter().any(|word| word.is_name) { self.names.clone() } else { Vec::new() };
        Self {
            text: self.text.clone(),
            words,
            names,
            excluded: self.excluded.clone(),
            ..Self::default()
        }
    }
}

/// "The big text area" and "the red trash button" are known without their size or colour.
fn is_appearance(tokens: &[Token]) -> bool {
    let [looks, rest @ ..] = tokens else { return false };
    let is_role = |at: usize| {
        let run: Vec<_> = rest.iter().skip(at).take(2).map(|it| it.lower.as_str()).collect();
        terms(&run.join(" "))
            .first()
            .is_some_and(|it| ROLE_WORDS[..3].iter().any(|role| it.is(*role)))
    };
    looks.is(Kind::Size) && is_role(0) && !rest[0].is(Kind::ButtonWord)
        || (looks.is(Kind::Size) || looks.is(Kind::Colour)) && is_role(1) && !is_role(0)
}

/// A participle that only leads to a name, as in "the card ending in 4471" or "the order placed by Ada".
fn is_link(token: &Token, next: Option<&Token>) -> bool {
    token.is(Kind::Participle)
        && next.is_some_and(|next| next.is(Kind::Preposition) || next.is_name)
}

/// Runs of name-like tokens. Small words inside a title, as in "Lord of the Rings", don't end one.
pub fn name_runs(tokens: &[Token]) -> Vec<&[Token]> {
    let mut runs = Vec::new();
    let mut at = 0;
    while let Some(start) =
        tokens[at..].iter().position(|token| token.is_name).map(|offset| at + offset)
    {
        let mut end = start + 1;
        loop {
            let small = tokens[end..]
                .iter()
                .take_while(|token| token.among(&["of", "the", "to", "and", "&", "-"]))
                .count();
            let touches =
                |next: &Token| next.span.start == tokens[end - 1].span.end && !next.is_mark();
            match tokens.get(end + small) {
                Some(next) if small == 0 && touches(next) => end += 1,
                Some(next)
                    if next.is_name
                        && (small == 0 || !next.is_literal() && !tokens[end - 1].is_literal()) =>
                {
                    end += small + 1
                }
                _ => break,
            }
        }
        runs.push(&tokens[start..end]);
        at = end;
    }
    runs
}
