//! Writes down what is done for one item, whoever chose it.

use surefoot_domain::action::ClickKind;
use surefoot_domain::observation::{ContainerKind, Control, FieldValue, Observation, TextKind};
use surefoot_domain::values::{self, Value, Values};
use url::{Position, Url};

use super::route::{Content, Ending, Input, Leg, Sign, StoredMove};
use super::target::View;
use super::wording::Wording;
use crate::plan::{Evidence, Excerpt, Move, Proposal, Situation, Skill, Text, Turn};

pub(super) struct Transcript {
    text: String,
    /// Each move with the index of its turn. `None` is one that can't be stored.
    made: Vec<(usize, Option<StoredMove>)>,
    /// The last plan, described on the page that it was made for.
    proposed: Vec<(Move, Option<StoredMove>)>,
    next_turn: usize,
}

impl Transcript {
    pub fn new(text: String, first_turn: usize) -> Self {
        Self { text, made: Vec::new(), proposed: Vec::new(), next_turn: first_turn }
    }

    /// Enters the proposed moves that have since been made.
    pub fn catch_up(&mut self, situation: &Situation) {
        let turns = situation.history.iter().enumerate().skip(self.next_turn);
        for (index, turn) in turns.filter(|(_, turn)| turn.effect().is_some()) {
            let proposed = self.proposed.iter().find(|(planned, _)| *planned == turn.attempted);
            let stored = proposed.and_then(|(_, stored)| stored.clone());
            // What a decider does to get past a layer, it can do again when there is one.
            if stored.is_some() || turn.skill != Skill::Dismiss {
                let then = signs(turn, situation.observation);
                self.made.push((index, stored.map(|stored| StoredMove { then, ..stored })));
            }
        }
        self.next_turn = situation.history.len();
    }

    /// Gives the leg when `proposal` ends the item.
    pub fn note(
        &mut self,
        proposal: &Proposal,
        situation: &Situation,
        wording: &Wording,
    ) -> Option<Leg> {
        let view = View { seen: situation.observation, wording };
        let ending = match proposal {
            Proposal::Plan(plan) => {
                let describe = |planned: &Move| {
                    (planned.clone(), store(planned, plan.skill, view, situation.values))
                };
                self.proposed = plan.moves.iter().map(describe).collect();
                return None;
            }
            Proposal::Done => Some(None),
            Proposal::Satisfied(evidence) => already(evidence, view).map(Some),
            Proposal::Capture { excerpt, into } => reading(excerpt, into.clone(), view).map(Some),
            _ => return None,
        };
        let leg = ending.and_then(|ending| self.leg(ending, situation.history));
        let leg = leg.filter(|leg| !wording.is_fleeting() && !leans_on_a_reading(leg));
        Some(leg.unwrap_or_else(|| Leg::afresh(self.text.clone())))
    }

    fn leg(&self, ending: Option<Ending>, history: &[Turn]) -> Option<Leg> {
        let settled = self.made.iter().map(|(index, stored)| {
            let mut stored = stored.clone()?;
            // A write may leave some time after its move.
            if history[*index].wrote && !stored.then.contains(&Sign::Write) {
                stored.then.insert(0, Sign::Write);
            }
            Some(stored)
        });
        let moves = settled.collect::<Option<_>>()?;
        Some(Leg { text: self.text.clone(), afresh: false, moves, ending })
    }
}

/// What came of `turn`, which led to the page `seen`.
pub(super) fn signs(turn: &Turn, seen: &Observation) -> Vec<Sign> {
    let Some(effect) = turn.effect() else { return Vec::new() };
    let mut alerts = seen.texts.iter().filter(|line| line.kind == TextKind::Alert);
    let shown = effect.revealed.first().and_then(|id| seen.control(*id));
    let mut around = seen.ancestry(shown.and_then(|control| control.container));
    let found = [
        (Sign::Write, turn.wrote),
        (Sign::Navigation, effect.navigated.is_some()),
        (Sign::Alert, alerts.any(|line| effect.appeared.contains(&line.text))),
        (
            Sign::Dialog,
            !effect.dialogs.is_empty() || around.any(|(_, it)| it.kind == ContainerKind::Dialog),
        ),
    ];
    found.into_iter().filter_map(|(sign, is_there)| is_there.then_some(sign)).collect()
}

/// A captured value is in a target but not in the step. That may be chance, or what "it" refers to.
fn leans_on_a_reading(leg: &Leg) -> bool {
    let targets = leg.moves.iter().filter_map(|made| made.on.as_ref());
    let texts =
        targets.chain(leg.ending.iter().filter_map(Ending::target)).flat_map(|it| it.texts());
    texts
        .flat_map(|text| values::names(text))
        .any(|name| name != Values::RUN_ID && !values::names(&leg.text).any(|said| said == name))
}

