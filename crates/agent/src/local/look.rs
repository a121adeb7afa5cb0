//! Looks for what is not on the page, by moves that write nothing. Each is tried once, the likeliest first.

use std::collections::HashMap;

use surefoot_domain::observation::{Concealed, ContainerKind, Control, Observation, Role};
use surefoot_domain::report::Fault;

use super::controls::ControlExt;
use super::ground::offers;
use super::long_lists::{is_pager, turns_page};
use super::next::{Context, Halt, Miss, Next};
use super::obstacles::dismissal;
use super::score::{Candidate, Purpose};
use crate::language::intent::Intent;
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::plan::{Move, Proposal, Skill, Turn};

/// Of the moves that may open something or leave the page, per item.
const MOST_LOOKS: usize = 14;
const MOST_REMEMBERED: usize = 2000;

/// The short links that pages of this attempt have offered, by their words.
#[derive(Default)]
pub struct Memory {
    document: u64,
    links: HashMap<String, String>,
}

impl Memory {
    pub fn note(&mut self, seen: &Observation) {
        if std::mem::replace(&mut self.document, seen.document) == seen.document {
            return;
        }
        for link in seen.controls.iter().take(MOST_REMEMBERED).filter(|link| !link.commits()) {
            if let (Some(href), [only]) = (link.destination(&seen.url), &link.words()[..]) {
                self.links.entry(only.base.clone()).or_insert_with(|| href.to_owned());
            }
        }
    }
}

pub(super) struct Look<'c, 's, 'a> {
    pub(super) context: &'c Context<'s, 'a>,
    pub(super) phrase: &'c Phrase,
    pub(super) purpose: Purpose,
    /// Leaving would lose no typing, and the step doesn't mean this very page.
    pub(super) may_leave: bool,
}

type Way<'w> = &'w dyn Fn(&Look) -> Option<Move>;

pub fn around(context: &Context, miss: &Miss, memory: &Memory) -> Option<Next> {
    let situation = context.situation;
    if situation.observation.dialog.is_some() {
        return None;
    }
    if let Some(wait) = context.wait_if_busy() {
        return Some(wait);
    }
    if situation.concealed.is_none() && !miss.sought.is_empty() {
        return Some(Next::Ask(Proposal::Inspect));
    }
    let is_on_this_page = match situation.item.lead() {
        // "Cancel my appointment" is no answer to this page.
        Some(Intent::Answer { accept, words, .. }) => {
            *accept || words.terms_of(Part::Head).is_empty()
        }
        lead => matches!(
            lead,
            Some(
                Intent::Press { .. }
                    | Intent::Submit(_)
                    | Intent::Capture { .. }
                    | Intent::Proceed { .. }
            )
        ),
    };
    let may_leave = context.scene.unsent_field().is_none() && !is_on_this_page;
    let looks: Vec<_> = miss
        .sought
        .iter()
        .map(|(phrase, purpose)| Look { context, phrase, purpose: *purpose, may_leave })
        .collect();
    if let Some(planned) = looks.iter().find_map(Look::behind_layer) {
        return Some(Next::Make(Skill::Dismiss, planned));
    }
    let has_budget = context
        .turns
        .iter()
        .filter(|turn| !matches!(turn.attempted, Move::Scroll(..)) && !turns_page(turn))
        .count()
        < MOST_LOOKS;
    let ways: [Way; 15] = [
        &|look| look.finish_search(),
        &|look| look.revealed_waypoint(),
        &|look| look.opener(),
        &|look| {
            look.record_menu().filter(|_| {
                look.purpose == Purpose::Act
                    && context.item().lead().is_some_and(|lead| !lead.fills())
            })
        },
        &|look| look.editor(),
        &|look| look.record_menu(),
        &|look| look.subject(),
        &|look| look.waypoint(&|_| true),
        &|look| look.concealed_waypoint(),
        &|look| look.scroll(),
        &|look| look.search(),
        &|look| look.next_page(),
        &|look| look.closed_parts(),
        &|look| look.remembered(memory),
        &|look| look.way_back(),
    ];
    let planned =
        ways.into_iter().filter(|_| has_budget).find_map(|way| looks.iter().find_map(way));
    let tie = || Some(Next::Ask(Proposal::Stop(looks.iter().find_map(Look::hidden_tie)?)));
    planned
        .map(|planned| Next::Make(Skill::LookAround, planned))
        .or_else(tie)
        .or_else(|| context.wait())
}

