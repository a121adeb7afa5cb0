//! Sends a form by its own button.

use surefoot_domain::observation::{ContainerKind, Control, Role};
use surefoot_domain::report::{Fault, FaultKind};

use super::assign::no_input;
use super::confirmation::follow_through;
use super::form::complete_from_inputs;
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, OrElse, Outcome, click};
use crate::local::owed::is_sent_later;
use crate::local::scene::Scene;
use crate::local::score::Purpose;
use crate::plan::{Move, Skill};

/// Whether a form has been filled in and not sent, or the page offers its review.
pub fn is_under_way(context: &Context) -> bool {
    context.scene.unsent_field().is_some()
        || context.scene.usable().any(|button| {
            button.is_pressable() && button.says(Kind::Proceed) && button.says(Kind::Confirmation)
        })
}

/// "Reply with …" sends its form, unless the next step says to.
pub fn is_left_to_next_step(context: &Context) -> bool {
    let before = context.situation.turns().iter().rev().skip(context.turns.len());
    let has_filled = before.into_iter().any(|turn| turn.attempted.edits());
    has_filled && context.turns.is_empty() && is_sent_later(context.situation, context.scene)
}

pub fn submit(context: &Context, words: &Phrase) -> Outcome {
    let scene = context.scene;
    if let Some(sent) = context.made().rfind(|turn| turn.skill == Skill::Submit) {
        if let Some(fault) = turned_down(context, sent) {
            return Err(fault);
        }
        if let Some(next) = follow_through(context, &words.terms()) {
            return Ok(next);
        }
        if context.count(Skill::Submit) >= context.item().times() {
            return Ok(Next::Done);
        }
    }
    let field = scene.unsent_field().or(scene.last_field);
    let button = send_button(scene, words, field);
    let form = button.as_ref().map_or(field.and_then(|field| field.form), |button| button.form);
    if let Some(planned) = form.and_then(|_| complete_from_inputs(context, form)) {
        return Ok(Next::Make(Skill::FillForm, planned));
    }
    match (button, scene.unsent_field().or(field.filter(|field| field.is_search()))) {
        (Ok(button), _) => click(Skill::Submit, button),
        (Err(Halt::Absent(_)), Some(field)) if takes_enter(field) && field.focused => {
            Ok(Next::Make(Skill::Submit, Move::enter(field.id)))
        }
        (Err(halt), _) => Err(halt),
    }
}

pub(super) fn takes_enter(field: &Control) -> bool {
    field.is_typed() && !matches!(field.input_type.as_deref(), Some("textarea" | "editor"))
}

