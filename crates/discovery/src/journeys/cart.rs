//! A cart: discovery adds a product that is not in it, and takes that out again.

use surefoot_agent::foresight::words;
use surefoot_domain::check::{Check, CheckKind, Scope};
use surefoot_domain::observation::Control;
use surefoot_domain::values::literal;

use super::draft::{
    CheckExt, Draft, cite, field, go_to, heading, no_text, quote, steps, text, var,
};
use super::keep::{keep, untried_first};
use super::removal::Removal;
use super::{Prospect, Sort, checkout, note_gap};
use crate::address::split;
use crate::discover::{Expedition, FindingKind};
use crate::fence::Leave;
use crate::map::{Map, Place};
use crate::memory::{Memory, Obstacle};
use crate::sheet::{Sheet, field_label, held};
use crate::walk::{Stuck, Walk};
use crate::words::WORDS;

pub const PRODUCT: &str = "product";

pub struct Shopping<'m> {
    pub shop: &'m Place,
    pub cart: &'m Place,
    pub adding: String,
    pub removal: Removal,
}

fn adds(control: &Control) -> bool {
    WORDS.create.starts(control.label()) && WORDS.cart.occurs_in(control.label())
}

/// The app's own word for its cart.
fn word(shop: &Place) -> Option<String> {
    WORDS.cart.found_in(Sheet(&shop.seen).controls().find(|it| adds(it))?.label())
}

pub fn prospect(map: &Map) -> Option<Prospect<'_>> {
    let shops = map.places.iter().filter(|place| !products(place).is_empty());
    let place = shops.min_by_key(|place| place.kind.contains('*'))?;
    let word = word(place)?;
    let is_cart = |it: &&Place| {
        words(split(&it.address).0).last() == Some(&word) || words(&it.name).last() == Some(&word)
    };
    let cart = map.places.iter().find(is_cart)?;
    Some(Prospect { name: format!("Add a product to the {word}"), place, sort: Sort::Cart(cart) })
}

/// Each with the step that adds it.
fn products(shop: &Place) -> Vec<(&str, String)> {
    let sheet = Sheet(&shop.seen);
    let buttons: Vec<_> = sheet.controls().filter(|it| adds(it)).collect();
    if buttons.is_empty() {
        return Vec::new();
    }
    let names = sheet.distinct_names();
    let rows = sheet.rows().into_iter().filter(|row| names.contains(&row.name));
    let listed = rows.filter_map(|row| {
        let button = buttons.iter().find(|it| sheet.is_inside(it.container, row.id))?;
        Some((row.name, format!("Click {} for {}", cite(button.label()), quote(&var(PRODUCT)))))
    });
    match (&buttons[..], &shop.h1) {
        ([only], Some(name)) => vec![(name.as_str(), format!("Click {}", cite(only.label())))],
        _ => listed.collect(),
    }
}

pub async fn take(
    expedition: &Expedition<'_>,
    shop: &Place,
    cart: &Place,
    known: &Memory,
) -> Result<(), Stuck> {
    let (word, list) = (word(shop).unwrap_or_default(), literal(&cart.address));
    let mut walk = Walk::open(expedition, Leave::Nothing).await?;
    walk.go(&list).await?;
    let was_empty = !walk.sheet().controls().any(|it| WORDS.remove.starts(it.label()));
    let free = products(shop).into_iter().find(|(name, _)| !walk.sheet().shows(name));
    let (product, adding) =
        free.ok_or_else(|| Stuck::unclear(format!("every product is in the {word} already")))?;
    let leave = Leave::CartLine(product.to_owned());
    walk.set_input(PRODUCT, &literal(product));
    walk.stand_in_for(&walk.run_id(), leave.clone());
    walk.go(&literal(&shop.address)).await?;
    walk.carry_on();
    let wrote = walk.step(&adding).await?.wrote;
    let trail = walk.trail.clone();
    walk.go(&list).await?;
    walk.trail.splice(..0, trail);
    if !walk.sheet().shows(product) {
        if !wrote {
            return Err(Stuck::unclear(format!("{adding} sent nothing")));
        }
        let title = format!("A product that is added is not in the {word}");
        let detail = format!("{product:?} was added, and {} does not show it.", cart.address);
        expedition.note_finding(&walk, FindingKind::LostSave, title.clone(), detail).await;
        return Err(Stuck::new(Obstacle::Broken, title));
    }
    let quantity = quantity(&walk, &word).await;
    let removal =
        Removal::find(&mut walk, &list, PRODUCT, &format!("a product from the {word}")).await;
    let removal = removal.inspect_err(|_| {
        expedition.notes.lock().leftovers.push(format!("{product:?} in {}", cart.address))
    })?;
    let shopping = Shopping { shop, cart, adding, removal };

    let mut drafts = vec![shopping.add(&word, quantity?, &leave), shopping.remove(&word, &leave)];
    match checkout::find(&mut walk, &shopping, was_empty).await {
        Ok(draft) => drafts.push(draft),
        Err(stuck) => note_gap(expedition, cart, checkout::NAME, stuck),
    }
    let run_ids = [walk.run_id()];
    shopping.removal.sweep(&mut walk, &run_ids, &[PRODUCT], &leave).await;
    let mut kept = Ok(());
    untried_first(&mut drafts, known);
    for draft in drafts {
        if kept.is_ok() {
            kept = keep(expedition, &draft.with_inputs(&walk.inputs), &mut Vec::new()).await;
        }
    }
    shopping.removal.sweep(&mut walk, &run_ids, &[PRODUCT], &leave).await;
    kept
}

