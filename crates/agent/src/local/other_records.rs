//! Rules out a control that belongs to another record than the one that a step names.

use super::controls::ControlExt;
use super::objections::Objection;
use super::places::{Place, Profile, Sighting};
use super::score::{Purpose, Scorer};
use crate::language::lexicon::{Kind, LEXICON};
use crate::language::phrase::{Part, Word};
use crate::language::terms::{Term, content};
use surefoot_domain::observation::{ContainerKind, Control, Role};

/// The parts of a line that may each be a name.
pub(super) fn segments(text: &str) -> impl Iterator<Item = &str> {
    text.split(['·', '|', ',', '(', ')', '–', '—', ':', '•', '−', '/', '"', '“', '”'])
        .flat_map(|part| part.split(" - "))
        .flat_map(|part| [part, without_serial(part)])
}

/// A list may number its records, as in "13. Lamp", "OPS-13 Lamp" or "Lamp #13".
fn without_serial(text: &str) -> &str {
    let is_serial = |word: &str| {
        let is_marked = word.starts_with(['#', '[']) || word.ends_with('.') || word.contains('-');
        is_marked && word.trim_end_matches(['.', ']']).ends_with(|c: char| c.is_ascii_digit())
    };
    let text = text.trim();
    let leading = text.split_once(' ').filter(|(first, _)| is_serial(first)).map(|(_, rest)| rest);
    let trailing = || text.rsplit_once(" #").filter(|(_, last)| last.parse::<u64>().is_ok());
    leading.or_else(|| trailing().map(|(rest, _)| rest)).unwrap_or(text)
}

impl Scorer<'_, '_> {
    pub(super) fn wrong_record(
        &self,
        control: &Control,
        profile: &Profile,
        sightings: &[Sighting],
    ) -> Option<Objection> {
        let words = &self.phrase.words;
        // "Cart" in "Add to cart" says nothing of whose button it is.
        let names_record = words.iter().zip(sightings).any(|(word, sighting)| {
            word.part != Part::Verb
                && (word.is_needed() || word.part == Part::Implied)
                && sighting.place <= Place::OuterRecord
                && (word.is_name || !sighting.place.is_own())
        });
        let destroys = control.says(Kind::Delete) || control.commits() && !control.says(Kind::Save);
        let is_about_one = words.iter().any(|word| word.is_name && word.part != Part::Gloss);
        if self.purpose == Purpose::Act
            && is_about_one
            && !control.label().to_lowercase().ends_with(" selected")
            && profile.is_in_record
            && !names_record
            && (destroys && self.stands_among_others(control) || self.has_own_title(control))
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
        let strict: Vec<_> = words.iter().filter(is_strict).map(|word| &word.term).collect();
        // "Remove Dock from Production" has two names, which no one text holds.
        let each = self.phrase.names.iter().map(|name| {
            let own = content(name);
            strict.iter().copied().filter(|term| own.contains(term)).collect()
        });
        // A link in its record may be just the name, where the line runs on.
        let is_linked = |name: &Vec<&Term>| {
            let mut mates = self.scene.usable().filter(|it| it.container == control.container);
            profile.is_in_record && mates.any(|it| it.words().iter().eq(name.iter().copied()))
        };
        std::iter::once(strict.clone())
            .chain(each)
            .filter(|name| !name.is_empty() && !is_linked(name))
            .find_map(|name| self.longer_name(profile, &name))
    }

    fn longer_name(&self, profile: &Profile, name: &[&Term]) -> Option<Objection> {
        let texts = profile
            .labels
            .iter()
            .map(|(text, _)| *text)
            .chain(profile.record_lines.iter().copied());
        let mut holders = texts
            .flat_map(segments)
            .map(|text| (text, content(text)))
            .filter(|(_, terms)| {
                !name.is_empty() && name.iter().all(|term| term.found_in(terms) > 0.0)
            })
            .peekable();
        let (first, _) = holders.peek()?.clone();
        holders
            .all(|(_, terms)| self.extends_name(&terms, name))
            .then(|| Objection::LongerName(first.trim().to_owned()))
    }

    /// Whether its record begins by naming some other thing, as a related product on a product's page does.
    fn has_own_title(&self, control: &Control) -> bool {
        const PLAIN: [Kind; 6] =
            [Kind::Commits, Kind::Generic, Kind::Money, Kind::Quantity, Kind::Edit, Kind::Order];
        let scene = self.scene;
        let Some((_, record)) = scene.telling_records(control, &control.words()).into_iter().next()
        else {
            return false;
        };
        let first = record.first_line;
        let is_link =
            |link: &Control| link.line == first && link.role == Role::Link && link.id != control.id;
        let is_title = !record.label.is_empty() || scene.usable().any(is_link);
        let is_new = |term: &&Term| {
            term.found_in(&scene.page) == 0.0 && !PLAIN.iter().any(|kind| term.is(*kind))
        };
        is_title && scene.line(first as usize).iter().filter(is_new).count() > 1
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
