//! The reasons that rule a control out, whatever its score.

use surefoot_domain::observation::{Control, Role};

use super::controls::ControlExt;
use super::places::{Place, Profile, Sighting};
use super::score::{Purpose, Scorer};
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Word};
use crate::language::terms::{Term, content};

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

impl Scorer<'_, '_> {
    pub(super) fn objection(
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
                    && (label.iter().all(|term| term.is(Kind::Generic) || term.is(Kind::Unfilled))
                        || self.scene.selects_row(control))
            }
            Purpose::Toggle => names_record || self.phrase.is_vague(),
            Purpose::Press | Purpose::Field => {
                let has_no_head = !self
                    .phrase
                    .words
                    .iter()
                    .any(|word| word.part == Part::Head && word.is_needed());
                let is_asked = self.role_fit(control).is_some_and(|fit| fit > 1.0);
                let is_field = self.purpose == Purpose::Field && control.is_field();
                let all_within =
                    |reach| found().all(|(word, it)| !word.is_needed() || it.place <= reach);
                // One of a numbered series, such as a code's digits, goes by the name of its group.
                let is_in_series =
                    label.iter().any(Term::is_number) && is_named_by_place && !profile.is_in_record;
                // "The trash button" is not the row's "Edit".
                let is_called_otherwise = !(control.name.is_empty()
                    && control.role == Role::Button)
                    && control.is_pressable()
                    && found().any(|(word, it)| {
                        word.part == Part::Head && word.is_needed() && it.place > Place::Section
                    });
                (is_asked || is_field) && has_no_head
                    || is_field && is_in_series && all_within(Place::Page)
                    || is_field && control.name.is_empty() && all_within(Place::Section)
                    || is_asked
                        && is_named_by_place
                        && (label.is_empty()
                            || profile.is_in_record && names_record && !is_called_otherwise)
            }
        };
        let is_menu_button = control.has_popup || control.expanded.is_some();
        let is_menu = is_menu_button || control.suggests(Kind::More);
        let is_meant = if self.seeks_record_menu() {
            is_menu && names_record
        } else {
            is_anchored || is_pointed_at
        };
        // "The overflow menu" is not "Learn more".
        let is_no_menu = self.terms.last().is_some_and(|noun| noun.base == "menu")
            && !is_menu_button
            && control.destination(&self.scene.seen.url).is_some()
            && label.iter().all(|term| term.found_in(&self.terms) < 0.8);
        if !is_meant || is_no_menu {
            return Some(Objection::Unrelated);
        }
        let is_in_record = |term: &Term| {
            let is_a_button =
                |other: &Control| other.is_pressable() && other.words() == [term.clone()];
            !term.is(Kind::Generic)
                && profile.record_lines.iter().any(|line| term.found_in(&content(line)) > 0.8)
                && !self.scene.usable().any(is_a_button)
        };
        let rules_out = |term: &&Term| term.found_in(&label) > 0.0 || is_in_record(term);
        if let Some(term) = self.phrase.excluded.iter().find(rules_out) {
            return Some(Objection::Excluded(term.base.clone()));
        }
        // "The Approved view" is no order to approve.
        let is_only_a_state = |term: &Term| {
            let mut alike = self.phrase.words.iter().filter(|word| word.term.likeness(term) > 0.0);
            alike.all(|word| {
                word.part != Part::Verb && word.term.base.ends_with("ed") && word.term != *term
            })
        };
        let is_unsaid = |term: &&Term| term.found_in(&self.terms) == 0.0;
        let opposes = |term: &&Term| {
            self.phrase.words.iter().any(|word| {
                word.is_needed() && word.term.opposes(term) && word.term.found_in(&label) == 0.0
            })
        };
        if let Some(term) = label.iter().filter(is_unsaid).find(opposes) {
            return Some(Objection::Opposite(term.base.clone()));
        }
        // "Tick the nightly run" selects its row, and is no order to "Pin run".
        if let [verb, noun] = &label[..]
            && self.purpose == Purpose::Toggle
            && profile.is_in_record
            && is_unsaid(&verb)
            && !verb.is(Kind::Unfilled)
            && self.terms.last() == Some(noun)
            && self.phrase.words.iter().all(|word| word.part == Part::Head)
            && found().any(|(word, it)| word.is_needed() && it.place == Place::Record)
            && self.scene.usable().any(|it| {
                it.container == control.container
                    && it.id != control.id
                    && it.role == Role::Checkbox
            })
        {
            return Some(Objection::Does(verb.base.clone()));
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
            && orders.clone().all(|term| is_unsaid(&term) || is_only_a_state(term))
            && let Some(verb) = orders.clone().next()
        {
            return Some(Objection::Does(verb.base.clone()));
        }
        // "Update" saves a form, and is no way to edit or to see one.
        let only_shows = |word: &Word| {
            let is_own = label.first().is_some_and(|first| first.likeness(&word.term) > 0.8);
            word.part == Part::Verb
                && (word.term.is(Kind::Edit) || word.term.is(Kind::View))
                && !is_own
        };
        if control.commits()
            && control.destination(&self.scene.seen.url).is_none()
            && self.phrase.words.iter().any(only_shows)
            && let Some(verb) = orders.clone().next()
        {
            return Some(Objection::Does(verb.base.clone()));
        }
        self.missing_word(control, profile, sightings, &label)
            .or_else(|| self.wrong_record(control, profile, sightings))
            .or_else(|| self.near_name(control, profile, sightings))
    }

    /// In "her hotel claim", "claim" is the sort and "hotel" says which.
    fn is_sort(&self, word: &Word) -> bool {
        let next = self.phrase.words.iter().skip_while(|it| !std::ptr::eq(*it, word)).nth(1);
        !word.is_name
            && word.term.is(Kind::Sort)
            && next.is_none_or(|next| next.is_name || next.part != word.part)
    }

    /// "The menu of Dock" is not the link to Dock.
    fn seeks_record_menu(&self) -> bool {
        let mut needed = self.phrase.words.iter().filter(|word| word.is_needed()).peekable();
        matches!(self.purpose, Purpose::Open | Purpose::Press)
            && self
                .phrase
                .words
                .iter()
                .take_while(|word| word.part != Part::Scope)
                .any(|word| !word.is_name && word.term.base == "menu")
            && needed.peek().is_some()
            && needed.all(|word| word.part == Part::Scope)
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
                    // A bare icon in a record does something to it.
                    && !(control.role == Role::Clickable && profile.labels.is_empty())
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
        let extras = self.phrase.extras();
        // "Allow" answers whatever is being asked, in whichever words.
        let is_bare_answer = self.purpose == Purpose::Act
            && !profile.is_in_record
            && !control.commits()
            && matches!(label, [only] if only.is(Kind::Agree) && !only.is(Kind::Proceed));
        let is_absent = |word: &Word, place: Place| match (word.part, self.purpose) {
            (Part::Verb, _) => !place.is_own(),
            _ if is_bare_answer && !word.is_name => false,
            // "The Spin class" is Spin, but "delete Tom's comment" must not delete Tom.
            _ if has_name && self.is_sort(word) && !control.says(Kind::Delete) => false,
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
                        && !extras.contains(&word.term)
                        && place != Place::OtherRecord)
            }
            // "Objects selected" is not "Objects deleted".
            (Part::Head, Purpose::Toggle)
                if says_more && !profile.is_in_record && label.len() == self.terms.len() =>
            {
                place > Place::Section
            }
            (Part::Head, Purpose::Field | Purpose::Choice | Purpose::Toggle) => {
                place > Place::Page && !has_name
                    || place == Place::OtherRecord
                        && profile.is_in_record
                        && self.purpose != Purpose::Field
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
}
