//! Asks a generative model, if there is one, what each page is for and which matter most.
//! Its answer orders the journeys and describes the map. It never supplies a step, a value or a check.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::json;
use surefoot_deciders::{Prompt, Role, object_schema};
use surefoot_domain::text::shorten;

use crate::map::{Map, Place};
use crate::walk::Walk;

const INSTRUCTIONS: &str = include_str!("../../data/describe.txt");
const PAGES_PER_REQUEST: usize = 30;
const MOST_FEATURES: usize = 15;
const LONGEST_PURPOSE: usize = 200;

/// Both by kind of page.
#[derive(Default)]
pub struct Described {
    pub purposes: HashMap<String, String>,
    pub importance: HashMap<String, usize>,
}

#[derive(Deserialize)]
struct Answer {
    pages: Vec<Page>,
}

#[derive(Deserialize)]
struct Page {
    number: usize,
    purpose: String,
    importance: usize,
}

pub async fn pages(walk: &Walk<'_, '_>, map: &Map) -> Described {
    let expedition = walk.expedition;
    let mut described = Described::default();
    let models = expedition.rig.models(walk.page());
    let Some(model) = models.for_role(Role::Extract) else { return described };
    let schema = schema();
    for places in map.places.chunks(PAGES_PER_REQUEST) {
        let pages: Vec<_> = places.iter().enumerate().map(summary).collect();
        let evidence = json!({ "focus": expedition.options.focus, "pages": pages });
        let prompt = Prompt::new(INSTRUCTIONS, evidence);
        let asking =
            expedition.rig.cancel.run_until_cancelled(model.generate(&prompt, "pages", &schema));
        let Some(answer) = asking.await else { break };
        let answer = answer.map_err(|error| error.to_string());
        match answer
            .and_then(|it| serde_json::from_value::<Answer>(it).map_err(|error| error.to_string()))
        {
            Ok(answer) => described.take(answer, places),
            Err(why) => {
                expedition
                    .notes
                    .lock()
                    .warnings
                    .push(format!("the pages were not described: {why}"));
                break;
            }
        }
    }
    *expedition.rig.usage.lock() += models.usage();
    described
}

impl Described {
    fn take(&mut self, answer: Answer, places: &[Place]) {
        for page in answer.pages {
            let Some(place) = places.get(page.number) else { continue };
            self.purposes.insert(place.kind.clone(), shorten(&page.purpose, LONGEST_PURPOSE));
            self.importance.insert(place.kind.clone(), page.importance);
        }
    }
}

fn summary((number, place): (usize, &Place)) -> serde_json::Value {
    let features: Vec<_> = place.features.iter().take(MOST_FEATURES).collect();
    json!({ "number": number, "address": place.kind, "heading": place.name, "features": features })
}

fn schema() -> serde_json::Value {
    let of = |sort: &str| json!({ "type": sort });
    let page = object_schema([
        ("number", of("integer")),
        ("purpose", of("string")),
        ("importance", of("integer")),
    ]);
    object_schema([("pages", json!({ "type": "array", "items": page }))])
}
