//! Makes a record of a proposal, whoever made that. Each value is read here, from the page's own text.

use indexmap::IndexMap;
use serde_json::{Value, json};
use surefoot_domain::contract::{FieldType, Record, RecordStatus, Trace};
use surefoot_domain::text::{comparable, contains_whole, shorten};

use crate::area::Area;
use crate::billing::Period;
use crate::fields::{Meaning, Sought, Terms};
use crate::markets::WORLD;
use crate::money;
use crate::price::{self, Choice, Offer, Standing};
use crate::propose::{Proposal, Quote};
use crate::sheet::Sheet;
use crate::state::Wanted;
use crate::vocabulary::WORDS;

const LONGEST_EVIDENCE: usize = 400;

/// What has been shown of the page as a whole.
pub struct Grounds<'a> {
    pub sheet: &'a Sheet,
    pub terms: &'a Terms<'a>,
    pub is_allowed_origin: bool,
    /// No switch proves the billing period, so each card has to say it.
    pub cards_must_say: bool,
    /// The texts of the cards that stayed as they were when the billing period was switched.
    pub unmoved: &'a [String],
    pub observed_at: &'a str,
    pub proposed_by: &'a str,
}

/// The records have no crop yet.
pub fn validate(grounds: &Grounds<'_>, proposals: &[Proposal]) -> Vec<Record> {
    let mut audits: Vec<_> =
        proposals.iter().map(|proposal| Audit::new(grounds, proposal)).collect();
    let mut currencies: Vec<_> = audits.iter().filter_map(Audit::currency).collect();
    currencies.dedup();
    let shared = currencies.first().filter(|_| currencies.len() == 1).copied();
    audits.iter_mut().map(|audit| audit.finish(shared)).collect()
}

pub fn reject(record: &mut Record, problem: impl Into<String>) {
    record.status = RecordStatus::Rejected;
    record.problems.push(problem.into());
}

struct Audit<'a> {
    grounds: &'a Grounds<'a>,
    proposal: &'a Proposal,
    sheet: &'a Sheet,
    area: &'a Area,
    values: IndexMap<String, Value>,
    quotes: IndexMap<String, String>,
    /// The record's main price.
    offer: Option<Offer>,
    faults: Vec<String>,
    doubts: Vec<String>,
}

impl<'a> Audit<'a> {
    fn new(grounds: &'a Grounds<'a>, proposal: &'a Proposal) -> Self {
        let mut audit = Self {
            grounds,
            proposal,
            sheet: grounds.sheet,
            area: &proposal.area,
            values: IndexMap::new(),
            quotes: IndexMap::new(),
            offer: None,
            faults: Vec::new(),
            doubts: proposal.doubts.clone(),
        };
        for field in grounds.terms.proposed() {
            let Some(quote) = proposal.quotes.get(&field.name) else { continue };
            match audit.read(field, quote) {
                Ok(Value::Null) => {}
                Ok(value) => {
                    audit.values.insert(field.name.clone(), value);
                    audit.quotes.insert(field.name.clone(), quote.text.clone());
                }
                Err(why) => audit.faults.push(format!(
                    "`{}`: {:?} {why}",
                    field.name,
                    shorten(&quote.text, 80)
                )),
            }
        }
        audit
    }

    /// `Null` for words that are there, but are no value of the field's type.
    fn read(&mut self, field: &Sought, quote: &Quote) -> Result<Value, String> {
        if matches!(field.meaning, Meaning::Link | Meaning::Picture) {
            let is_there =
                self.area.addresses(self.sheet).any(|(_, address)| address == quote.text);
            return if is_there {
                Ok(json!(quote.text))
            } else {
                Err("is not linked from the record's own card or row".into())
            };
        }
        self.trace(quote, field.meaning == Meaning::FormerPrice)?;
        let text = quote.text.replace('\n', " ");
        let one = |found: Vec<money::Amount>| (found.len() == 1).then(|| found[0].value);
        let number = || one(money::numbers(&text, &self.sheet.language));
        let (value, wanted) = match field.meaning {
            Meaning::Price(period) => return self.read_price(field, quote, period),
            Meaning::FormerPrice => {
                let former =
                    self.offers_at(quote).into_iter().find(|it| it.standing == Standing::Former);
                return Ok(json_number(
                    former.ok_or("is not shown as a former price")?.amount.value,
                ));
            }
            Meaning::Features => return Ok(json!(quote.text.lines().collect::<Vec<_>>())),
            Meaning::Labelled(FieldType::Price) => {
                let current =
                    self.offers_at(quote).into_iter().filter(|it| it.standing != Standing::Former);
                (
                    one(current.map(|it| it.amount).collect()).or_else(number).map(json_number),
                    "an amount",
                )
            }
            Meaning::Labelled(FieldType::Number) => (number().map(json_number), "one number"),
            Meaning::Labelled(FieldType::Integer) => {
                (number().filter(|it| it.fract() == 0.0).map(json_number), "a whole number")
            }
            Meaning::Labelled(FieldType::Boolean) => {
                (WORDS.truth_of(&text).map(Value::Bool), "a yes or a no")
            }
            _ => return Ok(json!(text)),
        };
        if value.is_none() {
            self.doubts.push(format!("`{}`: {:?} is not {wanted}", field.name, shorten(&text, 80)));
        }
        Ok(value.unwrap_or_default())
    }

