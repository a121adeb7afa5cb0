//! Journeys that write nothing: opening a page or a record, searching, filtering and choosing a view.

use std::collections::HashSet;

use surefoot_agent::foresight::singular;
use surefoot_domain::check::{Check, CheckKind, Pattern};
use surefoot_domain::observation::{Control, Observation, Role};
use surefoot_domain::request::RequestOutcome;
use surefoot_domain::values::literal;

use super::draft::{CheckExt, Draft, cite, field, heading, no_text, steps, text};
use super::{Prospect, Sort};
use crate::address::{has_id, split};
use crate::discover::Expedition;
use crate::fence::Leave;
use crate::map::{Map, Place};
use crate::sheet::{Sheet, field_label, held, is_generated, is_name, is_search, unnumbered};
use crate::walk::{Stuck, Walk};
use crate::words::WORDS;

const MOST_CHECKED_LINES: usize = 4;
const MOST_CHOICES_PER_PAGE: usize = 2;

/// A setting of a page that is not saved, such as a currency.
pub struct Choice {
    step: String,
}

pub fn prospects(map: &Map) -> Vec<Prospect<'_>> {
    let mut prospects = Vec::new();
    let mut shared_boxes = HashSet::new();
    for place in &map.places {
        let mut add = |name, sort| prospects.push(Prospect { name, place, sort });
        let seen = |draft: Draft| (draft.scenario.name.clone(), Sort::Seen(Box::new(draft)));
        let from = place.lead.from.map(|from| &map.places[from]).filter(|from| is_fixed(from));
        if let Some((name, sort)) = from.and_then(|from| opening(from, place)).map(seen) {
            add(name, sort);
        }
        if !is_fixed(place) {
            continue;
        }
        let sheet = Sheet(&place.seen);
        let is_new = |field: &&Control| {
            !sheet.is_navigation(field.container) || shared_boxes.insert(field.label().to_owned())
        };
        if sheet.distinct_names().len() > 1 && sheet.search_box().filter(is_new).is_some() {
            add(format!("Search {}", title(place)), Sort::Search);
        }
        if let Some((name, sort)) =
            place.views.iter().find_map(|(label, view)| filtering(place, label, view)).map(seen)
        {
            add(name, sort);
        }
        for (option, step) in choices(sheet) {
            add(format!("Choose {option} in {}", title(place)), Sort::Choice(Choice { step }));
        }
    }
    prospects
}

/// Whether any copy of the app has it at the same address.
fn is_fixed(place: &Place) -> bool {
    !has_id(&place.address) && !place.kind.contains('*')
}

/// What people call the page: the label of the link to it, without a count.
fn title(place: &Place) -> String {
    let words = place.lead.label.split(' ').filter(|word| word.contains(char::is_alphabetic));
    Some(words.collect::<Vec<_>>().join(" "))
        .filter(|it| is_name(it))
        .unwrap_or_else(|| place.name.clone())
}

/// "View basket" as "basket".
fn without_verb(label: &str) -> &str {
    label.split_once(' ').filter(|(verb, _)| WORDS.viewing.is(verb)).map_or(label, |(_, rest)| rest)
}

fn opening(from: &Place, place: &Place) -> Option<Draft> {
    let label = &place.lead.label;
    if !place.lead.is_shown || !is_name(label) || is_generated(label) || WORDS.create.starts(label)
    {
        return None;
    }
    let sheet = Sheet(&place.seen);
    let (name, label, outcomes): (_, _, Vec<_>) = if is_fixed(place) {
        let path = Check::new(CheckKind::Url(Pattern::Contains(literal(split(&place.address).0))));
        let columns =
            sheet.columns().into_iter().take(MOST_CHECKED_LINES).map(|it| text(&literal(it)));
        (
            format!("Open {}", without_verb(&title(place))),
            title(place),
            [path, heading(place)?].into_iter().chain(columns).collect(),
        )
    } else {
        Sheet(&from.seen).distinct_names().into_iter().find(|name| name == label)?;
        let named = sheet
            .controls()
            .find(|it| held(it) == label)
            .map(|it| field(field_label(it), &literal(label)));
        let headed = heading(place).filter(|_| place.name != from.name);
        let is_about_it = named.is_some() || place.name.contains(label.as_str());
        let parts = place.kind.split('/').take_while(|part| !part.contains('*'));
        let noun = parts.filter(|part| is_name(part)).last().map_or("record".to_owned(), singular);
        let name = format!("Open {} from the list", super::draft::one(&noun));
        (name, label.clone(), headed.into_iter().chain(named).filter(|_| is_about_it).collect())
    };
    let mut draft = Draft::new(&name, from, Leave::Nothing);
    draft.page.clone_from(&place.kind);
    // Quotation marks ask for the whole label, which may have a count in it.
    let target = if label == place.lead.label { cite(&label) } else { literal(&label) };
    draft.scenario.steps = steps([format!("Open {target}")]);
    draft.scenario.outcomes = outcomes;
    Some(draft).filter(|draft| !draft.scenario.outcomes.is_empty())
}

