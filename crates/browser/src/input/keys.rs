//! Turns key names and characters into the protocol's key events, as on a US keyboard.

use serde_json::{Value, json};

pub(super) const KEY_EVENT: &str = "Input.dispatchKeyEvent";

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;

/// The DOM name, the legacy key code, and other names that people use.
const NAMED: &[(&str, u32, &[&str])] = &[
    ("Backspace", 8, &[]),
    ("Tab", 9, &[]),
    ("Enter", 13, &["return"]),
    ("Shift", 16, &[]),
    ("Control", 17, &["ctrl"]),
    ("Alt", 18, &["option", "opt"]),
    ("Escape", 27, &["esc"]),
    ("PageUp", 33, &["pgup"]),
    ("PageDown", 34, &["pgdn"]),
    ("End", 35, &[]),
    ("Home", 36, &[]),
    ("ArrowLeft", 37, &["left", "leftarrow"]),
    ("ArrowUp", 38, &["up", "uparrow"]),
    ("ArrowRight", 39, &["right", "rightarrow"]),
    ("ArrowDown", 40, &["down", "downarrow"]),
    ("Insert", 45, &["ins"]),
    ("Delete", 46, &["del"]),
    ("Meta", 91, &["cmd", "command", "win", "super"]),
    ("ContextMenu", 93, &["menu"]),
];

/// The plain and the shifted character, the DOM code and the legacy key code.
const PUNCTUATION: &[(char, char, &str, u32)] = &[
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a key; name one such as Enter, Escape, Tab or ArrowDown, or a combination such as Control+A"
)]
pub(super) struct UnknownKey(String);

/// One key, with the modifiers that are held for it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Key {
    name: String,
    code: String,
    legacy_code: u32,
    text: Option<char>,
    modifiers: u8,
}

impl Key {
    pub(super) fn typing(character: char) -> Self {
        let shifted_digit = SHIFTED_DIGITS.chars().zip('0'..='9').find(|(it, _)| *it == character);
        let punctuation =
            PUNCTUATION.iter().find(|(plain, shifted, ..)| [*plain, *shifted].contains(&character));
        let upper = character.to_ascii_uppercase();
        let (code, legacy_code, shifted) = match (shifted_digit, punctuation) {
            (Some((_, digit)), _) => (format!("Digit{digit}"), digit.into(), true),
            (_, Some((plain, _, code, legacy))) => ((*code).into(), *legacy, *plain != character),
            _ if character.is_ascii_digit() => (format!("Digit{character}"), upper.into(), false),
            _ if upper.is_ascii_uppercase() => {
                (format!("Key{upper}"), upper.into(), upper == character)
            }
            _ => (String::new(), 0, false),
        };
        let modifiers = if shifted { SHIFT } else { 0 };
        Self { name: character.into(), code, legacy_code, text: Some(character), modifiers }
    }

    pub(super) fn backspace() -> Self {
        Self::plain("Backspace", 8)
    }

    /// Pairs of keys that lower and raise a slider, the longest stride first.
    pub(super) fn sliding() -> [[Self; 2]; 3] {
        [
            [Self::plain("PageDown", 34), Self::plain("PageUp", 33)],
            [Self::plain("ArrowLeft", 37), Self::plain("ArrowRight", 39)],
            [Self::plain("ArrowDown", 40), Self::plain("ArrowUp", 38)],
        ]
    }

    fn plain(name: &str, legacy_code: u32) -> Self {
        Self { name: name.into(), code: name.into(), legacy_code, text: None, modifiers: 0 }
    }

    fn named(name: &str) -> Result<Self, UnknownKey> {
        let mut characters = name.chars();
        if let (Some(only), None) = (characters.next(), characters.next()) {
            return Ok(Self::typing(only));
        }
        let wanted = name.replace([' ', '_', '-'], "").to_ascii_lowercase();
        let function = wanted.strip_prefix('f').and_then(|number| number.parse::<u32>().ok());
        let (name, legacy_code) = match (wanted.as_str(), function) {
            ("space" | "spacebar", _) => return Ok(Self::typing(' ')),
            ("plus", _) => return Ok(Self::typing('+')),
            (_, Some(number @ 1..=12)) => (format!("F{number}"), 111 + number),
            _ => NAMED
                .iter()
                .find(|(name, _, others)| {
                    name.eq_ignore_ascii_case(&wanted) || others.contains(&wanted.as_str())
                })
                .map(|(name, code, _)| ((*name).to_owned(), *code))
                .ok_or_else(|| UnknownKey(name.to_owned()))?,
        };
        let code = if modifier_bit(&name).is_some() { format!("{name}Left") } else { name.clone() };
        let text = (name == "Enter").then_some('\r');
        Ok(Self { name, code, legacy_code, text, modifiers: 0 })
    }

