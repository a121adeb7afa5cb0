//! Which kinds of side effect an action may have, judged from the control, its form and the text around it.

use surefoot_domain::action::Action;
use surefoot_domain::observation::{
    Container, ContainerKind, Control, FieldValue, Observation, Role, TextBlock,
};
use surefoot_domain::policy::EffectClass;
use surefoot_domain::request::Request;

use super::signs::{ClassSigns, SIGNS};
use crate::describe::lines;
use crate::language::lexicon::Kind;
use crate::language::terms::content;

/// A form with more fields than this is about them, and not about the page around it.
const FEW_FIELDS: usize = 2;
/// How many lines before a control, and after it, are taken to speak of it.
const LINES_BEFORE: usize = 14;
const LINES_AFTER: usize = 3;
/// A longer link is a title, such as "Pay rises in the north".
const LONGEST_ORDER: usize = 5;

#[derive(Debug, Default, PartialEq)]
pub struct Judgement {
    /// What the page says that it does, or may do.
    pub likely: Vec<EffectClass>,
    /// What it is taken to do if it turns out to write.
    pub if_it_writes: Vec<EffectClass>,
}

impl From<Vec<EffectClass>> for Judgement {
    fn from(likely: Vec<EffectClass>) -> Self {
        Self { likely, if_it_writes: Vec::new() }
    }
}

pub fn judge(seen: &Observation, action: &Action) -> Judgement {
    let focused = || seen.controls.iter().find(|control| control.focused);
    let control = action.target().map_or_else(focused, |target| seen.control(target));
    match (action, control) {
        (Action::AnswerDialog { accept: true, .. }, _) => {
            let message = SIGNS.words(seen.dialog.as_ref().map_or("", |dialog| &dialog.message));
            let is_told = |signs: &ClassSigns| {
                signs.notices.occurs_in(&message) || signs.verbs.occurs_in(&message)
            };
            SIGNS.classes(is_told).into()
        }
        (Action::Press { keys, .. }, _) if !activates(keys, control) => {
            let is_erasing = keys.eq_ignore_ascii_case("delete")
                && control.is_none_or(|control| control.value.is_none());
            let if_it_writes = is_erasing.then_some(EffectClass::Delete).into_iter().collect();
            Judgement { likely: Vec::new(), if_it_writes }
        }
        (Action::Press { .. }, Some(field)) if field.value.is_some() => of_enter(seen, field),
        (Action::Click { .. } | Action::Press { .. }, Some(control)) => of_control(seen, control),
        (Action::Click { target, .. }, None) => {
            let line = seen.texts.iter().find(|line| line.handle == *target);
            line.map(|line| named_by(&line.text, true)).unwrap_or_default().into()
        }
        (Action::SetChecked { .. } | Action::Select { .. }, Some(control)) => {
            Judgement { likely: Vec::new(), if_it_writes: set_by(control) }
        }
        (Action::Navigate { url }, _) => of_address(url).into(),
        _ => Judgement::default(),
    }
}

/// What a write says of itself, by its method and by the last word of its path.
pub fn of_write(request: &Request) -> Vec<EffectClass> {
    let path = request.path();
    let is_name = |segment: &&str| !segment.is_empty() && !segment.contains(char::is_numeric);
    let last = SIGNS.words(path.split('/').rfind(is_name).unwrap_or_default());
    // To change a record under /orders is not to place one.
    let is_about_one = path.split('/').rfind(|it| !it.is_empty()).is_some_and(|it| !is_name(&it));
    let mut classes = match request.method.as_str() {
        "DELETE" => vec![EffectClass::Delete],
        _ => SIGNS.classes(|signs| signs.paths.occurs_in(&last)),
    };
    if is_about_one {
        classes.retain(|it| matches!(it, EffectClass::Delete | EffectClass::PermissionChange));
    }
    classes.push(EffectClass::Submit);
    classes
}

/// Whether it looks like analytics or a draft, and like nothing graver.
pub fn is_incidental(request: &Request) -> bool {
    super::traffic::is_incidental(request) && of_write(request) == [EffectClass::Submit]
}

pub fn may_change_data(url: &str) -> bool {
    !of_address(url).is_empty()
}

