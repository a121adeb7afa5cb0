//! A record may have every word of a name and still be another: "23 May" for "3 May", `API_URL_OLD` for `API_URL`.

use surefoot_domain::observation::{ContainerId, ContainerKind, Control, Role};

use super::controls::ControlExt;
use super::objections::Objection;
use super::other_records::segments;
use super::places::{Place, Profile, Sighting};
use super::score::{Purpose, Scorer};
use crate::language::phrase::{Part, Word};
use crate::language::terms::{Term, content};

impl Scorer<'_, '_> {
    pub(super) fn near_name(
        &self,
        control: &Control,
        profile: &Profile,
        sightings: &[Sighting],
    ) -> Option<Objection> {
        if let Some(lack) =
            self.other_owner(control, sightings).or_else(|| self.unchosen(control, sightings))
        {
            return Some(Objection::Lacks(lack.base.clone()));
        }
        if let Some(noun) = self.other_field(control, sightings) {
            return Some(Objection::Lacks(noun.base.clone()));
        }
        if self.purpose == Purpose::Field && !profile.is_in_record {
            return None;
        }
        let labels = profile.labels.iter().map(|(text, _)| *text);
        let texts: Vec<_> = labels.chain(profile.record_lines.iter().copied()).collect();
        let other = self.phrase.names.iter().find_map(|name| {
            let terms = content(name);
            let near = longer_code(name, &texts).or_else(|| other_figure(&terms, &texts));
            near.or_else(|| self.outnamed(control, &terms, &texts))
        });
        let other = other.or_else(|| self.half_named(profile, sightings, &texts));
        if let Some(text) = other {
            return Some(Objection::LongerName(text.to_owned()));
        }
        let found = || self.phrase.words.iter().zip(sightings).filter(|(word, _)| word.is_needed());
        let is_under_another = found().any(|(word, sighting)| {
            sighting.place == Place::Surroundings && self.has_twin_under(control, &word.term)
        });
        // "Tick bug and urgent" is two boxes.
        let is_anothers = |(word, sighting): &(&Word, &Sighting)| {
            control.is_toggle()
                && word.part == Part::Head
                && sighting.place > if profile.is_in_record { Place::Record } else { Place::Hint }
                && self.scene.usable().any(|it| {
                    let label = it.words();
                    it.is_toggle()
                        && label.contains(&word.term)
                        && label.iter().all(|term| self.terms.contains(term))
                })
        };
        let left_out = found().find(is_anothers).map(|(word, _)| word.term.base.clone());
        is_under_another.then_some(Objection::OtherRecord).or(left_out.map(Objection::Lacks))
    }

    /// "The delivery street" is a street, though another field is called "Delivery".
    fn other_field(&self, control: &Control, sightings: &[Sighting]) -> Option<&Term> {
        let mut found = self.phrase.words.iter().zip(sightings);
        let (noun, sighting) =
            found.rfind(|(word, _)| word.part == Part::Head && word.is_needed())?;
        let is_theirs = |other: &Control| {
            other.is_field() && other.id != control.id && other.words() == [noun.term.clone()]
        };
        (self.purpose == Purpose::Field
            && sighting.place > Place::Record
            && self.scene.usable().any(is_theirs))
        .then_some(&noun.term)
    }

    /// "The owner's phone" is not the insurer's, and "the billing city" is not in the delivery section.
    fn other_owner(&self, control: &Control, sightings: &[Sighting]) -> Option<&Term> {
        let scene = self.scene;
        let owns = |text: &str, term: &Term| {
            let owners = text
                .split(' ')
                .filter_map(|word| word.strip_suffix("'s").or(word.strip_suffix("’s")));
            owners.map(content).any(|owner| owner.contains(term))
        };
        let has_owner = control.words().iter().any(|term| owns(control.label(), term));
        let heads_another = |term: &Term| {
            let own = scene.seen.ancestry(control.container).find(|(_, it)| !it.label.is_empty());
            own.is_some_and(|(_, own)| {
                let mut others = scene.seen.containers.iter().filter(|it| it.parent == own.parent);
                others.any(|it| it.kind == own.kind && term.found_in(&content(&it.label)) > 0.9)
            })
        };
        let mut afar =
            self.phrase.words.iter().zip(sightings).filter(|(_, it)| it.place > Place::Section);
        let (word, _) = afar.find(|(word, _)| {
            has_owner && owns(&self.phrase.text, &word.term)
                || self.purpose == Purpose::Field && word.is_needed() && heads_another(&word.term)
        })?;
        Some(&word.term)
    }

    /// A name that the page offers as a tab or an option, and that has not been chosen: "2024", "size A2".
    fn unchosen(&self, control: &Control, sightings: &[Sighting]) -> Option<&Term> {
        let scene = self.scene;
        let state = |term: &Term| {
            let is_it = |label: &str| {
                segments(label).next().map(content).is_some_and(|it| it == [term.clone()])
            };
            let mut states = Vec::new();
            for other in scene.seen.controls.iter().filter(|it| !it.inert && it.id != control.id) {
                let options = other.options.iter().filter(|it| is_it(&it.label));
                states.extend(options.map(|it| it.selected));
                let is_choice =
                    matches!(other.role, Role::Tab | Role::Radio | Role::Button | Role::Clickable);
                if is_choice && !other.commits() && is_it(other.label()) {
                    states.push(
                        other.selected || other.checked == Some(true) || scene.was_pressed(other),
                    );
                }
            }
            states.into_iter().max()
        };
        let mut found = self.phrase.words.iter().zip(sightings);
        let (word, _) = found.find(|(word, sighting)| {
            matches!(self.purpose, Purpose::Act | Purpose::Open)
                && word.is_name
                && word.is_needed()
                && word.part != Part::Verb
                && sighting.place > Place::OuterRecord
                && word.term.found_in(&scene.page) == 0.0
                && state(&word.term) == Some(false)
        })?;
        Some(&word.term)
    }

