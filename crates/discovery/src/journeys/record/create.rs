//! Makes a record, and finds the list in which it can be seen again.

use surefoot_domain::action::{Action, Typed};
use surefoot_domain::observation::TextKind;
use surefoot_domain::policy::EffectClass;
use surefoot_domain::text::contains_whole;
use surefoot_domain::values::literal;

use super::{Making, broken, labels};
use crate::address::has_id;
use crate::caution::sensitive_classes;
use crate::discover::FindingKind;
use crate::journeys::draft::{cite, one};
use crate::journeys::form::{self, Filling, NAME};
use crate::map::Place;
use crate::memory::Obstacle;
use crate::sheet::held;
use crate::walk::{Stuck, Walk};

const MOST_TRIES: usize = 5;
/// A list this long may get a second page, so a record in it is sought by searching.
const LONG_LIST: usize = 15;

#[derive(Debug, Clone)]
pub struct Creation {
    opening: Option<String>,
    pub filling: Filling,
    saving: String,
    /// The labels of the form's fields.
    pub fields: Vec<String>,
    /// Where the record is listed, as a template.
    pub list: String,
    pub is_in_row: bool,
    /// The inputs whose values its row shows.
    pub listed: Vec<String>,
}

impl Creation {
    pub async fn find(
        walk: &mut Walk<'_, '_>,
        place: &Place,
        making: &Making,
    ) -> Result<Self, Stuck> {
        let opening = making.opener.as_ref().map(|label| format!("Click {}", cite(label)));
        begin(walk, place, opening.as_deref()).await?;
        let sheet = walk.sheet();
        let button = form::save_button(sheet, form::takes_text).cloned();
        let button = button.ok_or_else(|| Stuck::unclear("no form with a text field came up"))?;
        let fields = form::fields_of(sheet, &button);
        if fields.iter().any(|field| field.input_type.as_deref() == Some("password")) {
            return Err(Stuck::new(Obstacle::Approval, "it would make an account with a password"));
        } else if form::name_field(&fields).is_none() {
            return Err(Stuck::unclear(
                "its form has no field by which a record could be known again",
            ));
        }
        // To fill a blank form in deletes nothing, whatever words stand in it.
        let classes = sensitive_classes(&walk.seen, &button);
        walk.expedition.permit(classes.into_iter().find(|class| *class != EffectClass::Delete))?;
        let mut creation = Self {
            opening,
            saving: format!("Click {}", cite(button.label())),
            fields: labels(&fields),
            filling: Filling::plan(walk, &button).await?,
            list: String::new(),
            is_in_row: false,
            listed: Vec::new(),
        };
        for _ in 0..MOST_TRIES {
            if creation.submit(walk, place, &making.noun).await? {
                return Ok(creation);
            }
            begin(walk, place, creation.opening.as_deref()).await?;
        }
        Err(Stuck::unclear("its form kept turning the values down"))
    }

    /// `false` when the form was turned down, and is worth another try.
    async fn submit(
        &mut self,
        walk: &mut Walk<'_, '_>,
        place: &Place,
        noun: &str,
    ) -> Result<bool, Stuck> {
        if let Some(at) = self.filling.enter(walk).await? {
            let label = self.filling.entries[at].label.clone();
            let is_hopeful = self.filling.try_next(at);
            return if is_hopeful {
                Ok(false)
            } else {
                Err(Stuck::unclear(format!("{label:?} takes none of its values")))
            };
        }
        // From here on a record may exist, and must not be left half known.
        walk.carry_on();
        let stepped = walk.step(&self.saving).await?;
        let (name, trail, sheet) = (walk.input(NAME), walk.trail.clone(), walk.sheet());
        let button = form::save_button(sheet, |field| held(field) == name).cloned();
        let objection = sheet
            .0
            .texts
            .iter()
            .find(|line| line.kind == TextKind::Alert)
            .map(|line| line.text.clone());
        let objection =
            objection.or_else(|| sheet.controls().find_map(|field| field.invalid.clone()));
        let mut amended = None;
        let was_turned_down = stepped.refusal.is_some()
            || button.is_some() && (objection.is_some() || !stepped.wrote);
        if was_turned_down {
            let mut filling = self.filling.clone();
            let button =
                button.or_else(|| form::save_button(walk.sheet(), form::takes_text).cloned());
            if let Some(button) = button
                && filling.amend(walk, &button).await?
            {
                amended = Some(filling);
            }
        }

        // Whatever the page said, the list decides, so that no record is made twice.
        let landing = walk.address();
        let may_be_hidden = match self.locate(walk, place, &landing).await? {
            Ok(()) => return self.inspect(walk, &trail, noun).await.map(|()| true),
            Err(may_be_hidden) => may_be_hidden,
        };
        if let Some(filling) = amended {
            self.filling = filling;
            Ok(false)
        } else if was_turned_down || !stepped.wrote {
            let why =
                objection.or(stepped.refusal).unwrap_or_else(|| "nothing was sent".to_owned());
            Err(Stuck::unclear(format!("its form was turned down: {why}")))
        } else if may_be_hidden {
            walk.expedition
                .notes
                .lock()
                .leftovers
                .push(format!("{name:?}, made at {}", place.address));
            Err(Stuck::unclear("the new record was not found again"))
        } else {
            let detail =
                format!("{name:?} was saved with no objection, and is not listed afterwards.");
            Err(broken(
                walk,
                &trail,
                FindingKind::LostSave,
                format!("A new {noun} is not stored"),
                detail,
            )
            .await)
        }
    }

