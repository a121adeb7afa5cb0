//! Seeded random input.

use std::ops::Range;

use fastrand::Rng;
use surefoot_domain::redact::Redactor;
use surefoot_domain::scenario::Step;
use surefoot_domain::text::{comparable, contains_whole};

use crate::files::{EVERY_KEY, meaning, read, read_with, with_step};

pub const AWKWARD: &str =
    "ab1 \t\n\r-:#,{}[]\"'“”‘’$&*!|>?%@`\\~.;+é港😀\u{301}\u{A0}\u{200B}\u{FEFF}\u{85}";

pub fn text_of(random: &mut Rng, alphabet: &str, length: Range<usize>) -> String {
    let alphabet: Vec<_> = alphabet.chars().collect();
    (0..random.usize(length)).map(|_| alphabet[random.usize(..alphabet.len())]).collect()
}

#[test]
fn a_damaged_file_is_read_or_refused_with_a_place() {
    let mut random = Rng::with_seed(1);
    for _ in 0..1500 {
        let mut bytes = EVERY_KEY.as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len() - 8);
            bytes.splice(
                at..at + random.usize(..8),
                text_of(&mut random, AWKWARD, 0..4).into_bytes(),
            );
        }
        match read_with(&bytes, &[]) {
            Ok(parsed) => assert!(!parsed.scenario.outcomes.is_empty()),
            Err(invalid) => assert!(invalid.diagnostics[0].location.line > 0),
        }
    }
}

#[test]
fn noise_is_refused() {
    let mut random = Rng::with_seed(2);
    for _ in 0..20_000 {
        assert!(read_with(text_of(&mut random, AWKWARD, 0..24).as_bytes(), &[]).is_err());
    }
}

#[test]
fn any_sentence_is_written_so_that_it_reads_back() {
    let mut random = Rng::with_seed(3);
    let mut scenario = read(with_step("Save"));
    for _ in 0..3000 {
        let sentence = text_of(&mut random, AWKWARD, 1..10).trim().to_owned();
        if !comparable(&sentence).is_empty() {
            scenario.steps = vec![Step::sentence(&sentence)];
            assert_eq!(read(meaning(&scenario)).steps[0].text(), sentence);
        }
    }
}

#[test]
fn any_text_contains_itself_and_is_masked_as_a_secret() {
    let mut random = Rng::with_seed(4);
    for _ in 0..5000 {
        let text = text_of(&mut random, AWKWARD, 1..10);
        assert_eq!(contains_whole(&text, &text), !comparable(&text).is_empty(), "{text:?}");
        let mut redactor = Redactor::default();
        redactor.add(&text);
        let around = text_of(&mut random, AWKWARD, 0..6);
        let redacted = redactor.redact(&format!("{around}{text}{around}"));
        assert!(text.trim().is_empty() || redacted.contains("[secret]"), "{text:?}");
    }
}
