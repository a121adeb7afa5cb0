//! Finds the journeys that a map suggests, and takes them, a few at a time.

mod cart;
mod checkout;
mod draft;
mod files;
pub mod folder;
mod form;
mod keep;
mod reading;
mod record;
mod removal;
mod values;

use std::cmp::Reverse;
use std::collections::HashMap;

use futures_util::{StreamExt, stream};

use self::draft::Draft;
use crate::discover::{Expedition, Progress};
use crate::map::{Map, Place};
use crate::memory::{Memory, Obstacle, Stop};
use crate::walk::Stuck;

/// Most of a run is spent waiting, so a few at once cost an app little.
const AT_ONCE: usize = 3;

/// Something worth trying on a page.
struct Prospect<'m> {
    name: String,
    place: &'m Place,
    sort: Sort<'m>,
}

enum Sort<'m> {
    Record(record::Making),
    Cart(&'m Place),
    Search,
    Choice(reading::Choice),
    /// The map has shown all that it takes.
    Seen(Box<Draft>),
}

pub async fn take_all(
    expedition: &Expedition<'_>,
    map: &Map,
    known: &Memory,
    importance: &HashMap<String, usize>,
) {
    let mut prospects = record::prospects(expedition, map);
    prospects.extend(cart::prospect(map));
    prospects.extend(reading::prospects(map));
    let mut names = std::collections::HashSet::new();
    prospects.retain(|prospect| !prospect.place.is_broken && names.insert(prospect.name.clone()));

    let mut turns = HashMap::new();
    let mut ordered: Vec<_> = prospects
        .into_iter()
        .map(|prospect| {
            let Prospect { name, place, sort } = &prospect;
            let said = format!("{name} {} {} {}", place.name, place.address, place.lead.label);
            let what = prospect.what();
            let was_put_off =
                known.frontier.iter().any(|it| it.obstacle == Obstacle::Budget && it.what == what);
            // The sorts take turns, so that a short discovery has some of each.
            let turn = turns.entry(std::mem::discriminant(sort)).or_insert(0);
            *turn += if prospect.writes() { 2 } else { 1 };
            let worth = (
                expedition.focus.relevance(&said),
                was_put_off,
                importance.get(&place.kind).copied(),
            );
            ((Reverse(worth), *turn - if prospect.writes() { 2 } else { 0 }), prospect)
        })
        .collect();
    ordered.sort_by_key(|(order, _)| *order);
    let takings: Vec<_> =
        ordered.iter().map(|(_, prospect)| prospect.take(expedition, known)).collect();
    stream::iter(takings).buffer_unordered(AT_ONCE).count().await;
}

impl Prospect<'_> {
    fn writes(&self) -> bool {
        matches!(self.sort, Sort::Record(_) | Sort::Cart(_))
    }

    fn what(&self) -> String {
        format!("journey {:?}", self.name)
    }

    async fn take(&self, expedition: &Expedition<'_>, known: &Memory) {
        if let Err(Stuck { obstacle, why }) = self.attempt(expedition, known).await {
            let address = self.place.address.clone();
            expedition.note_stop(Stop { what: self.what(), address, obstacle, why });
        }
    }

    async fn attempt(&self, expedition: &Expedition<'_>, known: &Memory) -> Result<(), Stuck> {
        if self.writes() && !expedition.options.allow_writes {
            return Err(Stuck::new(Obstacle::Writes, "it writes; pass --allow-writes"));
        } else if expedition.rig.cancel.is_cancelled() {
            return Err(Stuck::out_of_time());
        }
        (expedition.tell)(Progress::Trying { journey: self.name.clone() });
        let draft = match &self.sort {
            Sort::Record(making) => {
                return record::take(expedition, self.place, making, known).await;
            }
            Sort::Cart(cart) => return cart::take(expedition, self.place, cart, known).await,
            Sort::Search => reading::search(expedition, self.place, &self.name).await?,
            Sort::Choice(choice) => {
                reading::choose(expedition, self.place, &self.name, choice).await?
            }
            Sort::Seen(draft) => Some(*draft.clone()),
        };
        match draft {
            Some(draft) => keep::keep(expedition, &draft, &mut Vec::new()).await,
            None => Ok(()),
        }
    }
}

/// Notes that a part of a journey could not be taken, while the rest goes on.
fn note_gap(expedition: &Expedition, place: &Place, name: &str, stuck: Stuck) {
    let (what, address) = (format!("journey {name:?}"), place.address.clone());
    expedition.note_stop(Stop { what, address, obstacle: stuck.obstacle, why: stuck.why });
}
