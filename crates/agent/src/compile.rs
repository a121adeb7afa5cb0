//! Turns a planner's move into a browser primitive, admitting only values that the Scenario holds.

use std::collections::HashSet;

use surefoot_domain::action::{Action, Typed};
use surefoot_domain::observation::{Control, Observation};
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::values::{Secret, Value, ValueError, Values};
use url::Url;

use crate::checklist::Item;
use crate::language::lexicon::Kind;
use crate::language::terms::{content, has};
use crate::language::{dates, name_terms};
use crate::plan::{Move, Text};

pub struct Compiler<'a> {
    pub item: &'a Item,
    pub values: &'a Values,
    pub observation: &'a Observation,
    /// Addresses that pages of this attempt have had or linked to.
    pub offered_urls: &'a HashSet<String>,
    pub month_first: bool,
}

impl Compiler<'_> {
    pub fn compile(&self, planned: &Move) -> Result<Action, Fault> {
        let control = planned.target().and_then(|target| self.observation.control(target));
        Ok(match planned.clone() {
            Move::Click(target, kind) => Action::Click { target, kind },
            Move::Hover(target) => Action::Hover { target },
            Move::Focus(target) => Action::Focus { target },
            Move::Fill(target, text) => Action::Fill { target, text: self.admit(&text, control)? },
            Move::Select(target, options) => Action::Select { target, options },
            Move::SetChecked(target, checked) => Action::SetChecked { target, checked },
            Move::Press(target, keys) => {
                let is_said = self.item.text.replace(' ', "").contains(&keys);
                if !is_said && !["Enter", "Escape", "Tab", "ArrowDown"].contains(&keys.as_str()) {
                    return Err(not_admitted(&keys));
                }
                Action::Press { target, keys }
            }
            Move::Scroll(pane, direction) => Action::Scroll { pane, direction },
            Move::Drag(from, to) => Action::Drag { from, to },
            Move::Upload(target, name) => match self.values.get(&name) {
                Some(Value::File(path)) => Action::Upload { target, files: vec![path.clone()] },
                _ => {
                    return Err(Fault::new(
                        FaultKind::MissingInput,
                        format!("`{name}` is not a declared file"),
                    ));
                }
            },
            Move::Visit(address) => {
                let is_admitted =
                    self.item.text.contains(&address) || self.offered_urls.contains(&address);
                let url = Url::parse(&self.observation.url).and_then(|here| here.join(&address));
                Action::Navigate {
                    url: url
                        .ok()
                        .filter(|_| is_admitted)
                        .ok_or_else(|| not_admitted(&address))?
                        .into(),
                }
            }
            Move::Back => Action::Back,
            Move::Forward => Action::Forward,
            Move::Reload => Action::Reload,
            Move::Answer { accept, text } => Action::AnswerDialog {
                accept,
                text: text.map(|text| self.admit(&text, None)).transpose()?,
            },
            Move::SwitchTab(tab) => Action::SwitchTab { tab },
            Move::CloseTab(tab) => Action::CloseTab { tab },
        })
    }

    fn admit(&self, text: &Text, field: Option<&Control>) -> Result<Typed, Fault> {
        let plain = match text {
            Text::Empty => String::new(),
            Text::Count => self.item.times().to_string(),
            Text::Words(words) if !self.item.sentence.contains(words) => {
                return Err(not_admitted(words));
            }
            Text::Words(words) => {
                // A secret stays `${name}` in a sentence, and typing that would be no use to anyone.
                if let Some(secret) = self
                    .values
                    .secrets()
                    .find(|secret| words.contains(&format!("${{{}}}", secret.name)))
                {
                    let message =
                        format!("the secret `{}` can only be typed on its own", secret.name);
                    return Err(Fault::new(FaultKind::Policy, message));
                }
                words.clone()
            }
            Text::Named(name) => match self.values.get(name) {
                Some(Value::Plain(text)) => text.clone(),
                Some(Value::Secret(secret)) => return self.admit_secret(secret, field),
                Some(Value::File(_)) | None => {
                    return Err(Fault::new(
                        FaultKind::MissingInput,
                        ValueError::Missing(name.clone()).to_string(),
                    ));
                }
            },
        };
        let native = field.and_then(|field| {
            dates::for_field(field.input_type.as_deref()?, &plain, self.month_first).or_else(|| {
                dates::in_pattern(&format!("{} {}", field.name, field.description), &plain)
            })
        });
        Ok(Typed::Plain(native.unwrap_or(plain)))
    }

    /// A secret goes into a password field, or a field that its name or the step names, and nowhere else.
    fn admit_secret(&self, secret: &Secret, field: Option<&Control>) -> Result<Typed, Fault> {
        let name = name_terms(&secret.name);
        let step = content(&self.item.text);
        let is_mentioned = self.item.text.contains(&format!("${{{}}}", secret.name))
            || name.iter().any(|term| term.found_in(&step) > 0.0);
        let is_meant = field.map_or(is_mentioned, |field| {
            let label =
                content(&format!("{} {} {}", field.label(), field.caption, field.description));
            let all = [label.clone(), content(&field.hints)].concat();
            field.input_type.as_deref() == Some("password")
                || name.iter().any(|term| term.found_in(&all) > 0.0 && !term.is(Kind::Generic))
                || secret.totp && (has(&all, Kind::OneTimeCode) || label.is_empty())
                || has(&name, Kind::Identity)
                    && !has(&name, Kind::Password)
                    && has(&all, Kind::Identity)
                || is_mentioned
                    && !label.is_empty()
                    && label.iter().all(|term| term.found_in(&step) > 0.0)
        });
        if is_meant {
            return Ok(Typed::Secret(secret.clone()));
        }
        let field = field.map_or_else(|| "this prompt".to_owned(), ToString::to_string);
        let fault = Fault::new(
            FaultKind::Policy,
            format!("the secret `{}` is not meant for {field}", secret.name),
        );
        Err(fault.with_help("if it is, give that field's whole label in the step"))
    }
}

fn not_admitted(text: &str) -> Fault {
    Fault::new(
        FaultKind::Policy,
        format!("the decider asked for {text:?}, which the Scenario does not hold"),
    )
}