/// Whether it presses a button whose label doesn't say what it does.
pub fn is_unclear(seen: &Observation, action: &Action) -> bool {
    let control = action.target().and_then(|target| seen.control(target));
    let is_unclear = |button: &Control| {
        let is_button = matches!(button.role, Role::Button | Role::Clickable);
        is_button && SIGNS.words(&button.name).iter().all(|word| SIGNS.vague.has(word))
    };
    matches!(action, Action::Click { .. }) && control.is_some_and(is_unclear)
}

/// A GET may change data too, and then only the words of its address tell.
fn of_address(url: &str) -> Vec<EffectClass> {
    let Ok(url) = url::Url::parse(url) else { return Vec::new() };
    let segments = url.path_segments().into_iter().flatten().map(str::to_owned);
    let parts: Vec<_> = segments.chain(url.query_pairs().map(|(_, it)| it.into_owned())).collect();
    let has = |verbs: &[&str]| parts.iter().any(|part| verbs.contains(&part.as_str()));
    let named = [
        (EffectClass::Delete, has(&["delete", "destroy"])),
        (EffectClass::Purchase, has(&["buy", "purchase", "place-order"])),
    ];
    named.into_iter().filter_map(|(class, is_named)| is_named.then_some(class)).collect()
}

fn activates(keys: &str, control: Option<&Control>) -> bool {
    let keys = keys.to_lowercase();
    let is_field = control.is_some_and(|control| control.value.is_some());
    keys.ends_with("enter") || keys == "return" || !is_field && matches!(&*keys, "space" | " ")
}

/// Enter in a field presses its form's button, or does what the page around it says.
fn of_enter(seen: &Observation, field: &Control) -> Judgement {
    let submitter = seen.controls.iter().find(|it| it.submits && it.form == field.form);
    match submitter {
        Some(button) => of_control(seen, button),
        None if is_for_searching(field) => Judgement::default(),
        None => {
            let mut if_it_writes = told_around(seen, field);
            let beside = seen.controls.iter().skip_while(|it| it.id != field.id).nth(1);
            if_it_writes.extend(beside.map(|it| named_by(it.label(), false)).unwrap_or_default());
            let likely = posts(seen, field).then_some(EffectClass::Submit).into_iter().collect();
            Judgement { likely, if_it_writes }
        }
    }
}

fn of_control(seen: &Observation, control: &Control) -> Judgement {
    if control.value.is_some() || control.role == Role::Tab {
        return Judgement::default();
    }
    if control.checked.is_some() {
        return Judgement { likely: Vec::new(), if_it_writes: set_by(control) };
    }
    let is_link = control.href.is_some();
    let mut judged = Judgement::from(named_by(control.label(), is_link));
    if let Some(href) = control.href.as_ref().filter(|_| judged.likely.is_empty()) {
        judged.likely = of_address(href);
    }
    if opens_editor(seen, control) {
        return Judgement { likely: Vec::new(), if_it_writes: judged.likely };
    }
    let label = SIGNS.words(control.label());
    let fields: Vec<_> = fields_with(seen, control).collect();
    let only_searches = !fields.is_empty() && fields.iter().all(|field| is_for_searching(field));
    if judged.likely.is_empty() && !only_searches {
        let is_vague = label.iter().all(|word| SIGNS.vague.has(word));
        if is_vague && !is_link && !label.is_empty() {
            judged.likely = told_around(seen, control);
        } else if is_vague || !SIGNS.plain.starts(&label) {
            judged.if_it_writes = told_around(seen, control);
        }
        if control.submits {
            judged.if_it_writes.extend(fields.iter().flat_map(|field| set_by(field)));
        }
    }
    let saves = content(control.label()).first().is_some_and(|first| first.orders(Kind::Save));
    let is_scripted_save = saves && !is_link && !control.submits && !only_searches;
    if control.submits && posts(seen, control) || is_scripted_save {
        judged.likely.push(EffectClass::Submit);
    }
    judged
}

/// "Reply" has nothing to send while nothing has been written.
fn opens_editor(seen: &Observation, control: &Control) -> bool {
    let is_written = |field: &Control| {
        field.role == Role::Textbox
            && matches!(&field.value, Some(FieldValue::Text(text)) if !text.is_empty())
    };
    content(control.label()).first().is_some_and(|first| first.orders(Kind::Drafts))
        && control.href.is_none()
        && !control.submits
        && !seen.controls.iter().any(is_written)
}

fn posts(seen: &Observation, control: &Control) -> bool {
    control.form.and_then(|form| seen.container(form)).is_some_and(|form| form.posts)
}

