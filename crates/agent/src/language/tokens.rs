//! Cuts a sentence into words, marks and literals. A literal is never read for its grammar.

use std::ops::Range;

use surefoot_domain::values::{Part, Value, Values, parts};

use super::lexicon::{Kind, LEXICON};
use super::terms::singular;

const QUOTES: [(char, &str); 8] = [
    ('"', "\"”"),
    ('“', "”\""),
    ('„', "“”"),
    ('\'', "'’"),
    ('‘', "’'"),
    ('`', "`"),
    ('«', "»"),
    ('「', "」"),
];

#[derive(Debug, Clone, PartialEq)]
pub enum TokenKind {
    Word,
    Mark,
    Quoted,
    /// A `${name}`, or words that spell out the value of that name.
    Named(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Token {
    pub kind: TokenKind,
    /// Without its quotes.
    pub text: String,
    pub lower: String,
    /// In [`Sentence::text`], quotes included.
    pub span: Range<usize>,
    /// A literal, or a word that looks like a name: capitalised within the sentence, a figure, a code or an address.
    pub is_name: bool,
}

impl Token {
    pub fn is_literal(&self) -> bool {
        matches!(self.kind, TokenKind::Quoted | TokenKind::Named(_))
    }

    pub fn is_mark(&self) -> bool {
        self.kind == TokenKind::Mark
    }

    /// Whether it is one of these words or marks.
    pub fn among(&self, words: &[&str]) -> bool {
        !self.is_literal() && words.contains(&self.lower.as_str())
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kind == TokenKind::Word && LEXICON.entry(&singular(&self.lower)).is(kind)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sentence {
    /// With each plain value in place of its `${name}`.
    pub text: String,
    pub tokens: Vec<Token>,
    /// Names that it uses and that have no value.
    pub missing: Vec<String>,
}

impl Sentence {
    /// `labels` are those of controls in view, so that "Save and close" can stay one name.
    pub fn read(template: &str, values: &Values, labels: &[&str]) -> Self {
        let mut sentence = Self::default();
        let mut named = Vec::new();
        for part in parts(template.trim()) {
            let start = sentence.text.len();
            match part {
                Part::Text(text) => sentence.text.extend(text.chars().map(plain_space)),
                Part::Name(name) => {
                    match values.get(name) {
                        Some(Value::Plain(text)) => sentence.text.push_str(text),
                        Some(_) => sentence.text.push_str(&format!("${{{name}}}")),
                        None => {
                            sentence.text.push_str(&format!("${{{name}}}"));
                            sentence.missing.push(name.to_owned());
                        }
                    }
                    named.push((start..sentence.text.len(), name));
                }
            }
        }
        sentence.cut(&named);
        sentence.drop_commas_of_dates();
        sentence.mark_names();
        sentence.join_spelled_values(values);
        for label in labels {
            sentence.join(TokenKind::Quoted, label.len(), |text| text.eq_ignore_ascii_case(label));
        }
        sentence
    }

    /// Takes a name that the page shows, such as "Add a berth map", for one name, small words and all.
    pub fn spot_names(&mut self, labels: &[&str]) {
        let is_closed = |next: Option<&Token>| {
            next.is_none_or(|next| {
                let is_noun = !next.is_name && next.is(Kind::Generic);
                next.is_mark()
                    || next.among(&["and", "then", "on", "off"])
                    || next.is(Kind::Preposition)
                    || is_noun
            })
        };
        for first in 1..self.tokens.len() {
            let start = self.tokens[first].span.start;
            let fitting = labels.iter().filter(|label| self.text[start..].starts_with(**label));
            let last = fitting
                .filter_map(|label| {
                    self.tokens.iter().position(|token| token.span.end == start + label.len())
                })
                .max();
            if let Some(last) = last
                .filter(|last| self.tokens[first].is_name && is_closed(self.tokens.get(last + 1)))
            {
                self.tokens[first..=last]
                    .iter_mut()
                    .filter(|token| !token.is_mark())
                    .for_each(|token| token.is_name = true);
            }
        }
    }

    /// The text that `tokens` cover, as written.
    pub fn slice(&self, tokens: &[Token]) -> String {
        match tokens {
            [] => String::new(),
            [only] => only.text.clone(),
            [first, .., last] => self.text[first.span.start..last.span.end].to_owned(),
        }
    }

    fn cut(&mut self, named: &[(Range<usize>, &str)]) {
        let mut named = named.iter().peekable();
        let mut at = 0;
        loop {
            if let Some((span, name)) = named.next_if(|(span, _)| span.start <= at) {
                self.push(TokenKind::Named((*name).to_owned()), span.clone(), span.clone());
                at = span.end;
                continue;
            }
            let Some(c) = self.text[at..].chars().next() else { break };
            let spans: Vec<_> = named.clone().map(|(span, _)| span.clone()).collect();
            if c.is_whitespace() {
                at += c.len_utf8();
            } else if let Some((inner, end)) = self.quotation(at, c, &spans) {
                let whole = named.peek().filter(|(span, _)| *span == inner);
                let kind = whole
                    .map_or(TokenKind::Quoted, |(_, name)| TokenKind::Named((*name).to_owned()));
                self.push(kind, inner, at..end);
                while named.next_if(|(span, _)| span.start < end).is_some() {}
                at = end;
            } else {
                let limit = spans.first().map_or(self.text.len(), |span| span.start);
                let (kind, length) = word_at(&self.text[at..limit]);
                self.push(kind, at..at + length, at..at + length);
                at += length;
            }
        }
    }

    /// The inside and the end of a quotation that opens at `at`. A quote within a value closes nothing.
    fn quotation(
        &self,
        at: usize,
        open: char,
        values: &[Range<usize>],
    ) -> Option<(Range<usize>, usize)> {
        let (_, closers) = QUOTES.iter().find(|(opener, _)| *opener == open)?;
        if self.text[..at].ends_with(char::is_alphanumeric) {
            return None;
        }
        let start = at + open.len_utf8();
        self.text[start..].char_indices().find_map(|(offset, c)| {
            let (close, end) = (start + offset, start + offset + c.len_utf8());
            let closes = closers.contains(c)
                && !values.iter().any(|span| span.contains(&close))
                && !self.text[end..].starts_with(|c: char| c.is_ascii_alphanumeric());
            closes.then_some((start..close, end))
        })
    }

    fn push(&mut self, kind: TokenKind, inner: Range<usize>, span: Range<usize>) {
        let text = self.text[inner].to_owned();
        self.tokens.push(Token { kind, lower: text.to_lowercase(), text, span, is_name: false });
    }

    /// The one in "March 4, 2027" parts no list.
    fn drop_commas_of_dates(&mut self) {
        let is_date = |run: &[Token]| {
            LEXICON.month(&run[0].lower).is_some()
                && run[2].among(&[","])
                && run[3].text.len() == 4
                && [&run[1], &run[3]]
                    .iter()
                    .all(|it| it.text.starts_with(|c: char| c.is_ascii_digit()))
        };
        while let Some(at) = self.tokens.windows(4).position(is_date) {
            self.tokens.remove(at + 2);
        }
    }

    fn mark_names(&mut self) {
        let is_word = |token: &&Token| token.kind == TokenKind::Word;
        let is_shouted = self.tokens.iter().find(is_word).is_some_and(|first| {
            first.text.len() > 1
                && !self
                    .tokens
                    .iter()
                    .filter(is_word)
                    .any(|word| word.text.contains(char::is_lowercase))
        });
        // In "Open The Cart And Go To The Checkout", capitals mark nothing.
        let words = || self.tokens.iter().filter(is_word);
        let is_headline = words().all(|word| !word.text.starts_with(char::is_lowercase))
            && words()
                .skip(1)
                .filter(|word| {
                    word.is(Kind::Article) || word.is(Kind::Preposition) || word.is(Kind::Filler)
                })
                .count()
                > 1;
        let is_shouted = is_shouted || is_headline;
        let mut starts_sentence = true;
        for token in &mut self.tokens {
            let capital =
                token.text.contains(char::is_uppercase) && !starts_sentence && !is_shouted;
            let coded = token.text.contains(|c: char| c.is_ascii_digit() || c == '@' || c == '_')
                || token.text.len() > 1 && token.text.starts_with('/')
                || token.text.contains("://")
                || token
                    .text
                    .rsplit_once('.')
                    .is_some_and(|(stem, end)| stem.len() > 1 && end.len() > 1);
            token.is_name =
                token.is_literal() || capital || (coded && LEXICON.ordinal(&token.lower).is_none());
            starts_sentence = token.among(&[".", "!", "?"]);
        }
    }

    fn join_spelled_values(&mut self, values: &Values) {
        let mut plain: Vec<_> = values
            .iter()
            .filter_map(|(name, value)| match value {
                Value::Plain(text) if text.len() > 1 => Some((name, text)),
                _ => None,
            })
            .collect();
        plain.sort_by_key(|(_, text)| std::cmp::Reverse(text.len()));
        for (name, value) in plain {
            self.join(TokenKind::Named(name.to_owned()), value.len(), |text| text == value);
        }
    }

    /// Makes one literal of each run of words, `length` bytes long, that `spells` accepts.
    fn join(&mut self, kind: TokenKind, length: usize, spells: impl Fn(&str) -> bool) {
        // The first word is the verb, whatever else it spells, unless a whole label starts with it.
        let mut first = usize::from(kind != TokenKind::Quoted);
        while let Some(token) = self.tokens.get(first) {
            let span = token.span.start..token.span.start + length;
            let last = self.tokens[first..].iter().position(|token| token.span.end == span.end);
            if let Some(last) = last.map(|offset| first + offset)
                && let Some(text) = self.text.get(span.clone()).filter(|text| spells(text))
            {
                let run = &mut self.tokens[first..=last];
                if run.iter().all(|token| !token.is_literal()) {
                    let (text, lower) = (text.to_owned(), text.to_lowercase());
                    self.tokens.splice(
                        first..=last,
                        [Token { kind: kind.clone(), text, lower, span, is_name: true }],
                    );
                }
            }
            first += 1;
        }
    }
}

fn plain_space(c: char) -> char {
    if c.is_whitespace() && c != '\n' { ' ' } else { c }
}

/// The kind and length of the token that `text` starts with. Marks inside a word belong to it.
fn word_at(text: &str) -> (TokenKind, usize) {
    let is_mark = |c: char| ",;:.!?()".contains(c);
    let run = text.split(char::is_whitespace).next().unwrap_or(text);
    let word = run.trim_end_matches(is_mark);
    if word.is_empty() || word.starts_with('(') {
        (TokenKind::Mark, 1)
    } else {
        (TokenKind::Word, word.len())
    }
}

/// Splits at the first token that is one of `words`.
pub fn split_first<'a>(tokens: &'a [Token], words: &[&str]) -> Option<(&'a [Token], &'a [Token])> {
    let mut places = joints(tokens, words).into_iter().peekable();
    let first = places.next()?;
    // In "Going to to Leeds", the first belongs to the label.
    let at =
        places.next_if(|next| *next == first + 1 && tokens[*next].lower == tokens[first].lower);
    let at = at.unwrap_or(first);
    Some((&tokens[..at], &tokens[at + 1..]))
}

pub fn split_last<'a>(tokens: &'a [Token], words: &[&str]) -> Option<(&'a [Token], &'a [Token])> {
    let at = joints(tokens, words).pop()?;
    Some((&tokens[..at], &tokens[at + 1..]))
}

/// Where `words` stand. One that is part of a name, as in "the To do list", counts only if no other does.
fn joints(tokens: &[Token], words: &[&str]) -> Vec<usize> {
    let all = (0..tokens.len()).filter(|at| tokens[*at].among(words));
    let (named, plain): (Vec<_>, Vec<_>) = all.partition(|at| tokens[*at].is_name);
    if plain.is_empty() { named } else { plain }
}

/// The members of a list written with commas and "and".
pub fn members(tokens: &[Token]) -> Vec<&[Token]> {
    tokens
        .split(|token| token.among(&[",", ";", "and"]))
        .filter(|member| !member.is_empty())
        .collect()
}

/// Without the marks at either end. Brackets stay, since a name may end in one.
pub fn trim(mut tokens: &[Token]) -> &[Token] {
    let is_loose = |token: &Token| token.is_mark() && !token.among(&["(", ")"]);
    while let [first, rest @ ..] = tokens
        && is_loose(first)
    {
        tokens = rest;
    }
    while let [rest @ .., last] = tokens
        && is_loose(last)
    {
        tokens = rest;
    }
    tokens
}