/// The button that the step names or, failing that, the one that sends the form of `field`.
pub(super) fn send_button<'a>(
    scene: &Scene<'a>,
    words: &Phrase,
    field: Option<&'a Control>,
) -> Result<&'a Control, Halt> {
    let form = field
        .and_then(|field| field.form)
        .filter(|form| scene.usable().any(|button| button.submits && button.form == Some(*form)));
    let is_named_elsewhere =
        words.words.iter().any(|word| word.is_needed() && word.part != Part::Verb);
    let may_send = |button: &Control| {
        form.is_none()
            || button.form == form
            || button.form.is_none() && button.destination(&scene.seen.url).is_none()
    };
    let named =
        scene.find_where(words, Purpose::Act, |button| is_named_elsewhere || may_send(button));
    named.map(|found| found.control).or_try(|| {
        let is_sender = |button: &Control| {
            let label = button.words();
            let leads = |kind| label.first().is_some_and(|first| first.orders(kind));
            let is_harmful = label.first().is_some_and(|first| {
                first.orders(Kind::Commits)
                    && !first.is(Kind::Save)
                    && !first.is(Kind::Purchase)
                    && first.base != "place"
                    && first.found_in(&words.terms()) == 0.0
            });
            // A long label describes some other job, as on an editor's toolbar.
            let saves = leads(Kind::Save)
                && label.len() <= 4
                && (!leads(Kind::Create)
                    || field.is_some_and(|field| {
                        button.role == Role::Button || came_together(scene, field, button)
                    }))
                || leads(Kind::SendMessage)
                    && field.is_some_and(|field| {
                        field.is_multiline()
                            && label.len() == 1
                            && label[0].found_in(&field.words()) > 0.8
                    })
                || leads(Kind::Proceed)
                    && !button.says(Kind::Date)
                    && field.is_none_or(|it| !scene.selects_row(it))
                || words.has(Kind::Order) && button.commits() && button.says(Kind::Order)
                || button.name.is_empty()
                    && button.caption.is_empty()
                    && button.suggests(Kind::Save);
            // "Save draft" is no way to post or send.
            let holds_back = button.says(Kind::Provisional)
                && !words.has(Kind::Provisional)
                && (words.has(Kind::SendMessage)
                    || words.has(Kind::Purchase)
                    || words.text.eq_ignore_ascii_case("submit"));
            button.is_pressable()
                && !holds_back
                && may_send(button)
                && button.destination(&scene.seen.url).is_none()
                && !leads(Kind::Refuse)
                && !is_harmful
                && (button.submits && button.form.is_some() || saves)
        };
        let mut senders: Vec<_> = scene
            .seen
            .controls
            .iter()
            .filter(|button| !button.inert && is_sender(button))
            .collect();
        if field.is_none_or(|field| {
            field.form.is_none() && field.is_toggle() && !words.has(Kind::Search)
        }) {
            let searches = |button: &&Control| {
                button.says(Kind::Search)
                    || button.form.is_some()
                        && scene
                            .usable()
                            .any(|other| other.is_search() && other.form == button.form)
            };
            senders.retain(|button| {
                !searches(button)
                    && scene.within(button.container, ContainerKind::Navigation).is_none()
            });
        }
        let loose = Phrase { role: None, position: None, ..words.clone() };
        let loose =
            Phrase { text: words.text.clone(), ..Phrase::default() }.with(&loose, Part::Gloss);
        let offers: Vec<_> = senders.into_iter().map(|button| (button, None)).collect();
        let merit = |one: &crate::local::score::Candidate| {
            let says = |kind| {
                f32::from(u8::from(one.control.words().first().is_some_and(|first| first.is(kind))))
            };
            one.score + 0.8 * says(Kind::Save)
                - says(Kind::Create) * if one.control.submits { 0.5 } else { 1.5 }
                + 0.5 * says(Kind::Proceed)
                + 0.5 * f32::from(u8::from(one.control.submits && one.control.form == form))
        };
        let mut ranked = scene.rank(&loose, Purpose::Act, &offers);
        ranked.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        match &ranked[..] {
            [] => Err(Halt::inapplicable()),
            [best, next, ..]
                if field.is_none()
                    && merit(best) - merit(next) < 0.2
                    && best.control.form != next.control.form =>
            {
                let message = format!(
                    "nothing has been filled in, and both {} and {} would send a form",
                    best.control, next.control
                );
                Err(Fault::new(FaultKind::Ambiguous, message)
                    .with_help("quote the button's label")
                    .into())
            }
            [best, ..]
                if field.is_some()
                    || !is_named_elsewhere
                    || best.control.says(Kind::Confirmation) =>
            {
                Ok(best.control)
            }
            _ => Err(Halt::inapplicable()),
        }
    })
}

fn came_together(scene: &Scene, field: &Control, button: &Control) -> bool {
    scene.revealer(field).zip(scene.revealer(button)).is_some_and(|(a, b)| std::ptr::eq(a, b))
}

/// The browser's own validation kept the form from being sent.
pub(super) fn turned_down(context: &Context, sent: &crate::plan::Turn) -> Option<Halt> {
    let effect = sent.effect().filter(|effect| {
        effect.requests.is_empty()
            && effect.appeared.is_empty()
            && effect.navigated.is_none()
            && effect.dialogs.is_empty()
    })?;
    let form = context
        .scene
        .seen
        .control(sent.attempted.target()?)?
        .form
        .filter(|_| effect.disappeared.is_empty())?;
    let field = context.scene.usable().find(|field| {
        field.form == Some(form)
            && field.focused
            && (field.invalid.is_some() || field.required && field.is_blank() && field.is_field())
    })?;
    Some(if field.is_blank() && field.is_field() {
        no_input(field)
    } else {
        Halt::fault(
            FaultKind::Rejected,
            format!(
                "the form was not sent, because of {field}: {}",
                field.invalid.as_deref().unwrap_or("it is required")
            ),
        )
    })
}