/// That one record stayed and another went.
fn narrowed(before: Sheet, after: Sheet, stayed: &str) -> Option<Vec<Check>> {
    let went = before.distinct_names().into_iter().find(|name| !after.shows(name))?;
    let is_listed = after.rows_with(stayed).len() == 1;
    let stays = text(&literal(stayed)).in_row(&literal(stayed)).named("What fits is listed");
    is_listed.then(|| vec![stays, no_text(&literal(went)).named("What doesn't fit is not")])
}

fn filtering(place: &Place, label: &str, view: &Observation) -> Option<Draft> {
    let (before, after) = (Sheet(&place.seen), Sheet(view));
    let is_filter = is_name(label)
        && !WORDS.next_page.is(label)
        && after.rows().iter().all(|row| row.cells.contains(&label));
    let stayed =
        before.distinct_names().into_iter().find(|name| after.shows(name)).filter(|_| is_filter)?;
    let mut draft =
        Draft::new(&format!("Filter {} by {label}", title(place)), place, Leave::Nothing);
    draft.scenario.steps = steps([format!("Click the link {}", cite(label))]);
    draft.scenario.outcomes = narrowed(before, after, stayed)?;
    Some(draft)
}

pub async fn search(
    expedition: &Expedition<'_>,
    place: &Place,
    name: &str,
) -> Result<Option<Draft>, Stuck> {
    let before = Sheet(&place.seen);
    let Some(sought) = before.distinct_names().pop() else { return Ok(None) };
    let mut walk = Walk::open(expedition, Leave::Nothing).await?;
    walk.go(&literal(&place.address)).await?;
    let step = format!("Search for {}", cite(unnumbered(sought)));
    let sent = walk.step(&step).await?.effect.requests;
    let stopped = sent.iter().find(|it| it.outcome == RequestOutcome::Stopped);
    let outcomes = narrowed(before, walk.sheet(), sought).ok_or_else(|| match stopped {
        Some(request) => expedition.held_back(request),
        None => Stuck::unclear(format!("a search for {sought:?} did not narrow the list to it")),
    })?;
    let mut draft = Draft::new(name, place, Leave::Nothing);
    (draft.scenario.steps, draft.scenario.outcomes) = (steps([step]), outcomes);
    Ok(Some(draft))
}

/// Each with the step that chooses it. A form with a button is for saving, and is left out.
fn choices(sheet: Sheet) -> Vec<(String, String)> {
    let is_view = |it: &&Control| {
        let posts = it.form.and_then(|form| sheet.0.container(form)).is_some_and(|form| form.posts);
        let has_button = it.form.is_some()
            && sheet.controls().any(|other| other.submits && other.form == it.form);
        let is_listed = sheet
            .rows()
            .iter()
            .any(|row| row.cells.len() > 1 && sheet.is_inside(it.container, row.id));
        !posts && !has_button && !is_search(it) && is_name(field_label(it)) && !is_listed
    };
    let choice = |it: &Control| match it
        .options
        .iter()
        .find(|it| !it.selected && !it.disabled && !it.value.is_empty())
    {
        Some(option) => Some((
            option.label.clone(),
            format!("Choose {} for {}", cite(&option.label), cite(field_label(it))),
        )),
        None => (it.role == Role::Radio && it.checked == Some(false))
            .then(|| (it.label().to_owned(), format!("Choose {}", cite(it.label())))),
    };
    let settings = sheet
        .controls()
        .filter(|it| it.role == Role::Radio || !it.options.is_empty() && !it.multiple);
    settings.filter(is_view).filter_map(choice).take(MOST_CHOICES_PER_PAGE).collect()
}

/// `None` when the choice shows nothing new.
pub async fn choose(
    expedition: &Expedition<'_>,
    place: &Place,
    name: &str,
    choice: &Choice,
) -> Result<Option<Draft>, Stuck> {
    let mut walk = Walk::open(expedition, Leave::Nothing).await?;
    walk.go(&literal(&place.address)).await?;
    let before = walk.seen.clone();
    walk.step(&choice.step).await?;
    let mut said = HashSet::new();
    let is_telling = |line: &&str| {
        let is_time = line.contains(':') && line.contains(|c: char| c.is_ascii_digit());
        line.len() <= crate::sheet::LONGEST_NAME
            && !is_time
            && !is_generated(line)
            && !Sheet(&before).shows(line)
            && said.insert(line.to_string())
    };
    let appeared = walk.sheet().lines().map(|line| line.text.as_str()).filter(is_telling);
    let mut draft = Draft::new(name, place, Leave::Nothing);
    draft.scenario.steps = steps([&choice.step]);
    draft.scenario.outcomes =
        appeared.take(MOST_CHECKED_LINES).map(|line| text(&literal(line))).collect();
    Ok(Some(draft).filter(|draft| !draft.scenario.outcomes.is_empty()))
}
