//! Whether the page bears a setting out. A control that says so is not enough: the records must agree.

use surefoot_agent::phrases::words;
use surefoot_domain::contract::StateProof;
use surefoot_domain::observation::ControlId;
use surefoot_domain::text::shorten;

use super::controls::{Position, Switch};
use super::{Setting, Wanted};
use crate::billing::Period;
use crate::fields::Terms;
use crate::markets::{Market, WORLD};
use crate::price::{self, Choice, Offer};
use crate::sheet::Sheet;
use crate::vocabulary::WORDS;
use crate::{money, propose};

/// In words, for a line that says which market the prices are for.
const LONGEST_STATEMENT: usize = 16;

/// What the validator needs to know of how the state was proved.
#[derive(Debug, Default)]
pub struct Proved {
    pub proofs: Vec<StateProof>,
    pub cards_must_say: bool,
    pub unmoved: Vec<String>,
}

/// What the records showed at one moment.
pub struct Glance {
    pub sheet: Sheet,
    /// Each card's text, or the page's if no card was recognised.
    pub texts: Vec<String>,
    /// The controls within cards.
    pub own_controls: Vec<ControlId>,
    offers: Vec<Offer>,
    /// Whether it is the amounts that have to change with the state.
    is_priced: bool,
    lines_in_cards: Vec<usize>,
}

/// A control was worked, and the page before and after it.
pub struct Change {
    pub from: Position,
    pub before: Glance,
    pub after: Glance,
    /// The app was asked for something, and answered.
    pub was_answered: bool,
}

pub enum Finding {
    Holds(String),
    /// The cards alone say so.
    Said(String),
    /// Only switching away and back would show it.
    Untested,
    Fails(String),
}

impl Glance {
    pub fn new(sheet: Sheet, terms: &Terms<'_>) -> Self {
        let cards = propose::find(&sheet, terms, None).proposals;
        let mut areas: Vec<_> = cards.into_iter().map(|card| card.area).collect();
        let own =
            areas.iter().filter(|_| areas.len() > 1).flat_map(|area| area.descendants(&sheet));
        let own_controls = own.map(|element| sheet.elements[element].handle).collect();
        let lines_in_cards =
            areas.iter().filter(|_| areas.len() > 1).flat_map(|area| area.lines.clone()).collect();
        let offers = if areas.is_empty() {
            areas.push(crate::area::Area {
                lines: (0..sheet.lines.len()).collect(),
                ..Default::default()
            });
            price::offers(&sheet, &areas[0])
                .into_iter()
                .filter(|it| it.standing == price::Standing::Current)
                .collect()
        } else {
            let chosen = areas.iter().map(|area| price::choose(&sheet, area, terms.period(), None));
            chosen
                .filter_map(|it| if let Choice::One(offer) = it { Some(offer) } else { None })
                .collect::<Vec<_>>()
        };
        let offers: Vec<_> = offers.into_iter().filter(|offer| offer.amount.value != 0.0).collect();
        let texts = areas.iter().map(|area| area.text(&sheet)).collect();
        Self {
            is_priced: terms.price().is_some(),
            sheet,
            texts,
            own_controls,
            offers,
            lines_in_cards,
        }
    }

    fn amounts(&self) -> Vec<(f64, &str)> {
        self.offers.iter().map(|offer| (offer.amount.value, offer.amount.sign)).collect()
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        if self.is_priced { self.amounts() != other.amounts() } else { self.texts != other.texts }
    }

    /// It shows no price where prices are sought, as while they load.
    pub fn is_blank(&self) -> bool {
        self.is_priced && self.offers.is_empty()
    }

    fn saying(&self, period: Period) -> impl Iterator<Item = &Offer> {
        self.offers.iter().filter(move |offer| offer.period().or(offer.per) == Some(period))
    }

    fn quote(&self, offer: &Offer) -> String {
        let lines =
            self.sheet.lines[price::evidence_lines(offer)].iter().map(|line| line.text.as_str());
        format!("{:?}", shorten(&lines.collect::<Vec<_>>().join(" "), 100))
    }

