//! From a cart to an order. It is taken only when purchases are allowed, as an order can't be taken back.

use surefoot_domain::observation::{Control, Role, TextKind};
use surefoot_domain::policy::EffectClass;
use surefoot_domain::values::literal;

use super::cart::Shopping;
use super::draft::{CheckExt, Draft, cite, step_with, steps, text, var};
use super::form::{self, Filling};
use crate::caution::sensitive_class;
use crate::fence::Leave;
use crate::memory::Obstacle;
use crate::walk::{Stuck, Walk};
use crate::words::WORDS;

pub const NAME: &str = "Place an order";
const MOST_PAGES: usize = 7;

pub async fn find(
    walk: &mut Walk<'_, '_>,
    shopping: &Shopping<'_>,
    was_empty: bool,
) -> Result<Draft, Stuck> {
    walk.expedition.permit(Some(EffectClass::Purchase))?;
    if !was_empty {
        return Err(Stuck::new(Obstacle::Writes, "it would buy what was in the cart before"));
    } else if walk.expedition.rig.cancel.is_cancelled() {
        return Err(Stuck::out_of_time());
    }
    walk.go(&literal(&shopping.shop.address)).await?;
    walk.step(&shopping.adding).await?;
    walk.go(&literal(&shopping.cart.address)).await?;
    walk.stand_in_for(&walk.run_id(), Leave::Checkout);

    let mut route = Vec::new();
    for _ in 0..MOST_PAGES {
        let (button, is_last) =
            way_on(walk).ok_or_else(|| Stuck::unclear("no control leads on to the order"))?;
        let needs_values =
            button.submits && form::fields_of(walk.sheet(), &button).iter().any(|it| it.required);
        if needs_values {
            let filling = Filling::plan(walk, &button).await?;
            filling.enter(walk).await?;
            route.extend(steps(filling.steps()));
        }
        let before = walk.seen.clone();
        let step = format!("Click {}", cite(button.label()));
        if let Some(refusal) = walk.step(&step).await?.refusal {
            return Err(Stuck::unclear(refusal));
        } else if let Some(objection) = walk
            .sheet()
            .controls()
            .find_map(|it| it.invalid.clone())
            .filter(|_| needs_values && walk.seen.url == before.url)
        {
            return Err(Stuck::unclear(format!("its form was turned down: {objection}")));
        }
        // An app remembers an address, so only this run's name shows that this one was stored.
        let is_echoed = needs_values && walk.sheet().shows(&walk.input(form::NAME));
        let expect = is_echoed.then(|| text(&var(form::NAME))).into_iter().collect();
        route.push(step_with(step, expect, None));
        if is_last {
            let is_new = |text: &&str| {
                !text.contains(|c: char| c.is_ascii_digit())
                    && before.texts.iter().all(|old| old.text != **text)
            };
            let headings = walk.sheet().lines().filter(|line| line.kind == TextKind::Heading);
            let thanks =
                headings.map(|line| line.text.as_str()).find(is_new).map(|it| text(&literal(it)));
            let mut draft = shopping.with_product(NAME, Leave::Checkout);
            draft.scenario.steps = route;
            draft.scenario.outcomes.extend(thanks);
            draft.scenario.outcomes.push(shopping.is_out().named("The product has left the cart"));
            return Ok(draft);
        }
    }
    Err(Stuck::unclear("the checkout did not come to an end"))
}

/// The control that places the order, or else the one that leads on; and whether it is the first.
fn way_on(walk: &Walk) -> Option<(Control, bool)> {
    let pressed = walk.sheet().controls().filter(|it| matches!(it.role, Role::Button | Role::Link));
    let orders = |it: &&Control| {
        it.role == Role::Button
            && !WORDS.onward.starts(it.label())
            && sensitive_class(&walk.seen, it) == Some(EffectClass::Purchase)
    };
    let is_onward = |it: &&Control| {
        WORDS.onward.starts(it.label()) && !it.label().to_lowercase().contains("shopping")
    };
    let onward =
        || pressed.clone().filter(is_onward).min_by_key(|it| WORDS.onward.rank(it.label()));
    pressed
        .clone()
        .find(orders)
        .map(|it| (it.clone(), true))
        .or_else(|| Some((onward()?.clone(), false)))
}
