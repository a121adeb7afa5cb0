//! The life of a record: discovery makes one of its own, renames it and removes it.

mod create;
mod drafts;
mod rename;

use surefoot_agent::foresight::{singular, words};
use surefoot_domain::observation::{Control, Role};

use self::create::Creation;
use self::rename::Renaming;
use super::draft::one;
use super::form::{self, NAME};
use super::keep::{keep, untried_first};
use super::removal::Removal;
use super::{Prospect, Sort, note_gap};
use crate::address::{self, has_id};
use crate::caution::opens_form;
use crate::discover::{Expedition, FindingKind};
use crate::fence::Leave;
use crate::map::{Map, Place};
use crate::memory::{Memory, RecordType};
use crate::sheet::{Sheet, field_label, held, is_name};
use crate::walk::{Stuck, Walk};
use crate::words::WORDS;

const NEW_NAME: &str = "new_name";
const NEIGHBOUR: &str = "neighbour";

/// How a new record is begun on a page.
#[derive(Debug, Clone)]
pub struct Making {
    noun: String,
    /// The label of what shows the form, unless the page itself has it.
    opener: Option<String>,
}

/// All that was seen to work.
struct Life<'m> {
    place: &'m Place,
    noun: &'m str,
    creation: Creation,
    renaming: Option<Renaming>,
    /// A second record, made to stand beside the first.
    neighbour: Option<Creation>,
    removal: Option<Removal>,
}

pub fn prospects<'m>(expedition: &Expedition, map: &'m Map) -> Vec<Prospect<'m>> {
    let mut found = Vec::new();
    for place in
        map.places.iter().filter(|place| !has_id(&place.address) && !place.kind.contains('*'))
    {
        let sheet = Sheet(&place.seen);
        let is_form = WORDS.create.starts(&place.lead.label) || WORDS.create.starts(&place.name);
        let may_begin =
            |it: &&Control| opens_form(it.label()) && it.value.is_none() && it.checked.is_none();
        for control in
            place.seen.controls.iter().filter(|it| !it.disabled && !is_form).filter(may_begin)
        {
            let target =
                control.href.as_deref().and_then(|href| address::within(&expedition.app, href));
            let fields = form::fields_of(sheet, control);
            let is_blank = form::name_field(&fields).map(|name| held(name).is_empty());
            let is_inline = control.role == Role::Button
                && (control.submits || control.form.is_none())
                && is_blank == Some(true);
            let edits_other = control.form.is_some() && is_blank == Some(false);
            if edits_other || words(control.label()).iter().any(|word| word == "another") {
                continue;
            }
            let noun = noun_of(control.label(), target.as_deref(), place);
            let twins = place.seen.controls.iter().filter(|it| it.label() == control.label());
            let is_aside = sheet.is_navigation(control.container) || twins.count() > 1;
            let is_below = target
                .as_ref()
                .is_none_or(|target| target.starts_with(address::split(&place.address).0));
            let is_its_list = words(&place.name).iter().any(|word| noun.ends_with(&singular(word)));
            let opener = (!is_inline).then(|| sheet.label_of(control).to_owned());
            found.push((
                (is_aside, !is_its_list, !is_below),
                target,
                place,
                Making { noun, opener },
            ));
        }
    }
    // Many pages may link to one form. The list of its records is the one to start from.
    found.sort_by_key(|(order, ..)| *order);
    let mut prospects: Vec<Prospect> = Vec::new();
    let mut targets = Vec::new();
    for (_, target, place, making) in found {
        let name = format!("Create {}", one(&making.noun));
        if target.is_some() && targets.contains(&target)
            || prospects.iter().any(|it| it.name == name)
        {
            continue;
        }
        let form = map.places.iter().find(|it| Some(&it.address) == target.as_ref());
        let fields = form
            .into_iter()
            .flat_map(|form| &form.features)
            .filter_map(|it| it.strip_prefix("field "));
        expedition.notes.lock().record_types.push(RecordType {
            name: making.noun.clone(),
            address: place.address.clone(),
            fields: fields.map(str::to_owned).collect(),
            operations: Vec::new(),
        });
        targets.push(target);
        prospects.push(Prospect { name, place, sort: Sort::Record(making) });
    }
    prospects
}

