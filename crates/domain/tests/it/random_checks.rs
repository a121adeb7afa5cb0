//! What checks rest on, with seeded random values.

use fastrand::Rng;
use surefoot_domain::check::{CheckKind, Pattern, compile_regex, glob_matches};
use surefoot_domain::scenario::parse_check;
use surefoot_domain::text::{comparable, contains_whole, normalize};
use surefoot_domain::values::{Value, Values};

use crate::random::{AWKWARD, text_of};

fn resolved(check: &str, value: &str) -> Option<CheckKind> {
    let mut values = Values::default();
    values.insert("v", Value::Plain(value.to_owned()));
    Some(parse_check(check).unwrap().resolve(&values).ok()?.kind)
}

#[test]
fn a_number_is_found_only_as_itself() {
    let mut random = Rng::with_seed(1);
    for _ in 0..5000 {
        let (shown, wanted) = (random.u32(..30), random.u32(..30));
        let page = format!("Cart: {shown} items");
        for text in [format!("Cart: {wanted}"), format!("{wanted} items")] {
            assert_eq!(contains_whole(&page, &text), shown == wanted, "{text} in {page}");
        }
        let longer =
            format!("{shown}{}{}", random.choice([".", ","]).unwrap(), random.u32(100..999));
        assert!(!contains_whole(&longer, &shown.to_string()), "{longer}");
    }
}

#[test]
fn a_value_is_text_inside_a_regular_expression_and_a_glob() {
    let mut random = Rng::with_seed(2);
    for _ in 0..300 {
        let value = text_of(&mut random, "ab.*?+|()[]^$\\", 1..5);
        let other = text_of(&mut random, "ab.*", 0..5);
        let Some(CheckKind::Text(Pattern::Matches(regex))) =
            resolved("text: { matches: '^${v}$' }", &value)
        else {
            panic!("{value:?}")
        };
        let Some(CheckKind::Download { name: Some(glob), .. }) =
            resolved("download: { name: '${v}' }", &value)
        else {
            panic!("{value:?}")
        };
        let regex = compile_regex(&regex).unwrap();
        for text in [&value, &other] {
            assert_eq!(regex.is_match(&normalize(text)), *text == value, "{value:?} on {text:?}");
            assert_eq!(glob_matches(&glob, text), *text == value, "{value:?} on {text:?}");
        }
    }
}

#[test]
fn a_glob_agrees_with_its_regular_expression() {
    let mut random = Rng::with_seed(3);
    for _ in 0..300 {
        let glob = text_of(&mut random, "ab/*", 1..7);
        let regex = regex::Regex::new(&format!("^{}$", glob.replace('*', ".*"))).unwrap();
        for _ in 0..20 {
            let text = text_of(&mut random, "ab/", 0..7);
            assert_eq!(glob_matches(&glob, &text), regex.is_match(&text), "{glob} on {text}");
        }
    }
}

#[test]
fn a_check_is_refused_exactly_when_its_value_shows_nothing() {
    let mut random = Rng::with_seed(4);
    for _ in 0..1000 {
        let alphabet = if random.bool() { AWKWARD } else { " \t\n\u{A0}\u{200B}\u{AD}" };
        let value = text_of(&mut random, alphabet, 0..3);
        for check in ["no_text: ${v}", "{ field: A, equals: ${v} }", "unchanged: { row: ${v} }"] {
            assert_eq!(
                resolved(check, &value).is_none(),
                comparable(&value).is_empty(),
                "{value:?}"
            );
        }
    }
}
