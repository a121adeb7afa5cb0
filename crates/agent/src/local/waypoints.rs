//! Follows the links that name a place on the way to what is sought.

use surefoot_domain::observation::{Control, Role};

use super::controls::ControlExt;
use super::look::Look;
use super::score::Purpose;
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Word};
use crate::language::terms::{Term, content};
use crate::plan::Move;

impl Look<'_, '_, '_> {
    /// The words that name a place on the way: "members" in "look up Ada among the members".
    pub(super) fn place_words(&self) -> Vec<&Word> {
        let is_place = |word: &&Word| match word.part {
            Part::Scope => true,
            Part::Head => {
                !word.is_name
                    && (matches!(self.purpose, Purpose::Open | Purpose::Act)
                        || word.term.is(Kind::Search))
            }
            _ => false,
        };
        let adds = self
            .phrase
            .words
            .iter()
            .any(|word| word.part == Part::Verb && word.term.found_in(&content("add")) > 0.0)
            && !self.phrase.names.is_empty();
        self.phrase
            .words
            .iter()
            .filter(is_place)
            .filter(|word| {
                !(word.term.is(Kind::Layout) && self.phrase.names.is_empty()
                    || adds && word.part == Part::Scope)
            })
            .collect()
    }

    /// How nearly the label of `control` is just a place on the way.
    fn place_fit(&self, control: &Control) -> f32 {
        let places: Vec<Term> =
            self.place_words().into_iter().map(|word| word.term.clone()).collect();
        let mut label = control.words();
        label.retain(|term| {
            !term.is_number()
                // "Cards" is a place, though "card" is not.
                && !term.orders(Kind::Layout)
                && (term.is_plural() || !term.is(Kind::Everything) && !term.is(Kind::View))
        });
        let said = label.iter().map(|term| term.found_in(&places)).sum::<f32>();
        let here = self.seen().url.split('?').next().unwrap_or_default();
        let is_below = control.href.as_ref().is_some_and(|href| href.starts_with(here));
        said / label.len().max(1) as f32 + 0.01 * said + if is_below { 0.03 } else { 0.0 }
    }

    /// A menu that was opened in the search has shown the way.
    pub(super) fn revealed_waypoint(&self) -> Option<Move> {
        let last = self.context.turns.last()?.effect()?;
        self.waypoint(&|link| {
            last.revealed.contains(&link.id) && link.href.is_some() && last.navigated.is_none()
        })
    }

    pub(super) fn concealed_waypoint(&self) -> Option<Move> {
        let is_way = |link: &Control| {
            link.destination(&self.seen().url).is_some()
                && !self.has_come_by(link)
                && self.place_fit(link) > 0.9
        };
        let concealed = self.context.situation.concealed.filter(|_| self.may_leave)?;
        concealed
            .iter()
            .filter(|hidden| is_way(&hidden.control))
            .take(2)
            .find_map(|hidden| self.reveal(hidden))
    }

    pub(super) fn waypoint(&self, keep: &dyn Fn(&Control) -> bool) -> Option<Move> {
        let scene = self.context.scene;
        let is_way = |control: &&Control| {
            control.is_pressable()
                && !(control.selected && control.role == Role::Tab)
                && control.role != Role::Option
                && control.column_order.is_none()
                && control.expanded != Some(true)
                // A button that every record has does something to its record.
                && (matches!(control.role, Role::Link | Role::Tab) || !scene.has_twin(control))
                && control.href.as_ref() != Some(&self.seen().url)
        };
        let stays_in_page = |control: &Control| {
            control.role == Role::Tab || control.expanded.is_some() || control.href.is_some()
        };
        let mut ways: Vec<_> = scene
            .usable()
            .filter(is_way)
            .filter(|control| keep(control))
            .filter(|control| self.may_leave || stays_in_page(control))
            .map(|control| (self.place_fit(control), control))
            .filter(|(fit, _)| *fit > 0.55)
            .collect();
        ways.sort_by(|a, b| b.0.total_cmp(&a.0));
        ways.into_iter()
            .filter(|(_, control)| !self.has_come_by(control))
            .find_map(|(_, control)| self.follow(control))
    }
}
