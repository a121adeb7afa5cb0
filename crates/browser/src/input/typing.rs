//! Types into a focused field: all at once where that works, and key by key where it must.

use std::sync::OnceLock;

use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::json;
use surefoot_domain::effect::Mismatch;
use unicode_segmentation::UnicodeSegmentation;

use super::Hand;
use super::fill::{Field, FieldKind};
use super::keys::{KEY_EVENT, Key};
use super::obstacle::{Obstacle, Stop, patiently};
use super::readback::{agrees, is_mostly_digits};
use super::target::{Frame, Target};

/// Longer text is prose, which no mask takes and which would be slow key by key.
const MOST_KEYS: usize = 120;
/// Shorter numbers are quantities and prices, whose halves should not be saved on the way.
const SHORTEST_MASKED_NUMBER: usize = 6;
/// How many frames a page gets to draw what it was given.
const LATE_PAINTS: usize = 12;

#[derive(Debug, Deserialize)]
struct Reading {
    text: String,
    /// The guard swallowed a key that was on its way to another element.
    strayed: bool,
    /// The field has had some of the input.
    entered: bool,
    /// Where the focus is, when it is not in the field.
    focus: Option<String>,
}

pub(super) struct Typist<'a> {
    hand: &'a Hand<'a>,
    target: &'a Target,
    field: &'a Field,
    text: &'a str,
    original: OnceLock<String>,
}

impl<'a> Typist<'a> {
    pub(super) fn new(
        hand: &'a Hand<'a>,
        target: &'a Target,
        field: &'a Field,
        text: &'a str,
    ) -> Self {
        Self { hand, target, field, text, original: OnceLock::new() }
    }

    pub(super) async fn run(&self) -> Result<Option<Mismatch>, Stop> {
        // Keys go to whichever frame has the focus, so the others refuse them all.
        let mut frames = self.target.frame.others();
        let typed = match step_in_each(&frames, "blockKeys").await {
            Ok(()) => self.type_and_read().await,
            Err(stop) => Err(stop),
        };
        frames.push(self.target.frame.clone());
        match step_in_each(&frames, "disarmKeys").await {
            Err(stop) if !stop.is_interruption() => Err(stop),
            _ => typed,
        }
    }

    async fn type_and_read(&self) -> Result<Option<Mismatch>, Stop> {
        let needs_keys = self.needs_keys().await?;
        let before = self.begin().await?;
        self.original.get_or_init(|| before.clone());
        self.hand.note_filled(self.target);
        let writes = self.hand.writes();
        let mut mismatch =
            if needs_keys { self.by_keys(before).await? } else { self.at_once(before).await? };

        // Typing again replaces the text, so it is safe unless the page has acted on the first try.
        let may_retype = !self.is_spread() && self.fits_keys() && self.hand.writes() == writes;
        if mismatch.is_some() && may_retype && !self.is_too_long() {
            let before = self.begin().await?;
            // A field cut into a date's parts loses keys, and takes the whole as it would a paste.
            mismatch = match needs_keys {
                true => self.at_once(before).await?.and(mismatch),
                false => self.by_keys(before).await?,
            };
        }
        Ok(mismatch)
    }

    /// A field that keeps its own state from keys can look filled without them, and be empty.
    async fn needs_keys(&self) -> Result<bool, Stop> {
        if self.is_spread() {
            return Ok(true);
        }
        if !self.fits_keys() || !matches!(self.field.kind, FieldKind::Line | FieldKind::Password) {
            return Ok(false);
        }
        let is_masked = is_mostly_digits(self.text) && self.text.len() >= SHORTEST_MASKED_NUMBER;
        Ok(is_masked || self.target.listens_for_keys().await?)
    }

    fn is_spread(&self) -> bool {
        (2..=self.field.boxes).contains(&self.text.chars().count())
    }

    fn fits_keys(&self) -> bool {
        (1..=MOST_KEYS).contains(&self.text.chars().count())
    }

    fn is_too_long(&self) -> bool {
        self.field.max_length.is_some_and(|most| self.text.encode_utf16().count() > most)
    }

    /// Takes the focus, arms the guard and selects the content, which it returns.
    async fn begin(&self) -> Result<String, Stop> {
        patiently(|| self.target.step("beginTyping", json!({ "spread": self.is_spread() }))).await
    }

