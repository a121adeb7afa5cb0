//! What to do when the browser refuses a move, and when a layer or a dialog is in the way.

use super::ground::offers;
use super::next::Miss;
use super::scene::Scene;
use surefoot_domain::action::Refusal;
use surefoot_domain::observation::ContainerKind;
use surefoot_domain::observation::{Control, Dialog};
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::text::shorten;

use super::controls::ControlExt;
use super::next::{Context, Halt, Next, Outcome};
use crate::describe::control_in_place;
use crate::language::intent::Intent;
use crate::language::lexicon::Kind;
use crate::language::terms::{content, has};
use crate::plan::{Move, Skill, Turn};

/// A refusal sends no input, so trying again is safe; this bounds it.
const MOST_REFUSALS: usize = 3;

/// `None` when nothing is in the way, or the move should simply be chosen again.
pub fn remedy(context: &Context) -> Option<Outcome> {
    let last = context.turns.last()?;
    let refusal = last.result.as_ref().err()?;
    let refusals = context
        .turns
        .iter()
        .filter(|turn| turn.result.is_err() && turn.skill == last.skill)
        .count();
    let now = last.attempted.target().and_then(|target| context.scene.seen.control(target));
    let stop = || {
        let what = now
            .map(|now| control_in_place(context.scene.seen, now))
            .or_else(|| last.control.as_ref().map(ToString::to_string));
        Err(Halt::fault(
            FaultKind::Unusable,
            format!("{} can't be used: {refusal}", what.as_deref().unwrap_or("the target")),
        ))
    };
    match refusal {
        Refusal::Covered { controls, .. } if refusals <= MOST_REFUSALS => {
            let layer: Vec<_> =
                controls.iter().filter_map(|id| context.scene.seen.control(*id)).collect();
            match dismissal(context, &layer) {
                Some(planned) => Some(Ok(Next::Make(Skill::Dismiss, planned))),
                None => context.wait().filter(|_| refusals > 1).map(Ok),
            }
        }
        // Another way may yet lead there.
        _ if !last.skill.advances() && refusals <= 2 * MOST_REFUSALS => None,
        Refusal::Disabled if now.is_some_and(|now| now.disabled) => {
            // A page that disables all but a few buttons is asking a question.
            let left: Vec<_> = context.scene.usable().collect();
            let is_asking = left.len() <= 3 && left.iter().any(|button| button.says(Kind::Dismiss));
            match dismissal(context, &left).filter(|_| is_asking && refusals <= MOST_REFUSALS) {
                Some(planned) => Some(Ok(Next::Make(Skill::Dismiss, planned))),
                None => Some(context.wait().map_or_else(stop, Ok)),
            }
        }
        Refusal::Gone
        | Refusal::Changed { .. }
        | Refusal::Moving
        | Refusal::Hidden
        | Refusal::Disabled
        | Refusal::FocusLost { .. }
        | Refusal::DialogOpen { .. }
            if refusals <= MOST_REFUSALS =>
        {
            None
        }
        _ => Some(stop()),
    }
}

/// The move that closes a layer and agrees to as little as it can. Consent is declined, never given.
pub fn dismissal(context: &Context, layer: &[&Control]) -> Option<Move> {
    let is_tried =
        |planned: &Move| context.turns.iter().any(|turn: &Turn| turn.attempted == *planned);
    let buttons = || {
        layer.iter().filter(|button| {
            button.is_pressable()
                && button.is_usable()
                && !button.ends_something()
                && button.destination(&context.scene.seen.url).is_none()
        })
    };
    let lines = layer
        .iter()
        .flat_map(|control| control.line.saturating_sub(3)..=control.line)
        .filter_map(|line| context.scene.seen.texts.get(line as usize));
    let is_consent = lines.into_iter().any(|line| has(&content(&line.text), Kind::Consent));
    let fits = |button: &Control, kind| match kind {
        Kind::DeclineConsent => is_consent && button.says(kind),
        Kind::Acknowledge => {
            button.says(kind) && !is_consent && !buttons().any(|other| other.says(Kind::Refuse))
                || button.says(kind) && buttons().count() == 1
        }
        _ => {
            button.words().first().is_some_and(|first| first.is(kind))
                || button.says(kind) && button.words().len() <= 2
                || button.name.chars().count() <= 1 && button.suggests(kind)
        }
    };
    let by_button = [Kind::DeclineConsent, Kind::Dismiss, Kind::Acknowledge]
        .into_iter()
        .flat_map(|kind| buttons().filter(move |button| fits(button, kind)));
    // Escape takes back what was typed into a picker, and may close the dialog around it.
    let open_field = context.scene.unsent_field().filter(|it| it.focused && it.is_typed());
    by_button
        .map(|button| Move::click(button.id))
        .chain(open_field.map(|field| Move::leave(field.id)))
        .chain([Move::Press(None, "Escape".to_owned())])
        .find(|planned| !is_tried(planned))
}

/// What was sought is there, behind a layer that stays.
pub fn shut_out(scene: &Scene, miss: &Miss) -> Option<Fault> {
    let seen = scene.seen;
    let found = miss.sought.iter().find_map(|(phrase, purpose)| {
        let behind = offers(seen.controls.iter().filter(|control| control.inert), *purpose);
        scene.find_among(phrase, *purpose, &behind).ok()
    })?;
    let cover = seen
        .texts
        .iter()
        .find(|line| scene.within(line.container, ContainerKind::Dialog).is_some());
    let cover = cover.or(seen.texts.last()).map_or("", |line| &line.text);
    let message = format!(
        "{} is behind a layer that says {:?}",
        control_in_place(seen, found.control),
        shorten(cover, 80)
    );
    Some(
        Fault::new(FaultKind::Unusable, message)
            .with_help("add a step that answers or closes that layer"),
    )
}

/// The browser's dialog is never answered unasked, so the next item has to say how.
pub fn unanswered_dialog(context: &Context) -> Option<Fault> {
    let dialog = context.scene.seen.dialog.as_ref()?;
    let may_answer = |intent: &&Intent| {
        matches!(
            intent,
            Intent::Answer { .. } | Intent::Press { .. } | Intent::Set(_) | Intent::Act(_)
        )
    };
    (!context.following().iter().any(may_answer)).then(|| dialog_fault(dialog))
}

pub fn dialog_fault(dialog: &Dialog) -> Fault {
    Fault::new(
        FaultKind::UnansweredDialog,
        format!("the page asks {:?}, and no step says how to answer", dialog.message),
    )
    .with_help("add \"and confirm\" or \"and cancel\" to the step")
}
