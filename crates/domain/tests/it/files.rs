//! Scenario files that exist only in memory.

use std::io::ErrorKind;
use std::path::Path;

use surefoot_domain::scenario::{Diagnostic, Invalid, Parsed, Scenario, parse, to_yaml};

pub const EVERY_KEY: &str = include_str!("every_key.yaml");
pub const HEAD: &str = "name: N\nstart: /\n";

pub fn read_with(bytes: &[u8], others: &[(&str, &str)]) -> Result<Parsed, Invalid> {
    parse(Path::new("suite/main.yaml"), bytes, &|path| {
        let found = others.iter().find(|(name, _)| Path::new("suite").join(name) == path);
        Ok(found.ok_or(ErrorKind::NotFound)?.1.as_bytes().to_vec())
    })
}

pub fn read(bytes: impl AsRef<[u8]>) -> Scenario {
    read_with(bytes.as_ref(), &[]).unwrap_or_else(|invalid| panic!("{invalid}")).scenario
}

pub fn refusal(bytes: impl AsRef<[u8]>) -> Diagnostic {
    read_with(bytes.as_ref(), &[]).unwrap_err().diagnostics.remove(0)
}

/// All that a Scenario says, without the places where it says it.
pub fn meaning(scenario: &Scenario) -> String {
    to_yaml(scenario, Path::new("suite"))
}

/// The step is on line 4.
pub fn with_step(step: &str) -> String {
    format!("{HEAD}steps:\n  - {step}\noutcomes:\n  - text: Done\n")
}

/// The outcome is on line 5.
pub fn with_outcome(outcome: &str) -> String {
    format!("{HEAD}goal: Save\noutcomes:\n  - {outcome}\n")
}

/// The forms in which editors and the clipboard leave a text.
pub fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
    };
    vec![
        format!("\u{FEFF}{text}").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replace('\n', " \t\n\n").into_bytes(),
        text.replace(' ', "\u{A0}").into_bytes(),
        text.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}