fn store(planned: &Move, skill: Skill, view: View, values: &Values) -> Option<StoredMove> {
    let general = |text: &str| view.wording.general(text);
    let content = |text: &Text| match text {
        Text::Named(name) => Content::Value(name.clone()),
        Text::Words(words) => Content::Words(general(words)),
        Text::Count => Content::Count,
        Text::Empty => Content::Nothing,
    };
    let input = match planned {
        // What is drawn at a point can't be described, and so can't be found again.
        Move::Click(_, ClickKind::At { .. }) => return None,
        Move::Click(_, kind) => Input::Click { kind: *kind },
        Move::Hover(_) => Input::Hover,
        Move::Focus(_) => Input::Focus,
        Move::Fill(_, text) => Input::Fill { with: content(text) },
        Move::Select(target, chosen) => {
            let offered = &view.seen.control(*target)?.options;
            let labels = chosen.iter().map(|index| Some(offered.get(*index)?.label.as_str()));
            let labels: Vec<_> = labels.collect::<Option<_>>()?;
            let is_given = |label: &&str| {
                view.wording.says(label)
                    || values
                        .iter()
                        .any(|(_, it)| matches!(it, Value::Plain(text) if text == label))
            };
            let all = || view.wording.digest(offered.iter().map(|option| option.label.as_str()));
            let among = (!labels.iter().all(is_given)).then(all);
            Input::Select { options: labels.into_iter().map(general).collect(), among }
        }
        Move::SetChecked(_, checked) => Input::SetChecked { checked: *checked },
        Move::Press(_, keys) => Input::Press { keys: keys.clone() },
        Move::Scroll(_, direction) => Input::Scroll { direction: *direction },
        Move::Drag(_, to) => Input::Drag { to: view.describe(*to, false)? },
        Move::Upload(_, file) => Input::Upload { file: file.clone() },
        // An address that the step does not give may be that of "the latest" record.
        Move::Visit(address) if skill.advances() && !view.wording.says(address) => return None,
        Move::Visit(address) => Input::Visit { address: general(&portable(address, view)) },
        Move::Back => Input::Back,
        Move::Forward => Input::Forward,
        Move::Reload => Input::Reload,
        Move::Answer { accept, text } => Input::Answer {
            accept: *accept,
            message: general(&view.seen.dialog.as_ref()?.message),
            with: text.as_ref().map(content),
        },
        // A tab has no meaning of its own to be found again by.
        _ => return None,
    };
    let on = match planned.target() {
        Some(target) => Some(view.describe(target, matches!(planned, Move::Click(..)))?),
        None => None,
    };
    Some(StoredMove { input, skill, then: Vec::new(), on })
}

/// Without the page's own origin, which differs between environments.
fn portable(address: &str, view: View) -> String {
    let urls = Url::parse(address).ok().zip(Url::parse(&view.seen.url).ok());
    match urls.filter(|(url, here)| url.origin() == here.origin() && !view.wording.says(address)) {
        Some((url, _)) => url[Position::BeforePath..].to_owned(),
        None => address.to_owned(),
    }
}

/// A control's value and state, in a word.
pub(super) fn held(control: &Control) -> String {
    match (&control.value, control.checked.or(control.expanded)) {
        (Some(FieldValue::Text(text)), _) => text.clone(),
        (Some(FieldValue::Secret { filled }), _) => filled.to_string(),
        (None, state) => state.unwrap_or(control.selected).to_string(),
    }
}

fn already(evidence: &Evidence, view: View) -> Option<Ending> {
    Some(match evidence {
        Evidence::State(id) => Ending::AlreadySet {
            held: view.wording.general(&held(view.seen.control(*id)?)),
            on: view.describe(*id, false)?,
        },
        Evidence::Shown(text) => {
            Ending::AlreadyShown { text: view.wording.general(&portable(text, view)) }
        }

        Evidence::Acknowledged => Ending::Acknowledged,
        _ => return None,
    })
}

fn reading(excerpt: &Excerpt, into: String, view: View) -> Option<Ending> {
    Some(match excerpt {
        Excerpt::Value(id) => Ending::ReadingValue { into, on: view.describe(*id, false)? },
        Excerpt::Line(index, range) => {
            let line = &view.seen.texts.get(*index)?.text;
            Ending::ReadingLine {
                into,
                prefix: view.wording.general(line.get(..range.start)?),
                suffix: view.wording.general(line.get(range.end..)?),
                on: view.describe_line(*index)?,
            }
        }
        Excerpt::Url => Ending::ReadingUrl { into },
        Excerpt::Title => Ending::ReadingTitle { into },
    })
}
