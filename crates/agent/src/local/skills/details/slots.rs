//! A field of a form, with the words that a step may use for it and for its values.

use surefoot_domain::observation::{Control, Role};

use crate::language::dates;
use crate::language::lexicon::Kind;
use crate::language::terms::{Term, content, terms};
use crate::local::controls::ControlExt;
use crate::local::scene::Scene;

/// Prepositions that can be all that a step says of a label, as in "from Leeds to York".
const POINTERS: [&str; 5] = ["from", "to", "until", "by", "on"];

pub struct Slot<'a> {
    pub control: &'a Control,
    /// Each way in which it is labelled, small words included.
    labels: Vec<Vec<Term>>,
    /// For a toggle, what its group is called.
    group: Vec<Term>,
    options: Vec<Vec<Term>>,
}

impl<'a> Slot<'a> {
    pub fn new(scene: &Scene<'a>, control: &'a Control) -> Self {
        // What is in brackets, such as "(optional)", is no part of the name.
        let named = |text: &str| terms(text.split('(').next().unwrap_or_default());
        let labels = [&control.name, &control.caption, &control.description];
        let around = scene.seen.ancestry(control.container).take(3).flat_map(|(_, part)| {
            let first = scene.span(part).take(1).flat_map(|line| scene.line(line).to_vec());
            first.chain(content(&part.label))
        });
        Self {
            control,
            labels: labels
                .into_iter()
                .map(|text| named(text))
                .filter(|label| !label.is_empty())
                .collect(),
            group: if control.is_toggle() {
                around.chain(content(&control.hints)).collect()
            } else {
                Vec::new()
            },
            options: control
                .options
                .iter()
                .map(|option| {
                    content(option.label.split(['(', '–', '—', '·']).next().unwrap_or_default())
                })
                .collect(),
        }
    }

    /// From 0 to 1: how well `said` names it. `known` words of its label need not be said.
    pub fn named_by(&self, said: &[Term], known: &[Term]) -> f32 {
        let meant: Vec<_> = said.iter().filter(|term| !term.is_glue()).collect();
        let is_pointer = matches!(said, [only] if POINTERS.contains(&only.base.as_str()));
        let fit = |label: &Vec<Term>| {
            let is_in_it = if is_pointer {
                label.contains(&said[0])
            } else {
                !meant.is_empty() && meant.iter().all(|term| term.found_in(label) > 0.0)
            };
            let own: Vec<_> = label
                .iter()
                .filter(|term| !term.is_glue() || is_pointer && *term == &said[0])
                .collect();
            let credit = |term: &&Term| term.found_in(said).max(0.5 * term.found_in(known));
            let share = own.iter().map(credit).sum::<f32>() / own.len().max(1) as f32;
            if is_in_it && share > 0.3 { share } else { 0.0 }
        };
        self.labels.iter().map(fit).fold(0.0, f32::max)
    }

    pub fn is_in_group(&self, said: &[Term]) -> bool {
        let mut meant = said.iter().filter(|term| !term.is_glue()).peekable();
        meant.peek().is_some() && meant.all(|term| term.found_in(&self.group) > 0.0)
    }

    /// The one option that is just these words.
    pub fn option(&self, said: &[Term]) -> Option<usize> {
        let said: Vec<_> = said.iter().filter(|term| !term.is_glue()).cloned().collect();
        let is_it = |index: &usize| {
            let (label, option) = (&self.options[*index], &self.control.options[*index]);
            let all_in = |these: &[Term], those: &[Term]| {
                these.iter().all(|term| term.found_in(those) > 0.8)
            };
            let own: Vec<_> = label.iter().filter(|term| !term.is_glue()).cloned().collect();
            !said.is_empty() && !option.disabled && all_in(&said, &own) && all_in(&own, &said)
        };
        let mut fitting = (0..self.options.len()).filter(is_it);
        fitting.next().filter(|_| fitting.next().is_none())
    }

    /// Whether `text` has the shape that it asks for; `None` if it asks for none.
    pub fn suits(&self, text: &str, month_first: bool) -> Option<bool> {
        let says =
            |word: &str| self.labels.iter().any(|label| content(word)[0].found_in(label) > 0.9);
        let is_time = || dates::for_field("time", text, month_first).is_some();
        let is_date = || dates::date(text, month_first).is_some();
        match self.control.input_type.as_deref() {
            Some("email") => Some(text.contains('@')),
            Some("url") => Some(text.contains("://")),
            Some("date") => Some(is_date()),
            Some("time") => Some(is_time()),
            _ if matches!(self.control.role, Role::Spinbutton | Role::Slider) => {
                Some(text.parse::<f64>().is_ok())
            }
            _ if says("email") && text.contains('@') || says("date") && is_date() => Some(true),
            _ => None,
        }
    }

    /// What its label has in brackets, as in "Timeout (seconds)".
    pub fn unit(&self) -> Vec<Term> {
        self.control.label().split_once('(').map(|(_, unit)| content(unit)).unwrap_or_default()
    }

    pub fn has_unit(&self, said: &[Term]) -> bool {
        said.iter().any(|term| !term.is_number() && term.found_in(&self.unit()) > 0.8)
    }

    pub fn is_for_name(&self) -> bool {
        self.control.is_typed()
            && self.labels.first().is_some_and(|label| label.iter().all(|term| term.is(Kind::Name)))
    }
}
