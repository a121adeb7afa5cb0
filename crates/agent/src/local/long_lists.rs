//! Looks through a list that shows only part of itself: by scrolling, paging or searching.

use super::controls::ControlExt;
use super::look::Look;
use super::score::Purpose;
use super::skills::search::{search_field, send};
use crate::language::lexicon::Kind;
use crate::language::phrase::Phrase;
use crate::language::terms::content;
use crate::plan::{Move, Skill, Text, Turn};
use surefoot_domain::action::Direction;
use surefoot_domain::observation::{Control, Role};

const MOST_PAGES: usize = 25;

const MOST_SCROLLS: usize = 200;

pub(super) fn turns_page(turn: &Turn) -> bool {
    turn.control.as_ref().is_some_and(is_pager)
}

pub(super) fn is_pager(control: &Control) -> bool {
    let label = control.words();
    let skipped =
        usize::from(label.len() > 1 && (label[0].is(Kind::View) || label[0].base == "load"));
    let label = &label[skipped..];
    let is_next = label.first().is_some_and(|first| first.is(Kind::NextPage))
        && label.iter().skip(1).all(|term| term.is(Kind::Generic));
    control.is_pressable() && !control.submits && (is_next || control.says(Kind::LoadMore))
}

impl Look<'_, '_, '_> {
    /// Rows may be drawn or loaded only when they are scrolled to.
    pub(super) fn scroll(&self) -> Option<Move> {
        let seen = self.seen();
        let scrolls = || {
            self.context.turns.iter().filter(|turn| {
                matches!(turn.attempted, Move::Scroll(..)) && turn.document == seen.document
            })
        };
        if scrolls().count() >= MOST_SCROLLS
            || self.phrase.names.is_empty() && self.phrase.is_vague()
        {
            return None;
        }
        let panes =
            seen.containers.iter().filter_map(|pane| Some((Some(pane.handle), pane.scroll?)));
        let is_spent = |pane| {
            let own: Vec<_> = scrolls().filter(|turn| turn.attempted.target() == pane).collect();
            let is_idle = |turn: &&&Turn| {
                turn.effect()
                    .is_none_or(|effect| effect.appeared.is_empty() && effect.revealed.is_empty())
            };
            own.last().is_some_and(|turn| turn.effect().is_none_or(|effect| !effect.scrolled))
                || own.len() >= 12 && own.iter().rev().take(12).all(|turn| is_idle(&turn))
        };
        let mut open = panes
            .chain([(None, seen.scroll)])
            .filter(|(pane, scroll)| scroll.top + 1.0 < scroll.max && !is_spent(*pane));
        open.next().map(|(pane, _)| Move::Scroll(pane, Direction::Down))
    }

    pub(super) fn next_page(&self) -> Option<Move> {
        let scene = self.context.scene;
        let has_list = self
            .seen()
            .containers
            .iter()
            .filter(|container| super::scene::is_record(container))
            .nth(1)
            .is_some();
        let last = self.context.turns.iter().rfind(|turn| turns_page(turn));
        let is_stuck = last.is_some_and(|turn| {
            turn.effect()
                .is_none_or(|effect| effect.appeared.is_empty() && effect.navigated.is_none())
        });
        let has_budget =
            self.context.turns.iter().filter(|turn| turns_page(turn)).count() < MOST_PAGES;
        let is_wanted = !self.phrase.names.is_empty()
            && has_list
            && has_budget
            && !is_stuck
            && scene.unsent_field().is_none();
        // In a form, "Next" sends it.
        let is_in_wizard = |pager: &Control| {
            !pager.says(Kind::LoadMore)
                && pager.role != Role::Link
                && scene
                    .usable()
                    .any(|field| field.is_typed() && !field.is_search() && field.form == pager.form)
        };
        scene
            .usable()
            .find(|pager| is_wanted && is_pager(pager) && !is_in_wizard(pager))
            .map(|pager| Move::click(pager.id))
    }

    pub(super) fn search(&self) -> Option<Move> {
        let has_searched = self
            .context
            .scene
            .history
            .iter()
            .rev()
            .take(self.context.turns.len() + 3)
            .any(|turn| turn.skill == Skill::Search)
            || self.context.turns.iter().any(|turn| turn.attempted.edits());
        let name = self
            .phrase
            .names
            .iter()
            .find(|name| self.context.item().sentence.contains(*name) && !name.contains('"'))?;
        let is_record = self.purpose == Purpose::Open || self.record_name().is_some();
        let field = search_field(self.context.scene, &Phrase::default())
            .ok()
            .filter(|field| field.is_blank())?;
        let is_here =
            content(name).iter().all(|term| term.found_in(&self.context.scene.page) > 0.0);
        (self.may_leave && is_record && !has_searched && !is_here)
            .then(|| Move::Fill(field.id, Text::Words(name.clone())))
    }

    pub(super) fn finish_search(&self) -> Option<Move> {
        let typed = self.context.turns.last().filter(|turn| {
            turn.skill == Skill::LookAround
                && turn.control.as_ref().is_some_and(|field| field.is_search())
                && turn.attempted.edits()
        })?;
        send(self.context.scene, typed)
    }
}