/// From "Add a new book", or else from `/books/new`, or else from the heading "Books".
fn noun_of(label: &str, target: Option<&str>, place: &Place) -> String {
    let naming = |text: &str| -> Vec<String> {
        let is_glue = |word: &String| {
            WORDS.create.is(word) || ["a", "an", "my", "your", "all"].contains(&word.as_str())
        };
        words(text).into_iter().filter(|word| !is_glue(word) && is_name(word)).collect()
    };
    let parts = target.into_iter().flat_map(|target| address::split(target).0.rsplit('/'));
    let mut nouns = std::iter::once(label).chain(parts).chain([place.name.as_str()]).map(naming);
    let mut noun = nouns
        .find(|words| (1..=3).contains(&words.len()))
        .unwrap_or_else(|| vec!["record".to_owned()]);
    noun.last_mut().into_iter().for_each(|last| *last = singular(last));
    noun.join(" ")
}

pub async fn take(
    expedition: &Expedition<'_>,
    place: &Place,
    making: &Making,
    known: &Memory,
) -> Result<(), Stuck> {
    expedition.permit(WORDS.class_of(&making.noun))?;
    let mut walk = Walk::open(expedition, Leave::OwnRecords).await?;
    let creation = Creation::find(&mut walk, place, making).await?;
    // A record is there now, so the way to remove it has to be found however late it is.
    walk.carry_on();
    let mut life = Life {
        place,
        noun: &making.noun,
        creation,
        renaming: None,
        neighbour: None,
        removal: None,
    };
    life.explore(&mut walk).await;
    life.note(expedition);

    let mut untidy = vec![walk.run_id()];
    let mut kept = Ok(());
    let mut drafts = drafts::of(&life);
    untried_first(&mut drafts, known);
    for draft in drafts {
        kept = keep(expedition, &draft.with_inputs(&walk.inputs), &mut untidy).await;
        if kept.is_err() {
            break;
        }
    }
    let leftover = match &life.removal {
        Some(removal) => {
            let inputs: Vec<_> = [NAME, NEW_NAME, NEIGHBOUR]
                .into_iter()
                .filter(|it| walk.inputs.contains_key(*it))
                .collect();
            removal.sweep(&mut walk, &untidy, &inputs, &Leave::OwnRecords).await;
            removal.mark.as_ref().map(|mark| format!("which stay listed as {mark:?}"))
        }
        None => Some("which could not be removed".to_owned()),
    };
    let leftover =
        leftover.map(|why| format!("the records named \"Surefoot …\" at {}, {why}", place.address));
    expedition.notes.lock().leftovers.extend(leftover);
    kept
}

impl Life<'_> {
    async fn explore(&mut self, walk: &mut Walk<'_, '_>) {
        let (expedition, a_noun) = (walk.expedition, one(self.noun));
        let list = self.creation.list.clone();
        if !expedition.rig.cancel.is_cancelled() {
            match Renaming::find(walk, &self.creation, &a_noun).await {
                Ok(renaming) => self.renaming = Some(renaming),
                Err(stuck) => note_gap(expedition, self.place, &format!("Rename {a_noun}"), stuck),
            }
        }
        let is_renamed = walk.inputs.contains_key(NEW_NAME)
            && walk.go(&list).await.is_ok()
            && walk.sheet().shows(&walk.input(NEW_NAME));
        let input = if is_renamed { NEW_NAME } else { NAME };
        match Removal::find(walk, &list, input, &a_noun).await {
            Ok(removal) => self.removal = Some(removal),
            Err(stuck) => {
                return note_gap(expedition, self.place, &format!("Remove {a_noun}"), stuck);
            }
        }
        if !expedition.rig.cancel.is_cancelled() {
            self.neighbour = self.creation.again(walk, self.place, NEIGHBOUR).await.ok();
        }
    }

    fn note(&self, expedition: &Expedition) {
        let renames = self.renaming.as_ref().map(|_| "rename".to_owned());
        let removes = self.removal.as_ref().map(|removal| removal.verb.clone());
        let mut notes = expedition.notes.lock();
        if let Some(known) = notes.record_types.iter_mut().find(|known| known.name == self.noun) {
            known.fields.clone_from(&self.creation.fields);
            known.operations =
                ["create".to_owned()].into_iter().chain(renames).chain(removes).collect();
        }
    }
}

fn labels(fields: &[&Control]) -> Vec<String> {
    fields.iter().map(|field| field_label(field).to_owned()).collect()
}

/// Notes a fault that showed only after the page of `trail` had been left, and gives up on the journey.
async fn broken(
    walk: &mut Walk<'_, '_>,
    trail: &[String],
    kind: FindingKind,
    title: String,
    detail: String,
) -> Stuck {
    walk.trail.splice(..0, trail.iter().cloned());
    walk.expedition.note_finding(walk, kind, title.clone(), detail).await;
    Stuck::new(crate::memory::Obstacle::Broken, title)
}
