//! The unit in which a step and a page are compared: a word without its case, accents or plural.

use unicode_normalization::UnicodeNormalization;

use super::lexicon::{Entry, Kind, LEXICON};

const SAME: f32 = 1.0;
const INFLECTED: f32 = 0.85;
const SYNONYM: f32 = 0.75;

#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    pub base: String,
    plural: bool,
    entry: &'static Entry,
}

impl Term {
    fn new(word: &str) -> Self {
        let base = singular(word);
        let entry = LEXICON.entry(&base);
        let plural = base != word;
        let base = LEXICON.ordinal(word).map_or(base, |place| format!("{place}th"));
        Self { base, plural, entry }
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.entry.is(kind)
    }

    /// As [`Self::is`], for a word used as an order: "Archive", but not "Archives".
    pub fn orders(&self, kind: Kind) -> bool {
        !self.plural && self.is(kind)
    }

    pub fn is_plural(&self) -> bool {
        self.plural
    }

    /// Whether it only holds a sentence together.
    pub fn is_glue(&self) -> bool {
        self.is(Kind::Article)
            || self.is(Kind::Preposition)
            || self.is(Kind::Filler)
            || self.base == "it"
    }

    pub fn is_number(&self) -> bool {
        self.base.starts_with(|c: char| c.is_ascii_digit())
    }

    /// From 0 (unrelated) to 1 (the same word).
    pub fn likeness(&self, other: &Self) -> f32 {
        if self.base == other.base {
            SAME
        } else if !self.is_number() && are_inflections(&self.base, &other.base) {
            INFLECTED
        } else if self.entry.is_synonym_of(other.entry)
            || is_noun_of(&self.base, &other.base)
            || is_noun_of(&other.base, &self.base)
        {
            SYNONYM
        } else {
            0.0
        }
    }

    pub fn opposes(&self, other: &Self) -> bool {
        self.entry.is_opposite_of(other.entry)
    }

    /// Its likeness to the closest of `others`, or to two of them written as one word.
    pub fn found_in(&self, others: &[Self]) -> f32 {
        let best = others.iter().map(|other| self.likeness(other)).fold(0.0, f32::max);
        let joins = |pair: &[Self]| self.base.strip_prefix(&pair[0].base) == Some(&pair[1].base);
        if best < SAME && others.windows(2).any(joins) { SAME } else { best }
    }
}

/// Whether any of `terms` is of that kind.
pub fn has(terms: &[Term], kind: Kind) -> bool {
    terms.iter().any(|term| term.is(kind))
}

/// The terms of `text` without the glue between them, unless glue is all there is.
pub fn content(text: &str) -> Vec<Term> {
    let mut all = terms(text);
    if all.iter().any(|term| !term.is_glue()) {
        // A lone capital, as in "Plan A", is a name and not an article.
        let names_a = text.split_whitespace().skip(1).any(|word| word == "A");
        all.retain(|term| !term.is_glue() || (names_a && term.base == "a"));
    }
    all
}

/// As [`content`], for ids and class names, which run words together: "titlebar" has "title" in it.
pub fn identifier_terms(text: &str) -> Vec<Term> {
    let part = |term: Term| {
        let word = &term.base;
        let is_joint = |at: &usize| {
            word.split_at_checked(*at)
                .is_some_and(|(head, tail)| LEXICON.knows(head) && LEXICON.knows(tail))
        };
        match (4..word.len().saturating_sub(2)).find(is_joint).filter(|_| !LEXICON.knows(word)) {
            Some(at) => vec![Term::new(&word[..at]), Term::new(&word[at..])],
            None => vec![term],
        }
    };
    content(text).into_iter().flat_map(part).collect()
}

pub fn terms(text: &str) -> Vec<Term> {
    let words = words(text);
    let mut terms = Vec::with_capacity(words.len());
    // "+ Expense" makes one.
    if let (Some(rest), Some(first)) = (text.strip_prefix(['+', '＋']), words.first())
        && rest.trim_start().starts_with(char::is_alphabetic)
        && !Term::new(first).is(Kind::Create)
    {
        terms.push(Term::new("new"));
    }
    let mut rest = &words[..];
    while let Some(first) = rest.first() {
        let length = compound_length(rest);
        terms.push(if length == 1 {
            Term::new(first)
        } else {
            Term::new(&rest[..length].concat())
        });
        rest = &rest[length..];
    }
    terms
}

/// How many of `words` the vocabulary takes for one, as it does "sign in".
pub fn compound_length(words: &[String]) -> usize {
    let is_compound = |length: &usize| {
        words.get(..*length).is_some_and(|run| LEXICON.is_compound(&singular(&run.join(" "))))
    };
    [3, 2].into_iter().find(is_compound).unwrap_or(1)
}

