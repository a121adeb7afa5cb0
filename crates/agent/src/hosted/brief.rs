//! What a model is shown of a page: as much as fits, each part under a key.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use surefoot_deciders::{MOST_CHOICES, Model, Profile, estimate_tokens};
use surefoot_domain::observation::{
    Container, ContainerId, ContainerKind, Control, FieldValue, Observation, TextBlock, TextKind,
};
use surefoot_domain::report::Fault;
use surefoot_domain::text::shorten;
use surefoot_domain::values::{self, Values};

use super::history;
use super::task::{Task, is_small, room, too_long};
use crate::budget::{Part, select};
use crate::describe::record_text;
use crate::language::terms::content;

/// Leaves room in one question for some lines of text, and for "none".
const MOST_CONTROLS: usize = MOST_CHOICES - 25;
const MOST_OPTIONS: usize = 12;
const LONGEST_LINE: usize = 400;
/// With less than this, nothing useful of a page can be shown.
const LEAST_TOKENS: usize = 60;

pub struct Brief<'a> {
    /// The keys are `e1`, `e2` and so on, which are also the numbers on a picture.
    pub controls: Vec<(String, &'a Control)>,
    /// With each line's index in the observation.
    pub lines: Vec<(String, usize)>,
    pub regions: Vec<(String, &'a Container)>,
    pub evidence: Value,
}

/// The fullest brief for which `request` makes something that `model` has room for.
/// `request` also gives the tokens of what it made.
pub fn fit<'a, T>(
    task: &Task<'a>,
    model: &Model,
    has_picture: bool,
    request: impl Fn(&Brief<'a>) -> (T, usize),
) -> Result<(Brief<'a>, T), Fault> {
    let writer = Writer { task, seen: task.situation.observation, is_small: is_small(model) };
    let cost = |entry: Value| estimate_tokens(&entry.to_string()) + 4;
    let of_controls: Vec<_> =
        writer.seen.controls.iter().map(|it| cost(writer.control(it))).collect();
    let of_lines: Vec<_> = writer.seen.texts.iter().map(|it| cost(writer.line(it))).collect();
    let room = room(model, has_picture);
    let mut budget = room.min(of_controls.iter().chain(&of_lines).sum());
    loop {
        let least =
            if of_controls.len() > MOST_CONTROLS { budget.div_ceil(MOST_CONTROLS) } else { 0 };
        let brief = writer.brief(budget, |part| match part {
            Part::Control(index) => of_controls[index].max(least),
            Part::Line(index) => of_lines[index],
        });
        let (made, tokens) = request(&brief);
        if tokens <= room {
            return Ok((brief, made));
        }
        budget = budget * room / tokens * 9 / 10;
        if budget < LEAST_TOKENS {
            return Err(too_long(model));
        }
    }
}

struct Writer<'t, 'a> {
    task: &'t Task<'a>,
    seen: &'a Observation,
    is_small: bool,
}

impl<'a> Writer<'_, 'a> {
    fn brief(&self, budget: usize, cost: impl Fn(Part) -> usize) -> Brief<'a> {
        let (seen, situation) = (self.seen, self.task.situation);
        let selection = select(seen, &situation.item.text, budget, cost);
        let controls: Vec<_> = (selection.controls.iter().zip(1..))
            .map(|(index, number)| (format!("e{number}"), &seen.controls[*index]))
            .collect();
        let lines: Vec<_> = selection
            .lines
            .iter()
            .zip(1..)
            .map(|(index, number)| (format!("t{number}"), *index))
            .collect();
        let innermost = (controls.iter().map(|(_, control)| control.container))
            .chain(lines.iter().map(|(_, index)| seen.texts[*index].container));
        let regions: BTreeSet<_> =
            innermost.flat_map(|id| self.regions(id)).map(|id| id.0).collect();
        let regions: Vec<_> = regions
            .into_iter()
            .map(|id| (format!("s{id}"), &seen.containers[id as usize]))
            .collect();

        let mut evidence = Entry::default();
        evidence.text("url", &seen.url, 200).text("title", &seen.title, 100);
        evidence.put("status", seen.status.filter(|status| *status >= 400).map(Value::from));
        let dialog = seen.dialog.as_ref();
        evidence.put(
            "dialog",
            dialog.map(|it| json!({ "kind": it.kind, "message": shorten(&it.message, 300) })),
        );
        if self.task.profile() >= Profile::Semantic {
            evidence.put(
                "regions",
                Some(regions.iter().map(|(key, it)| (key, self.region(it))).collect()),
            );
        }
        evidence.put(
            "controls",
            Some(controls.iter().map(|(key, it)| (key, self.control(it))).collect()),
        );
        let text = lines.iter().map(|(key, index)| (key, self.line(&seen.texts[*index])));
        evidence.put("text", Some(text.collect()));
        evidence.put(
            "omitted",
            selection.omission().map(|it| json!(format!("{it}; scrolling shows others"))),
        );
        evidence.put("named_values", Some(named_values(situation.values)));
        if self.task.profile() >= Profile::History {
            evidence.put(
                "actions",
                Some(history::recent(situation, if self.is_small { 3 } else { 12 })),
            );
        }
        Brief { controls, lines, regions, evidence: evidence.0.into() }
    }

    fn control(&self, control: &Control) -> Value {
        let mut entry = Entry::default();
        entry.text("role", control.role.as_str(), 20).text("name", control.label(), 100);
        let options = shortlist(control, &self.task.situation.item.text, MOST_OPTIONS);
        let labels = options.iter().map(|index| shorten(&control.options[*index].label, 60));
        entry.put("options", Some(labels.collect()));
        entry.flag("more_options", control.options.len() > options.len());
        if self.task.profile() >= Profile::History {
            entry.put(
                "value",
                control.value.as_ref().map(|value| match value {
                    FieldValue::Text(text) => json!(shorten(text, 120)),
                    // Shown as empty, it would be typed again.
                    FieldValue::Secret { filled: true } => json!("(filled; hidden)"),
                    FieldValue::Secret { filled: false } => json!(""),
                }),
            );
            entry
                .put("checked", control.checked.map(Value::from))
                .flag("selected", control.selected);
            entry.text("in", &record_text(self.seen, control), 100);
        }
        if self.task.profile() >= Profile::Semantic {
            self.structure(control, &mut entry);
        }
        entry.0.into()
    }

    fn structure(&self, control: &Control, entry: &mut Entry) {
        let other =
            |text: &'_ str| if text == control.label() { String::new() } else { text.to_owned() };
        entry.text("caption", &other(&control.caption), 60);
        entry.text("description", &other(&control.description), 80);
        let input_type =
            control.input_type.as_deref().filter(|kind| !["text", "select"].contains(kind));
        entry.text("type", input_type.filter(|_| control.value.is_some()).unwrap_or_default(), 20);
        let href = control.href.as_deref().and_then(|href| url::Url::parse(href).ok());
        entry.text("to", href.as_ref().map_or("", |url| url.path()), 60);
        entry.put("region", self.regions(control.container).next().map(key_of));
        entry.put("submits", control.form.filter(|_| control.submits).map(key_of));
        entry.put("expanded", control.expanded.map(Value::from));
        entry.text("invalid", control.invalid.as_deref().unwrap_or_default(), 100);
        entry.flag("required", control.required).flag("disabled", control.disabled);
        entry.flag("read_only", control.read_only).flag("behind_dialog", control.inert);
        let held = self.task.situation.values.iter().find(|(_, value)| {
            matches!((value, &control.value), (values::Value::Plain(given), Some(FieldValue::Text(held))) if given == held)
        });
        entry.put("holds", held.map(|(name, _)| json!(format!("${{{name}}}"))));
    }

    fn line(&self, line: &TextBlock) -> Value {
        let text = shorten(&line.text, LONGEST_LINE);
        if self.task.profile() < Profile::Semantic || line.kind == TextKind::Plain {
            return json!(text);
        }
        json!({ "kind": line.kind, "text": text })
    }

    /// From the inside out. Rows and cards are told with each control instead.
    fn regions(
        &self,
        innermost: Option<ContainerId>,
    ) -> impl Iterator<Item = ContainerId> + use<'a> {
        let is_region = |container: &Container| match container.kind {
            ContainerKind::Form | ContainerKind::Dialog | ContainerKind::Navigation => true,
            ContainerKind::Row | ContainerKind::Card => false,
            _ => !container.label.is_empty() || container.scroll.is_some(),
        };
        self.seen.ancestry(innermost).filter(move |(_, it)| is_region(it)).map(|(id, _)| id)
    }

    fn region(&self, region: &Container) -> Value {
        let mut entry = Entry::default();
        entry.put("kind", Some(json!(region.kind))).text("name", &region.label, 60);
        entry.put("region", self.regions(region.parent).next().map(key_of));
        entry.0.into()
    }
}

