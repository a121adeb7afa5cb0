//! Holds a record's price, currency and billing period against the page and the required state.

use serde_json::Value;
use surefoot_domain::text::{comparable, contains_whole, shorten};

use super::{Audit, json_number};
use crate::billing::Period;
use crate::fields::Sought;
use crate::markets::WORLD;
use crate::money;
use crate::price::{self, Choice, Offer, Standing};
use crate::propose::Quote;
use crate::state::Wanted;

impl Audit<'_> {
    pub(super) fn offers_at(&self, quote: &Quote) -> Vec<Offer> {
        let quoted = comparable(&quote.text);
        let is_quoted = |offer: &Offer| {
            let own = comparable(offer.text(self.sheet));
            offer.line == quote.line
                && (own == quoted || contains_whole(&quoted, &own) || contains_whole(&own, &quoted))
        };
        price::offers(self.sheet, self.area).into_iter().filter(is_quoted).collect()
    }

    pub(super) fn read_price(
        &mut self,
        field: &Sought,
        quote: &Quote,
        period: Option<Period>,
    ) -> Result<Value, String> {
        let terms = self.grounds.terms;
        let name = terms.name().and_then(|name| self.proposal.quotes.get(&name.name));
        let mut quoted = self.offers_at(quote);
        quoted.retain(|offer| offer.standing == Standing::Current);
        let offer = match price::choose(
            self.sheet,
            self.area,
            period.or(terms.period()),
            name.map(|it| it.line),
        ) {
            _ if self.area.is_shared => {
                let line = &self.sheet.lines[quote.line];
                let from = name
                    .filter(|name| name.line == quote.line)
                    .and_then(|name| line.text.find(&name.text));
                let next = line.amounts.iter().find(|it| {
                    from.is_some_and(|from| it.range.start > from)
                        && !self.sheet.is_struck(quote.line, &it.range)
                });
                quoted
                    .into_iter()
                    .find(|it| Some(&it.amount) == next)
                    .ok_or("is not the amount that follows the record's name")?
            }
            Choice::One(own) if own.text(self.sheet) == quote.text && own.line == quote.line => own,
            Choice::One(own) if quoted.iter().any(|it| it.amount == own.amount) => own,
            Choice::One(own) => {
                return Err(format!("is not the card's price, which is {}", own.text(self.sheet)));
            }
            Choice::Unclear(why) => return Err(format!("can't be told to be the price: {why}")),
            Choice::Unpriced(_) | Choice::Nothing if self.offers_at(quote).is_empty() => {
                self.doubts
                    .push(format!("in place of a price it says {:?}", shorten(&quote.text, 80)));
                return Ok(Value::Null);
            }
            Choice::Unpriced(_) | Choice::Nothing => {
                return Err("is a former price, a saving or the price of an extra".into());
            }
        };
        let says = |it: Period| {
            offer.period() == Some(it)
                || offer.period().is_none() && offer.per == Some(it)
                || offer.amount.value == 0.0
        };
        if let Some(period) = period.filter(|it| !says(*it) && terms.period() != Some(*it)) {
            self.doubts.push(format!("`{}`: it shows no {} price", field.name, period.as_str()));
            return Ok(Value::Null);
        }
        let value = json_number(offer.amount.value);
        if self.offer.is_none() || period.is_some() && period == terms.period() {
            self.offer = Some(offer);
        }
        Ok(value)
    }

    pub(super) fn currency(&self) -> Option<&'static str> {
        let offer = self.offer.as_ref()?;
        let own_cell = || {
            self.area
                .lines
                .iter()
                .map(|it| &self.sheet.lines[*it].text)
                .find(|it| money::is_sign(it))
        };
        let stated = WORLD
            .currency_in(self.area.header(offer.line))
            .or_else(|| WORLD.currency_in(own_cell()?));
        let stated = stated
            .or_else(|| WORLD.currency_in(&self.sheet.lines[offer.line].text))
            .or(self.sheet.stated_currency);
        let wanted =
            self.grounds.terms.settings.iter().filter_map(|setting| match setting.wanted {
                Wanted::Market(market) => Some(market.currency.as_str()),
                Wanted::Currency(code) => Some(code),
                _ => None,
            });
        let region = self.sheet.language.rsplit('-').next().map(|it| match it {
            "sv" => "SE",
            "da" => "DK",
            "nb" | "nn" => "NO",
            "zh" => "CN",
            region => region,
        });
        // A language says little about a dollar, but it does tell one crown from another.
        let region = region.filter(|_| offer.amount.sign != "$").and_then(|it| WORLD.market(it));
        let likely: Vec<_> =
            stated.into_iter().chain(wanted).chain(region.map(|it| it.currency.as_str())).collect();
        match offer.amount.sign {
            "" if self.area.header(offer.line).contains('$') => money::currency_of("$", &likely),
            "" => stated,
            sign => money::currency_of(sign, &likely),
        }
    }

    /// What the card itself says against the required state.
    pub(super) fn check_state(&mut self, currency: Option<&str>) {
        let Some(offer) = self.offer.clone().filter(|it| it.amount.value != 0.0) else { return };
        for setting in &self.grounds.terms.settings {
            self.faults.extend(match (&setting.wanted, currency) {
                (Wanted::Period(wanted), _) => self.against_period(&offer, *wanted),
                (Wanted::Currency(wanted), Some(shown)) if shown != *wanted => {
                    Some(format!("its price is in {shown}, not {wanted}"))
                }
                (Wanted::Market(market), Some(shown))
                    if !market.may_be_priced_in(shown) && !self.is_required(shown) =>
                {
                    Some(format!(
                        "its price is in {shown}, which is not the currency of {}",
                        setting.value
                    ))
                }
                _ => None,
            });
        }
    }

    fn is_required(&self, currency: &str) -> bool {
        self.grounds
            .terms
            .settings
            .iter()
            .any(|it| matches!(it.wanted, Wanted::Currency(code) if code == currency))
    }

    fn against_period(&self, offer: &Offer, wanted: Period) -> Option<String> {
        match offer.period().or(offer.per.filter(|per| *per == wanted)) {
            Some(shown) if shown == wanted => None,
            Some(shown) => {
                Some(format!("its price is billed {}, not {}", shown.as_str(), wanted.as_str()))
            }
            None if self.grounds.cards_must_say => {
                Some(format!("nothing shows that its price is the {} one", wanted.as_str()))
            }
            None if self.grounds.unmoved.contains(&self.area.text(self.sheet)) => Some(format!(
                "it stayed the same when the page was switched to {}",
                wanted.as_str()
            )),
            None => None,
        }
    }
}
