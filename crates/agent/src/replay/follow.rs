//! Turns a stored leg back into proposals, for as long as the page behaves as it did.

use surefoot_domain::observation::{ContainerKind, ControlId};
use url::Url;

use super::route::{Content, Ending, Input, Leg, Sign, StoredMove};
use super::target::{Target, View};
use super::transcribe::{held, signs};
use super::wording::Wording;
use crate::plan::{Evidence, Excerpt, Move, Proposal, Situation, Skill, Text};
use crate::run::satisfies;

/// Why the route can't be followed further.
type Departure = String;

pub(super) struct Follower {
    leg: Leg,
    next: usize,
    /// The index that the last move's turn has, until what came of it has been compared.
    unchecked: Option<usize>,
}

impl Follower {
    pub fn new(leg: Leg) -> Self {
        Self { leg, next: 0, unchecked: None }
    }

    pub fn leg(&self) -> &Leg {
        &self.leg
    }

    pub fn next(
        &mut self,
        situation: &Situation,
        wording: &Wording,
    ) -> Result<Proposal, Departure> {
        let may_wait = !situation.has_waited;
        if let Some(index) = self.unchecked {
            let stored = &self.leg.moves[self.next - 1];
            let turn = situation.history.get(index).ok_or_else(|| format!("could not {stored}"))?;
            turn.result.as_ref().map_err(|refusal| format!("could not {stored}: {refusal}"))?;
            match compare(stored, &signs(turn, situation.observation)) {
                Err(_) if may_wait && situation.is_busy => return Ok(Proposal::Wait),
                compared => compared?,
            }
            self.unchecked = None;
        }
        let reader = Reader { situation, view: View { seen: situation.observation, wording } };
        match self.advance(&reader) {
            // Only a page that is busy, or that a move has just changed, is likely to bring it.
            Err(_) if may_wait && (situation.is_busy || self.next > 0) => Ok(Proposal::Wait),
            advanced => advanced,
        }
    }

    fn advance(&mut self, reader: &Reader) -> Result<Proposal, Departure> {
        for (index, stored) in self.leg.moves.iter().enumerate().skip(self.next) {
            match reader.planned(stored) {
                Ok(planned) => {
                    (self.next, self.unchecked) = (index + 1, Some(reader.situation.history.len()));
                    return Ok(Proposal::single(stored.skill, planned));
                }
                // The layer that it closed is not there this time.
                Err(_) if stored.skill == Skill::Dismiss => {}
                Err(departure) => return Err(departure),
            }
        }
        self.leg.ending.as_ref().map_or(Ok(Proposal::Done), |ending| reader.ending(ending))
    }
}

fn compare(stored: &StoredMove, now: &[Sign]) -> Result<(), Departure> {
    let kinds = [
        (Sign::Write, "a write"),
        (Sign::Navigation, "another page"),
        (Sign::Alert, "an alert"),
        (Sign::Dialog, "a dialog"),
    ];
    let differs = |(sign, _): &(Sign, _)| stored.then.contains(sign) != now.contains(sign);
    match kinds.into_iter().find(differs) {
        None => Ok(()),
        Some((sign, what)) if now.contains(&sign) => {
            Err(format!("to {stored} now leads to {what}"))
        }
        Some((_, what)) => Err(format!("to {stored} no longer leads to {what}")),
    }
}

struct Reader<'r, 'a> {
    situation: &'r Situation<'a>,
    view: View<'r>,
}

impl Reader<'_, '_> {
    fn planned(&self, stored: &StoredMove) -> Result<Move, Departure> {
        let spot = stored.on.as_ref().map(|target| self.view.find(target)).transpose()?;
        if let (Input::Click { .. }, Some(on), Some(spot)) = (&stored.input, &stored.on, spot)
            && spot.is_on() != on.is_on
        {
            return Err(format!("{on} is in its other state"));
        }
        let found = spot.map(|spot| spot.id);
        let target = || found.ok_or_else(|| format!("the route names no target to {stored}"));
        Ok(match &stored.input {
            Input::Click { kind } => Move::Click(target()?, *kind),
            Input::Hover => Move::Hover(target()?),
            Input::Focus => Move::Focus(target()?),
            Input::Fill { with } => Move::Fill(target()?, self.text(with)?),
            Input::Select { options, among } => {
                Move::Select(target()?, self.options(target()?, options, among.as_deref())?)
            }
            Input::SetChecked { checked } => Move::SetChecked(target()?, *checked),
            Input::Press { .. } if stored.skill == Skill::Dismiss && !self.has_layer() => {
                return Err("no layer is open".to_owned());
            }
            Input::Press { keys } => Move::Press(found, keys.clone()),
            Input::Scroll { direction } => Move::Scroll(found, *direction),
            Input::Drag { to } => Move::Drag(target()?, self.id(to)?),
            Input::Upload { file } => Move::Upload(target()?, file.clone()),
            Input::Visit { address } => Move::Visit(self.address(&self.expand(address)?)?),
            Input::Back => Move::Back,
            Input::Forward => Move::Forward,
            Input::Reload => Move::Reload,
            Input::Answer { accept, message, with } => {
                let asked = self.view.seen.dialog.as_ref();
                if asked.is_none_or(|it| self.view.wording.general(&it.message) != *message) {
                    return Err(format!("the page does not ask {message:?}"));
                }
                let text = with.as_ref().map(|with| self.text(with)).transpose()?;
                Move::Answer { accept: *accept, text }
            }
        })
    }