/// Whether a look pressed something that doesn't say that it only leads somewhere. No list of verbs is complete.
pub fn is_guess(turn: &Turn) -> bool {
    let leads_on = |control: &Control| {
        let has_text = control.caption.contains(char::is_alphabetic);
        control.href.is_some()
            || only_opens(control)
            || is_pager(control)
            || !matches!(
                control.role,
                Role::Button | Role::Clickable | Role::Menuitem | Role::Option
            )
            || control.role == Role::Clickable && has_text
            || [Kind::Edit, Kind::View, Kind::More, Kind::Search].iter().any(|it| control.says(*it))
    };
    turn.skill == Skill::LookAround
        && matches!(turn.attempted, Move::Click(..))
        && !turn.control.as_ref().is_none_or(leads_on)
}

/// A button such as "Add to list" that says that it unfolds a menu.
fn only_opens(control: &Control) -> bool {
    let is_unfinished =
        [" to", " as", " by", "▾", "▼"].iter().any(|end| control.label().ends_with(end));
    control.expanded.map_or(control.has_popup || is_unfinished, |is_open| !is_open)
        && !control.submits
}

impl<'a> Look<'_, '_, 'a> {
    pub(super) fn seen(&self) -> &'a Observation {
        self.context.scene.seen
    }

    fn is_tried(&self, control: &Control) -> bool {
        self.context.turns.iter().any(|turn| {
            let is_same_link = turn.control.as_ref().is_some_and(|used| {
                used.href == control.href
                    && (used.destination(&turn.url).is_some()
                        || used.href.is_some()
                            && used.label() == control.label()
                            && turn.document != self.seen().document)
            });
            // A page may draw its tabs afresh.
            let is_same_tab = matches!(control.role, Role::Tab | Role::Clickable)
                && turn.control.as_ref().is_some_and(|used| {
                    (used.role, used.label(), used.line)
                        == (control.role, control.label(), control.line)
                        || used.role == Role::Tab && used.label() == control.label()
                });
            let is_same =
                turn.attempted.target() == Some(control.id) || is_same_link || is_same_tab;
            is_same && matches!(turn.attempted, Move::Click(..))
        })
    }

    /// Whether this or its twin on another page has been used.
    pub(super) fn has_come_by(&self, control: &Control) -> bool {
        let mut used = self.context.turns.iter().filter_map(|turn| turn.control.as_ref());
        used.any(|used| used.label() == control.label())
    }

    /// A click on `control`, if that is new and harmless.
    pub(super) fn follow(&self, control: &Control) -> Option<Move> {
        let leaves = control.destination(&self.seen().url).is_some();
        let is_foreign = leaves
            && surefoot_domain::policy::Origin::of(control.href.as_deref()?)
                != surefoot_domain::policy::Origin::of(&self.seen().url);
        let is_safe = control.is_usable()
            && (!control.commits() || only_opens(control))
            && !control.is_toggle()
            && (!control.submits || control.form.is_none())
            && !is_foreign
            && (self.may_leave || !leaves);
        (is_safe && !self.is_tried(control)).then(|| Move::click(control.id))
    }

    fn once(&self, planned: Move) -> Option<Move> {
        (!self.context.turns.iter().any(|turn| turn.attempted == planned)).then_some(planned)
    }

    fn behind_layer(&self) -> Option<Move> {
        let scene = self.context.scene;
        let behind = self.seen().controls.iter().filter(|control| control.inert);
        let is_there = !matches!(
            scene.find_among(self.phrase, self.purpose, &offers(behind, self.purpose)),
            Err(Halt::Absent(_))
        );
        let layer: Vec<_> = scene
            .usable()
            .filter(|control| scene.within(control.container, ContainerKind::Dialog).is_some())
            .collect();
        let is_unasked = layer.iter().all(|control| {
            scene
                .revealer(control)
                .is_none_or(|turn| !turn.skill.advances() || turn.wrote || turn.attempted.edits())
        }) || !layer.iter().any(|control| control.commits());
        let is_blocked =
            self.seen().controls.iter().any(|control| control.inert) && !layer.is_empty();
        let is_mid_form = scene.unsent_field().is_some_and(|field| !field.inert);
        (is_blocked
            && is_unasked
            && !is_mid_form
            && (is_there
                || layer
                    .iter()
                    .all(|control| !control.is_field() && scene.revealer(control).is_none())))
        .then(|| dismissal(self.context, &layer))?
    }

    /// Two records fit equally well. To open the menu of one would leave it without a rival.
    fn hidden_tie(&self) -> Option<Fault> {
        let (scene, concealed) = (self.context.scene, self.context.situation.concealed?);
        let in_records = concealed.iter().map(|hidden| &hidden.control);
        let in_records = in_records.filter(|it| scene.records(it.container).next().is_some());
        let hidden = offers(in_records, self.purpose);
        let record =
            |one: &Candidate| scene.records(one.control.container).next().map(|(id, _)| id);
        let mut fit = scene.rank(self.phrase, self.purpose, &hidden);
        fit.retain(|one| one.objection.is_none());
        match (&fit[..], scene.find_among(self.phrase, self.purpose, &hidden)) {
            ([best, next, ..], Err(Halt::Fault(tie))) if record(best) != record(next) => Some(*tie),
            _ => None,
        }
    }

    fn opener(&self) -> Option<Move> {
        let concealed = self.context.situation.concealed?;
        let is_tied = self.hidden_tie().is_some();
        let is_listed =
            |control: &Control| self.context.scene.records(control.container).next().is_some();
        let hidden = offers(concealed.iter().map(|hidden| &hidden.control), self.purpose);
        let ranked = self.context.scene.rank(self.phrase, self.purpose, &hidden);
        // "New team" is no way to a new issue.
        let makes_another = |control: &Control| {
            let sort = self.phrase.terms_of(Part::Head);
            let is_making = self.phrase.terms_of(Part::Verb).iter().any(|verb| verb.base == "new");
            is_making
                && control.words().len() > 1
                && !sort.is_empty()
                && sort.iter().all(|term| term.found_in(&control.words()) == 0.0)
        };
        let likely = ranked
            .iter()
            .filter(|one| one.objection.is_none() && one.is_anchored && !makes_another(one.control))
            .filter(|one| !(is_tied && is_listed(one.control)))
            .take(2);
        likely
            .filter_map(|one| {
                concealed.iter().find(|hidden| std::ptr::eq(&hidden.control, one.control))
            })
            .find_map(|hidden| self.reveal(hidden))
    }

    pub(super) fn reveal(&self, hidden: &Concealed) -> Option<Move> {
        hidden.openers.iter().take(2).find_map(|id| match self.seen().control(*id) {
            Some(opener)
                if opener.destination(&self.seen().url).is_some()
                    && !opener.has_popup
                    && opener.expanded.is_none() =>
            {
                self.once(Move::Hover(*id))
            }
            Some(opener) if opener.inert => None,
            Some(opener) => self.follow(opener).or_else(|| self.once(Move::Hover(*id))),
            None => self.once(Move::Hover(*id)),
        })
    }

    /// Menus, tabs and folded sections whose content is not in the page until they are opened.
    fn closed_parts(&self) -> Option<Move> {
        let scene = self.context.scene;
        let is_closed = |control: &&Control| {
            let is_part = control.role == Role::Tab && !control.selected
                || control.expanded == Some(false)
                || control.has_popup && control.expanded.is_none();

            control.is_pressable()
                && is_part
                && control.destination(&self.seen().url).is_none()
                && !self.has_come_by(control)
                && !control.commits()
                && !scene.has_twin(control)
        };
        scene.usable().filter(is_closed).take(MOST_LOOKS).find_map(|control| self.follow(control))
    }

    fn remembered(&self, memory: &Memory) -> Option<Move> {
        let href = self
            .place_words()
            .into_iter()
            .filter(|word| !word.is_name)
            .find_map(|word| memory.links.get(&word.term.base))?;
        let was_there =
            *href == self.seen().url || self.context.turns.iter().any(|turn| turn.url == *href);
        self.once(Move::Visit(href.clone())).filter(|_| self.may_leave && !was_there)
    }

    /// To the list that the last record was opened from, or else to the home page.
    fn way_back(&self) -> Option<Move> {
        let scene = self.context.scene;
        let is_elsewhere = self.purpose == Purpose::Open
            || self.phrase.words.iter().any(|word| {
                word.is_name && word.is_needed() && word.term.found_in(&scene.page) == 0.0
            }) && self.record_name().is_some()
            || self.phrase.has(Kind::Create);
        if !self.may_leave || !is_elsewhere {
            return None;
        }
        let is_unvisited = |url: &String| {
            *url != self.seen().url && self.context.turns.iter().all(|turn| turn.url != *url)
        };
        let lists = scene.history.iter().rev().filter(|turn| {
            matches!(turn.skill, Skill::Open | Skill::LookAround | Skill::Press)
                && !turn.wrote
                && turn.control.as_ref().is_some_and(|link| link.destination(&turn.url).is_some())
        });
        let list = lists
            .map(|turn| &turn.url)
            .take(2)
            .filter(|url| is_unvisited(url))
            .find_map(|url| self.once(Move::Visit(url.clone())));
        list.or_else(|| {
            scene
                .usable()
                .filter(|link| {
                    link.says(Kind::Home)
                        && link.words().len() == 1
                        && link.href.as_ref().is_some_and(is_unvisited)
                })
                .find_map(|link| self.follow(link))
        })
    }
}
