//! Which kinds of side effect an action may have, judged from the control, its form and the text around it.

use surefoot_domain::action::Action;
use surefoot_domain::observation::{ContainerKind, Control, Observation, Role};
use surefoot_domain::policy::EffectClass;

use crate::describe::lines;
use crate::language::lexicon::Kind;
use crate::language::terms::{Term, content, has};

pub fn classes(seen: &Observation, action: &Action) -> Vec<EffectClass> {
    let focused = || seen.controls.iter().find(|control| control.focused);
    let control = action.target().map_or_else(focused, |target| seen.control(target));
    match (action, control) {
        (Action::AnswerDialog { accept: true, .. }, _) => {
            seen.dialog.iter().flat_map(|dialog| named_by(&content(&dialog.message))).collect()
        }
        (Action::Press { .. }, Some(field)) if field.value.is_some() => {
            let submitter =
                seen.controls.iter().find(|button| button.submits && button.form == field.form);
            submitter.filter(|_| matches!(action, Action::Press { keys, .. } if keys.to_lowercase().ends_with("enter"))).map(|button| of_control(seen, button)).unwrap_or_default()
        }
        (Action::Click { .. } | Action::Press { .. }, Some(control)) => of_control(seen, control),
        (Action::Click { target, .. }, None) => seen
            .texts
            .iter()
            .filter(|line| line.handle == *target)
            .flat_map(|line| named_by(&content(&line.text)))
            .collect(),
        (Action::SetChecked { .. } | Action::Select { .. }, Some(control)) => {
            let classes = named_by(&content(control.label()));
            classes.into_iter().filter(|class| *class == EffectClass::PermissionChange).collect()
        }
        _ => Vec::new(),
    }
}

fn of_control(seen: &Observation, control: &Control) -> Vec<EffectClass> {
    if control.value.is_some() || control.role == Role::Tab {
        return Vec::new();
    }
    let label = content(control.label());
    let mut classes = named_by(&label);
    let posts = control.submits
        && control.form.and_then(|form| seen.container(form)).is_some_and(|form| form.posts);
    let is_unspecific = classes.is_empty()
        && !has(&label, Kind::Refuse)
        && [Kind::Agree, Kind::Proceed, Kind::Apply].iter().any(|kind| has(&label, *kind));
    if is_unspecific {
        // "Yes" and "Continue" do whatever their dialog or form says.
        let asks = |kind| matches!(kind, ContainerKind::Dialog | ContainerKind::Form);
        if let Some((_, around)) =
            seen.ancestry(control.container).find(|(_, around)| asks(around.kind))
        {
            let text = lines(seen, around).iter().take(12).map(|line| line.text.as_str());
            let chosen = seen
                .controls
                .iter()
                .filter(|field| field.form.is_some() && field.form == control.form)
                .flat_map(|field| &field.options);
            let chosen =
                chosen.filter(|option| option.selected).map(|option| option.label.as_str());
            classes = named_by(&content(&text.chain(chosen).collect::<Vec<_>>().join(" ")));
        }
    }
    if posts
        || control.href.is_none()
            && !control.submits
            && label
                .first()
                .is_some_and(|first| first.orders(Kind::Save) || first.orders(Kind::Commits))
    {
        classes.push(EffectClass::Submit);
    }
    classes
}

fn named_by(words: &[Term]) -> Vec<EffectClass> {
    let orders = |kind| words.iter().any(|word| word.orders(kind));
    let leads = |kind| words.first().is_some_and(|word| word.orders(kind));
    let closes_order = orders(Kind::Order)
        && (leads(Kind::Commits)
            || leads(Kind::Order)
            || words.iter().any(|word| word.base == "complete"));
    let buys = words.iter().any(|word| word.orders(Kind::Purchase) && word.is(Kind::Commits))
        || leads(Kind::Purchase);
    [
        (EffectClass::Delete, orders(Kind::Delete)),
        (EffectClass::Purchase, buys || closes_order && !orders(Kind::Delete)),
        (EffectClass::SendMessage, orders(Kind::SendMessage)),
        (EffectClass::PermissionChange, has(words, Kind::PermissionChange)),
    ]
    .into_iter()
    .filter_map(|(class, is_named)| is_named.then_some(class))
    .collect()
}