    /// A text with part of a name whose other part is only somewhere on the page: "Castle Square" for "Castle Street".
    fn half_named<'t>(
        &self,
        profile: &Profile,
        sightings: &[Sighting],
        texts: &[&'t str],
    ) -> Option<&'t str> {
        let found: Vec<_> = self.phrase.words.iter().zip(sightings).collect();
        let is_near = |at: usize| found[at].1.place <= Place::Record;
        let is_far = |at: usize| {
            let (word, sighting) = found[at];
            let describes = found.get(at + 1).is_some_and(|(next, _)| next.part == word.part)
                && is_near(at + 1);
            (word.is_name || describes && word.term.found_in(&self.scene.page) > 0.9)
                && sighting.place > Place::OuterRecord
        };
        let is_one_name = |at: &usize| {
            let (one, next) = (found[*at].0, found[at + 1].0);
            one.part == next.part && one.is_needed() && next.is_needed() && one.part != Part::Verb
        };
        let mut pairs = (0..found.len().saturating_sub(1)).filter(is_one_name);
        pairs.find_map(|at| {
            let (near, far) = match profile.is_in_record {
                true if is_near(at) && is_far(at + 1) => (0, 1),
                true if is_far(at) && is_near(at + 1) => (1, 0),
                _ => return None,
            };
            let goes_on_otherwise = |pair: &[Term]| {
                pair[near].likeness(&found[at + near].0.term) > 0.8
                    && pair[far].is_number() == found[at + far].0.term.is_number()
                    && pair[far].found_in(&self.terms) == 0.0
            };
            texts.iter().copied().find(|text| content(text).windows(2).any(goes_on_otherwise))
        })
    }

    /// A text that only mentions `name`, when a neighbouring record is called just that.
    /// The neighbour is meant even if it has no such control, as when it is sold out.
    fn outnamed<'t>(&self, control: &Control, name: &[Term], texts: &[&'t str]) -> Option<&'t str> {
        let scene = self.scene;
        let has_name = |terms: &[Term]| name.iter().all(|term| term.found_in(terms) > 0.9);
        let mention = texts.iter().find(|text| has_name(&content(text)))?;
        let label = control.words();
        let is_said = |term: &Term| term.found_in(&self.terms) > 0.0 || label.contains(term);
        let is_just_it = |text: &str| {
            segments(text).map(content).any(|terms| has_name(&terms) && terms.iter().all(is_said))
        };
        if name.iter().all(Term::is_number) || texts.iter().any(|text| is_just_it(text)) {
            return None;
        }
        let (own, record) = scene.records(control.container).next()?;
        let is_neighbours = |line: &usize| {
            let mut around = scene.records(scene.seen.texts[*line].container);
            around.any(|(id, other)| id != own && other.parent == record.parent)
        };
        let is_name =
            |line: &usize| scene.line(*line).len() == name.len() && has_name(scene.line(*line));
        (0..scene.seen.texts.len()).filter(is_name).find(is_neighbours).map(|_| *mention)
    }

    /// Whether `heading` heads another section or card, which has a control like this one.
    fn has_twin_under(&self, control: &Control, heading: &Term) -> bool {
        let scene = self.scene;
        let is_theirs = |id: ContainerId| {
            !scene.is_inside(control.container, id)
                && scene.seen.container(id).is_some_and(|section| {
                    matches!(section.kind, ContainerKind::Section | ContainerKind::Card)
                        && heading.found_in(&content(&section.label)) > 0.9
                })
        };
        let mut twins = scene.seen.controls.iter().filter(|twin| twin.label() == control.label());
        twins.any(|twin| scene.seen.ancestry(twin.container).any(|(id, _)| is_theirs(id)))
    }
}

/// A word of `texts` that has the code `name` and more, when none is just that code.
fn longer_code<'t>(name: &str, texts: &[&'t str]) -> Option<&'t str> {
    const JOINTS: [char; 2] = ['_', '-'];
    if name.contains(' ') || !name.contains(JOINTS) && !name.contains('@') {
        return None;
    }
    let name = name.to_lowercase();
    let words = texts.iter().flat_map(|text| {
        text.split(|c: char| !c.is_alphanumeric() && !JOINTS.contains(&c) && !"@.+".contains(c))
    });
    let words: Vec<_> = words.map(|word| word.trim_end_matches('.')).collect();
    let is_exact = words.iter().any(|word| word.to_lowercase() == name);
    words.into_iter().find(|word| !is_exact && word.to_lowercase().contains(&name))
}

/// A text that has another figure beside a word of `name`, when none has the name's own there.
fn other_figure<'t>(name: &[Term], texts: &[&'t str]) -> Option<&'t str> {
    let has = |text: &str, fits: &dyn Fn(&Term, &Term) -> bool| {
        content(text).windows(2).any(|pair| fits(&pair[0], &pair[1]))
    };
    name.windows(2).filter(|pair| pair.iter().any(Term::is_number)).find_map(|pair| {
        let is = |at: usize, term: &Term| pair[at].likeness(term) > 0.8;
        let is_same = |a: &Term, b: &Term| is(0, a) && is(1, b) || is(0, b) && is(1, a);
        let is_other = |a: &Term, b: &Term| {
            pair[0].is_number() && a.is_number() && is(1, b)
                || pair[1].is_number() && b.is_number() && is(0, a)
        };
        let is_missing = !texts.iter().any(|text| has(text, &is_same));
        texts.iter().copied().find(|text| is_missing && has(text, &is_other))
    })
}
