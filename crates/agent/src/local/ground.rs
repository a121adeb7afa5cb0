//! From a phrase to one control, or to the reason why there is none: too few, or too many.

use super::objections::Objection;
use surefoot_domain::observation::{ContainerKind, Control, Role};
use surefoot_domain::report::{Fault, FaultKind, NearMiss};

use super::controls::ControlExt;
use super::next::{Halt, Miss};
use super::scene::Scene;
use super::score::{Candidate, Purpose, Scorer};
use super::weights::Features;

use crate::describe::control_in_place;
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase, Position, Word};
use crate::language::terms::content;

const MOST_SHOWN: usize = 4;
/// Those further down would teach a fit nothing.
const MOST_WEIGHED: usize = 8;
/// Candidates this close in recall are "several alike", for "the second".
pub const ALIKE: f32 = 0.08;

const HALF: f32 = 0.5;

/// A control, and which of its options if it is one of those that is on offer.
pub type Offer<'c> = (&'c Control, Option<usize>);

impl<'a> Scene<'a> {
    pub fn find(&self, phrase: &Phrase, purpose: Purpose) -> Result<Candidate<'a>, Halt> {
        self.find_where(phrase, purpose, |_| true)
    }

    pub fn find_where(
        &self,
        phrase: &Phrase,
        purpose: Purpose,
        keep: impl Fn(&Control) -> bool,
    ) -> Result<Candidate<'a>, Halt> {
        let controls = self.seen.controls.iter().filter(|control| !control.inert && keep(control));
        let offers = offers(controls, purpose);
        self.find_among(phrase, purpose, &offers)
            .or_else(|halt| self.find_by_side(phrase, purpose, &offers).ok_or(halt))
    }

    pub fn find_among<'c>(
        &self,
        phrase: &Phrase,
        purpose: Purpose,
        offers: &[Offer<'c>],
    ) -> Result<Candidate<'c>, Halt> {
        let is_pinned =
            |(control, option): &&Offer| Some(control.id) == phrase.pinned && option.is_none();
        if let Some((control, _)) = offers.iter().find(is_pinned)
            && let Some(found) = self.rank(phrase, purpose, &[(control, None)]).pop()
        {
            return Ok(Candidate { is_anchored: true, precision: 1.0, objection: None, ..found });
        }
        if let Some((_, term)) = &phrase.position {
            // "The second edition" may be what a record is called, not where it stands.
            let mut named = Phrase { position: None, ..phrase.clone() };
            named.words.push(Word {
                term: term.clone(),
                part: Part::Head,
                is_name: true,
                is_literal: false,
            });
            if let Ok(found) = self.find_among(&named, purpose, offers)
                && found.recall > HALF
            {
                return Ok(found);
            }
        }
        let (mut fit, unfit): (Vec<_>, Vec<_>) = self
            .rank(phrase, purpose, offers)
            .into_iter()
            .partition(|candidate| candidate.objection.is_none());
        let is_scoped = phrase.words.iter().any(|word| word.part == Part::Scope && word.is_name);
        let is_in_place = |one: &Candidate| {
            one.has_head
                && one.features.unnamed_record == 0.0
                && self.records(one.control.container).next().is_some()
        };
        if purpose == Purpose::Open && is_scoped && fit.iter().any(is_in_place) {
            fit.retain(|one| one.has_head);
        }
        let missed = |nearest| {
            Halt::Absent(Box::new(Miss { sought: vec![(phrase.clone(), purpose)], nearest }))
        };
        let Some(best) = fit.first().cloned() else {
            return Err(missed(
                unfit
                    .iter()
                    .take(MOST_SHOWN)
                    .map(|candidate| self.near_miss(candidate, None))
                    .collect(),
            ));
        };
        if let Some((position, _)) = phrase.position {
            fit.retain(|other| {
                best.recall - other.recall < ALIKE
                    && (other.control.role == best.control.role
                        || best.score - other.score < self.grounding.margin)
            });
            fit.sort_by_key(|candidate| {
                offers.iter().position(|(control, option)| {
                    control.id == candidate.control.id && *option == candidate.option
                })
            });
            let picked = self.pick(&fit, position, |one| one.control).cloned();
            return picked.ok_or_else(|| {
                missed(
                    fit.iter()
                        .take(MOST_SHOWN)
                        .map(|one| {
                            self.near_miss(
                                one,
                                Some(&format!("there are only {} like it", fit.len())),
                            )
                        })
                        .collect(),
                )
            });
        }
        self.note_weighing(&fit);
        if purpose == Purpose::Open
            && let Some(nearest) = self.nearest_twin(&fit)
        {
            return Ok(nearest.clone());
        }
        // That one record's button is disabled is no reason to press its neighbour's.
        let lead = |other: &Candidate| {
            let is_twin = !phrase.names.is_empty() && other.control.label() == best.control.label();
            let features = Features { disabled: best.features.disabled, ..other.features };
            best.score - if is_twin { self.grounding.weights.dot(&features) } else { other.score }
        };
        let rivals: Vec<_> = fit[1..]
            .iter()
            .filter(|other| lead(other) < self.grounding.margin)
            .filter(|other| !self.is_equivalent(&best, other))
            .filter(|other| !is_box_of(other.control, best.control))
            .collect();
        if rivals.is_empty() {
            return Ok(best);
        }
        let sought = if phrase.text.is_empty() {
            "the step".to_owned()
        } else {
            format!("{:?}", phrase.text)
        };
        let message = format!("{} controls fit {sought} equally well", rivals.len() + 1);
        let mut fault = Fault::new(FaultKind::Ambiguous, message)
            .with_help("say which: name its row or section, quote its whole label, or count it, as in \"the second\"");
        let tied = [&best].into_iter().chain(rivals).take(MOST_SHOWN);
        fault.nearest = tied
            .map(|candidate| self.near_miss(candidate, Some("it is no better than the others")))
            .collect();
        Err(Halt::Fault(Box::new(fault)))
    }

    /// Best first; among equals, in reading order.
    pub fn rank<'c>(
        &self,
        phrase: &Phrase,
        purpose: Purpose,
        offers: &[Offer<'c>],
    ) -> Vec<Candidate<'c>> {
        let scorer = Scorer::new(self, phrase, purpose);
        let mut ranked: Vec<_> =
            offers.iter().filter_map(|(control, option)| scorer.score(control, *option)).collect();
        let is_related = |candidate: &Candidate| candidate.objection != Some(Objection::Unrelated);
        ranked.sort_by(|a, b| is_related(b).cmp(&is_related(a)).then(b.score.total_cmp(&a.score)));
        self.keep_ranking(&phrase.text, &ranked);
        for one in ranked.iter().take(MOST_SHOWN) {
            log::trace!(
                "{purpose:?} {:?}: {:.2} {} {:?}",
                phrase.text,
                one.score,
                one.control,
                one.objection
            );
        }
        ranked
    }

    fn note_weighing(&self, fit: &[Candidate]) {
        let mut distinct: Vec<&Candidate> = Vec::new();
        // The options of one list share its id, so a move wouldn't tell which was meant.
        for one in fit.iter().take(MOST_WEIGHED).filter(|one| one.option.is_none()) {
            if !distinct.iter().any(|better| self.is_equivalent(better, one)) {
                distinct.push(one);
            }
        }
        let weighing = distinct.iter().map(|one| (one.control.id, one.features));
        self.weighings.borrow_mut().push(weighing.collect());
    }

    /// Of menu links that read alike, the one that stays in this part of the app: a project's own "Issues".
    fn nearest_twin<'f, 'c>(&self, fit: &'f [Candidate<'c>]) -> Option<&'f Candidate<'c>> {
        let words = |one: &Candidate| {
            let mut words = one.control.words();
            words.retain(|term| !term.is_number());
            words.dedup();
            words
        };
        let shared = |one: &Candidate| {
            let steps = one.control.destination(&self.seen.url)?.split(['/', '?']);
            let is_menu = self.within(one.control.container, ContainerKind::Navigation).is_some();
            if !is_menu && !self.telling_records(one.control, &one.control.words()).is_empty() {
                return None;
            }
            Some(steps.zip(self.seen.url.split(['/', '?'])).take_while(|(a, b)| a == b).count())
        };
        let best = fit.first()?;
        let own = shared(best)?;
        let mut twins: Vec<_> = fit
            .iter()
            .filter(|one| words(one) == words(best) && best.recall - one.recall < ALIKE)
            .filter_map(|one| Some((shared(one)?, one)))
            .collect();
        twins.sort_by_key(|(shared, _)| std::cmp::Reverse(*shared));
        match twins[..] {
            [(most, nearest), (next, _), ..] if most > next && most >= own => Some(nearest),
            _ => None,
        }
    }

    /// Whether using either comes to the same thing.
    fn is_equivalent(&self, a: &Candidate, b: &Candidate) -> bool {
        let (one, other) = (a.control, b.control);
        if a.option.is_some() || b.option.is_some() {
            return false;
        }
        let leads_somewhere =
            one.href.as_ref().is_some_and(|href| href.starts_with("http") && !href.ends_with('#'));
        let is_nested = one.label() == other.label()
            && one.line == other.line
            && one.container == other.container
            && one.role != other.role
            && (one.role == Role::Clickable
                || other.role == Role::Clickable
                || overlap(one, other));
        // A drop-down and the field in it, or an option and its box.
        let is_part = |whole: &Control, part: &Control| {
            let fits = match whole.role {
                Role::Combobox => part.is_typed(),
                role => role == Role::Option && part.is_toggle(),
            };
            fits && whole.label() == part.label() && overlap(whole, part)
        };
        let is_nested = is_nested || is_part(one, other) || is_part(other, one);
        let sends_same_form =
            one.submits && other.submits && one.form == other.form && one.label() == other.label();
        let is_listed = |control: &Control| {
            self.telling_records(control, &control.words())
                .iter()
                .any(|(id, _)| control.form.is_some_and(|form| self.is_inside(Some(*id), form)))
        };
        let dialog = |control: &Control| self.within(control.container, ContainerKind::Dialog);
        let closes =
            |it: &Control| it.is_pressable() && it.says(Kind::Dismiss) && !it.ends_something();
        // An open document may also be in a list of those that are open.
        let subject = |it: &Control| {
            self.records(it.container).next().map(|(_, record)| {
                (record.kind, self.line(record.first_line as usize), content(&record.label))
            })
        };
        let is_same_thing = match (subject(one), subject(other)) {
            (Some((kind, line, label)), Some((other_kind, other_line, other_label))) => {
                kind != other_kind
                    && (label.iter().all(|it| other_line.contains(it))
                        && other_label.iter().all(|it| line.contains(it)))
            }
            _ => dialog(one).is_some() && dialog(one) == dialog(other),
        };
        leads_somewhere && one.href == other.href
            || closes(one) && closes(other) && is_same_thing
            || is_nested
            || sends_same_form && !is_listed(one) && !is_listed(other)
    }

    fn near_miss(&self, candidate: &Candidate, why: Option<&str>) -> NearMiss {
        let place = control_in_place(self.seen, candidate.control);
        NearMiss {
            control: candidate.option.map_or(place.clone(), |index| {
                format!("option {:?} of {place}", candidate.control.options[index].label)
            }),
            why_not: why
                .map(str::to_owned)
                .or_else(|| candidate.objection.as_ref().map(ToString::to_string))
                .unwrap_or_default(),
        }
    }

    /// The way into each record of the page's longest list, for "the first result".
    pub fn entries(&self) -> Vec<&'a Control> {
        let mut lists: Vec<(_, Vec<(_, &Control)>)> = Vec::new();
        let ways_in = self.usable().filter(|control| {
            matches!(control.role, Role::Link | Role::Clickable | Role::Option)
                || control.says(Kind::View)
        });
        for control in ways_in.filter(|control| {
            !control.commits()
                && self.within(control.container, ContainerKind::Navigation).is_none()
        }) {
            let Some((record, container)) = self.records(control.container).last() else {
                continue;
            };
            match lists.iter_mut().find(|(parent, _)| *parent == container.parent) {
                Some((_, entries)) if entries.last().is_some_and(|(last, _)| *last == record) => {}
                Some((_, entries)) => entries.push((record, control)),
                None => lists.push((container.parent, vec![(record, control)])),
            }
        }
        let longest = lists.into_iter().rev().max_by_key(|(_, entries)| {
            (entries.iter().any(|(_, entry)| self.is_new(entry)), entries.len())
        });
        longest.into_iter().flat_map(|(_, entries)| entries).map(|(_, control)| control).collect()
    }
}

/// The box that selects a row is often named after the row's link.
fn is_box_of(toggle: &Control, link: &Control) -> bool {
    toggle.is_toggle()
        && link.role == Role::Link
        && toggle.container == link.container
        && toggle.label() == link.label()
}

fn overlap(one: &Control, other: &Control) -> bool {
    let (a, b) = (one.rect, other.rect);
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

pub fn offers<'c>(controls: impl Iterator<Item = &'c Control>, purpose: Purpose) -> Vec<Offer<'c>> {
    let with_options = |control: &'c Control| {
        let count = if purpose == Purpose::Choice { control.options.len() } else { 0 };
        std::iter::once((control, None)).chain((0..count).map(move |index| (control, Some(index))))
    };
    controls.flat_map(with_options).collect()
}

pub fn at<T>(items: &[T], position: Position) -> Option<&T> {
    match position {
        Position::Nth(place) => items.get(place.checked_sub(1)?),
        Position::Last => items.last(),
        Position::Cheapest | Position::Dearest => None,
    }
}
