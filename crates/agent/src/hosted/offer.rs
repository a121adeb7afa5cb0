//! The moves that a model may choose among, by operation. Nothing else is ever carried out.

use indexmap::IndexMap;
use surefoot_deciders::MOST_CHOICES;
use surefoot_domain::action::{ClickKind, Direction};
use surefoot_domain::observation::{
    ContainerKind, Control, ControlId, DialogKind, FieldValue, Role, Scrollable,
};
use surefoot_domain::text::shorten;
use surefoot_domain::values::Value;

use super::brief::{Brief, shortlist};
use super::claim::names;
use super::typeable;
use crate::describe::control_in_place;
use crate::guard::refuse_repeat;
use crate::language::intent::Intent;
use crate::language::lexicon::Kind;
use crate::language::terms::{content, has};
use crate::plan::{Move, Situation, Skill, Text};

/// Each question also has "none".
const MOST_TARGETS: usize = MOST_CHOICES - 1;
/// A page may listen for the pointer on plain text, so lines that the step mentions are targets too.
const MOST_LINES: usize = 12;

#[derive(Clone)]
pub struct Target {
    pub key: String,
    pub description: String,
    /// The text of a `Fill`, the file of an `Upload` and the end of a `Drag` are still to be chosen.
    pub planned: Move,
}

/// A control, a line or a region.
#[derive(Clone)]
pub struct Place {
    pub key: String,
    pub description: String,
    pub id: ControlId,
}

#[derive(Default)]
pub struct Offer {
    /// None is empty.
    pub targets: IndexMap<&'static str, Vec<Target>>,
    pub destinations: Vec<Place>,
    pub files: Vec<String>,
}

impl Offer {
    pub fn new(situation: &Situation, brief: &Brief) -> Self {
        Builder { situation, brief, follows_edits: false, offer: Self::default() }.build()
    }

    /// For the end of a plan that sets fields first, which may enable a button or allow a new write.
    pub fn after_edits(situation: &Situation, brief: &Brief) -> Self {
        Builder { situation, brief, follows_edits: true, offer: Self::default() }.build()
    }

    pub fn find(&self, operation: &str, key: &str) -> Option<&Target> {
        self.targets.get(operation)?.iter().find(|target| target.key == key)
    }
}

struct Builder<'a> {
    situation: &'a Situation<'a>,
    brief: &'a Brief<'a>,
    follows_edits: bool,
    offer: Offer,
}

