//! The vocabulary file, indexed for look-up.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::terms::singular;

/// How a clause begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    SignIn,
    Open,
    Review,
    Expand,
    Press,
    DoubleClick,
    RightClick,
    Hover,
    Focus,
    Type,
    Fill,
    Set,
    Clear,
    Rename,
    Call,
    Choose,
    Check,
    Uncheck,
    Toggle,
    Mark,
    Search,
    Find,
    Filter,
    Run,
    Create,
    Begin,
    Add,
    TakeOut,
    Turn,
    Submit,
    Proceed,
    Accept,
    Decline,
    Answer,
    Close,
    Drag,
    Upload,
    Scroll,
    Back,
    Forward,
    Reload,
    Wait,
    Expect,
    Copy,
    Paste,
}

/// What sort of word something is. The vocabulary file says what each is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Article,
    Pronoun,
    Preposition,
    Relative,
    Naming,
    LeadIn,
    Filler,
    Generic,
    AnyRecord,
    Earlier,
    First,
    Last,
    Light,
    Sort,
    Layer,
    Restrictive,
    Showing,
    Cheapest,
    Dearest,
    ButtonWord,
    LinkWord,
    FieldWord,
    CheckboxWord,
    ListWord,
    TabWord,
    OptionWord,
    SliderWord,
    Commits,
    Acts,
    Everything,
    Save,
    Apply,
    Proceed,
    Agree,
    Refuse,
    DeclineConsent,
    Dismiss,
    Acknowledge,
    Consent,
    Confirmation,
    Create,
    Edit,
    Transfer,
    More,
    NextPage,
    PreviousPage,
    Search,
    SignIn,
    SignOut,
    Identity,
    Password,
    OneTimeCode,
    Repeat,
    Name,
    Quantity,
    Purchase,
    Order,
    SendMessage,
    Delete,
    PermissionChange,
    Telemetry,
    Journal,
    Layout,
    View,
    LoadMore,
    Home,
    Unfilled,
    Money,
    Presence,
    Participle,
    Plus,
    Minus,
    Letter,
    Drafts,
    Prose,
    Ascending,
    Descending,
    Date,
    Size,
    Colour,
    Provisional,
    Subject,
    Copula,
}

#[derive(Deserialize)]
struct VocabularyFile {
    synonyms: Vec<String>,
    opposites: Vec<String>,
    numbers: String,
    ordinals: String,
    months: String,
    keys: String,
    modifier_keys: String,
    deeds: HashMap<String, String>,
    stand_ins: HashMap<String, String>,
    verbs: HashMap<Verb, String>,
    kinds: HashMap<Kind, String>,
}

/// All that the vocabulary says of one word.
#[derive(Debug, Default, PartialEq)]
pub struct Entry {
    kinds: u128,
    synonym_groups: Vec<usize>,
    /// A pair's index, and which side of it this word is on.
    opposite_sides: Vec<(usize, usize)>,
}

impl Entry {
    pub fn is(&self, kind: Kind) -> bool {
        self.kinds & (1 << kind as u32) != 0
    }

    pub fn is_synonym_of(&self, other: &Self) -> bool {
        self.synonym_groups.iter().any(|group| other.synonym_groups.contains(group))
    }

    pub fn is_opposite_of(&self, other: &Self) -> bool {
        self.opposite_sides
            .iter()
            .any(|(pair, side)| other.opposite_sides.contains(&(*pair, 1 - side)))
    }
}

pub struct Lexicon {
    entries: HashMap<String, Entry>,
    unknown: Entry,
    /// Entries of several words, which count as one: "sign in" is "signin".
    compounds: HashSet<String>,
    deeds: HashMap<String, String>,
    stand_ins: HashMap<String, String>,
    verbs: HashMap<String, Verb>,
    numbers: Vec<String>,
    ordinals: Vec<String>,
    months: Vec<String>,
    keys: Vec<String>,
    modifier_keys: Vec<String>,
}

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let file = toml::from_str(include_str!("../../data/vocabulary.toml"));
    Lexicon::index(file.expect("the embedded vocabulary is valid"))
});

fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

impl Lexicon {
    fn index(file: VocabularyFile) -> Self {
        let owned = |text: &str| list(text).map(str::to_owned).collect();
        let mut lexicon = Self {
            entries: HashMap::new(),
            unknown: Entry::default(),
            compounds: HashSet::new(),
            deeds: file.deeds,
            stand_ins: file.stand_ins,
            verbs: HashMap::new(),
            numbers: owned(&file.numbers),
            ordinals: owned(&file.ordinals),
            months: owned(&file.months),
            keys: owned(&file.keys),
            modifier_keys: owned(&file.modifier_keys),
        };
        for (verb, phrases) in &file.verbs {
            lexicon.verbs.extend(list(phrases).map(|phrase| (phrase.to_owned(), *verb)));
        }
        for (kind, words) in &file.kinds {
            list(words).for_each(|word| lexicon.entry_mut(word).kinds |= 1 << *kind as u32);
        }
        for (group, words) in file.synonyms.iter().enumerate() {
            list(words).for_each(|word| lexicon.entry_mut(word).synonym_groups.push(group));
        }
        for (pair, words) in file.opposites.iter().enumerate() {
            for (side, word) in list(words).enumerate() {
                lexicon.entry_mut(word).opposite_sides.push((pair, side));
            }
        }
        lexicon
    }

    fn entry_mut(&mut self, word: &str) -> &mut Entry {
        if word.contains(' ') {
            self.compounds.insert(word.to_owned());
        }
        self.entries.entry(singular(&word.replace(' ', ""))).or_default()
    }

    pub fn entry(&self, singular: &str) -> &Entry {
        self.entries.get(singular).unwrap_or(&self.unknown)
    }

    pub fn knows(&self, singular: &str) -> bool {
        self.entries.contains_key(singular)
    }

    pub fn is_compound(&self, words: &str) -> bool {
        self.compounds.contains(words)
    }

    pub fn verb(&self, words: &str) -> Option<Verb> {
        self.verbs.get(words).copied()
    }

    /// "Ask" may be done by a button that says "request".
    pub fn stand_in(&self, verb: &str) -> Option<&str> {
        self.stand_ins.get(verb).map(String::as_str)
    }

    /// "Payment" is "pay".
    pub fn deed(&self, noun: &str) -> Option<&str> {
        self.deeds.get(noun).map(String::as_str)
    }

    /// "two" and "2" are 2.
    pub fn number(&self, word: &str) -> Option<usize> {
        place_in(&self.numbers, word).or_else(|| word.parse().ok())
    }

    /// "second" and "2nd" are 2.
    pub fn ordinal(&self, word: &str) -> Option<usize> {
        let digits =
            || ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)?.parse().ok());
        place_in(&self.ordinals, word).or_else(digits)
    }

    /// "March" and "mar" are 3.
    pub fn month(&self, word: &str) -> Option<usize> {
        let starts = |month: &String| word.len() >= 3 && month.starts_with(word);
        self.months.iter().position(starts).map(|index| index + 1)
    }

    /// Whether `word` names a key, or a combination such as `ctrl+s`.
    pub fn is_key(&self, word: &str) -> bool {
        match word.split_once('+') {
            Some((modifier, _)) => place_in(&self.modifier_keys, modifier).is_some(),
            None => place_in(&self.keys, word).is_some(),
        }
    }
}

fn place_in(words: &[String], word: &str) -> Option<usize> {
    words.iter().position(|known| known == word).map(|index| index + 1)
}
