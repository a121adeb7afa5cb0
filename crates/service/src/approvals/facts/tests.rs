use surefoot_domain::observation::Container;
use surefoot_domain::request::{RequestKind, RequestOutcome};

use super::*;

const BUTTON: ControlId = ControlId(1);

/// Some lines, then a form of more lines, a field and the button.
fn page(outside: &[&str], inside: &[&str], note: &str) -> Facts {
    let form = Some(ContainerId(0));
    let block = |container| {
        move |text: &&str| TextBlock { text: (*text).to_owned(), container, ..TextBlock::default() }
    };
    let texts: Vec<_> =
        outside.iter().map(block(None)).chain(inside.iter().map(block(form))).collect();
    let button = Control {
        id: BUTTON,
        container: form,
        form,
        line: texts.len() as u32,
        ..Control::default()
    };
    let field = Control {
        id: ControlId(2),
        name: "Note".into(),
        value: Some(FieldValue::Text(note.to_owned())),
        ..button.clone()
    };
    let containers = vec![Container { kind: ContainerKind::Form, ..Container::default() }];
    let seen =
        Observation { texts, containers, controls: vec![field, button], ..Observation::default() };
    Facts::of(&seen, Some(BUTTON))
}

fn differs(old: &Facts, new: &Facts) -> Option<String> {
    old.difference(new, |_| false)
}

#[test]
fn an_amount_counts_however_far_it_is_from_the_control() {
    let filler: Vec<_> = (0..200).map(|n| format!("Clause {n}")).collect();
    let with = |first: &str| {
        let lines: Vec<_> = [first].into_iter().chain(filler.iter().map(String::as_str)).collect();
        page(&lines, &[], "")
    };
    for (old, new) in
        [("$40", "$400"), ("40,00 €", "41,00 €"), ("Total 4", "Total 5"), ("a@b.test", "c@b.test")]
    {
        assert_eq!(differs(&with(old), &with(new)), Some(format!("{old:?} is now {new:?}")));
        assert_eq!(with(old).shown()[0], old);
    }
    assert_eq!(differs(&with("Welcome"), &with("News")), None);
}

#[test]
fn what_is_near_may_go_but_not_change() {
    let old = page(&["Saved", "To Ada"], &["Hello"], "");
    assert_eq!(differs(&old, &page(&["To Ada"], &["Hello"], "")), None);
    assert!(differs(&old, &page(&["Saved", "To Eve"], &["Hello"], "")).is_some());
    assert!(differs(&old, &page(&["To Ada", "To Ada"], &["Hello"], "")).is_some());
}

#[test]
fn the_form_may_not_lose_swap_or_retype_anything() {
    let old = page(&[], &["Ada", "Eve"], "a");
    for new in [
        page(&[], &["Ada"], "a"),
        page(&[], &["Eve", "Ada"], "a"),
        page(&[], &["Ada", "Eve"], "b"),
        page(&[], &["Ada", "Eve"], ""),
    ] {
        assert!(differs(&old, &new).is_some(), "{:?}", new.shown());
    }
}

#[test]
fn an_age_or_a_clock_is_no_change_but_a_ticking_price_is() {
    let with = |line| page(&[], &[line], "");
    assert_eq!(differs(&with("Edited just now"), &with("Edited 2 minutes ago")), None);
    let stands = |old, later: [&str; 3]| {
        let mut ticks = Ticks::default();
        let later = later.map(|line| page(&[], &[line], ""));
        later.iter().for_each(|now| ticks.count(now));
        with(old).difference(&later[2], |line| ticks.explain(line)).is_none()
    };
    let countdown = ["Held for 9:43", "Held for 9:42", "Held for 9:41"];
    assert!(stands("Held for 9:59", countdown) && stands("Held for", countdown));
    assert!(!stands("Sold out", countdown));
    assert!(!stands("Arrives at 9:59", ["Arrives at 9:41"; 3]));
    assert!(!stands("Bid $10", ["Bid $11", "Bid $12", "Bid $13"]));
}

#[test]
fn a_held_body_shows_no_credential() {
    for body in [
        "to=ada&password=hunter2&sum=40",
        r#"{"to":"ada","csrf_token": "hun\"ter2","sum":40}"#,
        "name=\"to\"\r\n\r\nada\r\nname=\"password\"\r\n\r\nhunter2\r\n40",
    ] {
        let shown = of_request(&Request {
            index: 0,
            kind: RequestKind::Script,
            method: "POST".into(),
            url: "http://a.test/pay".into(),
            body: Some(body.into()),
            outcome: RequestOutcome::Pending,
            cause: None,
            on_load: false,
        });
        assert!(
            !shown.contains("ter2") && shown.contains("ada") && shown.contains("40"),
            "{shown}"
        );
    }
}
