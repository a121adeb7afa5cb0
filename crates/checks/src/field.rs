//! The `field` check: the value of the one control that has a label.

use surefoot_browser::Page;
use surefoot_domain::check::Scope;
use surefoot_domain::observation::{Control, FieldValue, Observation, Role};
use surefoot_domain::text::comparable;

use crate::finding::{Finding, Miss, holds_if};
use crate::nearest::{quote, some_of};

pub(crate) async fn look(
    page: &Page,
    label: &str,
    within: Option<&Scope>,
    equals: &str,
) -> Finding {
    let seen = crate::page::observe_app(page).await?;
    let mut controls: Vec<_> = seen.controls.iter().collect();
    if within.is_some() {
        let inside = crate::page::read(page, within).await?.controls;
        controls.retain(|control| inside.contains(&control.id));
    }
    let (label, equals) = (bare(&page.redact(label)), comparable(equals));
    let (fields, others): (Vec<_>, Vec<_>) = controls.into_iter().partition(|c| state(c).is_some());
    if let Some(field) = labelled(&fields, &label)? {
        return compare(field, &equals);
    } else if let Some(chosen) = radio_group(&seen, &fields, &label)? {
        return holds_if(comparable(chosen) == equals, quote(chosen));
    }
    // A button that is not pressed looks like any other, so only a pressed one is evidence.
    if labelled(&others, &label)?.is_some_and(|c| c.role == Role::Button && c.selected) {
        return holds_if(equals.eq_ignore_ascii_case("true"), "true".to_owned());
    }
    Err(Miss::Differs(match some_of(fields.iter().map(|field| quote(field.label()))) {
        labels if labels.is_empty() => "no fields at all".to_owned(),
        labels => format!("no field has that label; there are {labels}"),
    }))
}

/// What a control holds, in words. `None` for one that holds nothing, such as a link.
pub(crate) fn state(control: &Control) -> Option<String> {
    Some(match (control.checked, &control.value) {
        (Some(checked), _) => checked.to_string(),
        (None, Some(FieldValue::Text(text))) => quote(text),
        (None, Some(FieldValue::Secret { filled: true })) => "a secret".to_owned(),
        (None, Some(FieldValue::Secret { filled: false })) => quote(""),
        (None, None) => return None,
    })
}

fn compare(field: &Control, equals: &str) -> Finding {
    let holds = match (field.checked, &field.value) {
        (Some(checked), _) => equals.eq_ignore_ascii_case(&checked.to_string()),
        (None, Some(FieldValue::Text(text))) => {
            comparable(text) == equals || is_chosen_value(field, equals)
        }
        (None, Some(FieldValue::Secret { filled })) => !filled && equals.is_empty(),
        (None, None) => false,
    };
    holds_if(holds, state(field).unwrap_or_default())
}

/// An option's `value` stands for it, unless another option shows those words.
fn is_chosen_value(select: &Control, equals: &str) -> bool {
    let chosen: Vec<_> = select.options.iter().filter(|option| option.selected).collect();
    matches!(chosen[..], [only] if comparable(&only.value) == equals)
        && !select.options.iter().any(|option| comparable(&option.label) == equals)
}

/// A looser reading of the label is tried only when no control fits a stricter one.
fn labelled<'a>(controls: &[&'a Control], label: &str) -> Result<Option<&'a Control>, Miss> {
    let before_note = |text: &str| bare(text.split(['(', '[']).next().unwrap_or(text));
    let readings: [&dyn Fn(&Control) -> String; 5] = [
        &|control| bare(&control.name),
        &|control| bare(&control.caption),
        &|control| before_note(&control.name),
        &|control| before_note(&control.caption),
        &|control| bare(&control.description),
    ];
    for reading in readings {
        let mut fitting: Vec<_> = controls.iter().filter(|c| reading(c) == label).collect();
        if fitting.iter().any(|control| !control.inert) {
            fitting.retain(|control| !control.inert);
        }
        match fitting[..] {
            [] => {}
            [only] => return Ok(Some(only)),
            _ => return Err(ambiguous(fitting.len())),
        }
    }
    Ok(None)
}

/// The label of the chosen radio button under a legend or heading; empty when none is chosen.
fn radio_group<'a>(
    seen: &Observation,
    fields: &[&'a Control],
    label: &str,
) -> Result<Option<&'a str>, Miss> {
    let group = |radio: &Control| {
        let mut around = seen.ancestry(radio.container).filter(|(_, c)| !c.label.is_empty());
        around.find(|(_, container)| bare(&container.label) == label).map(|(id, _)| id)
    };
    let radios: Vec<_> =
        fields.iter().filter(|c| c.role == Role::Radio && group(c).is_some()).collect();
    let chosen: Vec<_> = radios.iter().filter(|radio| radio.checked == Some(true)).collect();
    let groups: std::collections::HashSet<_> = radios.iter().map(|radio| group(radio)).collect();
    match groups.len().max(chosen.len()) {
        0 => Ok(None),
        1 => Ok(Some(chosen.first().map_or("", |radio| radio.label()))),
        several => Err(ambiguous(several)),
    }
}

fn ambiguous(matches: usize) -> Miss {
    Miss::Differs(format!("{matches} fields have that label; say which with `in`"))
}

/// A label without its case, its colon and the star of a required field.
fn bare(label: &str) -> String {
    let label = comparable(label).to_lowercase();
    match label.trim_matches([' ', ':', '*']) {
        "" => label,
        trimmed => trimmed.to_owned(),
    }
}
