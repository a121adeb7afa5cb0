//! One look at a list, and which of its records are new.

use surefoot_domain::contract::{Record, RecordStatus};
use surefoot_domain::observation::ControlId;

use super::{SAME_PLACE, Taken};
use crate::propose::{Listing, Proposal};
use crate::sheet::Sheet;

/// One look at the list.
pub(super) struct View {
    pub(super) sheet: Sheet,
    pub(super) listing: Listing,
    pub(super) records: Vec<Record>,
    pub(super) is_virtual: bool,
}

impl View {
    pub(super) fn area(&self, index: usize) -> &crate::area::Area {
        &self.listing.proposals[index].area
    }

    pub(super) fn verified(&self) -> usize {
        self.records.iter().filter(|record| record.status == RecordStatus::Verified).count()
    }

    pub(super) fn is_sound(&self) -> bool {
        self.verified() == self.records.len().max(1)
    }

    pub(super) fn holds(&self, line: usize) -> bool {
        self.listing.proposals.iter().any(|it| it.area.lines.binary_search(&line).is_ok())
    }

    /// By its values, since the rest of a card may tick or change under the pointer.
    pub(super) fn identity(&self, index: usize) -> (String, f32) {
        let Proposal { area, quotes, .. } = &self.listing.proposals[index];
        let top = area.elements.first().map_or(0.0, |it| self.sheet.elements[*it].top);
        (quotes.values().map(|quote| quote.text.as_str()).collect::<Vec<_>>().join("\n"), top)
    }

    pub(super) fn texts(&self) -> Vec<String> {
        (0..self.records.len()).map(|index| self.area(index).text(&self.sheet)).collect()
    }

    pub(super) fn opening(&self) -> Vec<String> {
        self.texts().into_iter().take(1).collect()
    }

    pub(super) fn own_controls(&self) -> Vec<ControlId> {
        let areas =
            self.listing.proposals.iter().filter(|_| self.records.len() > 1).map(|it| &it.area);
        areas
            .flat_map(|area| area.descendants(&self.sheet))
            .map(|it| self.sheet.elements[it].handle)
            .collect()
    }

    /// In the order in which they are drawn. Records that say the same are counted, so that each is
    /// taken once.
    pub(super) fn untaken(&self, taken: &Taken) -> Vec<usize> {
        let mut left = taken.clone();
        let is_new = |index: &usize| {
            let (key, top) = self.identity(*index);
            let Some(places) = left.get_mut(&key) else { return true };
            let nearest = (0..places.len())
                .min_by(|a, b| (places[*a] - top).abs().total_cmp(&(places[*b] - top).abs()));
            let same =
                nearest.filter(|it| !self.is_virtual || (places[*it] - top).abs() < SAME_PLACE);
            same.map(|it| places.swap_remove(it)).is_none()
        };
        let mut untaken: Vec<_> = (0..self.records.len()).filter(is_new).collect();
        if self.is_virtual {
            untaken.sort_by(|a, b| self.identity(*a).1.total_cmp(&self.identity(*b).1));
        }
        untaken
    }
}
