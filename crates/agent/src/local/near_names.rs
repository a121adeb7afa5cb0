//! A record may have every word of a name and still be another: "23 May" for "3 May", `API_URL_OLD` for `API_URL`.

use surefoot_domain::observation::{ContainerId, ContainerKind, Control};

use super::objections::Objection;
use super::places::{Place, Profile, Sighting};
use super::score::{Purpose, Scorer};
use crate::language::phrase::Word;
use crate::language::terms::{Term, content};

impl Scorer<'_, '_> {
    pub(super) fn near_name(
        &self,
        control: &Control,
        profile: &Profile,
        sightings: &[Sighting],
    ) -> Option<Objection> {
        if self.purpose == Purpose::Field && !profile.is_in_record {
            return None;
        }
        let labels = profile.labels.iter().map(|(text, _)| *text);
        let texts: Vec<_> = labels.chain(profile.record_lines.iter().copied()).collect();
        let other = self.phrase.names.iter().find_map(|name| {
            longer_code(name, &texts).or_else(|| other_figure(&content(name), &texts))
        });
        let is_afar = |(word, sighting): &(&Word, &Sighting)| {
            word.is_name && word.is_needed() && sighting.place == Place::Surroundings
        };
        let mut afar = self.phrase.words.iter().zip(sightings).filter(is_afar);
        other.map(|text| Objection::LongerName(text.to_owned())).or_else(|| {
            afar.any(|(word, _)| self.has_twin_under(control, &word.term))
                .then_some(Objection::OtherRecord)
        })
    }

    /// Whether `heading` heads another section, which has a control like this one.
    fn has_twin_under(&self, control: &Control, heading: &Term) -> bool {
        let scene = self.scene;
        let is_theirs = |id: ContainerId| {
            !scene.is_inside(control.container, id)
                && scene.seen.container(id).is_some_and(|section| {
                    section.kind == ContainerKind::Section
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
