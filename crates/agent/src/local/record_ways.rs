//! Looks for a control by way of its record: in its editor, in its menu or on its own page.

use super::controls::ControlExt;
use super::long_lists::is_pager;
use super::look::Look;
use super::score::Purpose;
use crate::language::intent::Intent;
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase, Word};
use crate::language::terms::content;
use crate::plan::Move;
use surefoot_domain::observation::{ContainerKind, Control};

impl Look<'_, '_, '_> {
    /// The words that say which record is meant.
    pub(super) fn record_name(&self) -> Option<Phrase> {
        let is_about_record = |word: &Word| match self.purpose {
            Purpose::Field | Purpose::Toggle | Purpose::Choice => word.part == Part::Scope,
            _ => matches!(word.part, Part::Head | Part::Scope),
        };
        let mut name =
            self.phrase.only(|word| word.is_name && is_about_record(word) && word.is_needed());
        if name.words.is_empty() && self.purpose == Purpose::Act {
            name = self.phrase.only(|word| {
                word.part == Part::Implied && word.is_name
                    || word.part == Part::Head && word.is_needed()
            });
        }
        name.position.clone_from(&self.phrase.position);
        let qualifiers =
            self.phrase.only(|word| !word.is_name && word.part == Part::Head && word.is_needed());
        (!name.words.is_empty()).then(|| name.with(&qualifiers, Part::Gloss))
    }

    /// A record that is only shown has to be put into editing before its fields exist.
    pub(super) fn editor(&self) -> Option<Move> {
        let scene = self.context.scene;
        let is_editing = self.context.turns.iter().any(|turn| {
            turn.effect().is_some()
                && turn.control.as_ref().is_some_and(|used| used.says(Kind::Edit))
        });
        let wants_field =
            matches!(self.purpose, Purpose::Field | Purpose::Toggle | Purpose::Choice)
                && !self.phrase.has(Kind::Search);
        if !wants_field
            || is_editing
            || scene.unsent_field().is_some()
            || matches!(self.context.item().lead(), Some(Intent::Capture { .. }))
        {
            return None;
        }
        let mut wanted = Phrase::default()
            .with(&self.phrase.only(|word| word.part == Part::Scope), Part::Scope)
            .with(&self.phrase.only(|word| word.part == Part::Implied), Part::Implied);
        wanted = wanted.with(&self.phrase.only(|word| word.part == Part::Head), Part::Gloss);
        let verbs = content(&self.context.item().text)
            .into_iter()
            .take(1)
            .filter(|verb| verb.is(Kind::Edit) || verb.base == "retitle")
            .map(|verb| verb.base);
        let is_own = |control: &Control| {
            scene.within(control.container, ContainerKind::Navigation).is_none()
        };
        verbs.chain(["edit".to_owned()]).find_map(|verb| {
            let found = scene
                .find_where(
                    &wanted.clone().with(&Phrase::plain(&verb), Part::Verb),
                    Purpose::Act,
                    is_own,
                )
                .ok()?;
            let is_about_other = found
                .control
                .words()
                .iter()
                .any(|term| !term.is(Kind::Edit) && !term.is(Kind::Generic))
                && found.precision < 0.6
                && found.control.destination(&self.seen().url).is_some();
            // With one record in editing, another's Edit button leads away from the work.
            let is_in_editing =
                scene.history.iter().rev().take_while(|turn| !turn.wrote).any(|turn| {
                    turn.document == scene.seen.document
                        && turn
                            .control
                            .as_ref()
                            .is_some_and(|used| used.label() == found.control.label())
                });
            self.follow(found.control).filter(|_| !is_about_other && !is_in_editing)
        })
    }

    /// The "more" button of the record, or the record itself, which may show its buttons on hover.
    pub(super) fn record_menu(&self) -> Option<Move> {
        let scene = self.context.scene;
        if self.purpose == Purpose::Open {
            return None;
        }
        let name = self
            .record_name()
            .unwrap_or_default()
            .with(&self.phrase.only(|word| word.part == Part::Implied), Part::Implied);
        let wanted = Phrase { position: self.phrase.position.clone(), ..Phrase::default() }
            .with(&name, Part::Scope)
            .with(&Phrase::plain("more actions options menu"), Part::Gloss);
        // Another record's menu is no way to a new one.
        let is_off_topic = |control: &Control| {
            name.words.is_empty()
                && self.phrase.has(Kind::Create)
                && scene.records(control.container).next().is_some()
        };
        let is_menu = |control: &Control| {
            control.is_pressable()
                && !is_off_topic(control)
                && control.expanded != Some(true)
                && control.destination(&self.seen().url).is_none()
                && !is_pager(control)
                && (control.says(Kind::More)
                    || control.name.is_empty() && control.suggests(Kind::More))
        };
        self.follow(
            scene
                .find_where(&wanted, Purpose::Press, is_menu)
                .ok()
                .filter(|_| matches!(self.purpose, Purpose::Act | Purpose::Press | Purpose::Field))?
                .control,
        )
    }

    /// What can't be done to a record in a list may be done on its own page.
    pub(super) fn subject(&self) -> Option<Move> {
        let name =
            self.record_name().filter(|_| self.may_leave && self.purpose != Purpose::Open)?;
        let scene = self.context.scene;
        let best = |name: &Phrase| match scene.find(name, Purpose::Open) {
            Ok(found) => self.follow(found.control),
            Err(_) => None,
        };
        // "The medium tote" may be a link called just "Medium", on the tote's page.
        let qualifier =
            self.phrase.only(|word| !word.is_name && word.part == Part::Head && word.is_needed());
        let is_on_its_page = name
            .words
            .iter()
            .filter(|word| word.is_name)
            .all(|word| word.term.found_in(&scene.page) > 0.0);
        best(&name)
            .or_else(|| best(&qualifier).filter(|_| is_on_its_page && !qualifier.words.is_empty()))
    }
}
