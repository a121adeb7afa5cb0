//! How well one control answers to a phrase, and the reasons that rule it out whatever its score.

use surefoot_domain::observation::{ContainerKind, Control, Role};
use surefoot_domain::text::comparable;

use super::controls::ControlExt;
use super::places::{Place, Profile, Sighting};
use super::scene::Scene;
use super::weights::WEIGHTS;
use crate::language::lexicon::{Kind, LEXICON};
use crate::language::phrase::{Part, Phrase, Word};
use crate::language::terms::{Term, content, has};

/// What the control is wanted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The step names it, so it may do anything.
    Press,
    /// To show something, changing nothing.
    Open,
    /// To do what the phrase's verb says to a record.
    Act,
    Field,
    Toggle,
    /// To be picked as a value.
    Choice,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Objection {
    /// Nothing about the control itself matches.
    Unrelated,
    Lacks(String),
    OtherRecord,
    Does(String),
    Opposite(String),
    Excluded(String),
    LongerName(String),
}

impl std::fmt::Display for Objection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unrelated => f.write_str("its label shares no word with the step"),
            Self::Lacks(word) => write!(f, "neither it nor its place says {word:?}"),
            Self::OtherRecord => f.write_str("it belongs to another record"),
            Self::Does(verb) => write!(f, "it would {verb:?}, which the step does not ask for"),
            Self::Opposite(word) => write!(f, "it says {word:?}, the opposite of the step"),
            Self::Excluded(word) => write!(f, "the step rules out {word:?}"),
            Self::LongerName(name) => write!(f, "{name:?} is only partly the name given"),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Candidate<'a> {
    pub control: &'a Control,
    /// Which option, for a `<select>`.
    pub option: Option<usize>,
    pub score: f32,
    /// The share of the phrase that it accounts for.
    pub recall: f32,
    /// The share of its label that the phrase accounts for.
    pub precision: f32,
    /// Some word of the phrase is in the control itself.
    pub is_anchored: bool,
    pub objection: Option<Objection>,
}

pub struct Scorer<'s, 'a> {
    scene: &'s Scene<'a>,
    phrase: &'s Phrase,
    purpose: Purpose,
    terms: Vec<Term>,
    on_page: Vec<Sighting>,
}

impl<'s, 'a> Scorer<'s, 'a> {
    pub fn new(scene: &'s Scene<'a>, phrase: &'s Phrase, purpose: Purpose) -> Self {
        let terms = phrase.terms();
        let on_page = terms.iter().map(|term| Sighting::on_page(scene, term)).collect();
        Self { scene, phrase, purpose, terms, on_page }
    }

