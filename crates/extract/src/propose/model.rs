//! Asks a model where each value stands. The card that a record may draw on is still worked out here.

use std::ops::Range;

use serde_json::{Map, Value, json};
use surefoot_deciders::{Model, ModelError, Prompt};

use super::{Listing, Proposal, Quote};
use crate::area::Area;
use crate::fields::{Meaning, Sought, Terms};
use crate::sheet::Sheet;

const INSTRUCTIONS: &str = include_str!("../../prompts/records.txt");
pub const BUILD: &str = "model";
/// So that a card that one request cuts is whole in the next.
const OVERLAP: usize = 20;
const LONGEST_LINE: usize = 600;

/// `objections` are those against its last answer.
pub async fn find(
    model: &Model,
    sheet: &Sheet,
    terms: &Terms<'_>,
    task: &str,
    objections: &[String],
) -> Result<Listing, ModelError> {
    let instructions = format!(
        "{INSTRUCTIONS}\nThe task: {task}\nThe page is to be read in this state: {}",
        json!(terms.contract.required_state)
    );
    let instructions = match &terms.contract.within {
        Some(within) => format!("{instructions}\nOnly the records under {within:?} count."),
        None => instructions,
    };
    let shown: Vec<_> = (0..sheet.lines.len()).map(|line| render(sheet, line)).collect();
    let prompt = |lines: &Range<usize>| {
        let part = format!("lines {} to {} of {}", lines.start + 1, lines.end, shown.len());
        let evidence = json!({ "url": sheet.url, "part": part, "lines": shown[lines.clone()], "faults_of_last_answer": objections });
        Prompt::new(&instructions, evidence)
    };
    let (schema, mut proposals, mut start) = (schema(terms), Vec::<Proposal>::new(), 0);
    while start < shown.len() {
        let mut lines = start..shown.len();
        while lines.len() > 1 && !model.fits(&prompt(&lines)) {
            lines.end = start + lines.len() * 2 / 3;
        }
        let answer = model.generate(&prompt(&lines), "records", &schema).await?;
        for record in answer["records"].as_array().into_iter().flatten() {
            add(&mut proposals, proposal(record, terms));
        }
        start = if lines.end == shown.len() {
            lines.end
        } else {
            lines.end - OVERLAP.min(lines.len() / 2)
        };
    }
    place(sheet, terms, &mut proposals);
    Ok(Listing { proposals, build: BUILD.to_owned(), rival: None })
}

fn render(sheet: &Sheet, line: usize) -> String {
    let own = &sheet.lines[line];
    let mut text = String::new();
    for run in own.runs.clone() {
        let (start, next) = (sheet.place_of(run).start, own.runs.clone().find(|it| *it > run));
        let part = &own.text[start..next.map_or(own.text.len(), |next| sheet.place_of(next).start)];
        text += &if sheet.runs[run].is_struck { format!("~~{part}~~") } else { part.to_owned() };
    }
    let around = sheet.runs[own.runs.clone()].iter().flat_map(|run| sheet.ancestry(run.element));
    let mut links: Vec<_> =
        around.filter_map(|(_, it)| Some(format!(" <{}>", it.address.as_ref()?))).collect();
    links.dedup();
    format!(
        "{}: {}{}",
        line + 1,
        surefoot_domain::text::shorten(&text, LONGEST_LINE),
        links.concat()
    )
}

fn schema(terms: &Terms<'_>) -> Value {
    let object = |properties: Map<String, Value>| {
        let required: Vec<_> = properties.keys().collect();
        json!({ "type": "object", "required": required, "properties": properties, "additionalProperties": false })
    };
    let place = [("line", "integer"), ("quote", "string")]
        .map(|(name, kind)| (name.to_owned(), json!({ "type": kind })));
    let place = object(place.into_iter().collect());
    let record =
        object(terms.proposed().map(|field| (field.name.clone(), place.clone())).collect());
    object(Map::from_iter([("records".to_owned(), json!({ "type": "array", "items": record }))]))
}

