//! From a number or a selector to the control that the caller means, or the reason why it is stale.

use surefoot_browser::ReadError;
use surefoot_domain::observation::{Control, ControlId};
use surefoot_domain::text::comparable;

use super::Window;
use crate::sessions::listing::{control_line, quoted};
use crate::sessions::{SessionError, Target};

pub(super) const READ: &str = "read";
const OPTIONS_NAMED: usize = 20;

impl Window {
    /// `verb` is for the message, as in "did not click [5]".
    pub(super) async fn locate(
        &mut self,
        verb: &str,
        target: &Target,
    ) -> Result<ControlId, SessionError> {
        let refuse = |reason: String| {
            let action = match target {
                Target::Number(number) => format!("{verb} [{number}]"),
                Target::Selector(selector) => format!("{verb} {selector:?}"),
            };
            SessionError::Refused { action, reason }
        };
        if let Some(dialog) = &self.seen.dialog {
            let message = quoted(&dialog.message, 200);
            return Err(refuse(format!(
                "a dialog is waiting for an answer: {message}; accept or dismiss it"
            )));
        }
        let number = match target {
            Target::Number(number) => *number,
            Target::Selector(selector) => {
                return self.select_one(selector, verb != READ).await?.map_err(refuse);
            }
        };
        let Some(id) = self.numbers.id(number) else {
            return Err(refuse(
                "no control has been given that number; take one from `state`".into(),
            ));
        };
        if let Some(control) = self.seen.control(id) {
            if !self.numbers.is_outdated(&self.seen, control) {
                return Ok(id);
            }
            let now = control_line(&self.seen, control, &mut self.numbers);
            return Err(refuse(format!(
                "the number is stale: the control has changed since it was shown, and \
                 is now {now}; if that is the one, repeat the command"
            )));
        }
        if self.seen.containers.iter().any(|container| container.handle == id) {
            return Ok(id);
        }
        Err(refuse(
            "the number is stale: the control is no longer on the page, or is hidden; \
             take a new one from `state`"
                .into(),
        ))
    }

    /// For an input, a selector means the control that its element is a part of, so that the guard
    /// knows what is being used.
    async fn select_one(
        &self,
        selector: &str,
        is_input: bool,
    ) -> Result<Result<ControlId, String>, SessionError> {
        let found =
            self.page.select(selector).await.map_err(|error| unreadable(error, selector))?;
        Ok(match found[..] {
            [one] => Ok(one.control.filter(|_| is_input).unwrap_or(one.element)),
            [] => Err("no visible element matches".to_owned()),
            _ => Err(format!("{} visible elements match; narrow it to one", found.len())),
        })
    }
}

pub(super) fn unreadable(error: ReadError, selector: &str) -> SessionError {
    match error {
        ReadError::Browser(error) => error.into(),
        _ => SessionError::usage(format!("{selector:?} is not a CSS selector")),
    }
}

/// The index of the option with that label or, failing that, that value or that label in any case.
pub(super) fn option_index(control: &Control, wanted: &str) -> Result<usize, String> {
    if control.options.is_empty() {
        return Err(
            "it is not a native select with options; click it, then click the option".into()
        );
    }
    let text = comparable(wanted);
    let options = || control.options.iter().enumerate();
    let by_label: Vec<_> = options().filter(|(_, it)| comparable(&it.label) == text).collect();
    let by_value = options().filter(|(_, it)| it.value == wanted).collect();
    let caseless =
        options().filter(|(_, it)| comparable(&it.label).to_lowercase() == text.to_lowercase());
    match [by_label, by_value, caseless.collect()]
        .iter()
        .find(|found| !found.is_empty())
        .map(Vec::as_slice)
    {
        Some([(index, _)]) => Ok(*index),
        Some(several) => {
            let values: Vec<_> =
                several.iter().take(OPTIONS_NAMED).map(|(_, it)| quoted(&it.value, 80)).collect();
            Err(format!(
                "several options read {wanted:?}; give one of the values {}",
                values.join(", ")
            ))
        }
        None => {
            let mut labels: Vec<_> = control.options.iter().map(|option| &option.label).collect();
            labels.sort_by_key(|label| !label.to_lowercase().contains(&text.to_lowercase()));
            let named: Vec<_> =
                labels.iter().take(OPTIONS_NAMED).map(|label| quoted(label, 80)).collect();
            let more = if labels.len() > OPTIONS_NAMED { ", …" } else { "" };
            Err(format!("it has no option {wanted:?}; there are {}{more}", named.join(", ")))
        }
    }
}