    async fn at_once(&self, before: String) -> Result<Option<Mismatch>, Stop> {
        if self.text.is_empty() || self.field.kind == FieldKind::Editor {
            self.clear(before).await?;
        }
        if let Some(last) = self.text.chars().rfind(|it| !it.is_control()) {
            // One insertion inside one keystroke: suggestions that wait for a key get it.
            let key = Key::typing(last);
            self.hand.tab.post(KEY_EVENT, key.down_without_text());
            self.insert(self.text).await?;
            self.hand.send(KEY_EVENT, key.up()).await?;
        } else if !self.text.is_empty() {
            self.insert(self.text).await?;
        }
        self.read_back().await
    }

    async fn by_keys(&self, before: String) -> Result<Option<Mismatch>, Stop> {
        // A page takes Backspace in a code box as a reason to go back a box.
        if !self.is_spread() {
            self.clear(before).await?;
        }
        let keys: Vec<_> = self.text.graphemes(true).collect();
        let Some((last, leading)) = keys.split_last() else { return self.read_back().await };
        for (index, key) in leading.iter().enumerate() {
            let reading = async {
                self.strike(key).await?;
                if self.is_spread() {
                    self.target.step::<()>("advanceBox", json!({})).await?;
                }
                self.read(false).await
            };
            match reading.await {
                Ok(reading) if reading.strayed => return self.read_back().await,
                Ok(_) => {}
                Err(stop) if stop.is_interruption() => {
                    return Ok(Some(self.mismatch(keys[..=index].concat())));
                }
                Err(stop) => return Err(stop),
            }
        }
        self.strike(last).await?;
        self.read_back().await
    }

    /// Masks take one Backspace for each character, whatever is selected.
    async fn clear(&self, mut content: String) -> Result<(), Stop> {
        // In an empty field, Backspace may remove the tag before it.
        for _ in 0..content.chars().count() {
            self.hand.set_sent(true);
            self.hand.tap(&Key::backspace()).await?;
            let mut left = self.read(self.field.kind == FieldKind::Editor).await?;
            if left.text == content {
                left = self.read(true).await?;
            }
            if left.text.is_empty() || left.text == content {
                break;
            }
            content = left.text;
        }
        Ok(())
    }

    async fn strike(&self, grapheme: &str) -> Result<(), Stop> {
        let mut characters = grapheme.chars();
        match (characters.next(), characters.next()) {
            (Some(only), None) if !only.is_control() && only.len_utf16() == 1 => {
                self.hand.set_sent(true);
                self.hand.tap(&Key::typing(only)).await
            }
            _ => self.insert(grapheme).await,
        }
    }

    async fn insert(&self, text: &str) -> Result<(), Stop> {
        self.hand.set_sent(true);
        self.hand.send("Input.insertText", json!({ "text": text })).await
    }

    async fn read(&self, paint: bool) -> Result<Reading, Stop> {
        self.target.step("readTyping", json!({ "paint": paint })).await
    }

    async fn read_back(&self) -> Result<Option<Mismatch>, Stop> {
        let mut reading = self.read(self.field.kind == FieldKind::Editor).await?;
        for _ in 0..LATE_PAINTS {
            if reading.strayed || self.is_held(&reading.text) {
                break;
            }
            reading = self.read(true).await?;
        }
        // Boxes that send the code by themselves often empty themselves too.
        let was_taken = self.is_spread() && reading.text.is_empty() && !reading.strayed;
        if was_taken || self.is_held(&reading.text) {
            return Ok(None);
        }
        let is_untouched = !reading.entered && self.original.get() == Some(&reading.text);
        match reading.focus {
            Some(to) if is_untouched || reading.strayed => {
                self.hand.set_sent(!is_untouched);
                Err(Obstacle::FocusLost { to }.into())
            }
            _ => Ok(Some(self.mismatch(reading.text))),
        }
    }

    fn is_held(&self, content: &str) -> bool {
        match self.field.kind {
            FieldKind::Password => content == self.text,
            _ => agrees(self.text, content),
        }
    }

    fn mismatch(&self, observed: String) -> Mismatch {
        Mismatch { expected: self.text.to_owned(), observed }
    }
}

/// Passes over frames that have gone, since those receive no keys.
async fn step_in_each(frames: &[Frame], name: &str) -> Result<(), Stop> {
    let results = join_all(frames.iter().map(|frame| frame.step(name, json!({})))).await;
    results.into_iter().filter(|it| !matches!(it, Err(Stop::Obstacle(Obstacle::Gone)))).collect()
}
