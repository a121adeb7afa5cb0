//! Puts what a discovery learnt into the store, and into its report.

use surefoot_service::{ServiceError, ways};
use surefoot_store::Sighting;

use super::describe::Described;
use super::{Ending, Expedition, Finding, Report};
use crate::address;
use crate::map::{Map, Place};
use crate::memory::{Learnt, Memories, Obstacle, PageKind};

pub async fn conclude(
    expedition: &Expedition<'_>,
    memories: &Memories,
    map: &Map,
    described: &Described,
) -> Result<Report, ServiceError> {
    let notes = std::mem::take(&mut *expedition.notes.lock());
    let app = expedition.origin();
    let start = address::within(&expedition.app, expedition.app.as_str()).unwrap_or_default();
    let page = |place: &Place| PageKind {
        purpose: described.purposes.get(&place.kind).cloned().unwrap_or_default(),
        login: expedition.options.login.clone(),
        start: start.clone(),
        ..page_kind(map, place)
    };
    let learnt = Learnt {
        pages: map.places.iter().map(page).collect(),
        login: expedition.options.login.clone(),
        start: start.clone(),
        families: map.kinds.families.clone(),
        missing: map.missing.clone(),
        is_complete: map.is_complete,
        record_types: notes.record_types,
        journeys: notes.journeys,
        frontier: notes.frontier,
    };
    let (memory, changes) = memories.absorb(&app, &learnt).await?;
    let mut atlas = surefoot_agent::guide::Atlas::default();
    map.places.iter().for_each(|place| atlas.note(&place.seen));
    ways::add(&memories.store, &app, &atlas).await?;
    let mut findings = Vec::new();
    for (finding, picture) in notes.findings {
        findings.push(store_finding(memories, &app, finding, picture).await?);
    }
    let is_partial =
        !map.is_complete || learnt.frontier.iter().any(|it| it.obstacle == Obstacle::Budget);
    Ok(Report {
        status: if is_partial { Ending::Partial } else { Ending::Complete },
        app,
        pages: learnt.pages,
        record_types: learnt.record_types,
        journeys: learnt.journeys,
        findings,
        frontier: memory.frontier,
        changes,
        is_first: memory.discoveries == 1,
        leftovers: notes.leftovers,
        warnings: notes.warnings,
        usage: *expedition.rig.usage.lock(),
        ..Report::default()
    })
}

fn page_kind(map: &Map, place: &Place) -> PageKind {
    let parent = |place: &Place| place.lead.from.map(|from| &map.places[from]);
    let lineage = std::iter::successors(Some(place), |place| parent(place));
    let mut reach: Vec<_> =
        lineage.map(|it| it.lead.label.clone()).filter(|it| !it.is_empty()).collect();
    reach.reverse();
    let links = place.links.iter().map(|address| map.kinds.of_address(address));
    PageKind {
        kind: place.kind.clone(),
        name: place.name.clone(),
        example: place.address.clone(),
        count: map.kinds.examples(&place.kind),
        parent: parent(place).map(|parent| parent.kind.clone()),
        reach,
        features: place.features.clone(),
        links: links
            .filter(|kind| *kind != place.kind && map.places.iter().any(|it| it.kind == *kind))
            .collect(),
        ..PageKind::default()
    }
}

async fn store_finding(
    memories: &Memories,
    app: &str,
    finding: Finding,
    picture: Option<Vec<u8>>,
) -> Result<Finding, ServiceError> {
    let Finding { kind, title, detail, url, steps, .. } = finding.clone();
    let (app, kind) = (app.to_owned(), kind.as_str().to_owned());
    let pictured = picture.as_ref().map(|_| "picture".to_owned());
    let sighting =
        Sighting { app, kind, title, detail, url, steps, picture: pictured, ..Sighting::default() };
    let id = memories.store.note_finding(&sighting).await?;
    let Some(picture) = picture else { return Ok(Finding { id, ..finding }) };
    let key = super::picture_key(&id);
    memories.store.put_artifact(&key, picture.into()).await?;
    Ok(Finding { id, picture: Some(key), ..finding })
}
