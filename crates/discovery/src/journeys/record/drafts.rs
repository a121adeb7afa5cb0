//! Writes the Scenarios for what was seen to work on a record.

use surefoot_domain::check::{After, Check, CheckKind, Scope};
use surefoot_domain::scenario::Step;
use surefoot_domain::values::literal;

use super::rename::{FormAddress, Renaming, Steady};
use super::{Life, NEIGHBOUR, NEW_NAME};
use crate::fence::Leave;
use crate::journeys::draft::{
    CheckExt, Draft, cite, field, go_to, heading, no_text, one, read, step_with, steps, text, var,
};
use crate::journeys::form::{NAME, typing};
use crate::journeys::removal::Removal;

const FORM_URL: &str = "form_url";

pub fn of(life: &Life) -> Vec<Draft> {
    let renaming = life.renaming.as_ref();
    let removing = life.removal.as_ref().map(|removal| match renaming {
        // A record that stays listed can be checked for all that was done to it.
        Some(renaming) if removal.mark.is_some() => whole_life(life, renaming, removal),
        _ => remove(life, removal),
    });
    [Some(create(life)), renaming.map(|it| rename(life, it)), removing]
        .into_iter()
        .flatten()
        .collect()
}

impl Life<'_> {
    fn draft(&self, verb: &str) -> Draft {
        Draft::new(&format!("{verb} {}", one(self.noun)), self.place, Leave::OwnRecords)
    }

    /// Makes the record, perhaps its neighbour too, and ends on the list.
    fn setup(&self, has_neighbour: bool) -> Vec<Step> {
        let mut sentences = self.creation.steps();
        if let Some(neighbour) = self.neighbour.as_ref().filter(|_| has_neighbour) {
            sentences.push(go_to(&literal(&self.place.address)));
            sentences.extend(neighbour.steps());
        }
        sentences.push(go_to(&self.creation.list));
        steps(sentences)
    }

    fn teardown(&self, inputs: &[&str]) -> Vec<Step> {
        let is_made = |input: &&str| *input != NEIGHBOUR || self.neighbour.is_some();
        let inputs: Vec<_> = inputs.iter().copied().filter(is_made).collect();
        self.removal.iter().flat_map(|removal| removal.teardown(&inputs)).collect()
    }

    fn neighbour_check(&self) -> Option<Check> {
        self.neighbour.as_ref()?;
        let name = var(NEIGHBOUR);
        let is_marked = self.removal.as_ref().is_some_and(|removal| removal.mark.is_some());
        let check = if is_marked {
            Check::new(CheckKind::Unchanged(Scope::Row(name)))
        } else {
            text(&name)
        };
        Some(check.named("Its neighbour is untouched"))
    }
}

fn create(life: &Life) -> Draft {
    let (creation, name) = (&life.creation, var(NAME));
    let mut draft = life.draft("Create");
    let outcomes = &mut draft.scenario.outcomes;
    outcomes.push(text(&name).after_opening(&creation.list).named("It is listed after reopening"));
    if creation.is_in_row {
        outcomes.push(
            Check::new(CheckKind::Count { of: Scope::Row(name.clone()), equals: 1 })
                .named("It is listed once"),
        );
    }
    for entry in creation.filling.entries.iter().filter(|it| creation.listed.contains(&it.input)) {
        outcomes.push(
            text(&var(&entry.input)).in_row(&name).named(&format!("{} is stored", entry.label)),
        );
    }
    draft.scenario.steps = steps(creation.steps());
    draft.scenario.teardown = life.teardown(&[NAME]);
    draft
}