impl Builder<'_> {
    fn build(mut self) -> Offer {
        if self.situation.observation.dialog.is_some() {
            self.answers();
        } else {
            self.pointing();
            self.fields();
            self.options();
            self.moving_about();
        }
        self.offer
    }

    fn add(&mut self, operation: &'static str, key: &str, description: &str, planned: Move) {
        let Situation { item, history, first_turn, observation, .. } = *self.situation;
        if !self.follows_edits
            && refuse_repeat(item, history, first_turn, observation, &planned).is_err()
        {
            return;
        }
        let targets = self.offer.targets.entry(operation).or_default();
        if targets.len() < MOST_TARGETS && targets.iter().all(|target| target.key != key) {
            targets.push(Target {
                key: key.to_owned(),
                description: description.to_owned(),
                planned,
            });
        }
    }

    fn add_each(
        &mut self,
        operation: &'static str,
        places: &[Place],
        planned: impl Fn(ControlId) -> Move,
    ) {
        for place in places {
            self.add(operation, &place.key, &place.description, planned(place.id));
        }
    }

    fn controls(&self, is_wanted: impl Fn(&Control) -> bool) -> Vec<Place> {
        let usable = self.brief.controls.iter().filter(|(_, control)| {
            !control.inert && (!control.disabled || self.follows_edits) && is_wanted(control)
        });
        let place = |(key, control): &(String, &Control)| Place {
            key: key.clone(),
            description: control_in_place(self.situation.observation, control),
            id: control.id,
        };
        usable.map(place).collect()
    }

    fn mentioned_lines(&self) -> Vec<Place> {
        let seen = self.situation.observation;
        let step = content(&self.situation.item.text);
        let mentioned = self.brief.lines.iter().filter(|(_, index)| {
            let line = &seen.texts[*index];
            // A control's own text would be a way round what is known of that control.
            let is_its_text = |it: &Control| {
                it.id == line.handle || it.line as usize == *index && line.text.contains(it.label())
            };
            content(&line.text).iter().any(|term| term.found_in(&step) > 0.0)
                && !seen.controls.iter().any(is_its_text)
        });
        let place = |(key, index): &(String, usize)| Place {
            key: key.clone(),
            description: format!("the text {:?}", shorten(&seen.texts[*index].text, 60)),
            id: seen.texts[*index].handle,
        };
        mentioned.take(MOST_LINES).map(place).collect()
    }

    fn asks(&self, is_it: impl Fn(&Intent) -> bool) -> bool {
        self.situation.item.readings().iter().flatten().any(is_it)
    }

    fn pointing(&mut self) {
        let lines = self.mentioned_lines();
        let all = [self.controls(|_| true), lines.clone()].concat();
        let pressed = self.controls(|it| {
            let opens_picker = it.read_only || it.has_popup || it.role == Role::Combobox;
            it.checked.is_none()
                && it.options.is_empty()
                && it.role != Role::File
                && (it.value.is_none() || opens_picker)
        });
        self.add_each("click", &[pressed, lines].concat(), Move::click);
        for (operation, kind) in
            [("double_click", ClickKind::Double), ("right_click", ClickKind::Right)]
        {
            if self.asks(
                |intent| matches!(intent, Intent::Press { kind: asked, .. } if *asked == kind),
            ) {
                self.add_each(operation, &all, |id| Move::Click(id, kind));
            }
        }
        let hovered =
            match self.asks(|intent| matches!(intent, Intent::Hover(_) | Intent::Unfold(_))) {
                true => all.clone(),
                false => self.controls(|it| it.has_popup && it.value.is_none()),
            };
        self.add_each("hover", &hovered, Move::Hover);

        if self.asks(|intent| matches!(intent, Intent::Drag { .. })) {
            self.add_each("drag", &all, |id| Move::Drag(id, id));
        } else {
            self.add_each("drag", &self.controls(|it| it.draggable), |id| Move::Drag(id, id));
        }
        if self.offer.targets.contains_key("drag") {
            let regions = self.brief.regions.iter().filter(|(_, it)| !it.label.is_empty());
            let regions = regions.map(|(key, it)| Place {
                key: key.clone(),
                description: format!("the region {:?}", shorten(&it.label, 60)),
                id: it.handle,
            });
            self.offer.destinations = regions.chain(all).take(MOST_TARGETS).collect();
        }
    }

    fn fields(&mut self) {
        let takes_text = |it: &Control| {
            it.value.is_some()
                && !it.read_only
                && it.role != Role::File
                && it.input_type.as_deref() != Some("select")
        };
        let is_filled = |it: &Control| match &it.value {
            Some(FieldValue::Text(text)) => !text.is_empty(),
            value => *value == Some(FieldValue::Secret { filled: true }),
        };
        self.add_each("fill", &self.controls(takes_text), |id| Move::Fill(id, Text::Empty));
        let sendable = self.controls(|it| takes_text(it) && (self.follows_edits || is_filled(it)));
        self.add_each("enter", &sendable, Move::enter);
        let (off, on) = (
            self.controls(|it| it.checked == Some(false)),
            self.controls(|it| it.checked == Some(true) && it.role != Role::Radio),
        );
        self.add_each("check", &off, |id| Move::SetChecked(id, true));
        self.add_each("uncheck", &on, |id| Move::SetChecked(id, false));

        let files =
            self.situation.values.iter().filter(|(_, value)| matches!(value, Value::File(_)));
        self.offer.files = files.map(|(name, _)| name.to_owned()).take(MOST_TARGETS).collect();
        if !self.offer.files.is_empty() {
            let openers = self.controls(|it| {
                it.role == Role::File
                    || matches!(it.role, Role::Button | Role::Clickable) && !it.submits
            });
            self.add_each("upload", &openers, |id| Move::Upload(id, String::new()));
        }
    }

    fn options(&mut self) {
        let brief = self.brief;
        let lists = brief
            .controls
            .iter()
            .filter(|(_, it)| !it.options.is_empty() && !it.inert && !it.disabled);
        let each = (MOST_TARGETS / lists.clone().count().max(1)).clamp(1, 40);
        // An input may be what names the option.
        let inputs = typeable::likely(self.situation).into_iter();
        let said = inputs.filter_map(|text| typeable::plain(self.situation, &text));
        let said = said.fold(self.situation.item.text.clone(), |all, text| format!("{all} {text}"));
        for (key, control) in lists {
            for index in shortlist(control, &said, each) {
                let option = &control.options[index];
                if !option.selected {
                    let description = format!("{:?} in {control}", shorten(&option.label, 60));
                    self.add(
                        "select",
                        &format!("{key}_{index}"),
                        &description,
                        choose(control, index),
                    );
                }
            }
        }
    }

    fn moving_about(&mut self) {
        let (situation, brief) = (self.situation, self.brief);
        let seen = situation.observation;
        let panes = brief.regions.iter().filter_map(|(key, it)| {
            Some((
                key.as_str(),
                format!("the pane {:?}", shorten(&it.label, 60)),
                Some(it.handle),
                it.scroll?,
            ))
        });
        for (key, description, pane, Scrollable { top, max }) in
            [("page", "the page".to_owned(), None, seen.scroll)].into_iter().chain(panes)
        {
            if top + 1.0 < max {
                self.add("scroll_down", key, &description, Move::Scroll(pane, Direction::Down));
            }
            if top >= 1.0 {
                self.add("scroll_up", key, &description, Move::Scroll(pane, Direction::Up));
            }
        }
        if situation
            .history
            .iter()
            .any(|turn| turn.effect().is_some_and(|it| it.navigated.is_some()))
        {
            self.add("navigate", "back", "the page before", Move::Back);
        }
        if seen
            .containers
            .iter()
            .any(|it| matches!(it.kind, ContainerKind::Dialog | ContainerKind::Menu))
        {
            self.add("press_key", "escape", "Escape", Move::Press(None, "Escape".to_owned()));
        }
        for intent in situation.item.readings().iter().flatten() {
            match intent {
                Intent::Back => self.add("navigate", "back", "the page before", Move::Back),
                Intent::Forward => self.add("navigate", "forward", "the page after", Move::Forward),
                Intent::Reload => self.add("navigate", "reload", "this page again", Move::Reload),
                Intent::Visit(url) => {
                    self.add("navigate", "address", url, Move::Visit(url.clone()))
                }
                Intent::Key { keys, .. } => {
                    self.add("press_key", "keys", keys, Move::Press(None, keys.clone()))
                }
                _ => {}
            }
        }
        for tab in seen.tabs.iter().filter(|_| seen.tabs.len() > 1) {
            let key = format!("tab{}", tab.id.0);
            let description = format!("{:?} at {}", shorten(&tab.title, 60), shorten(&tab.url, 80));
            match tab.active {
                true => self.add("close_tab", &key, &description, Move::CloseTab(tab.id)),
                false => self.add("switch_tab", &key, &description, Move::SwitchTab(tab.id)),
            }
        }
    }

    fn answers(&mut self) {
        let situation = self.situation;
        let answer = |accept, text| Move::Answer { accept, text };
        self.add("answer_dialog", "accept", "accept it", answer(true, None));
        self.add("answer_dialog", "dismiss", "dismiss it", answer(false, None));
        if situation.observation.dialog.as_ref().is_none_or(|it| it.kind != DialogKind::Prompt) {
            return;
        }
        // A prompt has no label to hold a secret against, so the step must name the secret.
        let may_go = |text: &Text| match (text, typeable::plain(situation, text)) {
            (Text::Named(name), None) => situation.item.text.contains(name.as_str()),
            _ => true,
        };
        for (text, number) in typeable::likely(situation).into_iter().filter(may_go).zip(1..) {
            let description = format!("accept it with {}", typeable::describe(situation, &text));
            self.add(
                "answer_dialog",
                &format!("accept_{number}"),
                &description,
                answer(true, Some(text)),
            );
        }
    }
}

