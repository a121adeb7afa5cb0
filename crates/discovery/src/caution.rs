//! Which links and buttons may be used without changing anything. A GET that changes data can't be
//! told from outside, so these go by words, and err on the side of leaving a thing alone.

use surefoot_agent::foresight::{self, words};
use surefoot_domain::action::{Action, ClickKind};
use surefoot_domain::observation::{Control, Observation};
use surefoot_domain::policy::EffectClass;

use crate::address::{self, has_id};
use crate::words::WORDS;

/// A longer part of an address is a title, such as `how-to-delete-a-branch`.
const LONGEST_ORDER: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Risk {
    SignsOut,
    Sensitive(EffectClass),
    Changes,
}

pub fn of_control(seen: &Observation, control: &Control) -> Option<Risk> {
    let label = control.label();
    let by_address = control.href.as_deref().filter(|href| **href != seen.url).and_then(of_address);
    let said = format!("{label} {} {}", control.description, control.hints);
    if WORDS.sign_out.occurs_in(&said) || by_address == Some(Risk::SignsOut) {
        return Some(Risk::SignsOut);
    }
    let is_icon = control.name.is_empty() && control.caption.is_empty();
    let orders = foresight::commits(label) && !opens_form(label)
        || WORDS.changes.starts(label)
        || is_icon && WORDS.changes.occurs_in(&said);
    sensitive_class(seen, control)
        .map(Risk::Sensitive)
        .or(orders.then_some(Risk::Changes))
        .or(by_address)
}

pub fn sensitive_class(seen: &Observation, control: &Control) -> Option<EffectClass> {
    sensitive_classes(seen, control).first().copied()
}

pub fn sensitive_classes(seen: &Observation, control: &Control) -> Vec<EffectClass> {
    let click = Action::Click { target: control.id, kind: ClickKind::Single };
    let mut classes = foresight::classes_of(seen, &click);
    classes.retain(|class| *class != EffectClass::Submit);
    classes
}

/// "New book" does, and "Add to cart" doesn't.
pub fn opens_form(label: &str) -> bool {
    WORDS.create.starts(label) && !words(label).iter().any(|word| word == "to")
}

pub fn of_address(url: &str) -> Option<Risk> {
    let address =
        url.split_once("://").map_or(url, |(_, rest)| &rest[rest.find('/').unwrap_or(0)..]);
    let (path, query) = address::split(address);
    let names = query.iter().map(|(name, _)| name.as_str());
    let names = names.filter(|name| !WORDS.bounds.starts(&spaced(name)));
    let values = names.chain(query.iter().map(|(_, value)| value.as_str()));
    let parts: Vec<_> = path.split('/').chain(values.filter(|it| !it.contains('/'))).collect();
    let is_order = |part: &&str| {
        let part = spaced(part);
        let words = words(&part);
        words.len() <= LONGEST_ORDER && words.iter().any(|word| WORDS.changes.is(word))
    };
    let adds_record = has_id(address) && parts.iter().any(|part| spaced(part).starts_with("add "))
        || has_id(address) && parts.contains(&"add");
    if parts.iter().any(|part| WORDS.sign_out.occurs_in(&spaced(part))) {
        Some(Risk::SignsOut)
    } else if parts.iter().any(is_order)
        || adds_record
        || query.iter().any(|(name, _)| WORDS.tokens.occurs_in(&spaced(name)))
    {
        Some(Risk::Changes)
    } else {
        None
    }
}

/// `deleteItem` and `delete_item` as two words.
fn spaced(part: &str) -> String {
    let mut spaced = String::new();
    for c in part.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_that_gives_an_order_is_left_alone() {
        for url in [
            "/notes/3/delete",
            "/index.php?action=removeItem&id=3",
            "/jobs/3?action=start",
            "/cart/add/7",
            "/?add-to-cart=7",
            "/t/3?csrf_token=abc",
            "http://start.test/tasks/3/toggle",
        ] {
            assert_eq!(of_address(url), Some(Risk::Changes), "{url}");
        }
        assert_eq!(of_address("/users/sign_out"), Some(Risk::SignsOut));
        for url in [
            "http://start.test/books/add/",
            "/blog/how-to-delete-a-branch",
            "/p/3/issues/new",
            "/rows?start=25&length=25",
            "/report?startDate=2031-03-14",
        ] {
            assert_eq!(of_address(url), None, "{url}");
        }
    }
}
