//! What sort of control something is, from its own properties alone.

use surefoot_domain::observation::{Control, FieldValue, Role};

use crate::language::lexicon::Kind;
use crate::language::terms::{Term, content, has, identifier_terms};

pub trait ControlExt {
    /// Text can be typed into it, unless it is read-only or disabled.
    fn is_typed(&self) -> bool;
    /// It takes a value, by typing or by choosing.
    fn is_field(&self) -> bool;
    fn is_toggle(&self) -> bool;
    fn is_pressable(&self) -> bool;
    fn is_usable(&self) -> bool;
    fn is_password(&self) -> bool;
    fn is_multiline(&self) -> bool;
    fn is_search(&self) -> bool;
    fn is_blank(&self) -> bool;
    fn held(&self) -> &str;
    /// The page that it leads to, if that is not `here`.
    fn destination(&self, here: &str) -> Option<&str>;
    /// The words of its label or, with none, of whatever else names it.
    fn words(&self) -> Vec<Term>;
    /// Its name begins with that of a picture, as in "plus Add member", which no one sees as words.
    fn has_spoken_icon(&self) -> bool;
    /// It is a bin or a pencil, and "Actions" is only its column.
    fn is_icon_under_heading(&self) -> bool;
    fn says(&self, kind: Kind) -> bool;
    /// As [`Self::says`], counting its placeholder, title, id and classes too.
    fn suggests(&self, kind: Kind) -> bool;
    /// Its label promises to change something.
    fn commits(&self) -> bool;
    /// It cancels or closes a thing of the app's, as "Cancel order" does, and not just a layer.
    fn ends_something(&self) -> bool;
}

impl ControlExt for Control {
    fn is_typed(&self) -> bool {
        match self.role {
            Role::Textbox | Role::Searchbox | Role::Spinbutton => true,
            Role::Combobox => {
                self.input_type.as_deref().is_some_and(|kind| !["select", "button"].contains(&kind))
            }
            _ => false,
        }
    }

    fn is_field(&self) -> bool {
        self.is_typed() || matches!(self.role, Role::Combobox | Role::Listbox | Role::Slider)
    }

    fn is_toggle(&self) -> bool {
        self.checked.is_some() || matches!(self.role, Role::Checkbox | Role::Radio | Role::Switch)
    }

    fn is_pressable(&self) -> bool {
        !self.is_field() && !self.is_toggle() && self.role != Role::File
    }

    fn is_usable(&self) -> bool {
        !self.inert && !self.disabled
    }

    fn is_password(&self) -> bool {
        self.input_type.as_deref() == Some("password")
    }

    fn is_multiline(&self) -> bool {
        self.role == Role::Textbox
            && matches!(self.input_type.as_deref(), None | Some("textarea" | "editor"))
    }

    fn is_search(&self) -> bool {
        // A drop-down searches only its own options.
        let is_list = self.role == Role::Combobox
            && (self.read_only || self.hints.split(' ').any(|hint| hint == "select"));
        self.is_typed() && !is_list && (self.role == Role::Searchbox || self.suggests(Kind::Search))
    }

    fn is_blank(&self) -> bool {
        match &self.value {
            Some(FieldValue::Secret { filled }) => !filled,
            _ if !self.options.is_empty() => {
                !self.options.iter().any(|option| option.selected && !option.value.is_empty())
            }
            _ => self.held().trim().is_empty(),
        }
    }

    fn held(&self) -> &str {
        match &self.value {
            Some(FieldValue::Text(text)) => text,
            _ => "",
        }
    }

    fn destination(&self, here: &str) -> Option<&str> {
        let href = self.href.as_deref().filter(|href| href.starts_with("http") && *href != here)?;
        // A fragment is a place on this page, unless it is written like a route.
        let is_local = href.split_once('#').is_some_and(|(page, fragment)| {
            !fragment.starts_with(['/', '!']) && here.split('#').next() == Some(page)
        });
        (!is_local).then_some(href)
    }

    fn words(&self) -> Vec<Term> {
        let labels = [&self.name, &self.caption, &self.description].into_iter();
        let skipped = if self.is_icon_under_heading() { 2 } else { self.has_spoken_icon().into() };
        let mut labels = labels.skip(skipped).map(|text| content(text));
        labels.find(|words| !words.is_empty()).unwrap_or_else(|| identifier_terms(&self.hints))
    }

    fn is_icon_under_heading(&self) -> bool {
        self.name.is_empty()
            && self.is_pressable()
            && matches!(&content(&self.caption)[..], [only] if only.is(Kind::More))
            && identifier_terms(&self.hints)
                .iter()
                .any(|it| it.is(Kind::Delete) || it.is(Kind::Edit))
    }

    fn has_spoken_icon(&self) -> bool {
        let icon =
            self.name.strip_suffix(self.caption.as_str()).and_then(|it| it.strip_suffix(' '));
        self.caption.starts_with(char::is_uppercase)
            && icon.is_some_and(|icon| icon.chars().all(|c| c.is_ascii_lowercase() || c == '-'))
    }

    fn says(&self, kind: Kind) -> bool {
        has(&self.words(), kind)
    }

    fn suggests(&self, kind: Kind) -> bool {
        [&self.name, &self.caption, &self.description]
            .into_iter()
            .any(|text| has(&content(text), kind))
            || has(&identifier_terms(&self.hints), kind)
    }

    fn ends_something(&self) -> bool {
        let words = content(if self.name.is_empty() { &self.caption } else { &self.name });
        let is_harmless = |term: &Term| {
            [Kind::Layer, Kind::Refuse, Kind::Dismiss].iter().any(|kind| term.is(*kind))
        };
        words.first().is_some_and(|verb| ["cancel", "close", "skip"].contains(&&*verb.base))
            && !words.iter().all(is_harmless)
    }

    fn commits(&self) -> bool {
        let words = self.words();
        let is_hinted = self.label() == self.hints || self.is_icon_under_heading();
        self.is_pressable()
            && words
                .iter()
                .take(if is_hinted { usize::MAX } else { 1 })
                .any(|word| word.orders(Kind::Commits))
    }
}
