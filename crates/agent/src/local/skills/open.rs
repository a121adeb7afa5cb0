//! Getting a page, a record, a section or a tab into view.

use surefoot_domain::observation::{ContainerKind, Control, Role};

use super::gesture::{entry_at, line_named};
use crate::language::intent::{Intent, Wording};
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase};
use crate::language::terms::{Term, content};
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, OrElse, Outcome, click};
use crate::local::scene::Scene;
use crate::local::score::Purpose;
use crate::plan::{Evidence, Move, Skill, Text};

pub fn open(context: &Context, target: &Phrase) -> Outcome {
    let scene = context.scene;
    if context.made().next().is_some() {
        return entry_of_menu(context, target)
            .map_or(Ok(Next::Done), |entry| click(Skill::Open, entry));
    }
    if let Some(result) = result_of_search(context, target) {
        return click(Skill::Open, result);
    }
    let here = heading_of(scene, target);
    let is_anew = context.item().again
        || context.item().text.to_lowercase().replace('-', "").starts_with("reopen");
    let arrived = |text: &str| {
        if is_anew && context.turns.is_empty() {
            Next::Make(Skill::Open, Move::Reload)
        } else {
            Next::Already(Evidence::Shown(text.to_owned()))
        }
    };
    let way = match scene.find(target, Purpose::Open) {
        Ok(found)
            if here.is_some_and(|here| found.precision < 0.99 && has_own_word(here, target)) =>
        {
            return Ok(arrived(here.unwrap_or_default()));
        }
        Ok(found) => found.control,
        Err(_) if here.is_some() => return Ok(arrived(here.unwrap_or_default())),
        Err(halt) => {
            let entry = || {
                entry_at(scene, target)
                    .or_else(|| only_result(scene, target))
                    .ok_or_else(Halt::inapplicable)
            };
            let row = || {
                let line = line_named(scene, target).ok().map(|line| &scene.seen.texts[line]);
                let in_row = line.filter(|line| {
                    scene.records(line.container).next().is_some() && context.situation.has_waited
                });
                in_row
                    .map(|line| Next::Make(Skill::Open, Move::click(line.handle)))
                    .ok_or_else(Halt::inapplicable)
            };
            return Err(halt).or_try(|| click(Skill::Open, entry()?)).or_try(row);
        }
    };
    let is_shown = way.expanded == Some(true) && way.destination(&scene.seen.url).is_none()
        || way.selected && matches!(way.role, Role::Tab | Role::Button) && way.expanded.is_none()
        || way.checked == Some(true);
    if is_shown {
        return Ok(Next::Already(Evidence::State(way.id)));
    }
    click(Skill::Open, way)
}

/// The click only unfolded a menu, and one of its links is what `target` names.
fn entry_of_menu<'a>(context: &Context<'_, 'a>, target: &Phrase) -> Option<&'a Control> {
    let scene = context.scene;
    let opened = context.made().next().filter(|_| context.made().count() == 1)?;
    let effect = opened.effect().filter(|effect| effect.navigated.is_none())?;
    let is_said =
        |link: &Control| link.words().iter().all(|term| term.found_in(&target.terms()) > 0.8);
    let is_entry = |link: &Control| {
        effect.revealed.contains(&link.id)
            && link.destination(&scene.seen.url).is_some()
            && is_said(link)
    };
    let is_menu = opened
        .control
        .as_ref()
        .is_some_and(|opener| opener.has_popup || opener.expanded == Some(false));
    let picks = |intent: &&Intent| match intent {
        Intent::Press { target, .. } | Intent::Open(target) | Intent::Act(target) => scene
            .find(target, Purpose::Press)
            .is_ok_and(|found| effect.revealed.contains(&found.control.id)),
        _ => false,
    };
    let is_wanted =
        is_menu && target.role != Some(Kind::OptionWord) && !context.following().iter().any(picks);
    Some(scene.find_where(target, Purpose::Open, is_entry).ok().filter(|_| is_wanted)?.control)
}

