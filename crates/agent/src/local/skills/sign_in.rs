//! Signs in: in one form or two, with a one-time code if the page asks and the Scenario has one.

use surefoot_domain::observation::Control;
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::values::{Value, Values};

use super::assign::no_input;
use crate::language::intent::{Intent, Wording};
use crate::language::lexicon::Kind;
use crate::language::name_terms;
use crate::language::phrase::Phrase;
use crate::language::terms::{Term, content, has};
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, Outcome, click};
use crate::local::score::Purpose;
use crate::plan::{Evidence, Move, Skill, Text, Turn};

pub fn sign_in(
    context: &Context,
    user: Option<&Wording>,
    password: Option<&Wording>,
    words: &Phrase,
) -> Outcome {
    let scene = context.scene;
    let step = |planned| Ok(Next::Make(Skill::SignIn, planned));
    let is_password = |turn: &Turn| turn.control.as_ref().is_some_and(Control::is_password);
    let since_password = || context.made().skip_while(|turn| !is_password(turn));
    if since_password().any(|turn| !turn.attempted.edits()) {
        return one_time_code(context, since_password().skip(2).collect());
    }
    let secret_field = password_field(context);
    let typed_before = |field: &Control| {
        scene.history.iter().any(|turn| {
            turn.attempted.edits()
                && turn.attempted.target() == Some(field.id)
                && turn.effect().is_some()
        })
    };
    let is_ready = |field: &Control, given: Option<&Wording>| {
        context.has_used(field) || given.is_none() && typed_before(field)
    };
    let has_named_user = context.made().any(|turn| turn.attempted.edits() && !is_password(turn));
    let Some(anchor) = secret_field.or_else(|| first_stage_field(context)) else {
        return without_form(context, user);
    };
    if let Some(field) =
        identity_field(context, anchor)?.filter(|field| !has_named_user && !is_ready(field, user))
    {
        match user
            .map(|user| user.text.clone())
            .or_else(|| identity_input(context.situation.values, field, words))
            .or_else(|| said_after_label(&context.item().text, field))
        {
            Some(text) => return step(Move::Fill(field.id, text)),
            None if field.is_blank() => return Err(no_input(field)),
            None => {}
        }
    }
    if let Some(field) = secret_field.filter(|field| !is_ready(field, password)) {
        let missing = || {
            let help =
                "add `password: { env: NAME }` under `secrets`, or name the secret in the step";
            Fault::new(FaultKind::MissingInput, format!("there is no one password for {field}"))
                .with_help(help)
        };
        let given = password.map(|password| password.text.clone());
        let text = given
            .or_else(|| password_input(context.situation.values, words))
            .ok_or_else(missing)?;
        return step(Move::Fill(field.id, text));
    }
    if context.made().next_back().is_some_and(|turn| !turn.attempted.edits()) {
        return if secret_field.is_some() {
            Ok(Next::Done)
        } else {
            context.wait().ok_or_else(|| Halt::absent(&Phrase::plain("password"), Purpose::Field))
        };
    }
    let later = scene
        .usable()
        .skip_while(|control| control.id != anchor.id)
        .filter(|button| button.is_pressable() && button.destination(&scene.seen.url).is_none());
    let buttons = later.filter(|button| anchor.form.is_none() || button.form == anchor.form);
    let rank =
        |button: &&Control| (!button.says(Kind::SignIn), !button.submits, button.words().len());
    let button = buttons
        .filter(|button| {
            button.submits
                || [Kind::SignIn, Kind::Proceed, Kind::Apply].iter().any(|kind| button.says(*kind))
        })
        .min_by_key(rank);
    step(button.map_or_else(|| Move::enter(anchor.id), |button| Move::click(button.id)))
}