/// Lower-case words. Numbers stay whole, and a symbol counts when it stands for a word.
pub fn words(text: &str) -> Vec<String> {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c) || *c == '\u{ad}';
    let letters: Vec<char> = if text.is_ascii() {
        text.chars().map(|c| c.to_ascii_lowercase()).collect()
    } else {
        let text = text.replace('…', "⋯");
        text.nfkd().filter(|c| !is_accent(c)).nfc().flat_map(char::to_lowercase).collect()
    };
    let mut words = Vec::new();
    let mut symbols = Vec::new();
    let mut word = String::new();
    for (index, &c) in letters.iter().enumerate() {
        let joins_digits = matches!(c, '.' | ',')
            && word.ends_with(|c: char| c.is_ascii_digit())
            && letters.get(index + 1).is_some_and(char::is_ascii_digit);
        if (c.is_alphanumeric() && !is_unspaced(c)) || joins_digits {
            word.push(c);
            continue;
        }
        // "Licence no.", but not a bare "No."
        if c == '.' && word == "no" && !words.is_empty() {
            word = "number".to_owned();
        }
        words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
        if is_unspaced(c) {
            words.push(c.to_string());
        } else if !c.is_whitespace()
            && !is_font_icon(c)
            && (!c.is_ascii() || LEXICON.knows(&c.to_string()))
        {
            symbols.push(c.to_string());
        }
    }
    words.extend((!word.is_empty()).then_some(word));
    if words.is_empty() { symbols } else { words }
}

/// An icon font's glyph, which means nothing outside that font.
fn is_font_icon(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

/// Scripts that put no space between words are compared a character at a time.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

// A full stemmer would also merge "edition" with "edit" and "settings" with "set".
pub fn singular(word: &str) -> String {
    let ends = |endings: &[&str]| endings.iter().any(|end| word.ends_with(end));
    if word.len() <= 3 || !word.ends_with('s') || ends(&["ss", "us", "is", "news"]) {
        word.to_owned()
    } else if word.len() > 4 && ends(&["ies"]) && !ends(&["ookies", "ovies"]) {
        format!("{}y", &word[..word.len() - 3])
    } else if ends(&["sses", "xes", "ches", "shes", "tuses"]) {
        word[..word.len() - 2].to_owned()
    } else {
        word[..word.len() - 1].to_owned()
    }
}

/// "Delivered" is "deliver". A verb that the vocabulary lacks is given as it stands.
pub fn plain_verb(participle: &str) -> Option<String> {
    let cut = participle.strip_suffix("ed")?;
    let forms = [cut.to_owned(), format!("{cut}e"), stem(participle).to_owned()];
    Some(
        forms.into_iter().find(|form| LEXICON.knows(form)).unwrap_or_else(|| participle.to_owned()),
    )
}

/// "Hall" and "Hale" have one stem, but neither is a form of the other.
fn are_inflections(one: &str, other: &str) -> bool {
    let is_inflected = |word: &str| word.ends_with("ed") || word.ends_with("ing");
    (is_inflected(one) || is_inflected(other)) && stem(one) == stem(other)
}

/// "Collection" and "collected". A short stem is more likely chance, as in "edition".
fn is_noun_of(noun: &str, participle: &str) -> bool {
    participle.strip_suffix("ed").is_some_and(|stem| {
        stem.len() >= 5 && matches!(noun.strip_prefix(stem), Some("ion" | "ation" | "ment"))
    })
}

/// What "save", "saved" and "saving" have in common.
fn stem(word: &str) -> &str {
    let cut = ["ing", "ed", "e"].iter().find_map(|end| word.strip_suffix(end));
    let stem = cut.filter(|stem| stem.len() >= 3).unwrap_or(word);
    match stem.as_bytes() {
        [_, _, .., a, b] if a == b && b.is_ascii_alphabetic() => &stem[..stem.len() - 1],
        _ => stem,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn likeness(a: &str, b: &str) -> f32 {
        terms(a)[0].found_in(&terms(b))
    }

    #[test]
    fn spellings_of_one_word_are_the_same() {
        for (a, b) in [
            ("Log in", "LOGIN"),
            ("café", "Cafe\u{301}s"),
            ("second", "2nd"),
            ("handbook", "hand book"),
        ] {
            assert_eq!(likeness(a, b), SAME, "{a} and {b}");
        }
    }

    #[test]
    fn words_that_only_look_alike_are_unrelated() {
        for (a, b) in [
            ("edit", "edition"),
            ("Hall", "Hale"),
            ("Ann", "Anne"),
            ("sign in", "sign out"),
            ("12", "12.50"),
            ("100", "1000"),
        ] {
            assert_eq!(likeness(a, b), 0.0, "{a} and {b}");
        }
    }
}
