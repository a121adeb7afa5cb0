//! Which addresses are one kind of page. Ids tell at a glance; names and queries have to be learnt.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Lead, Place};
use crate::address::{is_id, split, starred};
use crate::words::WORDS;

#[derive(Default)]
pub struct Kinds {
    /// Paths such as `/products/*`, whose star stands for a name.
    pub families: BTreeSet<String>,
    /// The parameters of a path that only sort, filter or page it.
    variations: HashSet<(String, String)>,
    examples: HashMap<String, HashSet<String>>,
}

impl Kinds {
    pub fn knowing(families: &BTreeSet<String>) -> Self {
        Self { families: families.clone(), ..Self::default() }
    }

    pub fn of(&self, lead: &Lead) -> String {
        let (path, query) = split(&lead.address);
        let path = match &lead.family {
            Some(family) if self.families.contains(family) => family.clone(),
            _ if lead.is_navigation => starred(path),
            _ => self.generalised(&starred(path)),
        };
        let counts =
            |(name, _): &(String, String)| !self.variations.contains(&(path.clone(), name.clone()));
        let pair = |(name, value): (String, String)| {
            format!("{name}={}", if is_id(&value) || value.contains('/') { "*" } else { &value })
        };
        let query: BTreeSet<_> = query.into_iter().filter(counts).map(pair).collect();
        if query.is_empty() { path } else { format!("{path}?{}", Vec::from_iter(query).join("&")) }
    }

    pub fn of_address(&self, address: &str) -> String {
        self.of(&Lead::to(address.to_owned()))
    }

    /// `/products/mug/reviews` is `/products/*/reviews` once `/products/*` is known.
    fn generalised(&self, path: &str) -> String {
        let mut parts: Vec<_> = path.split('/').collect();
        for family in &self.families {
            let family: Vec<_> = family.split('/').collect();
            let Some(star) = family.iter().rposition(|part| *part == "*") else { continue };
            let is_name = parts.get(star).is_some_and(|it| !it.is_empty() && !WORDS.create.is(it));
            // At the root, a name can't be told from a section of the app.
            if star > 1 && is_name && parts[..star] == family[..star] {
                parts[star] = "*";
            }
        }
        parts.join("/")
    }

    pub fn count(&mut self, kind: &str, address: &str) {
        self.examples.entry(kind.to_owned()).or_default().insert(split(address).0.to_owned());
    }

    /// How many pages of that kind were linked to.
    pub fn examples(&self, kind: &str) -> usize {
        let paths = self.examples.iter().filter(|(it, _)| *it == kind || self.is_in(it, kind));
        paths.flat_map(|(_, paths)| paths).collect::<HashSet<_>>().len().max(1)
    }

    fn is_in(&self, kind: &str, family: &str) -> bool {
        self.families.contains(family) && self.generalised(kind) == family
    }

    /// Gives `new` back unless it turns out to be of a kind in `places`.
    pub(super) fn absorb(&mut self, new: Place, places: &mut [Place]) -> Option<Place> {
        let path = split(&new.kind).0;
        let is_same_page = |old: &&mut Place| split(&old.kind).0 == path && old.name == new.name;
        if let Some(old) = places.iter_mut().find(is_same_page) {
            let (before, now) = (split(&old.address).1, split(&new.address).1);
            let differing = now.iter().filter(|pair| !before.contains(pair));
            self.variations.extend(differing.map(|(name, _)| (path.to_owned(), name.clone())));
            if new.lead.is_shown {
                old.views.push((new.lead.label, new.seen));
            }
            return None;
        }
        let Some(family) = &new.lead.family else { return Some(new) };
        let kin = places.iter_mut().filter(|old| old.lead.family.as_ref() == Some(family));
        let (twins, others): (Vec<_>, Vec<_>) = kin.partition(|old| old.features == new.features);
        // Two plain pages of a menu may be alike by chance.
        let is_likely = twins.len() > others.len();
        let Some(old) = twins.into_iter().next().filter(|_| is_likely) else { return Some(new) };
        old.kind.clone_from(family);
        self.families.insert(family.clone());
        None
    }
}