/// Of the form that signs in, and not of the one that registers beside it.
fn password_field<'a>(context: &Context<'_, 'a>) -> Option<&'a Control> {
    let scene = context.scene;
    let fields = || scene.usable().filter(|field| field.is_password());
    let is_alone = |field: &&Control| {
        !fields()
            .any(|other| other.id != field.id && other.form == field.form && field.form.is_some())
    };
    let offers_sign_in = |field: &&Control| {
        scene.usable().any(|button| {
            button.is_pressable() && button.form == field.form && button.says(Kind::SignIn)
        })
    };
    let is_signed_in = scene.usable().any(|control| control.says(Kind::SignOut));
    fields()
        .filter(is_alone)
        .find(offers_sign_in)
        .or_else(|| fields().find(is_alone).filter(|_| !is_signed_in))
}

/// The name field of a page that asks for the password only afterwards.
fn first_stage_field<'a>(context: &Context<'_, 'a>) -> Option<&'a Control> {
    let scene = context.scene;
    let is_sign_in_page = has(&content(&scene.page_name()), Kind::SignIn);
    let submits_sign_in = |field: &Control| {
        scene
            .usable()
            .any(|button| button.submits && button.form == field.form && button.says(Kind::SignIn))
    };
    scene.usable().find(|field| {
        field.is_typed()
            && !field.is_search()
            && field.suggests(Kind::Identity)
            && (is_sign_in_page || submits_sign_in(field))
    })
}

fn identity_field<'a>(
    context: &Context<'_, 'a>,
    anchor: &'a Control,
) -> Result<Option<&'a Control>, Halt> {
    if !anchor.is_password() {
        return Ok(Some(anchor));
    }
    let before = context.scene.usable().take_while(|control| control.id != anchor.id);
    let fields: Vec<_> = before
        .filter(|field| {
            field.is_typed()
                && !field.read_only
                && !field.is_password()
                && !field.is_search()
                && field.form == anchor.form
        })
        .collect();
    let blank: Vec<_> =
        fields.iter().filter(|field| field.is_blank() || context.has_used(field)).collect();
    match (fields.iter().rfind(|field| field.suggests(Kind::Identity)), &blank[..]) {
        (Some(field), _) | (None, &[field]) => Ok(Some(field)),
        (None, [.., one, other]) if anchor.form.is_some() => {
            let fault = Fault::new(
                FaultKind::Ambiguous,
                format!("either {one} or {other} may be for the user"),
            );
            Err(fault.with_help("fill each field in a step of its own").into())
        }
        _ => Ok(fields.last().copied()),
    }
}

/// In "log in to the workspace harbour with the password", the word after one of the field's own.
fn said_after_label(step: &str, field: &Control) -> Option<Text> {
    let words: Vec<_> =
        step.split_whitespace().take_while(|word| !["with", "using"].contains(word)).collect();
    let [.., label, value] = words[..] else { return None };
    let is_label =
        content(label).iter().any(|term| !term.is_glue() && term.found_in(&field.words()) > 0.8);
    let is_value = !content(value).iter().all(|term| term.is_glue() || term.is(Kind::Generic));
    (is_label && is_value).then(|| Text::Words(value.to_owned()))
}

fn without_form(context: &Context, user: Option<&Wording>) -> Outcome {
    let scene = context.scene;
    if context.made().next().is_some() {
        return Ok(context.wait_if_busy().unwrap_or(Next::Done));
    }
    let is_offered = |control: &&Control| {
        control.is_pressable()
            && control.says(Kind::SignIn)
            && !context.turns.iter().any(|turn| {
                turn.control.as_ref().is_some_and(|used| used.label() == control.label())
            })
    };
    if let Some(way_in) =
        scene.usable().filter(is_offered).min_by_key(|control| control.words().len())
    {
        return click(Skill::LookAround, way_in);
    }
    let is_shown = |user: &Wording| {
        user.phrase.terms().iter().all(|term| {
            (0..scene.seen.texts.len()).any(|line| term.found_in(scene.line(line)) > 0.9)
        })
    };
    let concealed =
        context.situation.concealed.unwrap_or_default().iter().map(|hidden| &hidden.control);
    if scene.usable().chain(concealed).any(|control| control.says(Kind::SignOut))
        && user.is_none_or(is_shown)
    {
        return Ok(Next::Already(Evidence::SignedIn));
    }
    Err(Halt::absent(&Phrase::plain("sign in"), Purpose::Open))
}

