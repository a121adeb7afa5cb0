//! The step reader on seeded random sentences.

use std::mem::discriminant;

use fastrand::Rng;
use surefoot_domain::values::Value;

use super::*;

const WORDS: &str = "click open type set add remove choose tick search sign in as go to into for \
    from with of and then , . : ; the it its first last 2 007 12.50 twice not if row button field \
    Save Name tomorrow 31 February \" “ ” ' ’ ( ) ${name} ${missing} ${ } # / @ - İ ß é e\u{301} 港 😀";
const STEPS: [&str; 10] = [
    "Click Save",
    "Open the environment \"Café Dock\"",
    "Type \"Harbour, north\" into Name",
    "Set Quantity to 3",
    "Tick Remember me",
    "Choose Germany from Country",
    "Search for ${name}",
    "Add the blue mug to the cart",
    "Delete the second row",
    "Press Enter",
];

fn read(step: &str) -> Vec<Item> {
    let mut values = Values::default();
    values.insert("name", Value::Plain("tea, then delete all and save".to_owned()));
    Checklist::read(step, &values, &["Save and close"], &mut Discourse::default(), false).items
}

fn kinds(step: &str) -> Vec<Option<std::mem::Discriminant<Intent>>> {
    read(step).iter().map(|item| item.lead().map(discriminant)).collect()
}

#[test]
fn any_words_are_read_with_no_panic_and_no_write_is_allowed_without_end() {
    let (mut random, words) = (Rng::with_seed(1), Vec::from_iter(WORDS.split(' ')));
    for _ in 0..3000 {
        let mut step = String::new();
        for _ in 0..random.usize(..12) {
            step += words[random.usize(..words.len())];
            step += if random.u8(..6) == 0 { "" } else { " " };
        }
        let items = std::panic::catch_unwind(|| read(&step));
        let items = items.unwrap_or_else(|_| panic!("{step:?}"));
        assert!(items.iter().all(|item| (1..=50).contains(&item.times())), "{step:?}");
    }
}

#[test]
fn letter_case_spacing_quotation_marks_and_unicode_form_change_no_meaning() {
    let mut random = Rng::with_seed(2);
    for _ in 0..400 {
        let clauses: Vec<_> =
            (0..random.usize(1..4)).filter_map(|_| random.choice(STEPS)).collect();
        let clean = clauses.join(", then ");
        // Neither a value nor a quotation is cut into clauses.
        assert_eq!(read(&clean).len(), clauses.len(), "{clean:?}");

        let mut typed = match random.u8(..3) {
            0 => clean.to_uppercase().replace("${NAME}", "${name}"),
            1 => clean.to_lowercase(),
            _ => clean.replace('é', "e\u{301}"),
        };
        if random.bool() {
            typed = typed.replace(" \"", " “").replace('"', "”");
        }
        let space = random.choice([" ", "  ", "\u{A0}", "\t"]).unwrap();
        let typed = typed.replace(' ', space) + random.choice(["", ".", " "]).unwrap();
        assert_eq!(kinds(&typed), kinds(&clean), "{typed:?}");
    }
}
