//! Makes a record of a proposal, whoever made that. Each value is read here, from the page's own text.

mod pricing;

use indexmap::IndexMap;
use serde_json::{Value, json};
use surefoot_domain::contract::{FieldType, Record, RecordStatus, Trace};
use surefoot_domain::text::{contains_whole, shorten};

use crate::area::Area;
use crate::billing::Period;
use crate::fields::{Meaning, Sought, Terms};
use crate::money;
use crate::price::{self, Offer, Standing};
use crate::propose::{Proposal, Quote};
use crate::sheet::Sheet;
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
