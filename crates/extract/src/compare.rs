//! What has changed between two runs of a contract. A rejected record says nothing either way.

use indexmap::IndexMap;
use surefoot_domain::contract::{Change, Extraction, Record, RecordStatus};

use crate::fields::is_of_the_run;

/// A record is called added or removed only if the list that lacks it was complete.
pub fn changes(old: &Extraction, new: &Extraction) -> Vec<Change> {
    let key = |record: &Record| -> IndexMap<_, _> {
        new.key
            .iter()
            .map(|name| (name.clone(), record.values.get(name).cloned().unwrap_or_default()))
            .collect()
    };
    let is_verified = |record: &Record| record.status == RecordStatus::Verified;
    let compared: Vec<_> =
        new.fields.iter().filter(|it| old.fields.contains(it) && !is_of_the_run(it)).collect();
    let differing = |was: &Record, now: &Record| {
        compared
            .iter()
            .copied()
            .filter(|field| was.values.get(*field) != now.values.get(*field))
            .collect::<Vec<_>>()
    };
    let mut earlier = IndexMap::<String, Vec<&Record>>::new();
    old.records.iter().for_each(|it| earlier.entry(format!("{:?}", key(it))).or_default().push(it));
    // Among records with one key, those that are unchanged pair off first.
    let mut rest = Vec::new();
    for record in &new.records {
        let namesakes = earlier.entry(format!("{:?}", key(record))).or_default();
        match namesakes.iter().position(|was| differing(was, record).is_empty()) {
            Some(same) => _ = namesakes.remove(same),
            None => rest.push(record),
        }
    }
    let mut changes = Vec::new();
    for record in rest {
        let namesakes = earlier.entry(format!("{:?}", key(record))).or_default();
        match (!namesakes.is_empty()).then(|| namesakes.remove(0)) {
            _ if record.status == RecordStatus::Rejected => {}
            Some(was) if was.status == RecordStatus::Rejected => {}
            Some(was) => changes.extend(differing(was, record).into_iter().map(|field| {
                let value = |it: &Record| it.values.get(field).cloned().unwrap_or_default();
                Change::Changed {
                    key: key(record),
                    field: field.clone(),
                    was: value(was),
                    now: value(record),
                }
            })),
            None if old.list.complete => changes.push(Change::Added { key: key(record) }),
            None => {}
        }
    }
    let gone = earlier.into_values().flatten().filter(|it| is_verified(it) && new.list.complete);
    changes.extend(gone.map(|record| Change::Removed { key: key(record) }));
    changes
}
