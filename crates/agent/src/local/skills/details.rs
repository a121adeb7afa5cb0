//! Reads a run of words against a form, and turns it into one assignment for each field that it names.

mod parse;
mod slots;

use surefoot_domain::observation::{ContainerId, ContainerKind, Control};

use self::parse::{Parse, Piece};
use self::slots::Slot;
use crate::language::details::{Details, Standing};
use crate::language::intent::{Assignment, Intent, Manner, Wording};
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::language::terms::{Term, content};
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, Outcome};
use crate::local::score::Purpose;
use crate::plan::Text;

/// The least lead of one form over another that is not a tie.
const LEAD: f32 = 0.15;

pub fn details(context: &Context, details: &Details) -> Outcome {
    let mut forms: Vec<_> = Vec::new();
    for control in context.scene.usable().filter(|control| takes_value(control)) {
        if !forms.contains(&control.form) {
            forms.push(control.form);
        }
    }
    let mut parses: Vec<_> =
        forms.into_iter().filter_map(|form| read_against(context, details, form)).collect();
    parses.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    match &parses[..] {
        [best, ..] if best.pieces.is_empty() => Ok(Next::Done),
        [] if details.standing == Standing::Sort
            && details.otherwise.is_empty()
            && !context.scene.usable().any(takes_value) =>
        {
            Ok(Next::Done)
        }
        [best, rest @ ..] if rest.first().is_none_or(|next| best.merit - next.merit >= LEAD) => Ok(
            Next::Expand(best.pieces.iter().map(|piece| intent(context, details, piece)).collect()),
        ),
        _ if !details.otherwise.is_empty() => Ok(Next::Expand(details.otherwise.clone())),
        _ if details.task().is_some() => Err(Halt::inapplicable()),
        _ => {
            let said = details.phrase();
            let sought = Phrase { text: said.text.clone(), ..Phrase::default() };
            Err(Halt::absent(&sought.with(&said, Part::Gloss), Purpose::Field))
        }
    }
}

fn takes_value(control: &Control) -> bool {
    control.is_toggle() || control.is_field() && !control.is_search()
}

fn read_against<'a>(
    context: &Context<'_, 'a>,
    details: &Details,
    form: Option<ContainerId>,
) -> Option<Parse<'a>> {
    let scene = context.scene;
    let members = || scene.usable().filter(move |control| control.form == form);
    let buttons = || members().filter(|button| button.is_pressable() && button.href.is_none());
    let slots: Vec<_> = members()
        .filter(|control| takes_value(control))
        .map(|field| Slot::new(scene, field))
        .collect();
    let mut known = known_words(context, details);
    known.extend(buttons().filter(|button| button.submits).flat_map(ControlExt::words));

    known.extend(slots.iter().flat_map(Slot::unit));
    let mut parse = parse::best(&details.tokens, &slots, &known, context.situation.month_first)?;
    let is_enough = match &details.standing {
        Standing::Sort => true,
        Standing::Values => !parse.pieces.is_empty(),
        Standing::Task(verb) => {
            let says_it =
                |words: &[Term]| verb.terms().iter().all(|term| term.found_in(words) > 0.0);
            let is_its_form = buttons().any(|button| {
                button.words().first().is_some_and(|it| says_it(std::slice::from_ref(it)))
            }) || says_it(&scene.page);
            // One tick alone is as likely the name of a record that the verb is done to.
            let gives_values = parse.pieces.len() > 1 || parse.pieces.iter().any(Piece::is_typed);
            is_its_form && gives_values
        }
    };
    let is = |holds: bool| f32::from(u8::from(holds));
    let is_in_hand = scene.unsent_field().is_some_and(|field| field.form == form);
    let is_on_top =
        members().any(|one| scene.within(one.container, ContainerKind::Dialog).is_some());
    let saves =
        buttons().any(|button| button.words().first().is_some_and(|verb| verb.is(Kind::Save)));
    parse.merit += 0.5 * is(is_in_hand) + 0.5 * is(is_on_top) + 0.3 * is(saves);
    is_enough.then_some(parse)
}

/// Words that only say where one is, and so ask for no value.
fn known_words(context: &Context, details: &Details) -> Vec<Term> {
    let scene = context.scene;
    let mut known = scene.page.clone();
    for turn in context.situation.turns().iter().filter(|turn| !turn.attempted.edits()) {
        known.extend(turn.control.iter().flat_map(ControlExt::words));
    }
    if details.standing == Standing::Sort {
        known.extend(details.phrase().terms().pop());
        known.extend((0..scene.seen.texts.len()).flat_map(|line| scene.line(line).to_vec()));
        for turn in context.situation.turns() {
            known.extend(content(&format!("{} {}", turn.record, turn.url)));
        }
    }
    known
}

fn intent(context: &Context, details: &Details, piece: &Piece) -> Intent {
    let pinned =
        |control: &Control| Phrase { pinned: Some(control.id), ..Phrase::plain(control.label()) };
    let set = |control, value| {
        Intent::Set(Assignment {
            field: pinned(control),
            value: Some(value),
            manner: Manner::Either,
            twice: false,
        })
    };
    match piece {
        Piece::Typed(field, span) => {
            let tokens = &details.tokens[span.clone()];
            set(field, Wording::read(&details.sentence, tokens, context.situation.values))
        }
        Piece::Chosen(list, option, span) => {
            let text = Text::Words(details.sentence.slice(&details.tokens[span.clone()]));
            set(list, Wording { text, phrase: Phrase::literal(&list.options[*option].label) })
        }
        Piece::Switched(toggle, on) => Intent::Toggle { target: pinned(toggle), on: Some(*on) },
    }
}