/// "Open the repository", just after a search for it.
fn result_of_search<'a>(context: &Context<'_, 'a>, target: &Phrase) -> Option<&'a Control> {
    let scene = context.scene;
    let searches = scene.history.iter().rev().take_while(|turn| turn.skill == Skill::Search);
    let query = searches.into_iter().find_map(|turn| match &turn.attempted {
        Move::Fill(_, Text::Words(words)) => Some(content(words)),
        Move::Fill(_, Text::Named(name)) => {
            Some(Wording::named(name, context.situation.values).phrase.terms())
        }
        _ => None,
    })?;
    let has_query = |link: &&Control| {
        !query.is_empty() && query.iter().all(|term| term.found_in(&link.words()) > 0.8)
    };
    let hits: Vec<_> = scene
        .entries()
        .into_iter()
        .chain(scene.usable().filter(|link| {
            link.destination(&scene.seen.url).is_some()
                && !link.commits()
                && scene.records(link.container).next().is_some()
                && scene.within(link.container, ContainerKind::Navigation).is_none()
        }))
        .filter(has_query)
        .collect();
    let is_one_noun = target.names.is_empty()
        && target.position.is_none()
        && target.words.iter().filter(|word| word.is_needed()).count() <= 1;
    let is_a_place = || {
        scene.find(target, Purpose::Open).is_ok_and(|found| {
            !found.control.selected
                && found.precision > 0.9
                && found.control.words().iter().all(|term| target.terms().contains(term))
        })
    };
    let first = hits.first().filter(|first| {
        hits.iter()
            .all(|other| other.id == first.id || other.href.is_some() && other.href == first.href)
    })?;
    (is_one_noun && !is_a_place()).then_some(*first)
}

/// The title or the main heading, if it is what `target` names.
fn heading_of<'a>(scene: &Scene<'a>, target: &Phrase) -> Option<&'a str> {
    let named: Vec<_> = target
        .words
        .iter()
        .filter(|word| {
            word.part == Part::Head
                && (word.is_name || target.names.is_empty() && !word.term.is(Kind::Layout))
        })
        .collect();
    let said = target.terms();
    let is_it = |text: &str| {
        text.split(['|', '·', '–', '—', ':']).flat_map(|part| part.split(" - ")).map(content).any(
            |words| {
                let is_said = |term: &Term| term.found_in(&said) > 0.0 || term.is(Kind::Generic);
                // A synonym is not enough: "Bags" is no basket.
                !named.is_empty()
                    && named.iter().all(|word| {
                        word.term.found_in(&words) > if word.is_name { 0.8 } else { 0.0 }
                    })
                    && words.iter().all(is_said)
            },
        )
    };
    let in_dialog = |line: &usize| {
        scene.within(scene.seen.texts[*line].container, ContainerKind::Dialog).is_some()
    };
    let headings = scene
        .own_headings()
        .take(1)
        .chain(scene.own_headings().filter(in_dialog))
        .map(|line| scene.seen.texts[line].text.as_str());
    headings
        .chain([scene.seen.title.as_str()])
        .find(|text| is_it(text))
        .filter(|_| target.position.is_none())
}

/// Whether `text` has a word of `target` itself, and not only a synonym.
fn has_own_word(text: &str, target: &Phrase) -> bool {
    let words = content(text);
    target.words.iter().any(|word| word.term.found_in(&words) > 0.8)
}

/// "The one that turns up", after a search with one result.
fn only_result<'a>(scene: &Scene<'a>, target: &Phrase) -> Option<&'a Control> {
    let has_searched = scene.history.last().is_some_and(|turn| turn.skill == Skill::Search);
    match scene.entries()[..] {
        [only] if has_searched && target.is_vague() => Some(only),
        _ => None,
    }
}

pub fn find(context: &Context, target: &Phrase) -> Outcome {
    if target.is_vague() {
        return Ok(context.wait_if_busy().unwrap_or(Next::Already(Evidence::Waited)));
    }
    shown(context.scene, target)
        .map(|text| Next::Already(Evidence::Shown(text.to_owned())))
        .ok_or_else(|| Halt::absent(target, Purpose::Open))
}

