//! Keeps account of a clause's words, so that one which gives several values can't end with one of them left out.

use surefoot_domain::observation::{Control, Role};
use surefoot_domain::report::{Fault, FaultKind};

use super::controls::ControlExt;
use super::other_records::segments;
use super::places::{Place, Profile, Sighting};
use super::scene::Scene;
use crate::language::dates;
use crate::language::intent::Wording;
use crate::language::phrase::Word;
use crate::language::terms::{Term, content};
use crate::plan::{Move, Situation, Skill, Text};

#[derive(Default)]
pub struct Account {
    /// The words that no move has stood for yet.
    open: Vec<Entry>,
    has_given_value: bool,
    has_sent: bool,
}

struct Entry {
    word: Word,
    /// Some page of this clause has had it in a text.
    is_mentioned: bool,
    /// Only some rows or cards have had it, so it tells them apart.
    is_attribute: bool,
    /// The choice that it names and that has not been made.
    choice: Option<String>,
}

impl Account {
    pub fn new(situation: &Situation) -> Self {
        let (item, said) = (situation.item, &situation.item.meaning.said);
        let count = item.times().to_string();
        let words = said
            .words
            .iter()
            .filter(|word| word.is_needed() && !word.term.is_glue() && word.term.base != count);
        let entry = |word: &Word| Entry {
            word: word.clone(),
            is_mentioned: false,
            is_attribute: false,
            choice: None,
        };
        Self { open: words.map(entry).collect(), ..Self::default() }
    }

    /// What the page already has in a field is accounted for, and what it offers is owed.
    pub fn note_page(&mut self, situation: &Situation, scene: &Scene) {
        if self.open.is_empty() {
            return;
        }
        let said = situation.item.meaning.said.terms();
        for (label, is_chosen) in scene.usable().flat_map(choices) {
            // A price or a hint may follow the name.
            let words = segments(label).next().map(content).unwrap_or_default();
            if is_chosen {
                self.settle(&content(label));
            } else if words.iter().all(|term| term.found_in(&said) > 0.8) {
                for entry in self.open.iter_mut().filter(|it| it.word.term.found_in(&words) > 0.8) {
                    entry.choice = Some(label.to_owned());
                }
            }
        }
        self.settle(&scene.page);
        for entry in &mut self.open {
            let place = Sighting::on_page(scene, &entry.word.term).place;
            entry.is_mentioned |= place < Place::Nowhere;
            entry.is_attribute |= place == Place::OtherRecord;
        }
    }

    pub fn attributes(&self) -> Vec<Term> {
        self.open.iter().filter(|it| it.is_attribute).map(|it| it.word.term.clone()).collect()
    }

    pub fn note_move(&mut self, situation: &Situation, scene: &Scene, skill: Skill, made: &Move) {
        self.has_given_value |= matches!(skill, Skill::Choose | Skill::FillForm);
        self.has_sent |= skill == Skill::Submit;
        let Some(control) = made.target().and_then(|target| scene.seen.control(target)) else {
            return;
        };
        match made {
            Move::Fill(..) if !skill.advances() => {}
            Move::Fill(_, Text::Words(words)) => self.settle(&content(words)),
            Move::Fill(_, Text::Named(name)) | Move::Upload(_, name) => {
                self.settle(&Wording::named(name, situation.values).phrase.terms());
                self.settle(&content(name));
            }
            Move::Select(_, chosen) => {
                for option in chosen.iter().filter_map(|index| control.options.get(*index)) {
                    self.settle(&content(&format!("{} {}", option.label, option.value)));
                }
            }
            _ => {}
        }
        // A day in a calendar stands for a whole date.
        if skill == Skill::Choose && control.is_pressable() {
            self.open.retain(|entry| !dates::is_part(&entry.word.term.base, &situation.item.text));
        }
        self.note_control(scene, control);
    }

    /// `control` already has the value that was asked for.
    pub fn note_state(&mut self, scene: &Scene, control: &Control) {
        self.has_given_value |= !control.is_pressable();
        self.note_control(scene, control);
    }

    /// A control stands for the words of its label and its place, but not for those of the choice beside it.
    fn note_control(&mut self, scene: &Scene, control: &Control) {
        let profile = Profile::new(scene, control, None);
        let is_beside = |choice: &str| {
            let mut radios = scene.usable().filter(|it| it.role == Role::Radio);
            radios.any(|it| it.container == control.container && it.label() == choice)
        };
        self.open.retain(|entry| {
            let reach = match &entry.choice {
                Some(choice) if is_beside(choice) => Place::Hint,
                Some(_) => Place::Record,
                None => Place::Section,
            };
            profile.sight(&entry.word.term, Sighting::NONE).place > reach
        });
    }

    fn settle(&mut self, terms: &[Term]) {
        self.open.retain(|entry| entry.word.term.found_in(terms) == 0.0);
    }

    pub fn shortfall(&self) -> Option<Fault> {
        let left_out = |entry: &Entry| match (&entry.choice, entry.word.is_name) {
            (Some(choice), is_name) if self.has_given_value || is_name && self.has_sent => {
                Some(choice.clone())
            }
            (None, true) if self.has_given_value && !entry.is_mentioned => {
                Some(entry.word.term.base.clone())
            }
            _ => None,
        };
        let what = self.open.iter().find_map(left_out)?;
        let message = format!("the step also says {what:?}, and nothing was done about that");
        Some(Fault::new(FaultKind::NotUnderstood, message).with_help("give it a step of its own"))
    }
}

/// The values that a control offers or holds, and whether each is in force.
fn choices(control: &Control) -> Vec<(&str, bool)> {
    let options = control.options.iter().map(|option| (option.label.as_str(), option.selected));
    let own = match control.checked {
        Some(checked) => Some((control.label(), checked)),
        None if control.role == Role::Option => Some((control.label(), false)),
        None if control.role == Role::Button
            && control.words().len() > 1
            && !control.submits
            && !control.commits() =>
        {
            Some((control.label(), false))
        }
        None => control.is_field().then(|| (control.held(), true)),
    };
    options.chain(own).collect()
}
