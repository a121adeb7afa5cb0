//! Replaces the content of a field by the means that its kind needs, and reads it back.

use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::json;
use surefoot_domain::action::{ClickKind, Refusal, Typed};
use surefoot_domain::effect::Mismatch;
use surefoot_domain::values::Secret;

use super::Hand;
use super::obstacle::{Stop, patiently};
use super::pointer::Point;
use super::target::Target;
use super::totp::Seed;
use super::typing::Typist;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FieldKind {
    Line,
    Password,
    Number,
    Lines,
    Editor,
    /// A date, a time, a colour or a range.
    Native,
    Slider,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Field {
    pub(super) kind: FieldKind,
    origin: String,
    focused: bool,
    pub(super) max_length: Option<usize>,
    /// How many boxes of a code begin here, itself included.
    pub(super) boxes: usize,
}

impl Hand<'_> {
    pub(super) async fn fill(
        &self,
        target: &Target,
        typed: &Typed,
    ) -> Result<Option<Mismatch>, Stop> {
        let field: Field = patiently(|| target.step("inspectField", json!({}))).await?;
        match typed {
            Typed::Plain(text) => self.enter(target, &field, text).await,
            Typed::Secret(secret) => {
                let text = self.unlock(secret, &field).await?;
                let mismatch = self.enter(target, &field, &text).await?;
                // Part of a secret is not recognised by the redactor, so none of it is shown.
                Ok(mismatch.map(|mismatch| Mismatch {
                    expected: format!("the secret `{}`", secret.name),
                    observed: match mismatch.observed.as_str() {
                        "" => "an empty field".into(),
                        _ => "something else".into(),
                    },
                }))
            }
        }
    }

    async fn unlock(&self, secret: &Secret, field: &Field) -> Result<String, Stop> {
        let name = secret.name.clone();
        if !secret.origins.iter().any(|origin| origin.as_str() == field.origin) {
            return Err(Stop::Refused(Refusal::SecretOrigin {
                name,
                origin: field.origin.clone(),
            }));
        }
        let content = secret.content.expose_secret();
        let text = if secret.totp {
            let seed = Seed::parse(content).ok_or_else(|| {
                Stop::unsuitable(format!(
                    "the secret `{name}` is not a TOTP seed; give the Base32 key that the site showed"
                ))
            })?;
            seed.fresh_code().await
        } else {
            content.to_owned()
        };
        self.page.hide_secret(text.trim_end_matches(['\r', '\n']));
        Ok(text)
    }

    async fn enter(
        &self,
        target: &Target,
        field: &Field,
        text: &str,
    ) -> Result<Option<Mismatch>, Stop> {
        let text = field.admit(text)?;
        let point = self.reach(target).await?;
        match field.kind {
            FieldKind::Native => return self.set_native(target, &text).await,
            FieldKind::Slider => return self.slide(target, &text).await,
            // A click in an editor could land on a link or a widget in its text.
            FieldKind::Editor => {}
            _ => {
                if let Some(point) = point.filter(|_| !field.focused) {
                    self.click_to_focus(target, point).await?;
                }
            }
        }
        Typist::new(self, target, field, &text).run().await
    }

    /// Whether it worked is left to the check of the focus that follows.
    async fn click_to_focus(&self, target: &Target, point: Point) -> Result<(), Stop> {
        let clicked = self.click_at(target, point, ClickKind::Single).await;
        self.set_sent(false);
        match clicked {
            Ok(_) | Err(Stop::Obstacle(_)) => Ok(()),
            Err(stop) => Err(stop),
        }
    }

    async fn set_native(&self, target: &Target, text: &str) -> Result<Option<Mismatch>, Stop> {
        let read: Mismatch =
            self.scripted_input(target, "setNative", json!({ "text": text })).await?;
        Ok((read.expected != read.observed).then_some(read))
    }
}

impl Field {
    /// The text as this field can take it.
    fn admit(&self, text: &str) -> Result<String, Stop> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if matches!(self.kind, FieldKind::Lines | FieldKind::Editor) {
            return Ok(text);
        }
        // A file or a YAML block ends in a line break, which here would submit the form.
        let line = text.trim_end_matches('\n');
        if line.contains('\n') {
            return Err(Stop::unsuitable("it takes one line, and the text has several"));
        }
        if self.kind == FieldKind::Number {
            let number = line.trim();
            if !number.is_empty() && !number.parse().is_ok_and(f64::is_finite) {
                return Err(Stop::unsuitable("it takes a number, as in 1250.5"));
            }
            return Ok(number.to_owned());
        }
        if self.max_length == Some(1) && self.boxes > 1 {
            let fits = line.chars().count() <= self.boxes;
            let code = if fits { line.to_owned() } else { line.replace([' ', '-'], "") };
            if code.chars().count() > self.boxes {
                let boxes = self.boxes;
                return Err(Stop::unsuitable(format!(
                    "the text is too long for its {boxes} boxes"
                )));
            }
            return Ok(code);
        }
        Ok(line.to_owned())
    }
}
