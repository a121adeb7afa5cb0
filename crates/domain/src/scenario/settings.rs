//! Reads the parts of a Scenario that set up its run: policy, secrets, viewport and locale.

use std::path::Path;
use std::time::Duration;

use super::fields::Shape;
use super::node::Entry;
use super::source::beside;
use super::{Diagnostic, SecretDeclaration, SecretSource, Viewport, checks};
use crate::policy::{ActionClass, EffectClass, Origin, Policy};
use crate::time::parse_duration;

pub(super) const POLICY: Shape = Shape {
    name: "`policy`",
    keys: &[
        "origins",
        "strict",
        "allowed_actions",
        "approval_required",
        "read_requests",
        "safe_to_repeat",
        "max_steps",
        "timeout",
    ],
    example: "{ timeout: 90s }",
};
const SECRET: Shape = Shape {
    name: "a secret",
    keys: &["env", "file", "totp", "origins"],
    example: "{ env: ADMIN_PASSWORD }",
};
const SEED: Shape =
    Shape { name: "the source of a seed", keys: &["env", "file"], example: "{ env: TOTP_SEED }" };
const VIEWPORT: Shape = Shape {
    name: "`viewport`",
    keys: &["width", "height", "pixel_ratio"],
    example: "{ width: 1280, height: 800 }",
};
const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

pub(super) fn policy(entry: &Entry) -> Result<Policy, Diagnostic> {
    let mut policy = Policy::default();
    for entry in POLICY.read(&entry.value)?.entries {
        match entry.key.as_str() {
            "origins" => policy.origins = entry.each(origin)?,
            "strict" => policy.strict = entry.read("true or false", boolean)?,
            "allowed_actions" => {
                policy.allowed_actions =
                    entry.each(|item| item.one_of(&ActionClass::ALL, ActionClass::as_str))?;
            }
            "approval_required" => {
                policy.approval_required =
                    entry.each(|item| item.one_of(&EffectClass::ALL, EffectClass::as_str))?;
            }
            "read_requests" => policy.read_requests = entry.each(checks::request_path)?,
            "safe_to_repeat" => policy.safe_to_repeat = entry.read("true or false", boolean)?,
            "max_steps" => {
                let count = |text: &str| text.parse().ok().filter(|&count| count > 0);
                policy.max_steps = entry.read("a whole number above 0", count)?;
            }
            _ => {
                policy.timeout =
                    entry.read("seconds, or a time such as 90s or 2m, up to 24h", time)?
            }
        }
    }
    Ok(policy)
}

fn origin(entry: &Entry) -> Result<Origin, Diagnostic> {
    Origin::parse(entry.any_text()?).map_err(|error| {
        entry.error(
            format!("{:?} is not a whole origin", error.text),
            format!("write only a scheme, a host and a port, as in {}", error.example),
        )
    })
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" => Some(true),
        "false" | "no" => Some(false),
        _ => None,
    }
}

fn time(text: &str) -> Option<Duration> {
    parse_duration(text).filter(|time| !time.is_zero() && *time <= LONGEST_TIMEOUT)
}

/// A faulty line may hold the secret itself, so no message shows the line or a value in it.
pub(super) fn secret(entry: &Entry, file: &Path) -> Result<SecretDeclaration, Diagnostic> {
    declaration(entry, file).map_err(|mut error| {
        error.location.source_line.clear();
        error
    })
}

fn declaration(entry: &Entry, file: &Path) -> Result<SecretDeclaration, Diagnostic> {
    if !entry.value.is_map() {
        return Err(entry.error(
            format!("the secret `{}` must say where it is kept, not what it is", entry.key),
            "write `{ env: VARIABLE }` or `{ file: PATH }`",
        ));
    }
    let fields = SECRET.read(&entry.value)?;
    let mut kept = fields.exactly_one(&["env", "file", "totp"])?;
    let totp = kept.key == "totp";
    if totp {
        kept = SEED.read(&kept.value)?.exactly_one(SEED.keys)?;
    }
    let source = if kept.key == "env" {
        let name = kept.text()?.trim().to_owned();
        if name.contains(['$', '=', ' ', '\0']) {
            let cause = "`env` takes the name of an environment variable";
            return Err(kept.error(cause, "write the bare name, without `$`"));
        }
        SecretSource::Env(name)
    } else {
        SecretSource::File(beside(file, &kept.text()?))
    };
    let origins = fields.optional("origins", |entry| entry.each(origin))?.unwrap_or_default();
    Ok(SecretDeclaration { location: entry.place.location(), source, totp, origins })
}

pub(super) fn viewport(entry: &Entry) -> Result<Viewport, Diagnostic> {
    let pixels = |text: &str| text.trim().parse().ok().filter(|side| (100..=10_000).contains(side));
    if !entry.value.is_map() {
        return entry.read("a size such as 1280x800, each side from 100 to 10000", |text| {
            let (width, height) = text.split_once(['x', 'X', '×'])?;
            Some(Viewport { width: pixels(width)?, height: pixels(height)?, pixel_ratio: 1.0 })
        });
    }
    let fields = VIEWPORT.read(&entry.value)?;
    let side = |key| fields.required(key)?.read("a whole number from 100 to 10000", pixels);
    let ratio = |text: &str| text.parse().ok().filter(|ratio| (0.5..=4.0).contains(ratio));
    let ratio = fields.optional("pixel_ratio", |e| e.read("a number from 0.5 to 4", ratio))?;
    Ok(Viewport {
        width: side("width")?,
        height: side("height")?,
        pixel_ratio: ratio.unwrap_or(1.0),
    })
}

pub(super) fn locale(entry: &Entry) -> Result<String, Diagnostic> {
    entry.read("a language tag such as de or en-GB", |text| {
        let tag = text.replace('_', "-");
        let is_part = |part: &str| {
            (1..=8).contains(&part.len()) && part.chars().all(|c| c.is_ascii_alphanumeric())
        };
        let language = tag.split('-').next()?;
        ((2..=3).contains(&language.len()) && tag.split('-').all(is_part)).then_some(tag)
    })
}