/// The fields of its form or, with no form, those on its own line.
fn fields_with<'a>(
    seen: &'a Observation,
    control: &'a Control,
) -> impl Iterator<Item = &'a Control> {
    seen.controls.iter().filter(move |field| {
        let is_beside = field.container == control.container && field.line == control.line;
        (field.value.is_some() || field.checked.is_some())
            && field.form == control.form
            && (control.form.is_some() || is_beside)
    })
}

fn is_for_searching(field: &Control) -> bool {
    let words = SIGNS.words(&format!("{} {} {}", field.label(), field.description, field.hints));
    field.role == Role::Searchbox || SIGNS.searching.occurs_in(&words)
}

fn set_by(field: &Control) -> Vec<EffectClass> {
    let is_choice = field.checked.is_some() || !field.options.is_empty();
    let label = SIGNS.words(field.label());
    SIGNS.classes(|signs| is_choice && signs.fields.occurs_in(&label))
}

/// What a label orders. A link's is more often the name of a place.
fn named_by(label: &str, is_link: bool) -> Vec<EffectClass> {
    let mut words = SIGNS.words(label);
    let opening = words.iter().take_while(|word| SIGNS.openers.has(word)).count();
    words.drain(..opening);
    let names_a_thing = |next: &String| next.contains(char::is_numeric) && words[0] == "order";
    let is_noun = words.get(1).is_some_and(|next| SIGNS.places.has(next) || names_a_thing(next));
    if is_link && words.len() > LONGEST_ORDER {
        return Vec::new();
    }
    SIGNS.classes(|signs| {
        // German and Dutch put the verb last.
        let ends = words.last().is_some_and(|last| last.ends_with("en") && signs.verbs.has(last));
        !is_noun && signs.verbs.starts(&words) || ends || signs.phrases.occurs_in(&words)
    })
}

/// What its dialog, its form or the lines about it say will happen.
fn told_around(seen: &Observation, control: &Control) -> Vec<EffectClass> {
    let fields: Vec<_> = fields_with(seen, control).collect();
    let bounds = seen.ancestry(control.container).find(|(_, around)| match around.kind {
        ContainerKind::Form => fields.len() > FEW_FIELDS,
        kind => matches!(kind, ContainerKind::Dialog | ContainerKind::Navigation),
    });
    let around = match bounds {
        Some((_, around)) => lines(seen, around),
        None => {
            let end = seen.texts.len().min(control.line as usize + LINES_AFTER + 1);
            &seen.texts[(control.line as usize).saturating_sub(LINES_BEFORE).min(end)..end]
        }
    };
    // Another control's label says what that one does.
    let is_prose = |line: &&TextBlock| {
        let is_navigation = |(_, it): (_, &Container)| it.kind == ContainerKind::Navigation;
        let is_label = |other: &Control| other.value.is_none() && other.label() == line.text;
        !seen.ancestry(line.container).any(is_navigation) && !seen.controls.iter().any(is_label)
    };
    let chosen = fields.iter().filter(|field| !field.options.is_empty());
    let chosen = chosen.filter_map(|field| match &field.value {
        Some(FieldValue::Text(option)) => Some(option.as_str()),
        _ => None,
    });
    let said = around.iter().filter(is_prose).map(|line| without_labels(seen, &line.text));
    let text = said.chain(chosen.map(str::to_owned)).collect::<Vec<_>>().join(" ");
    let words = SIGNS.words(&text);
    let mut classes = SIGNS.classes(|signs| signs.notices.occurs_in(&words));
    let has_amount = text.contains(['$', '€', '£', '¥', '₹'])
        || words.iter().any(|word| ["usd", "eur", "gbp", "chf", "kr"].contains(&word.as_str()));
    if has_amount && SIGNS.totals.occurs_in(&words) && !classes.contains(&EffectClass::Purchase) {
        classes.push(EffectClass::Purchase);
    }
    classes
}

/// A line without the labels of the buttons and links that stand in it.
fn without_labels(seen: &Observation, line: &str) -> String {
    let pressed = |control: &&Control| matches!(control.role, Role::Button | Role::Link);
    let standing = seen.controls.iter().filter(pressed).filter(|control| {
        seen.texts.get(control.line as usize).is_some_and(|own| own.text == line)
    });
    let labels = standing.map(Control::label).filter(|label| !label.is_empty());
    labels.fold(line.to_owned(), |rest, label| rest.replacen(label, " ", 1))
}