    pub(super) fn down(&self) -> Value {
        let mut event = self.down_without_text();
        if self.modifiers & (ALT | CONTROL | META) != 0 {
            event["commands"] = json!(self.editing_command().as_slice());
        } else if let Some(text) = self.text {
            event["type"] = "keyDown".into();
            event["text"] = json!(text);
        }
        event
    }

    pub(super) fn down_without_text(&self) -> Value {
        self.event("rawKeyDown")
    }

    pub(super) fn up(&self) -> Value {
        self.event("keyUp")
    }

    fn event(&self, kind: &str) -> Value {
        json!({
            "type": kind,
            "key": self.name,
            "code": self.code,
            "windowsVirtualKeyCode": self.legacy_code,
            "modifiers": self.modifiers,
        })
    }

    /// On macOS these shortcuts belong to the system, so the browser has to be told their meaning.
    fn editing_command(&self) -> Option<&'static str> {
        if ![CONTROL, META].contains(&self.modifiers) {
            return None;
        }
        match self.code.as_str() {
            "KeyA" => Some("selectAll"),
            "KeyC" => Some("copy"),
            "KeyV" => Some("paste"),
            "KeyX" => Some("cut"),
            "KeyZ" => Some("undo"),
            _ => None,
        }
    }
}

fn modifier_bit(name: &str) -> Option<u8> {
    match name {
        "Alt" => Some(ALT),
        "Control" => Some(CONTROL),
        "Meta" => Some(META),
        "Shift" => Some(SHIFT),
        _ => None,
    }
}

/// The events of a key or a combination such as `ctrl+Enter`: all down in order, then all up.
pub(super) fn chord(keys: &str) -> Result<Vec<Value>, UnknownKey> {
    let unknown = || UnknownKey(keys.to_owned());
    let mut held = Vec::new();
    let mut modifiers = 0;
    let mut rest = if keys == " " { keys } else { keys.trim() };
    while let Some((name, after)) = rest.split_once(['+', '-']).filter(|(it, _)| !it.is_empty()) {
        let Ok(key) = Key::named(name.trim()) else { break };
        let Some(bit) = modifier_bit(&key.name) else { break };
        modifiers |= bit;
        held.push(Key { modifiers, ..key });
        rest = after.trim();
    }

    let mut last = Key::named(rest).map_err(|_| unknown())?;
    if let Some(letter) = last.text.filter(|text| text.is_ascii_alphabetic() && modifiers != 0) {
        // People write Ctrl+A and mean no Shift.
        let shifted = modifiers & SHIFT != 0;
        let cased = if shifted { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() };
        last = Key::typing(cased);
    }
    last.modifiers |= modifiers;

    let released = held.iter().rev().map(|key| {
        let own = modifier_bit(&key.name).unwrap_or_default();
        Key { modifiers: key.modifiers & !own, ..key.clone() }.up()
    });
    Ok(held.iter().map(Key::down).chain([last.down(), last.up()]).chain(released).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pressed(keys: &str) -> Vec<(String, u64)> {
        let down = chord(keys).unwrap().into_iter().filter(|event| event["type"] != "keyUp");
        down.map(|it| (it["key"].as_str().unwrap().into(), it["modifiers"].as_u64().unwrap()))
            .collect()
    }

    #[test]
    fn combinations_are_read_as_people_write_them() {
        for keys in ["ctrl+a", "Control+A", "CTRL + a", "Ctrl-A"] {
            assert_eq!(pressed(keys), [("Control".into(), 2), ("a".into(), 2)], "{keys}");
        }
        assert_eq!(pressed("shift+tab"), [("Shift".into(), 8), ("Tab".into(), 8)]);
        assert_eq!(pressed("ctrl++"), [("Control".into(), 2), ("+".into(), 10)]);
        assert_eq!(pressed("page-down"), [("PageDown".into(), 0)]);
        assert_eq!(pressed("Down arrow"), [("ArrowDown".into(), 0)]);
        assert_eq!(pressed("f2"), [("F2".into(), 0)]);
    }

    #[test]
    fn anything_else_is_unknown() {
        for keys in ["", "Entre", "a+b", "ctrl+", "F13", "hello world"] {
            assert_eq!(chord(keys), Err(UnknownKey(keys.into())));
        }
    }
}