fn rename(life: &Life, renaming: &Renaming) -> Draft {
    let mut draft = life.draft("Rename");
    let is_reopened = renaming.form != FormAddress::None;
    let steady: Vec<_> = renaming.steady.iter().filter(|it| is_reopened || it.is_listed).collect();
    let mut route = steps(renaming.opening(NAME));
    route.extend(readings(&steady));
    route.extend((renaming.form == FormAddress::Own).then(|| read("the URL", FORM_URL)));
    route.extend(steps([typing(NEW_NAME, &renaming.label), renaming.saving.clone()]));

    let outcomes = &mut draft.scenario.outcomes;
    if is_reopened {
        let after = if renaming.form == FormAddress::Own {
            After::Open(var(FORM_URL))
        } else {
            After::Reload
        };
        let persists = Check { after: Some(after), ..field(&renaming.label, &var(NEW_NAME)) };
        outcomes.push(persists.named("The new name is there after reopening"));
        outcomes.extend(steady.iter().map(|it| unchanged(it, field(&it.label, &var(&it.input)))));
    }
    outcomes.push(
        text(&var(NEW_NAME)).after_opening(&life.creation.list).named("The list has the new name"),
    );
    outcomes.push(no_text(&var(NAME)).named("The old name is gone"));
    if !is_reopened {
        outcomes.extend(
            steady.iter().map(|it| unchanged(it, text(&var(&it.input)).in_row(&var(NEW_NAME)))),
        );
    }
    if let Some(other) = &renaming.bystander {
        outcomes.push(
            Check::new(CheckKind::Unchanged(Scope::Row(literal(other))))
                .named("Another record is untouched"),
        );
    }
    draft.scenario.setup = life.setup(false);
    draft.scenario.steps = route;
    draft.scenario.teardown = life.teardown(&[NEW_NAME, NAME]);
    draft
}

fn remove(life: &Life, removal: &Removal) -> Draft {
    let verb = &removal.verb;
    let capital: String =
        verb.chars().take(1).flat_map(char::to_uppercase).chain(verb.chars().skip(1)).collect();
    let mut draft = life.draft(if verb.is_ascii() { &capital } else { "Remove" });
    let gone = match &removal.mark {
        Some(mark) => marked(mark, NAME),
        None => no_text(&var(NAME)).named("It is gone after reopening"),
    };
    draft.scenario.outcomes.push(gone.after_opening(&life.creation.list));
    draft.scenario.outcomes.extend(life.neighbour_check().or_else(|| heading(life.place)));
    draft.scenario.setup = life.setup(true);
    draft.scenario.steps = steps(removal.steps(NAME));
    draft.scenario.teardown =
        life.teardown(if removal.mark.is_some() { &[NEIGHBOUR] } else { &[NEIGHBOUR, NAME] });
    draft
}

fn whole_life(life: &Life, renaming: &Renaming, removal: &Removal) -> Draft {
    let mut draft = life.draft(&format!("Create, rename, reopen and {}", removal.verb));
    let (list, new_name) = (&life.creation.list, var(NEW_NAME));
    let steady: Vec<_> = renaming.steady.iter().collect();
    let mut route = steps(renaming.opening(NAME));
    route.extend(readings(&steady));
    route.extend(steps([typing(NEW_NAME, &renaming.label), renaming.saving.clone()]));
    route.push(step_with(go_to(list), vec![text(&new_name)], None));
    let mut reopening = renaming.opening(NEW_NAME);
    if let Some(last) = reopening.pop() {
        let others =
            steady.iter().filter(|it| !it.is_listed).map(|it| field(&it.label, &var(&it.input)));
        let expect = [field(&renaming.label, &new_name)].into_iter().chain(others).collect();
        route.extend(steps(reopening));
        route.extend([step_with(last, expect, None), Step::sentence(go_to(list))]);
    }
    route.extend(steps(removal.steps(NEW_NAME)));

    let outcomes = &mut draft.scenario.outcomes;
    outcomes.push(text(&new_name).after_opening(list).named("The new name persists"));
    let listed = steady.iter().filter(|it| it.is_listed);
    outcomes.extend(listed.map(|it| unchanged(it, text(&var(&it.input)).in_row(&new_name))));
    outcomes.extend(removal.mark.iter().map(|mark| marked(mark, NEW_NAME)));
    outcomes.extend(life.neighbour_check());
    draft.scenario.setup = life.setup(true);
    draft.scenario.steps = route;
    draft.scenario.teardown = life.teardown(&[NEIGHBOUR]);
    draft
}

fn readings(steady: &[&Steady]) -> Vec<Step> {
    let unknown = steady.iter().filter(|it| it.is_read);
    unknown.map(|it| read(&format!("the {} field", cite(&it.label)), &it.input)).collect()
}

fn unchanged(steady: &Steady, check: Check) -> Check {
    check.named(&format!("{} has not changed", steady.label))
}

fn marked(mark: &str, input: &str) -> Check {
    text(&literal(mark)).in_row(&var(input)).named(&format!("It is listed as {mark}"))
}