    /// `None` when it is the wrong sort of control.
    pub fn score<'c>(&self, control: &'c Control, option: Option<usize>) -> Option<Candidate<'c>> {
        let fit = if option.is_some() { 1.0 } else { self.role_fit(control)? };
        let profile = Profile::new(
            self.scene,
            control,
            option.map(|index| control.options[index].label.as_str()),
        );
        let words = &self.phrase.words;
        let sight = |(word, on_page): (&Word, &Sighting)| match word.part {
            Part::Verb => profile.sight_own(&word.term),
            _ => profile.sight(&word.term, *on_page),
        };
        let sightings: Vec<_> = words.iter().zip(&self.on_page).map(sight).collect();
        let found = || words.iter().zip(&sightings);
        let total: f32 = words.iter().map(weight).sum();
        let recall = found().map(|(word, sighting)| weight(word) * sighting.credit).sum::<f32>()
            / total.max(f32::EPSILON);
        let precision =
            profile.labels.iter().map(|(_, label)| self.share_explained(label)).fold(0.0, f32::max);
        let names_record = found()
            .any(|(word, sighting)| is_identifying(word) && sighting.place <= Place::OuterRecord);
        let is_anchored = found()
            .any(|(word, sighting)| sighting.place.is_own() && self.anchors(word, sighting.place));

        let features = &WEIGHTS.features;
        let is = |holds: bool| f32::from(u8::from(holds));
        let written =
            self.phrase.names.iter().chain([&self.phrase.text]).map(|name| comparable(name));
        let labels: Vec<_> = profile
            .labels
            .iter()
            .map(|(text, _)| comparable(text.trim_end_matches([':', '*', ' '])))
            .collect();
        let exactness = written.flat_map(|name| {
            labels.iter().map(move |label| {
                (is(label.to_lowercase() == name.to_lowercase()), is(*label == name))
            })
        });
        let (exact, exact_case) = exactness
            .fold((0.0_f32, 0.0_f32), |best, next| (best.0.max(next.0), best.1.max(next.1)));
        let says_all = |terms: &[Term]| has(terms, Kind::Everything);
        let score = features.recall * recall
            + features.precision * precision
            + features.exact * exact
            + features.exact_case * exact_case
            + features.record_precision * self.record_precision(&profile)
            + features.role_fit * fit
            + features.unnamed_record
                * is(self.purpose != Purpose::Field
                    && profile.is_in_record
                    && !names_record
                    && words.iter().any(is_identifying))
            + features.everything * is(says_all(&control.words()) && !says_all(&self.terms))
            + features.disabled * is(control.disabled)
            + self.context(control);
        let objection = self.objection(control, &profile, &sightings, is_anchored, names_record);
        Some(Candidate { control, option, score, recall, precision, is_anchored, objection })
    }

    /// Whether finding `word` in a control's own `place` ties the phrase to that control.
    fn anchors(&self, word: &Word, place: Place) -> bool {
        let is_filler = !word.is_name && word.term.is(Kind::Layout)
            || word.part == Part::Implied && !self.phrase.is_vague();
        let is_role =
            word.part == Part::Gloss && self.phrase.role.is_some_and(|role| word.term.is(role));
        let is_pointed = matches!(word.part, Part::Head | Part::Verb) && word.is_needed();
        let has_head =
            self.phrase.words.iter().any(|word| word.part == Part::Head && word.is_needed());
        let is_aside = has_head
            && !is_pointed
            && self.purpose != Purpose::Open
            && (word.part != Part::Gloss
                || self.purpose == Purpose::Field && place != Place::Label);
        !(is_filler && self.phrase.words.len() > 1 || is_role && place != Place::Label || is_aside)
    }

    fn context(&self, control: &Control) -> f32 {
        let (scene, features) = (self.scene, &WEIGHTS.features);
        let is_in = |kind| f32::from(u8::from(scene.within(control.container, kind).is_some()));
        let mut score = features.in_dialog * is_in(ContainerKind::Dialog)
            + features.in_navigation * is_in(ContainerKind::Navigation);
        if scene.is_new(control) {
            score += features.newly_shown;
        }
        // Only unfinished work pulls: a form that has been sent says nothing of what comes next.
        if let Some(field) = scene.unsent_field().filter(|_| self.purpose != Purpose::Open) {
            score += if field.form.is_some() && field.form == control.form {
                features.same_form
            } else {
                0.0
            };
            score += if control.is_pressable() {
                features.near_last_field * scene.closeness(field, control)
            } else {
                0.0
            };
        }
        score
    }

    fn role_fit(&self, control: &Control) -> Option<f32> {
        use Role::{Button, Clickable, Combobox, Link, Listbox, Menuitem, Slider, Tab, Treeitem};
        let role = control.role;
        let fit = match self.purpose {
            Purpose::Press if control.is_field() => 0.1,
            Purpose::Press if role == Clickable => 0.45,
            Purpose::Press => {
                if role == Button {
                    0.8
                } else {
                    0.7
                }
            }
            Purpose::Open => match role {
                Link | Tab | Treeitem => 0.9,
                Menuitem | Button | Role::Option => 0.65,
                Clickable => 0.45,
                Combobox if !control.is_typed() && control.options.is_empty() => 0.2,
                _ => return None,
            },
            Purpose::Act => match role {
                Button | Menuitem => 0.9,
                Link | Role::Option => 0.65,
                Clickable => 0.45,
                _ => return None,
            },
            Purpose::Field if control.is_field() => {
                if control.is_search() && !has(&self.terms, Kind::Search) { 0.3 } else { 0.9 }
            }
            Purpose::Field if control.has_popup && role == Button => 0.3,
            Purpose::Toggle if control.is_toggle() => 0.9,
            Purpose::Choice if control.is_toggle() || role == Role::Option => 1.0,
            Purpose::Choice if control.is_pressable() => {
                if matches!(role, Menuitem | Tab) {
                    0.6
                } else if role == Clickable {
                    0.2
                } else {
                    0.4
                }
            }
            _ => return None,
        };
        let is_asked = match self.phrase.role {
            Some(Kind::ButtonWord) => role == Button,
            Some(Kind::LinkWord) => role == Link,
            Some(Kind::FieldWord) => control.is_typed(),
            Some(Kind::CheckboxWord) => control.is_toggle(),
            Some(Kind::ListWord) => matches!(role, Combobox | Listbox),
            Some(Kind::TabWord) => role == Tab,
            Some(Kind::OptionWord) => {
                matches!(role, Role::Option | Menuitem | Role::Radio) || control.has_popup
            }
            Some(Kind::SliderWord) => role == Slider,
            _ => false,
        };
        Some(if is_asked { 1.4 } else { fit })
    }

    fn share_explained(&self, label: &[Term]) -> f32 {
        let explained = |term: &Term| {
            term.found_in(&self.terms).max(if term.is(Kind::Generic) { 0.5 } else { 0.0 })
        };
        let is_touched = label.iter().any(|term| term.found_in(&self.terms) > 0.0);
        if is_touched { label.iter().map(explained).sum::<f32>() / label.len() as f32 } else { 0.0 }
    }

    /// How nearly some text of its record, or its own label, is just the name given.
    fn record_precision(&self, profile: &Profile) -> f32 {
        let identifying: Vec<_> = self
            .phrase
            .words
            .iter()
            .filter(|word| is_identifying(word))
            .map(|word| &word.term)
            .collect();
        let labels = || profile.labels.iter().flat_map(|(_, terms)| terms);
        let share = |text: &str| {
            let mut terms = content(text);
            terms.retain(|term| {
                term.found_in(&self.terms) > 0.0
                    || !(term.is(Kind::Commits) || term.is(Kind::Edit))
                    || !labels().any(|own| own == term)
            });
            let covered = identifying.iter().filter(|term| term.found_in(&terms) > 0.0).count();
            self.share_explained(&terms) * covered as f32 / identifying.len().max(1) as f32
        };
        profile
            .record_lines
            .iter()
            .chain(profile.labels.iter().map(|(text, _)| text))
            .map(|text| share(text))
            .fold(0.0, f32::max)
    }

    fn objection(
        &self,
        control: &Control,
        profile: &Profile,
        sightings: &[Sighting],
        is_anchored: bool,
        names_record: bool,
    ) -> Option<Objection> {
        let found = || self.phrase.words.iter().zip(sightings);
        let label =
            profile.labels.first().map_or_else(|| control.words(), |(_, terms)| terms.clone());
        let is_named_by_place =
            found().any(|(word, sighting)| word.is_needed() && sighting.place <= Place::Section);
        let is_pointed_at = match self.purpose {
            Purpose::Open => {
                names_record
                    && found()
                        .all(|(word, sighting)| !word.is_name || sighting.place <= Place::Record)
                    && self.opens_its_record(control, profile)
            }
            Purpose::Act => false,
            Purpose::Choice => {
                control.is_toggle()
                    && names_record
                    && label.iter().all(|term| term.is(Kind::Generic) || term.is(Kind::Unfilled))
            }
            Purpose::Toggle => names_record || self.phrase.is_vague(),
            Purpose::Press | Purpose::Field => {
                let has_no_head = !self
                    .phrase
                    .words
                    .iter()
                    .any(|word| word.part == Part::Head && word.is_needed());
                let is_asked = self.role_fit(control).is_some_and(|fit| fit > 1.0);
                (is_asked || self.purpose == Purpose::Field) && has_no_head
                    || self.purpose == Purpose::Field
                        && control.name.is_empty()
                        && found().all(|(word, sighting)| {
                            !word.is_needed() || sighting.place <= Place::Section
                        })
                    || is_asked
                        && is_named_by_place
                        && (label.is_empty() || profile.is_in_record && names_record)
            }
        };
        if !is_anchored && !is_pointed_at {
            return Some(Objection::Unrelated);
        }
        if let Some(term) = self.phrase.excluded.iter().find(|term| term.found_in(&label) > 0.0) {
            return Some(Objection::Excluded(term.base.clone()));
        }
        let is_unsaid = |term: &&Term| term.found_in(&self.terms) == 0.0;
        let opposes = |term: &&Term| {
            self.phrase.words.iter().any(|word| {
                word.is_needed() && word.term.opposes(term) && word.term.found_in(&label) == 0.0
            })
        };
        if let Some(term) = label.iter().filter(is_unsaid).find(opposes) {
            return Some(Objection::Opposite(term.base.clone()));
        }
        let is_icon = profile.labels.is_empty();
        let orders = label
            .iter()
            .take(if is_icon { usize::MAX } else { 1 })
            .filter(|term| term.orders(Kind::Commits));
        let is_said_otherwise = self.purpose == Purpose::Press && is_icon
            || profile.labels.iter().skip(1).any(|(_, caption)| {
                control.is_pressable()
                    && caption
                        .first()
                        .is_some_and(|first| first.orders(Kind::Commits) && !is_unsaid(&first))
            });
        if control.is_pressable()
            && !is_said_otherwise
            && orders.clone().all(|term| is_unsaid(&term))
            && let Some(verb) = orders.clone().next()
        {
            return Some(Objection::Does(verb.base.clone()));
        }
        self.missing_word(control, profile, sightings, &label)
            .or_else(|| self.wrong_record(control, profile, names_record))
    }

    /// Whether it is the way into its row or card: a link that is named after it or says "view".
    fn opens_its_record(&self, control: &Control, profile: &Profile) -> bool {
        let leads = || {
            let record = self.scene.records(control.container).next().map(|(_, record)| record);
            record.is_some_and(|record| control.line <= record.first_line + 1)
        };
        profile.is_in_record
            && (control.says(Kind::View)
                || matches!(control.role, Role::Link | Role::Clickable)
                    && !control.says(Kind::Edit)
                    && leads())
    }

    fn missing_word(
        &self,
        control: &Control,
        profile: &Profile,
        sightings: &[Sighting],
        label: &[Term],
    ) -> Option<Objection> {
        let found = || self.phrase.words.iter().zip(sightings);
        let has_name = found().any(|(word, sighting)| {
            word.is_name && word.is_needed() && sighting.place <= Place::Record
        });
        let may_write = self.purpose == Purpose::Act || control.commits();
        let says_more = label.iter().any(|term| {
            term.found_in(&self.terms) == 0.0
                && !term.is(Kind::Generic)
                && term.found_in(&self.scene.page) == 0.0
        });
        let adds = self
            .phrase
            .words
            .iter()
            .any(|word| word.part == Part::Verb && word.term.found_in(&content("add")) > 0.0);
        let is_absent = |word: &Word, place: Place| match (word.part, self.purpose) {
            (Part::Verb, _) => !place.is_own(),
            (Part::Head, Purpose::Choice) if word.is_name => place > Place::Record,
            (Part::Head, Purpose::Open | Purpose::Press | Purpose::Toggle) if word.is_name => {
                place > Place::Section
            }
            (Part::Head, Purpose::Field) if word.is_name => place > Place::Section,
            _ if word.is_name => place > Place::Page,
            // "Add it to the basket" is done from afar; "remove it from the basket" is done there.
            _ if may_write => {
                place > Place::Page
                    && !(adds
                        && word.part == Part::Scope
                        && !says_more
                        && place != Place::OtherRecord)
            }
            (Part::Head, Purpose::Field | Purpose::Choice | Purpose::Toggle) => {
                place > Place::Page && !has_name
            }
            _ => {
                !has_name
                    && (place > Place::Elsewhere || word.part == Part::Head && place > Place::Page)
                    || place == Place::OtherRecord && profile.is_in_record
            }
        };
        let (word, sighting) =
            found().find(|(word, sighting)| word.is_needed() && is_absent(word, sighting.place))?;
        let is_in_another = sighting.place == Place::OtherRecord && profile.is_in_record;
        Some(if is_in_another {
            Objection::OtherRecord
        } else {
            Objection::Lacks(word.term.base.clone())
        })
    }

    fn wrong_record(
        &self,
        control: &Control,
        profile: &Profile,
        names_record: bool,
    ) -> Option<Objection> {
        let words = &self.phrase.words;
        let destroys = control.says(Kind::Delete) || control.commits() && !control.says(Kind::Save);
        let is_about_one = words.iter().any(|word| word.is_name && word.part != Part::Gloss);
        if self.purpose == Purpose::Act
            && destroys
            && is_about_one
            && profile.is_in_record
            && !names_record
            && self.stands_among_others(control)
        {
            return Some(Objection::OtherRecord);
        }
        let is_strict = |word: &&Word| {
            word.is_name
                && word.is_needed()
                && (word.is_literal
                    && self.purpose != Purpose::Press
                    && self.purpose != Purpose::Field
                    || destroys)
        };
        let name: Vec<_> = words.iter().filter(is_strict).map(|word| &word.term).collect();
        let texts = profile
            .labels
            .iter()
            .map(|(text, _)| *text)
            .chain(profile.record_lines.iter().copied());
        let segments = texts.flat_map(|text| {
            text.split(['·', '|', ',', '(', ')', '–', '—', ':', '•', '/', '"', '“', '”'])
                .flat_map(|part| part.split(" - "))
        });
        let mut holders = segments
            .map(|text| (text, content(text)))
            .filter(|(_, terms)| {
                !name.is_empty() && name.iter().all(|term| term.found_in(terms) > 0.0)
            })
            .peekable();
        let (first, _) = holders.peek()?.clone();
        holders
            .all(|(_, terms)| self.extends_name(&terms, &name))
            .then(|| Objection::LongerName(first.trim().to_owned()))
    }

    fn stands_among_others(&self, control: &Control) -> bool {
        self.scene.records(control.container).any(|(_, record)| {
            record.kind == ContainerKind::Row
                && record
                    .parent
                    .and_then(|list| self.scene.seen.container(list))
                    .is_some_and(|list| list.kind == ContainerKind::List)
                || self
                    .scene
                    .seen
                    .controls
                    .iter()
                    .filter(|twin| twin.label() == control.label())
                    .nth(1)
                    .is_some()
        })
    }

    /// Whether a word next to `name` in `terms` makes it another name, as "annex" does for "Dock".
    fn extends_name(&self, terms: &[Term], name: &[&Term]) -> bool {
        let is_of_name = |term: &Term| name.iter().any(|own| own.likeness(term) > 0.0);
        let (Some(first), Some(last)) =
            (terms.iter().position(is_of_name), terms.iter().rposition(is_of_name))
        else {
            return false;
        };
        let neighbours = [first.checked_sub(1).map(|before| &terms[before]), terms.get(last + 1)];
        neighbours.into_iter().flatten().any(|term| {
            let is_command =
                [Kind::Commits, Kind::Edit, Kind::View, Kind::Generic, Kind::More, Kind::Unfilled]
                    .iter()
                    .any(|kind| term.is(*kind))
                    || LEXICON.verb(&term.base).is_some();
            let is_figure = term.is_number() && term.base.contains(['.', ',']);
            // A word that other lines have too is a status or a column, and no part of a name.
            let is_common = || {
                (0..self.scene.seen.texts.len())
                    .filter(|line| {
                        self.scene.line(*line).contains(term)
                            && !self.scene.line(*line).iter().any(is_of_name)
                    })
                    .nth(0)
                    .is_some()
            };
            term.found_in(&self.terms) == 0.0
                && !is_command
                && !is_figure
                && (term.is_number() || !is_common())
        })
    }
}

fn weight(word: &Word) -> f32 {
    match word.part {
        _ if word.is_needed() => 1.0,
        Part::Implied => WEIGHTS.words.implied,
        _ => WEIGHTS.words.optional,
    }
}

/// Whether it may say which record is meant.
fn is_identifying(word: &Word) -> bool {
    word.part == Part::Implied || word.is_needed() && word.part != Part::Verb
}