    fn ending(&self, ending: &Ending) -> Result<Proposal, Departure> {
        let capture =
            |excerpt, into: &str| Ok(Proposal::Capture { excerpt, into: into.to_owned() });
        let evidence = match ending {
            Ending::AlreadySet { held: was, on } => {
                let found = self.view.find(on)?;
                if found.control.is_none_or(|it| self.view.wording.general(&held(it)) != *was) {
                    return Err(format!("{on} no longer holds {was:?}"));
                }
                Evidence::State(found.id)
            }
            Ending::AlreadyShown { text } => {
                let (text, url) = (self.expand(text)?, &self.view.seen.url);
                let is_here = text.starts_with('/') && self.absolute(&text).as_ref() == Some(url);
                Evidence::Shown(if is_here { url.clone() } else { text })
            }

            Ending::Acknowledged => Evidence::Acknowledged,
            Ending::ReadingValue { into, on } => {
                return capture(Excerpt::Value(self.id(on)?), into);
            }
            Ending::ReadingLine { into, prefix, suffix, on } => {
                let index = self.view.find(on)?.line;
                let (prefix, suffix) = (self.expand(prefix)?, self.expand(suffix)?);
                let line = self.view.seen.texts.get(index).map_or("", |line| &line.text);
                let read = line.strip_prefix(&prefix).and_then(|rest| rest.strip_suffix(&suffix));
                let read = read.filter(|read| !read.is_empty());
                let length = read.ok_or_else(|| format!("the {on} is worded differently"))?.len();
                return capture(Excerpt::Line(index, prefix.len()..prefix.len() + length), into);
            }
            Ending::ReadingUrl { into } => return capture(Excerpt::Url, into),
            Ending::ReadingTitle { into } => return capture(Excerpt::Title, into),
        };
        let Situation { item, observation, values, history, .. } = self.situation;
        if satisfies(&evidence, item, observation, values, history) {
            Ok(Proposal::Satisfied(evidence))
        } else {
            Err("the step needed no action before, and now it does".to_owned())
        }
    }

    fn id(&self, target: &Target) -> Result<ControlId, Departure> {
        Ok(self.view.find(target)?.id)
    }

    fn expand(&self, template: &str) -> Result<String, Departure> {
        self.situation.values.expand(template).map_err(|error| error.to_string())
    }

    fn text(&self, content: &Content) -> Result<Text, Departure> {
        Ok(match content {
            Content::Value(name) => Text::Named(name.clone()),
            Content::Words(words) => Text::Words(self.expand(words)?),
            Content::Count => Text::Count,
            Content::Nothing => Text::Empty,
        })
    }

    fn options(
        &self,
        select: ControlId,
        wanted: &[String],
        among: Option<&str>,
    ) -> Result<Vec<usize>, Departure> {
        let wording = self.view.wording;
        let offered = self.view.seen.control(select).map_or(&[][..], |control| &control.options);
        let labels = || offered.iter().map(|option| option.label.as_str());
        if among.is_some_and(|among| among != wording.digest(labels())) {
            return Err("the options to choose from have changed".to_owned());
        }
        let only = |wanted: &String| {
            let mut fitting = labels().enumerate().filter(|(_, it)| wording.general(it) == *wanted);
            match (fitting.next(), fitting.next()) {
                (Some((index, _)), None) => Ok(index),
                _ => Err(format!("there is not exactly one option {wanted:?}")),
            }
        };
        wanted.iter().map(only).collect()
    }

    /// Only one that the step spells out, or that this attempt has been offered.
    fn address(&self, stored: &str) -> Result<String, Departure> {
        if self.situation.item.text.contains(stored) {
            return Ok(stored.to_owned());
        }
        let linked = self.view.seen.controls.iter().filter_map(|control| control.href.as_ref());
        let mut offered = linked.chain(self.situation.history.iter().map(|turn| &turn.url));
        let url = self.absolute(stored).filter(|url| offered.any(|known| known == url));
        url.ok_or_else(|| format!("nothing leads to {stored}"))
    }

    fn absolute(&self, address: &str) -> Option<String> {
        Url::parse(&self.view.seen.url).and_then(|here| here.join(address)).ok().map(String::from)
    }

    fn has_layer(&self) -> bool {
        self.view.seen.containers.iter().any(|part| part.kind == ContainerKind::Dialog)
    }
}