/// The value whose name is closest to `wanted`, among those that `is_sort` accepts. One meant for something new is passed over.
fn best_named(
    values: &Values,
    wanted: &[Term],
    is_sort: impl Fn(&[Term], &Value) -> bool,
) -> Option<Text> {
    let named = values
        .iter()
        .filter(|(name, _)| *name != Values::RUN_ID)
        .map(|(name, value)| (name, name_terms(name), value));
    let fit = |terms: &[Term]| {
        terms
            .iter()
            .map(|term| {
                term.found_in(wanted)
                    - if term.found_in(wanted) > 0.0 {
                        0.0
                    } else if term.is(Kind::Earlier) {
                        1.0
                    } else {
                        0.2
                    }
            })
            .sum::<f32>()
    };
    let mut fits: Vec<_> = named
        .filter(|(_, terms, value)| is_sort(terms, value))
        .map(|(name, terms, _)| (fit(&terms), name))
        .collect();
    fits.sort_by(|a, b| b.0.total_cmp(&a.0));
    match fits[..] {
        [(best, _), (next, _), ..] if best - next < 0.05 => None,
        _ => fits.first().map(|(_, name)| Text::Named((*name).to_owned())),
    }
}

fn identity_input(values: &Values, field: &Control, words: &Phrase) -> Option<Text> {
    let wanted = [field.words(), words.terms()].concat();
    best_named(values, &wanted, |name, _| {
        !has(name, Kind::Password)
            && name.iter().any(|term| {
                term.is(Kind::Identity) && (term.base != "name" || name.len() == 1)
                    || term.found_in(&field.words()) > 0.0
            })
    })
}

fn password_input(values: &Values, words: &Phrase) -> Option<Text> {
    let wanted = [content("password"), words.terms()].concat();
    let is_only_secret = values.secrets().filter(|secret| !secret.totp).count() == 1;
    best_named(values, &wanted, |name, value| match value {
        Value::Secret(secret) => {
            !secret.totp
                && (has(name, Kind::Password) || is_only_secret && !has(name, Kind::Identity))
        }
        _ => has(name, Kind::Password),
    })
}

/// `turns` are those since the password was sent.
fn one_time_code(context: &Context, turns: Vec<&Turn>) -> Outcome {
    let scene = context.scene;
    let is_secret = |value: &Wording| value.phrase.is_empty();
    let is_asked_later = context.following().iter().any(|intent| match intent {
        Intent::Set(next) => {
            next.field.has(Kind::OneTimeCode) || next.value.as_ref().is_some_and(is_secret)
        }
        _ => false,
    });
    let Some(seed) =
        context.situation.values.secrets().find(|secret| secret.totp).filter(|_| !is_asked_later)
    else {
        return Ok(Next::Done);
    };
    let is_code_page = has(&scene.page, Kind::OneTimeCode);
    let field = scene.usable().find(|field| {
        field.is_typed()
            && !field.is_search()
            && (field.suggests(Kind::OneTimeCode) || is_code_page && field.name.is_empty())
    });
    let button = || {
        scene.usable().find(|button| {
            button.is_pressable()
                && field.is_some_and(|field| button.form == field.form && button.line >= field.line)
                && (button.submits || button.says(Kind::Repeat) || button.says(Kind::Proceed))
        })
    };
    Ok(match (field, &turns[..]) {
        (Some(field), []) => {
            Next::Make(Skill::SignIn, Move::Fill(field.id, Text::Named(seed.name.clone())))
        }
        (Some(field), [typed]) if !typed.wrote => Next::Make(
            Skill::SignIn,
            button().map_or_else(|| Move::enter(field.id), |button| Move::click(button.id)),
        ),
        _ => Next::Done,
    })
}
