//! Opens, filters and scrolls a list until an option shows, or says which options it has instead.

use surefoot_domain::action::Direction;
use surefoot_domain::observation::{ContainerKind, Control, Role};
use surefoot_domain::report::{Fault, FaultKind, NearMiss};

use crate::language::intent::Wording;
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, Outcome};
use crate::plan::{Move, Skill};

pub(super) fn is_list_open(context: &Context, field: &Control) -> bool {
    field.expanded == Some(true) || context.has_used(field)
}

/// Brings the option into view in a list that the page draws itself.
pub(super) fn open_list(context: &Context, value: &Wording, list: &Control) -> Outcome {
    let scene = context.scene;
    let look = |planned| Ok(Next::Make(Skill::LookAround, planned));
    // An earlier step opened this menu, and its entries are things to do.
    if list.role == Role::Button && list.expanded == Some(true) && !context.has_used(list) {
        return Err(Halt::inapplicable());
    }
    if !is_list_open(context, list) && list.role != Role::Listbox {
        return look(Move::click(list.id));
    }
    let filter = scene.usable().find(|filter| {
        filter.is_typed()
            && !filter.read_only
            && (scene.is_new(filter) || filter.focused && filter.line.abs_diff(list.line) < 2)
    });
    let has_filtered = context.turns.iter().any(|turn| matches!(turn.attempted, Move::Fill(..)));
    if let Some(filter) = filter.filter(|_| !has_filtered) {
        return look(Move::Fill(filter.id, value.text.clone()));
    }
    let panes = scene.seen.containers.iter().filter(|pane| pane.kind == ContainerKind::Menu);
    if let Some(pane) = panes
        .into_iter()
        .find(|pane| pane.scroll.is_some_and(|scroll| scroll.top + 1.0 < scroll.max))
        .filter(|_| context.turns.len() < 40)
    {
        return look(Move::Scroll(Some(pane.handle), Direction::Down));
    }
    context.wait().ok_or_else(|| no_option(context, list, value))
}

pub(super) fn no_option(context: &Context, list: &Control, value: &Wording) -> Halt {
    let drawn =
        context.scene.usable().filter(|control| control.role == Role::Option).map(Control::label);
    let mut labels: Vec<_> =
        list.options.iter().map(|option| option.label.as_str()).chain(drawn).collect();
    labels.sort_by(|a, b| {
        strsim::jaro(b, &value.phrase.text).total_cmp(&strsim::jaro(a, &value.phrase.text))
    });
    let mut fault = Fault::new(
        FaultKind::NoSuchControl,
        format!("{list} has no option {:?}", value.phrase.text),
    );
    let near = |label: &&str| NearMiss {
        control: format!("option {label:?}"),
        why_not: "it is another value".to_owned(),
    };
    fault.nearest = labels.iter().take(4).map(near).collect();
    fault.into()
}