fn proposal(record: &Value, terms: &Terms<'_>) -> Proposal {
    let quote = |field: &Sought| {
        let place = &record[&field.name];
        let text = place["quote"].as_str().map(str::trim).filter(|it| !it.is_empty())?;
        // A line that is not there is for the validator to refuse.
        let line = place["line"].as_u64().and_then(|it| usize::try_from(it).ok()?.checked_sub(1));
        Some((
            field.name.clone(),
            Quote { line: line.unwrap_or(usize::MAX), text: text.to_owned() },
        ))
    };
    Proposal { quotes: terms.proposed().filter_map(quote).collect(), ..Proposal::default() }
}

/// Of two sightings of one record, keeps the fuller.
fn add(proposals: &mut Vec<Proposal>, new: Proposal) {
    let is_part = |part: &Proposal, whole: &Proposal| {
        part.quotes.iter().all(|(name, it)| whole.quotes.get(name) == Some(it))
    };
    if !new.quotes.is_empty() && !proposals.iter().any(|old| is_part(&new, old)) {
        proposals.retain(|old| !is_part(old, &new));
        proposals.push(new);
    }
}

/// Gives each proposal the card around its first value. What it quotes from elsewhere is then outside it.
fn place(sheet: &Sheet, terms: &Terms<'_>, proposals: &mut [Proposal]) {
    let lead = |proposal: &Proposal| {
        let is_text = |field: &&Sought| !matches!(field.meaning, Meaning::Link | Meaning::Picture);
        let fields = terms
            .name()
            .into_iter()
            .chain(terms.proposed().filter(is_text))
            .chain(terms.proposed());
        fields
            .filter_map(|field| proposal.quotes.get(&field.name))
            .map(|it| it.line)
            .find(|line| *line < sheet.lines.len())
    };
    let leads: Vec<_> = proposals.iter().filter_map(lead).collect();
    let known = super::find(sheet, terms, None).proposals;
    for proposal in proposals {
        let Some(line) = lead(proposal) else { continue };
        let cards: Vec<_> = known.iter().filter(|it| it.area.lines.contains(&line)).collect();
        let holds_another =
            |area: &Area| leads.iter().any(|other| *other != line && area.lines.contains(other));
        proposal.area = match cards[..] {
            [card] if !holds_another(&card.area) && known.len() > 1 => card.area.clone(),
            _ => card_around(sheet, line, &leads, proposal),
        };
        proposal.area.is_shared = leads.iter().filter(|other| **other == line).count() > 1;
    }
}

/// The least that holds the record's lines, short of another record or of a neighbour that is built
/// like it.
fn card_around(sheet: &Sheet, line: usize, leads: &[usize], proposal: &Proposal) -> Area {
    let quoted =
        || proposal.quotes.values().map(|quote| quote.line).filter(|it| *it < sheet.lines.len());
    let lines = |element: usize| sheet.lines_of(&sheet.elements[element].runs);
    let mut card = None;
    for (index, element) in
        sheet.ancestry(sheet.holder(line)).filter(|(_, it)| sheet.has_whole_lines(&it.runs))
    {
        let is_crowded = leads.iter().any(|other| *other != line && lines(index).contains(other));
        if is_crowded {
            // In flat text, a record runs on to where the next begins.
            let is_flat = card.is_none_or(|card| lines(card).len() == 1);
            let end = leads
                .iter()
                .copied()
                .filter(|other| *other > line)
                .fold(lines(index).end, usize::min);
            let own = line..end.min(quoted().max().unwrap_or(line) + 2);
            let elements: Vec<_> =
                sheet.children(index).filter(|it| own.contains(&lines(*it).start)).collect();
            if is_flat {
                let elements = if elements.is_empty() { vec![index] } else { elements };
                return Area { elements, lines: own.collect(), ..Area::default() };
            }
            break;
        }
        card = Some(index);
        let has_twin = || {
            let mut siblings = element.parent.into_iter().flat_map(|parent| sheet.children(parent));
            lines(index).len() > 1
                && siblings.any(|other| other != index && are_twins(sheet, index, other))
        };
        if quoted().all(|it| lines(index).contains(&it)) || has_twin() {
            break;
        }
    }
    Area::of_elements(sheet, card.into_iter().collect())
}

fn are_twins(sheet: &Sheet, one: usize, other: usize) -> bool {
    let build = |it: usize| {
        let elements = sheet.elements[it..sheet.elements[it].end].iter().take(3);
        elements.map(|it| (&it.tag, it.classes.split_whitespace().next())).collect::<Vec<_>>()
    };
    build(one) == build(other)
}
