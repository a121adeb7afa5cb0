//! Maps an app's kinds of page by following its links and pressing its harmless buttons.
//! Every write is stopped in the browser meanwhile.

mod kinds;
mod leads;
mod probe;

use std::collections::{BTreeSet, HashSet};

use surefoot_domain::check::Scope;
use surefoot_domain::observation::{Control, Observation};
use tokio::time::Instant;

pub use self::kinds::Kinds;
pub use self::leads::Lead;
use self::leads::{Leads, families};
use crate::address;
use crate::caution::{self, Risk};
use crate::discover::{FindingKind, Progress};
use crate::memory::{Memory, Obstacle, Stop};
use crate::sheet::{Sheet, is_name, without_icons};
use crate::walk::{Stuck, Walk};
use crate::words::WORDS;

/// One kind of page, as its first example showed it.
pub struct Place {
    pub kind: String,
    pub address: String,
    pub name: String,
    /// The text of its one `h1`.
    pub h1: Option<String>,
    pub seen: Observation,
    pub features: BTreeSet<String>,
    pub lead: Lead,
    /// The addresses that it links to.
    pub links: BTreeSet<String>,
    /// The same page under another query, by the label of the link to it.
    pub views: Vec<(String, Observation)>,
    pub is_broken: bool,
}

pub struct Map {
    pub places: Vec<Place>,
    pub kinds: Kinds,
    /// No link was left unfollowed for want of time or pages.
    pub is_complete: bool,
    /// The kinds that are linked to and are not there.
    pub missing: HashSet<String>,
}

struct Mapper<'w, 'e, 'a> {
    walk: &'w mut Walk<'e, 'a>,
    map: Map,
    leads: Leads,
    /// The buttons that have been pressed on some page.
    pressed: HashSet<String>,
    until: Instant,
}

/// Fails only if the start can't be shown.
pub async fn draw(walk: &mut Walk<'_, '_>, memory: &Memory, until: Instant) -> Result<Map, Stuck> {
    let expedition = walk.expedition;
    let kinds = Kinds::knowing(&memory.families);
    let map = Map { places: Vec::new(), kinds, is_complete: false, missing: HashSet::new() };
    let leads = Leads::new(memory, expedition);
    let mut mapper = Mapper { walk, map, leads, pressed: HashSet::new(), until };
    let start = address::within(&expedition.app, expedition.app.as_str()).unwrap_or_default();
    mapper.visit(Lead::to(start)).await?;
    mapper.leads.resume(memory);

    while let Some(lead) = mapper.leads.take(&mapper.map.kinds) {
        let is_full = mapper.map.places.len() >= expedition.options.max_pages;
        if is_full || Instant::now() >= until || expedition.rig.cancel.is_cancelled() {
            let why = if is_full { "the budget of pages was spent" } else { "the time ran out" };
            for lead in mapper.leads.rest(lead, &mapper.map.kinds) {
                expedition.note_stop(lead.stop(Stuck::new(Obstacle::Budget, why)));
            }
            return Ok(mapper.map);
        }
        if let Err(stuck) = mapper.visit(lead.clone()).await {
            expedition.note_stop(lead.stop(stuck));
        }
    }
    Ok(Map { is_complete: true, ..mapper.map })
}