/// The check that the cart has one of the product, if it says how many it has.
async fn quantity(walk: &Walk<'_, '_>, word: &str) -> Result<Option<Check>, Stuck> {
    let sheet = walk.sheet();
    let Some(row) = sheet.rows_with(&walk.input(PRODUCT)).pop() else { return Ok(None) };
    let is_count = |text: &str| text.parse::<u8>().is_ok();
    let counter =
        sheet.controls().find(|it| sheet.is_inside(it.container, row.id) && is_count(held(it)));
    let is_headed = sheet.columns().iter().any(|column| WORDS.quantity.occurs_in(column));
    let (count, check) = match (counter, row.cells.iter().find(|cell| is_count(cell) && is_headed))
    {
        (Some(counter), _) if WORDS.quantity.occurs_in(counter.label()) => {
            (held(counter), field(field_label(counter), "1"))
        }
        (Some(counter), _) if counter.options.is_empty() => {
            let of = Scope::Css("input[value='1']".to_owned());
            (held(counter), Check::new(CheckKind::Count { of, equals: 1 }))
        }
        (None, Some(cell)) => (*cell, text("1")),
        _ => return Ok(None),
    };
    if count == "1" {
        return Ok(Some(check.in_row(&var(PRODUCT)).named("There is one of it")));
    }
    let title = format!("One click adds several of a product to the {word}");
    walk.expedition
        .note_finding(walk, FindingKind::SideEffect, title.clone(), format!("It has {count}."))
        .await;
    Err(Stuck::new(Obstacle::Broken, title))
}

impl Shopping<'_> {
    fn add(&self, word: &str, quantity: Option<Check>, leave: &Leave) -> Draft {
        let mut draft =
            Draft::new(&format!("Add a product to the {word}"), self.shop, leave.clone());
        let is_there = text(&var(PRODUCT)).after_opening(&literal(&self.cart.address));
        draft.scenario.steps = steps([&self.adding]);
        draft.scenario.outcomes = vec![is_there.named(&format!("It is in the {word}"))];
        draft.scenario.outcomes.extend(quantity);
        draft.scenario.teardown = self.removal.teardown(&[PRODUCT]);
        draft
    }

    fn remove(&self, word: &str, leave: &Leave) -> Draft {
        let mut draft =
            self.with_product(&format!("Remove a product from the {word}"), leave.clone());
        draft.scenario.steps = steps(self.removal.steps(PRODUCT));
        draft.scenario.outcomes = vec![self.is_out().named("It is gone after reopening")];
        draft.scenario.outcomes.extend(heading(self.cart));
        draft
    }

    /// A draft that begins in the cart, with the product in it.
    pub fn with_product(&self, name: &str, leave: Leave) -> Draft {
        let mut draft = Draft::new(name, self.shop, leave);
        draft.scenario.setup = steps([self.adding.clone(), go_to(&literal(&self.cart.address))]);
        draft.scenario.teardown = self.removal.teardown(&[PRODUCT]);
        draft
    }

    pub fn is_out(&self) -> Check {
        no_text(&var(PRODUCT)).after_opening(&literal(&self.cart.address))
    }
}
