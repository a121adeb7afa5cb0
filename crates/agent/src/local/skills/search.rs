//! Types a query, and sends it unless the page has already answered.

use surefoot_domain::observation::{ContainerKind, Control, Role};

use crate::language::intent::Wording;
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::language::terms::content;
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, Outcome};
use crate::local::scene::Scene;
use crate::local::score::Purpose;
use crate::plan::{Move, Skill, Turn};

pub fn search(context: &Context, query: &Wording, place: &Phrase) -> Outcome {
    let mut made = context.made();
    match (made.next(), made.next()) {
        (None, _) => {
            let field = search_field(context.scene, place)?;
            Ok(Next::Make(Skill::Search, Move::Fill(field.id, query.text.clone())))
        }
        (Some(typed), None) => Ok(send(context.scene, typed)
            .map_or(Next::Done, |planned| Next::Make(Skill::Search, planned))),
        _ => Ok(Next::Done),
    }
}

/// The box that searches `place`: one that says so, or the one on the page that is about it.
pub fn search_field<'a>(scene: &Scene<'a>, place: &Phrase) -> Result<&'a Control, Halt> {
    let in_search_form = |field: &Control| {
        field.form.is_some()
            && scene.usable().any(|button| {
                button.submits && button.form == field.form && button.says(Kind::Search)
            })
    };
    let fields: Vec<_> = scene
        .usable()
        .filter(|field| {
            field.is_typed()
                && !field.read_only
                && !field.is_password()
                && (field.is_search() || in_search_form(field))
        })
        .map(|field| (field, None))
        .collect();
    let wanted = Phrase { text: "search".to_owned(), ..Phrase::default() }
        .with(&Phrase::plain("search"), Part::Gloss)
        .with(place, Part::Gloss);
    let ranked = scene.rank(&wanted, Purpose::Field, &fields);
    let is_aside = |field: &Control| {
        field.form.is_none() && scene.within(field.container, ContainerKind::Navigation).is_some()
    };
    let best =
        ranked.iter().find(|one| !is_aside(one.control)).or(ranked.first()).map(|one| one.control);
    let about: Vec<_> = place
        .words
        .iter()
        .filter(|word| {
            !word.term.is(Kind::Layout) && !word.term.is(Kind::Search) && word.part != Part::Gloss
        })
        .collect();
    let leads_there = |link: &Control| {
        link.role == Role::Link
            && link.destination(&scene.seen.url).is_some()
            && about
                .iter()
                .any(|word| link.words().len() == 1 && word.term.found_in(&link.words()) > 0.9)
    };
    let is_here = |field: &&Control| {
        let said = [
            scene.page.clone(),
            content(&format!("{} {} {}", field.label(), field.description, field.hints)),
        ]
        .concat();
        about.iter().any(|word| word.term.found_in(&said) > 0.0) || !scene.usable().any(leads_there)
    };
    best.filter(is_here).ok_or_else(|| {
        Halt::absent(
            &wanted.only(|word| word.term.is(Kind::Search)).with(place, Part::Scope),
            Purpose::Field,
        )
    })
}

/// What sends the query that `typed` entered, if anything has to.
pub fn send(scene: &Scene, typed: &Turn) -> Option<Move> {
    let field = scene.seen.control(typed.attempted.target()?)?;
    let has_answered = typed.effect().is_some_and(|effect| {
        !(effect.appeared.is_empty() && effect.disappeared.is_empty() && effect.requests.is_empty())
    });
    let after = scene.usable().skip_while(|control| control.id != field.id).skip(1).take(3);
    let mut buttons = after.filter(|button| {
        button.role == Role::Button
            && button.form == field.form
            && !button.suggests(Kind::Refuse)
            && !button.commits()
            || button.submits && button.form == field.form
    });
    let is_go = |button: &&Control| {
        button.submits && button.form.is_some()
            || button.words().len() <= 1 && (button.says(Kind::Apply) || button.says(Kind::Search))
    };
    match buttons.find(is_go) {
        Some(_) if field.form.is_some() && field.role != Role::Combobox => {
            Some(Move::enter(field.id))
        }
        Some(button) => Some(Move::click(button.id)),
        None => {
            (field.form.is_some() || !has_answered).then(|| Move::enter(field.id)).filter(|_| {
                !has_answered || typed.effect().is_none_or(|effect| effect.disappeared.is_empty())
            })
        }
    }
}