fn key_of(region: ContainerId) -> Value {
    json!(format!("s{}", region.0))
}

/// The indices of up to `most` options, those that share words with `step` first.
pub fn shortlist(control: &Control, step: &str, most: usize) -> Vec<usize> {
    let options = &control.options;
    let mut indices: Vec<_> =
        (0..options.len()).filter(|index| !options[*index].disabled).collect();
    if indices.len() > most {
        let step = content(step);
        indices.sort_by_cached_key(|index| {
            let terms = content(&options[*index].label);
            std::cmp::Reverse(terms.iter().filter(|term| term.found_in(&step) > 0.0).count())
        });
        indices.truncate(most);
        indices.sort_unstable();
    }
    indices
}

fn named_values(values: &Values) -> Value {
    let shown = |value: &values::Value| match value {
        values::Value::Plain(text) => shorten(text, 80),
        values::Value::Secret(_) => "(a secret; hidden)".to_owned(),
        values::Value::File(_) => "(a file)".to_owned(),
    };
    let given = values.iter().filter(|(name, _)| *name != Values::RUN_ID);
    given.map(|(name, value)| (name, shown(value))).collect()
}

/// An object that leaves out what is empty or false.
#[derive(Default)]
struct Entry(Map<String, Value>);

impl Entry {
    fn put(&mut self, name: &str, value: Option<Value>) -> &mut Self {
        if let Some(value) = value.filter(|value| *value != json!([]) && *value != json!({})) {
            self.0.insert(name.to_owned(), value);
        }
        self
    }

    fn text(&mut self, name: &str, text: &str, longest: usize) -> &mut Self {
        self.put(name, (!text.is_empty()).then(|| json!(shorten(text, longest))))
    }

    fn flag(&mut self, name: &str, is_set: bool) -> &mut Self {
        self.put(name, is_set.then_some(Value::Bool(true)))
    }
}