    /// A short line outside the cards that `says` something.
    fn statement(&self, says: impl Fn(&str) -> bool) -> Option<String> {
        let lines = self.sheet.lines.iter().enumerate();
        let is_control = |at: usize| {
            self.sheet
                .ancestry(self.sheet.holder(at))
                .any(|(_, it)| matches!(&*it.tag, "a" | "button" | "label"))
        };
        let mut plain = lines.filter(|(at, line)| {
            line.words.len() <= LONGEST_STATEMENT
                && !self.lines_in_cards.contains(at)
                && !is_control(*at)
        });
        plain
            .find(|(_, line)| says(&line.text))
            .map(|(_, line)| format!("the page says {:?}", line.text))
    }
}

pub fn examine(
    setting: &Setting,
    switch: Option<&Switch>,
    change: Option<&Change>,
    now: &Glance,
) -> Finding {
    if let Some(switch) = switch.filter(|it| it.position == Position::Other) {
        return Finding::Fails(format!("{} shows {:?}", switch.control, switch.shown));
    }
    let shown = switch
        .filter(|it| it.position == Position::Wanted)
        .map(|it| format!("{} shows {:?}", it.control, it.shown));
    match setting.wanted {
        Wanted::Period(period) => of_period(period, shown, switch.is_some(), change, now),
        _ => of_choice(setting, shown, change, now),
    }
}

fn of_period(
    wanted: Period,
    shown: Option<String>,
    has_switch: bool,
    change: Option<&Change>,
    now: &Glance,
) -> Finding {
    let against = |offer: &&Offer| offer.period().is_some_and(|period| period != wanted);
    if let Some(first) =
        now.offers.first().filter(|_| now.offers.iter().all(|offer| against(&offer)))
    {
        return Finding::Fails(format!("the page says {}", now.quote(first)));
    }
    let lead = shown.map(|shown| format!("{shown}, and ")).unwrap_or_default();
    let said = now
        .saying(wanted)
        .next()
        .map(|offer| format!("{lead}the prices say so, as in {}", now.quote(offer)));
    let is_said_by_all = now.saying(wanted).count() == now.offers.len();
    match change {
        Some(change) if change.after.differs_from(&change.before) => {
            match is_backwards(wanted, change) {
                true if !is_said_by_all => Finding::Fails(format!(
                    "when it was switched to {}, the prices moved the wrong way",
                    wanted.as_str()
                )),
                _ => Finding::Holds(format!("{lead}the prices changed when it was switched")),
            }
        }
        Some(change) if change.from == Position::Other && !says_both(&change.before, wanted) => {
            Finding::Fails("the prices stayed the same when it was switched".into())
        }
        _ if has_switch && !is_said_by_all => Finding::Untested,
        _ => match (
            said,
            now.statement(|text| {
                crate::billing::billing_in(text) == Some(wanted)
                    && WORDS.price.occurs_in(&words(text))
            }),
        ) {
            (_, Some(statement)) if !has_switch && !is_said_by_all => Finding::Holds(statement),
            (Some(said), _) => Finding::Said(said),
            _ => Finding::Fails("no control chooses it, and no price says how it is billed".into()),
        },
    }
}

/// Cards that give a price for each period need no switch.
fn says_both(glance: &Glance, wanted: Period) -> bool {
    let has_two = |offer: &Offer| {
        let near = offer.line.saturating_sub(2)..glance.sheet.lines.len().min(offer.last_line + 3);
        let area = crate::area::Area { lines: near.collect(), ..Default::default() };
        let is_other = |it: &Offer| {
            it.standing == price::Standing::Current
                && it.period().is_some_and(|period| period != wanted)
        };
        offer.period() == Some(wanted) && price::offers(&glance.sheet, &area).iter().any(is_other)
    };
    !glance.offers.is_empty() && glance.offers.iter().all(has_two)
}

