//! Opens, filters and scrolls a list until an option shows, or says which options it has instead.

use surefoot_domain::action::Direction;
use surefoot_domain::observation::{ContainerKind, Control, Role};
use surefoot_domain::report::{Fault, FaultKind, NearMiss};

use super::fields::has_head;
use crate::language::intent::{Assignment, Manner, Wording};
use crate::language::phrase::{Part, Phrase};
use crate::language::terms::content;
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, Outcome};
use crate::plan::{Move, Skill, Text};

pub(super) fn is_list_open(context: &Context, field: &Control) -> bool {
    field.expanded == Some(true) || context.has_used(field)
}

/// "The Sport desk" and "vehicle KT-110" name a closed list as well as its option.
pub(super) fn in_named_list(
    context: &Context,
    given: &Assignment,
    value: &Wording,
) -> Option<Assignment> {
    if given.manner != Manner::Choose || has_head(&given.field) {
        return None;
    }
    let text = &value.phrase.text;
    let bare =
        ["the ", "a ", "an "].iter().find_map(|article| text.strip_prefix(article)).unwrap_or(text);
    let splits = [bare.rsplit_once(' '), bare.split_once(' ').map(|(noun, option)| (option, noun))];
    let (option, noun) = splits.into_iter().flatten().find(|(_, noun)| {
        let is_its_list = |list: &Control| {
            let is_named = content(noun).first().is_some_and(|it| it.found_in(&list.words()) > 0.8);
            list.role == Role::Combobox && list.options.is_empty() && is_named
        };
        noun.starts_with(char::is_lowercase) && context.scene.usable().any(is_its_list)
    })?;
    let list = Phrase::plain(noun);
    let mut phrase = Phrase { text: option.to_owned(), ..value.phrase.clone() };
    phrase.words.retain(|word| word.is_name || word.term.found_in(&list.terms()) == 0.0);
    let mut field = given.field.clone().with(&list, Part::Head);
    field.words.last_mut()?.is_name = true;
    let text = match &value.text {
        Text::Words(words) if words.contains(noun) => Text::Words(option.to_owned()),
        text => text.clone(),
    };
    Some(Assignment { field, value: Some(Wording { text, phrase }), ..given.clone() })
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
        // "Red and Blue" may be one option or two, and "Red" finds it either way.
        let text = match &value.text {
            Text::Words(words) if let Some((first, _)) = words.split_once(" and ") => {
                Text::Words(first.to_owned())
            }
            text => text.clone(),
        };
        return look(Move::Fill(filter.id, text));
    }
    let panes = scene.seen.containers.iter().filter(|pane| pane.kind == ContainerKind::Menu);
    if let Some(pane) = panes
        .into_iter()
        .find(|pane| pane.scroll.is_some_and(|scroll| scroll.top + 1.0 < scroll.max))
        .filter(|_| context.turns.len() < 40)
    {
        return look(Move::Scroll(Some(pane.handle), Direction::Down));
    }
    // A page may listen for its entries from afar, so that they are only lines of text.
    let mut opened = context.turns.iter().filter_map(|turn| turn.effect());
    let said = value.phrase.only(|word| word.is_name).terms();
    let shown = opened.next_back().map_or(&[][..], |effect| &effect.appeared);
    let mut lines =
        scene.seen.texts.iter().filter(|it| shown.contains(&it.text) && content(&it.text) == said);
    if let (Some(entry), None) = (lines.next(), lines.next())
        && !scene.usable().any(|it| it.role == Role::Option || it.words() == said)
    {
        return Ok(Next::Make(Skill::Choose, Move::click(entry.handle)));
    }
    context.wait().ok_or_else(|| no_option(context, list, value))
}

/// Whether a list that has been left still shows the text that was typed, in its field or as a tag.
pub(super) fn kept(context: &Context, text: &str, list: &Control) -> Outcome {
    let seen = context.scene.seen;
    let has_it =
        |shown: &str| content(text).iter().all(|term| term.found_in(&content(shown)) > 0.0);
    let is_kept = seen.control(list.id).is_none_or(|now| {
        let mut beside = seen.texts.iter().skip((now.line as usize).saturating_sub(2)).take(4);
        has_it(now.held()) && now.expanded != Some(true)
            || has_it(&now.description)
            || beside.any(|line| has_it(&line.text))
    });
    let message = format!("{list} has no option {text:?}, and dropped that text");
    if is_kept { Ok(Next::Done) } else { Err(Halt::fault(FaultKind::Rejected, message)) }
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
