//! What each field of a contract stands for, from its name and its type.

use surefoot_agent::phrases::words;
use surefoot_domain::contract::{Contract, Field, FieldType};

use crate::billing::{self, Period};
use crate::state::{Setting, Wanted};
use crate::vocabulary::WORDS;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    Name,
    /// For the period that its name gives, or else for the required one.
    Price(Option<Period>),
    FormerPrice,
    Link,
    Picture,
    Description,
    Features,
    /// Found by a header, a label or a class that has its name.
    Labelled(FieldType),
    // The rest are worked out, and never proposed.
    Currency,
    BillingPeriod,
    PriceUnit,
    /// An index into the settings.
    State(usize),
    SourceUrl,
    ObservedAt,
    EvidenceText,
}

pub struct Sought {
    pub name: String,
    pub words: Vec<String>,
    pub meaning: Meaning,
    pub is_required: bool,
}

/// A contract, read for what it means.
pub struct Terms<'a> {
    pub contract: &'a Contract,
    pub settings: Vec<Setting>,
    pub fields: Vec<Sought>,
}

impl<'a> Terms<'a> {
    pub fn of(contract: &'a Contract) -> Self {
        let mut settings: Vec<_> =
            contract.required_state.iter().map(|(name, value)| Setting::new(name, value)).collect();
        // A change of market often loads another page, which forgets the billing period.
        settings.sort_by_key(|setting| matches!(setting.wanted, Wanted::Period(_)));
        let mut fields = Vec::<Sought>::new();
        for field in &contract.fields {
            let words = words(&field.name);
            let mut meaning = meaning_of(field, &words, &settings);
            if meaning == Meaning::Name && fields.iter().any(|it| it.meaning == meaning) {
                meaning = Meaning::Labelled(FieldType::Text);
            }
            fields.push(Sought {
                name: field.name.clone(),
                words,
                meaning,
                is_required: field.is_required,
            });
        }
        Self { contract, settings, fields }
    }

    pub fn period(&self) -> Option<Period> {
        self.settings.iter().find_map(|setting| match setting.wanted {
            Wanted::Period(period) => Some(period),
            _ => None,
        })
    }

    /// Those that are read from the page.
    pub fn proposed(&self) -> impl Iterator<Item = &Sought> {
        use Meaning::{Description, Features, FormerPrice, Labelled, Link, Name, Picture, Price};
        let is_read = |it: Meaning| {
            matches!(
                it,
                Name | Price(_)
                    | FormerPrice
                    | Link
                    | Picture
                    | Description
                    | Features
                    | Labelled(_)
            )
        };
        self.fields.iter().filter(move |field| is_read(field.meaning))
    }

    /// The field of the main price, and the period that it is sought for.
    pub fn price(&self) -> Option<(&Sought, Option<Period>)> {
        self.fields.iter().find_map(|field| match field.meaning {
            Meaning::Price(period) => Some((field, period.or(self.period()))),
            _ => None,
        })
    }

    pub fn name(&self) -> Option<&Sought> {
        self.fields.iter().find(|field| field.meaning == Meaning::Name)
    }

    /// The contract's own, or else the field that names a record, or else its link.
    pub fn key(&self) -> Vec<String> {
        let link = || self.fields.iter().find(|field| field.meaning == Meaning::Link);
        match &self.contract.key[..] {
            [] => self
                .name()
                .or_else(link)
                .or(self.proposed().next())
                .map(|it| it.name.clone())
                .into_iter()
                .collect(),
            key => key.to_vec(),
        }
    }
}

fn meaning_of(field: &Field, words: &[String], settings: &[Setting]) -> Meaning {
    let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.as_str()));
    let is_price = WORDS.price.occurs_in(words)
        && matches!(field.kind, None | Some(FieldType::Price | FieldType::Number));
    let is_text = matches!(field.kind, None | Some(FieldType::Text));
    let is_address = field.kind == Some(FieldType::Url);
    let state = settings.iter().position(|setting| setting.name == field.name);
    match &*words.join("_") {
        "source_url" | "page_url" => Meaning::SourceUrl,
        "observed_at" | "captured_at" | "timestamp" => Meaning::ObservedAt,
        "evidence_text" | "evidence" => Meaning::EvidenceText,
        "price_unit" | "price_per" | "per" => Meaning::PriceUnit,
        "currency_code" => Meaning::Currency,
        _ if is_text && WORDS.currency.is(words) => Meaning::Currency,
        _ if state.is_some() => Meaning::State(state.unwrap_or_default()),
        _ if is_text && has(&["billing"]) && WORDS.period.is(words) => Meaning::BillingPeriod,
        "description" | "summary" | "tagline" if is_text => Meaning::Description,
        "features" if is_text => Meaning::Features,
        _ if is_price && (WORDS.former_marks.occurs_in(words) || WORDS.former.occurs_in(words)) => {
            Meaning::FormerPrice
        }
        _ if is_price
            && words.iter().all(|word| {
                WORDS.is_price_talk(word) || ["current", "sale", "unit"].contains(&word.as_str())
            }) =>
        {
            Meaning::Price(billing::named_in(words).first().copied())
        }
        _ if is_price => Meaning::Labelled(FieldType::Price),
        _ if (is_text || is_address) && has(&["image", "picture", "photo", "thumbnail"]) => {
            Meaning::Picture
        }
        _ if is_address || is_text && has(&["url", "link", "href"]) => Meaning::Link,
        _ if is_text && words.last().is_some_and(|last| WORDS.name.has(last)) => Meaning::Name,
        _ => Meaning::Labelled(field.kind.unwrap_or(FieldType::Text)),
    }
}

/// Whether a field tells of the run and not of the record, and so differs without anything having changed.
pub fn is_of_the_run(name: &str) -> bool {
    let field = Field { name: name.to_owned(), kind: None, is_required: false };
    matches!(
        meaning_of(&field, &words(name), &[]),
        Meaning::SourceUrl | Meaning::ObservedAt | Meaning::EvidenceText
    )
}