/// A longer commitment never costs more by the month, so a toggle that makes it so is not what it seems.
fn is_backwards(wanted: Period, change: &Change) -> bool {
    let pairs = change.before.offers.iter().zip(&change.after.offers);
    let mut moved = pairs.filter(|(old, new)| old.amount.value != new.amount.value).peekable();
    moved.peek().is_some()
        && moved.all(|(old, new)| {
            let (short, long) = if wanted == Period::Monthly { (new, old) } else { (old, new) };
            let ratio = long.amount.value / short.amount.value;
            let is_same_unit = short.per == long.per;
            let is_dearer = is_same_unit && (ratio > 1.0 && ratio < 2.5 || ratio < 0.2);
            wanted != Period::Quarterly && (is_dearer || short.per == Some(Period::Annual))
        })
}

fn of_choice(
    setting: &Setting,
    shown: Option<String>,
    change: Option<&Change>,
    now: &Glance,
) -> Finding {
    let (own, may_be): (Option<&str>, Option<&Market>) = match setting.wanted {
        Wanted::Market(market) => (Some(&market.currency), Some(market)),
        Wanted::Currency(code) => (Some(code), None),
        _ => (None, None),
    };
    let likely: Vec<_> = now.sheet.stated_currency.into_iter().chain(own).collect();
    let currency = |offer: &Offer| money::currency_of(offer.amount.sign, &likely);
    let is_foreign = |offer: &Offer| match (currency(offer), own) {
        (Some(shown), Some(own)) => {
            shown != own && !may_be.is_some_and(|market| market.may_be_priced_in(shown))
        }
        _ => false,
    };
    if let Some(first) = now.offers.first().filter(|_| now.offers.iter().all(is_foreign)) {
        return Finding::Fails(format!("the page says {}", now.quote(first)));
    }
    let is_own = now
        .offers
        .first()
        .filter(|_| own.is_some() && now.offers.iter().all(|it| currency(it) == own));
    let stated = now.statement(|text| states(setting, text));
    match (change, shown.or(stated.clone())) {
        (Some(change), shown) if change.after.differs_from(&change.before) => {
            let lead = shown.map(|shown| format!("{shown}, and ")).unwrap_or_default();
            Finding::Holds(format!("{lead}the records changed when it was chosen"))
        }
        (Some(change), shown) if change.from == Position::Other => {
            // Two markets may have the same prices, and a filter may leave every record.
            let is_new = |it: &String| {
                change.before.statement(|text| states(setting, text)).as_ref() != Some(it)
            };
            let has_heard = change.was_answered
                || stated.as_ref().is_some_and(is_new)
                || change.after.texts != change.before.texts;
            match shown.filter(|_| has_heard && (own.is_none() || is_own.is_some())) {
                Some(shown) => Finding::Holds(format!("{shown}, and the page answered the choice")),
                None => Finding::Fails("the records stayed the same when it was chosen".into()),
            }
        }
        (_, Some(shown)) => Finding::Holds(shown),
        (_, None) => match is_own.filter(|_| {
            change.is_some() && may_be.is_none_or(|it| WORLD.is_only_user(it)) || may_be.is_none()
        }) {
            Some(offer) => Finding::Holds(format!(
                "the prices are in its currency, as in {}",
                now.quote(offer)
            )),
            None => Finding::Fails(
                "no control shows it as chosen, and no line of the page states it".into(),
            ),
        },
    }
}

/// As "Prices for the United States" and "Region: EMEA" do.
fn states(setting: &Setting, text: &str) -> bool {
    let said = words(text);
    let is_about = setting.is_named_by(text) || WORDS.price.occurs_in(&said);
    match setting.wanted {
        Wanted::Market(market) => {
            let is_denied = said
                .iter()
                .any(|word| ["outside", "except", "excluding", "not"].contains(&word.as_str()));
            is_about
                && !is_denied
                && !said.contains(&"dollars".to_owned())
                && WORLD.markets_in(text) == [market]
        }
        Wanted::Named => setting.is_named_by(text) && said.ends_with(&words(&setting.value)),
        _ => false,
    }
}