    /// The inner error says whether the record may be there all the same.
    async fn locate(
        &mut self,
        walk: &mut Walk<'_, '_>,
        place: &Place,
        landing: &str,
    ) -> Result<Result<(), bool>, Stuck> {
        let name = walk.input(NAME);
        let is_listed =
            |walk: &Walk| walk.sheet().lines().any(|line| contains_whole(&line.text, &name));
        let mut may_be_hidden = false;
        let mut lists = vec![place.address.as_str()];
        lists.extend(
            Some(landing)
                .filter(|it| *it != place.address && !has_id(it) && !it.contains(&walk.run_id())),
        );
        for list in lists {
            walk.go(&literal(list)).await?;
            let is_long = walk.sheet().has_more_pages() || walk.sheet().rows().len() > LONG_LIST;
            let was_listed = is_listed(walk);
            if (is_long || !was_listed)
                && let Some(results) = search(walk).await?
                && is_listed(walk)
            {
                self.list = results;
                return Ok(Ok(()));
            } else if was_listed {
                self.list = literal(list);
                return walk.go(&self.list).await.map(|_| Ok(()));
            }
            may_be_hidden |= is_long;
        }
        if !may_be_hidden && landing != place.address {
            walk.go(&literal(landing)).await?;
            may_be_hidden =
                is_listed(walk) || walk.sheet().controls().any(|field| held(field) == name);
        }
        Ok(Err(may_be_hidden))
    }

    async fn inspect(
        &mut self,
        walk: &mut Walk<'_, '_>,
        trail: &[String],
        noun: &str,
    ) -> Result<(), Stuck> {
        let name = walk.input(NAME);
        let rows = walk.sheet().rows_with(&name);
        self.is_in_row = rows.len() == 1;
        let cells = rows.first().map(|row| row.cells.join("\n")).unwrap_or_default();
        let others =
            self.filling.entries.iter().filter(|entry| entry.input != NAME && self.is_in_row);
        let is_shown = |input: &String| contains_whole(&cells, &walk.input(input));
        self.listed = others.map(|entry| entry.input.clone()).filter(is_shown).collect();
        let listed =
            walk.sheet().rows().iter().filter(|row| row.cells.contains(&name.as_str())).count();
        if listed > 1 {
            let title = format!("To create {} makes several", one(noun));
            let detail = format!("{name:?} is listed {listed} times.");
            walk.expedition.notes.lock().leftovers.push(format!("{name:?} at {}", walk.address()));
            return Err(broken(walk, trail, FindingKind::SideEffect, title, detail).await);
        }
        Ok(())
    }

    /// Makes a second record, which the input `role` names.
    pub async fn again(
        &self,
        walk: &mut Walk<'_, '_>,
        place: &Place,
        role: &str,
    ) -> Result<Self, Stuck> {
        let second = Self { filling: self.filling.second(role), ..self.clone() };
        begin(walk, place, self.opening.as_deref()).await?;
        if second.filling.enter(walk).await?.is_none() {
            walk.step(&self.saving).await?;
        }
        walk.go(&self.list).await?;
        let is_listed = walk.sheet().shows(&walk.input(role));
        if is_listed { Ok(second) } else { Err(Stuck::unclear("a second record was not listed")) }
    }

    /// From the page that has its opener.
    pub fn steps(&self) -> Vec<String> {
        self.opening
            .clone()
            .into_iter()
            .chain(self.filling.steps())
            .chain([self.saving.clone()])
            .collect()
    }
}

async fn begin(walk: &mut Walk<'_, '_>, place: &Place, opening: Option<&str>) -> Result<(), Stuck> {
    walk.go(&literal(&place.address)).await?;
    if let Some(opening) = opening {
        walk.step(opening).await?;
    }
    Ok(())
}

/// Searches the list for the run's id. Gives the address of the results, if they have one.
async fn search(walk: &mut Walk<'_, '_>) -> Result<Option<String>, Stuck> {
    let sheet = walk.sheet();
    let own = sheet.search_box().filter(|field| !sheet.is_navigation(field.container));
    let Some(target) = own.map(|field| field.id) else { return Ok(None) };
    let run_id = walk.run_id();
    walk.act(&Action::Fill { target, text: Typed::Plain(run_id.clone()) }).await?;
    walk.act(&Action::Press { target: Some(target), keys: "Enter".to_owned() }).await?;
    let address = walk.address();
    Ok(address.contains(&run_id).then(|| literal(&address).replace(&run_id, "${run.id}")))
}