pub fn wait_for(context: &Context, target: &Phrase) -> Outcome {
    find(context, target)
        .or_try(|| context.wait().ok_or_else(Halt::inapplicable))
        .map_err(|_| Halt::inapplicable())
}

/// A text on the page that has every word that `target` needs.
fn shown<'a>(scene: &Scene<'a>, target: &Phrase) -> Option<&'a str> {
    let needed: Vec<_> = target
        .words
        .iter()
        .filter(|word| word.is_needed() && (word.is_name || target.names.is_empty()))
        .collect();
    let has_all = |words: &[Term]| {
        needed.iter().all(|word| word.term.found_in(words) > if word.is_name { 0.9 } else { 0.0 })
    };
    let line = (0..scene.seen.texts.len())
        .find(|line| has_all(scene.line(*line)))
        .map(|line| scene.seen.texts[line].text.as_str());
    line.or_else(|| {
        scene
            .seen
            .controls
            .iter()
            .map(Control::label)
            .chain([scene.seen.title.as_str()])
            .find(|text| has_all(&content(text)))
    })
}

/// A menu may open on hover or on a click; hovering is tried first, since it chooses nothing.
pub fn unfold(context: &Context, menu: &Phrase) -> Outcome {
    let next = context.rest.first().and_then(|intent| match intent {
        Intent::Unfold(next) | Intent::Press { target: next, .. } => Some(next),
        _ => None,
    });
    let tries = context.made().count();
    if tries >= 2
        || tries == 1
            && next.is_some_and(|next| {
                context.scene.find(next, Purpose::Press).is_ok_and(|found| found.precision > 0.4)
            })
    {
        return Ok(Next::Done);
    }
    if tries == 1
        && let Some(wait) = context.wait_if_busy()
    {
        return Ok(wait);
    }
    let opener = context.scene.find(menu, Purpose::Press)?.control.id;
    Ok(Next::Make(
        Skill::Gesture,
        if tries == 0 { Move::Hover(opener) } else { Move::click(opener) },
    ))
}

pub fn expand_all(context: &Context) -> Outcome {
    let is_folded = |part: &&Control| {
        part.expanded == Some(false)
            && part.is_pressable()
            && !part.has_popup
            && !part.commits()
            && context.scene.within(part.container, ContainerKind::Navigation).is_none()
    };
    match context.scene.usable().filter(is_folded).find(|part| !context.has_used(part)) {
        Some(part) => click(Skill::Open, part),
        None if context.made().next().is_some() => Ok(Next::Done),
        None => Err(Halt::inapplicable()),
    }
}

pub fn switch_tab(context: &Context, target: &Phrase) -> Outcome {
    let tabs = &context.scene.seen.tabs;
    if context.made().next().is_some() {
        return Ok(Next::Done);
    }
    let says = |words: &[&str]| {
        context.item().text.to_lowercase().split(' ').any(|word| words.contains(&word))
    };
    let named = tabs.iter().find(|tab| {
        !target.is_vague()
            && target.words.iter().all(|word| {
                !word.is_needed()
                    || word.term.found_in(&content(&format!("{} {}", tab.title, tab.url))) > 0.0
            })
    });
    let placed = target
        .position
        .as_ref()
        .and_then(|(position, _)| crate::local::ground::at(tabs, *position));
    let described = || {
        if says(&["back", "original", "previous", "main"]) {
            tabs.first()
        } else {
            tabs.last().filter(|_| says(&["new", "other", "popup"]))
        }
    };
    match named
        .or(placed)
        .or_else(described)
        .filter(|_| tabs.len() > 1 || says(&["back", "original", "main"]))
    {
        Some(tab) => Ok(Next::Make(Skill::Open, Move::SwitchTab(tab.id))),
        None => Err(Halt::inapplicable()),
    }
}

pub fn close_tab(context: &Context) -> Outcome {
    let tabs = &context.scene.seen.tabs;
    if context.made().next().is_some() {
        return Ok(Next::Done);
    }
    let active =
        tabs.iter().find(|tab| tab.active && tabs.len() > 1).ok_or_else(Halt::inapplicable)?;
    Ok(Next::Make(Skill::Gesture, Move::CloseTab(active.id)))
}