impl Mapper<'_, '_, '_> {
    async fn visit(&mut self, lead: Lead) -> Result<(), Stuck> {
        let expedition = self.walk.expedition;
        let asked = self.map.kinds.of(&lead);
        self.leads.close(asked.clone());
        let effect = self.walk.go(&lead.address).await?;
        let from = lead.from.map(|from| &self.map.places[from]);
        if let Some(from) = from {
            self.walk.trail =
                vec![format!("Go to {}", from.address), format!("Click {:?}", lead.label)];
        }
        let is_broken = expedition.note_problems(self.walk, &effect).await.is_some();
        match self.walk.seen.status {
            Some(status @ (404 | 410)) => {
                self.map.missing.insert(asked.clone());
                self.leads.miss(&asked, &lead.address);
                let Some(from) = from else {
                    return Err(Stuck::new(Obstacle::Broken, format!("it is answered {status}")));
                };
                let detail =
                    format!("The link {:?} on {} is answered {status}.", lead.label, from.address);
                let title = format!("A link leads to {asked}, which is not there");
                expedition.note_finding(self.walk, FindingKind::DeadLink, title, detail).await;
                return Ok(());
            }
            Some(401 | 403) => return Err(Stuck::new(Obstacle::Login, "this user may not see it")),
            Some(status @ 500..) if self.map.places.is_empty() => {
                return Err(Stuck::new(Obstacle::Broken, format!("it is answered {status}")));
            }
            Some(500..) => return Ok(()),
            Some(status @ 400..) => return Err(Stuck::unclear(format!("it is answered {status}"))),
            _ => {}
        }

        let address = self.walk.address();
        let arrived = Lead { address: address.clone(), ..lead.clone() };
        let kind =
            if address == lead.address { asked.clone() } else { self.map.kinds.of(&arrived) };
        if kind != asked && self.walk.sheet().asks_for_password() {
            let stuck =
                Stuck::new(Obstacle::Login, "it asks to sign in; name a login with --login");
            expedition.note_stop(lead.stop(stuck));
        }
        self.leads.miss(&asked, &lead.address);
        self.leads.close(kind.clone());
        self.map.missing.remove(&kind);
        if self.map.places.iter().any(|place| place.kind == kind) {
            return Ok(());
        }
        let h1 = self.walk.page().read(Some(&Scope::Css("h1".to_owned()))).await.ok();
        let h1 = h1
            .map(|read| read.written.trim().to_owned())
            .filter(|text| is_name(text) && !text.contains('\n'));
        let sheet = self.walk.sheet();
        let name = h1.as_deref().or(sheet.heading()).unwrap_or(sheet.title()).to_owned();
        let place = Place {
            kind,
            address,
            name,
            h1,
            features: sheet.features(),
            seen: sheet.0.clone(),
            lead,
            links: BTreeSet::new(),
            views: Vec::new(),
            is_broken,
        };
        let Some(place) = self.map.kinds.absorb(place, &mut self.map.places) else { return Ok(()) };
        (expedition.tell)(Progress::Page { kind: place.kind.clone(), name: place.name.clone() });
        self.map.places.push(place);

        let at = self.map.places.len() - 1;
        let (seen, concealed) = (self.walk.seen.clone(), self.walk.concealed().await);
        self.gather(at, &seen, seen.controls.iter(), true);
        self.gather(at, &seen, concealed.iter().map(|it| &it.control), false);
        self.press_buttons(at).await
    }

    /// Takes note of where the links among `controls` lead.
    fn gather<'c>(
        &mut self,
        at: usize,
        seen: &Observation,
        controls: impl Iterator<Item = &'c Control>,
        is_shown: bool,
    ) {
        let (expedition, sheet) = (self.walk.expedition, Sheet(seen));
        let inward = |link: &'c Control| {
            Some((link, address::within(&expedition.app, link.href.as_deref()?)?))
        };
        let links: Vec<_> = controls.filter_map(inward).collect();
        let families = families(sheet, address::split(&self.map.places[at].address).0, &links);
        for ((link, address), family) in links.into_iter().zip(families) {
            let extension = address::split(&address).0.rsplit_once('.').map(|(_, it)| it);
            if address == self.map.places[at].address
                || extension.is_some_and(|it| WORDS.files.is(it))
            {
                continue;
            }
            let lead = Lead {
                label: sheet.label_of(link).to_owned(),
                from: Some(at),
                depth: self.map.places[at].lead.depth + 1,
                is_shown,
                is_navigation: sheet.is_navigation(link.container),
                family,
                address,
            };
            let kind = self.map.kinds.of(&lead);
            self.map.kinds.count(&kind, &lead.address);
            if self.leads.is_settled(&kind, &lead) {
                self.map.places[at].links.insert(lead.address);
                continue;
            }
            match caution::of_control(seen, link) {
                None => {
                    self.map.places[at].links.insert(lead.address.clone());
                    self.leads.add(kind, lead);
                }
                Some(risk) => self.leave_alone(at, link, risk),
            }
        }
    }

    fn leave_alone(&self, at: usize, control: &Control, risk: Risk) {
        let place = &self.map.places[at];
        let (obstacle, why) = match risk {
            Risk::SignsOut => return,
            Risk::Sensitive(class) => {
                (Obstacle::Approval, format!("it looks like a `{}`", class.as_str()))
            }
            Risk::Changes => (Obstacle::Writes, "it may change what is there".to_owned()),
        };
        // Rows repeat their buttons, often with the record's name after the verb.
        let is_listed = Sheet(&place.seen).records_around(control.container).next().is_some();
        let label = without_icons(control.label());
        let verb = label.split(' ').next().filter(|_| is_listed && !label.contains(" to "));
        let what = format!("{} {:?}", control.role.as_str(), verb.unwrap_or(label));
        self.walk.expedition.note_stop(Stop {
            what,
            address: place.address.clone(),
            obstacle,
            why,
        });
    }
}