/// A list that takes several options keeps those that it has.
pub fn choose(list: &Control, index: usize) -> Move {
    let kept = |at: &usize| *at == index || list.multiple && list.options[*at].selected;
    Move::Select(list.id, (0..list.options.len()).filter(kept).collect())
}

/// Decided here, because a write that fails under a skill that ticks nothing would fail no run.
pub fn skill_of(situation: &Situation, planned: &Move) -> Skill {
    let Situation { item, observation: seen, .. } = *situation;
    let control = planned.target().and_then(|target| seen.control(target));
    let asked = |is_it: fn(&Intent) -> bool| match item.readings().iter().flatten().any(is_it) {
        true => Skill::Gesture,
        false => Skill::LookAround,
    };
    match (planned, control) {
        (Move::Fill(..) | Move::Upload(..), _) => Skill::FillForm,
        (Move::Select(..) | Move::SetChecked(..), _) => Skill::Choose,
        (Move::Scroll(..), _) => asked(|it| matches!(it, Intent::Scroll { .. })),
        (Move::Hover(_), _) => asked(|it| matches!(it, Intent::Hover(_) | Intent::Unfold(_))),
        (Move::Back, _) => asked(|it| matches!(it, Intent::Back | Intent::Open(_))),
        (Move::Answer { .. }, _) => Skill::Confirm,
        (Move::Press(None, keys), _) if keys == "Escape" && !item.text.contains("Esc") => {
            if has(&content(&item.text), Kind::Dismiss) { Skill::Gesture } else { Skill::Dismiss }
        }
        (Move::Press(..), Some(field)) if field.role == Role::Searchbox => Skill::Search,
        (Move::Press(..), Some(_)) => Skill::Submit,
        (Move::Click(..), Some(control)) if only_closes_a_layer(situation, control) => {
            Skill::Dismiss
        }
        (Move::Click(..), Some(control)) if control.submits => Skill::Submit,
        (Move::Click(..), Some(control)) if control.href.is_some() => Skill::Open,
        (Move::Click(..), _) => Skill::Press,
        _ => Skill::Gesture,
    }
}

fn only_closes_a_layer(situation: &Situation, control: &Control) -> bool {
    let (label, step) = (content(control.label()), &situation.item.text);
    let closes = |terms: &[_]| has(terms, Kind::Dismiss) || has(terms, Kind::DeclineConsent);
    let mut around = situation.observation.ancestry(control.container);
    label.len() == 1
        && closes(&label)
        && !closes(&content(step))
        && !names(step, control)
        && around.any(|(_, it)| it.kind == ContainerKind::Dialog)
}