    /// Each line of the quote must stand whole in a line of the area, from the one that it names on.
    fn trace(&self, quote: &Quote, may_be_struck: bool) -> Result<(), &'static str> {
        let first = self.area.lines.iter().position(|line| *line == quote.line);
        let lines = &self.area.lines[first.ok_or("is not in the record's own card or row")?..];
        for (index, part) in quote.text.lines().enumerate() {
            let has_part = |line: &&usize| {
                let own = &self.sheet.lines[**line];
                // Markup may part what no space does, as in `<b>Pro</b><i>New</i>`.
                let mut edges = own
                    .runs
                    .clone()
                    .map(|run| self.sheet.place_of(run).start)
                    .chain(own.amounts.iter().map(|it| it.range.start));
                let is_end = |at: usize| {
                    own.runs.clone().any(|run| self.sheet.place_of(run).end == at)
                        || own.amounts.iter().any(|it| it.range.end == at)
                };
                contains_whole(&own.text, part)
                    || edges.any(|at| own.text[at..].starts_with(part) && is_end(at + part.len()))
            };
            let line = lines.iter().take(if index == 0 { 1 } else { lines.len() }).find(has_part);
            let line = *line.ok_or("is not what the page says there")?;
            let places = || {
                self.sheet.lines[line].text.match_indices(part).map(|(at, _)| at..at + part.len())
            };
            let is_struck = |place| self.sheet.runs_at(line, &place).all(|run| run.is_struck);
            if !may_be_struck && places().next().is_some() && places().all(is_struck) {
                return Err("is struck out");
            }
        }
        Ok(())
    }

    fn offers_at(&self, quote: &Quote) -> Vec<Offer> {
        let quoted = comparable(&quote.text);
        let is_quoted = |offer: &Offer| {
            let own = comparable(offer.text(self.sheet));
            offer.line == quote.line
                && (own == quoted || contains_whole(&quoted, &own) || contains_whole(&own, &quoted))
        };
        price::offers(self.sheet, self.area).into_iter().filter(is_quoted).collect()
    }

    fn read_price(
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

    fn currency(&self) -> Option<&'static str> {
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
    fn check_state(&mut self, currency: Option<&str>) {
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

    fn evidence(&self) -> String {
        let is_priced = self.offer.is_some();
        let near_price = self.offer.as_ref().map(price::evidence_lines).unwrap_or_default();
        let lines =
            self.area.lines.iter().copied().filter(|line| !is_priced || near_price.contains(line));
        let (mut text, mut previous) = (String::new(), None::<usize>);
        // A column's cells don't follow each other in the page, and joined they would not be verbatim.
        for line in lines {
            let next = &self.sheet.lines[line].text;
            if previous
                .is_some_and(|it| it + 1 != line || text.len() + next.len() > LONGEST_EVIDENCE)
            {
                break;
            }
            text = if previous.replace(line).is_some() {
                format!("{text} {next}")
            } else {
                next.clone()
            };
        }
        text
    }

    /// `shared` is the one currency of the list, which a price that reads "Free" has too.
    fn finish(&mut self, shared: Option<&'static str>) -> Record {
        let Grounds { terms, observed_at, proposed_by, .. } = self.grounds;
        let is_free = self.offer.as_ref().is_some_and(|it| it.amount.value == 0.0);
        let currency = self.currency().or(shared.filter(|_| is_free));
        self.check_state(currency);
        if !self.grounds.is_allowed_origin {
            self.faults.push(format!("{} is outside the allowed origins", self.sheet.url));
        }
        let mut values = IndexMap::new();
        for field in &terms.fields {
            let value = match field.meaning {
                Meaning::Currency => json!(currency),
                Meaning::BillingPeriod => json!(
                    terms
                        .period()
                        .or(self.offer.as_ref().and_then(|it| it.period().or(it.per)))
                        .map(Period::as_str)
                ),
                Meaning::PriceUnit => {
                    json!(self.offer.as_ref().and_then(|offer| offer.per).map(Period::unit))
                }
                Meaning::State(index) => json!(terms.settings[index].value),
                Meaning::SourceUrl => json!(self.sheet.url),
                Meaning::ObservedAt => json!(observed_at),
                Meaning::EvidenceText => json!(Some(self.evidence()).filter(|it| !it.is_empty())),
                _ => self.values.shift_remove(&field.name).unwrap_or_default(),
            };
            values.insert(field.name.clone(), value);
        }
        let lacks = |field: &&Sought| field.is_required && values[&field.name].is_null();
        let missing: Vec<_> =
            terms.fields.iter().filter(lacks).map(|field| field.name.clone()).collect();
        let status = match (self.faults.is_empty(), missing.is_empty()) {
            (false, _) => RecordStatus::Rejected,
            (true, false) => RecordStatus::Incomplete,
            (true, true) => RecordStatus::Verified,
        };
        let doubts = self.doubts.drain(..).filter(|_| !missing.is_empty());
        Record {
            values,
            status,
            schema_version: terms.contract.schema_version,
            problems: self.faults.drain(..).chain(doubts).collect(),
            missing,
            trace: Trace {
                quotes: std::mem::take(&mut self.quotes),
                crop: None,
                proposed_by: (*proposed_by).to_owned(),
            },
        }
    }
}

/// A whole number has no fraction in JSON: 49, not 49.0.
fn json_number(value: f64) -> Value {
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}
