//! Works the controls until each setting holds, and keeps what the page did meanwhile as proof.

use std::time::Duration;

use surefoot_agent::plan::Move;
use surefoot_agent::{Halt, Helm};
use surefoot_domain::contract::StateProof;
use surefoot_domain::observation::Observation;
use surefoot_domain::recovery::Trouble;
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::request::RequestKind;
use tokio::time::Instant;

use super::controls::{self, Position, Switch};
use super::proof::{self, Change, Finding, Glance, Proved};
use super::{Setting, Wanted};
use crate::fields::Terms;
use crate::harvest::sheet_at_rest;

/// One choice may undo another, so the settings are gone through this often.
const MOST_ROUNDS: usize = 3;
const MOST_MOVES: usize = 5;
/// How long prices get to follow their switch.
const PATIENCE: Duration = Duration::from_secs(3);

/// `proved` is filled in as far as it gets.
pub async fn reach(
    helm: &mut Helm<'_, '_>,
    terms: &Terms<'_>,
    proved: &mut Proved,
) -> Result<(), Halt> {
    if terms.settings.is_empty() {
        return Ok(());
    }
    let mut changes: Vec<Option<Change>> = terms.settings.iter().map(|_| None).collect();
    let mut is_tried = vec![false; changes.len()];
    for round in 0..MOST_ROUNDS {
        let mut has_moved = false;
        for (index, setting) in terms.settings.iter().enumerate() {
            let before = glance(helm, terms, |now| !now.is_blank() || round + index > 0).await?;
            // One that only flips is left alone if the page says that it stands right.
            let is_telling =
                |it: &Switch| it.position != Position::Unknown || it.towards != it.away;
            let position = locate(setting, helm, &before).filter(is_telling).map(|it| it.position);
            let is_first = !std::mem::replace(&mut is_tried[index], true);
            let is_settled = position == Some(Position::Wanted)
                || position != Some(Position::Other) && !is_first;
            let fails =
                || matches!(proof::examine(setting, None, None, &before), Finding::Fails(_));
            if is_settled || position.is_none() && !fails() {
                continue;
            } else if !is_first {
                let sign = format!("`{}` was no longer {}", setting.name, setting.value);
                helm.recovered(Trouble::WrongState, sign, "chose it again");
            }
            helm.begin(setting.step());
            let change =
                switch(helm, terms, setting, before, position.unwrap_or(Position::Unknown)).await?;
            if change.is_some() {
                has_moved = true;
                // What the prices did for the billing period is no proof on the page that is shown now.
                for (other, old) in terms.settings.iter().zip(&mut changes) {
                    old.take_if(|_| matches!(other.wanted, Wanted::Period(_)));
                }
                changes[index] = change;
            }
        }
        if !has_moved {
            break;
        }
    }

    helm.begin("Prove the required state".to_owned());
    for (setting, mut change) in terms.settings.iter().zip(changes) {
        let mut finding = examine(helm, terms, setting, change.as_ref()).await?;
        if matches!(finding, Finding::Untested) {
            change = test(helm, terms, setting).await?;
            finding = examine(helm, terms, setting, change.as_ref()).await?;
        }
        if let Some(change) = change.filter(|_| matches!(setting.wanted, Wanted::Period(_))) {
            proved.unmoved = change
                .after
                .texts
                .into_iter()
                .filter(|it| change.before.texts.contains(it))
                .collect();
        }
        proved.cards_must_say |= matches!(finding, Finding::Said(_));
        let (holds, evidence) = match finding {
            Finding::Holds(evidence) | Finding::Said(evidence) => (true, evidence),
            Finding::Fails(evidence) => (false, evidence),
            Finding::Untested => {
                (false, "its control could not be shown to have any effect".to_owned())
            }
        };
        proved.proofs.push(StateProof {
            name: setting.name.clone(),
            value: setting.value.clone(),
            proved: holds,
            evidence,
        });
    }
    let Some(failed) = proved.proofs.iter().find(|proof| !proof.proved) else { return Ok(()) };
    let message =
        format!("`{}` could not be shown to be {}: {}", failed.name, failed.value, failed.evidence);
    Err(Fault::new(FaultKind::NoEvidence, message).into())
}

/// On a further page of the list: what speaks against a setting, if anything does.
pub fn still_holds(
    terms: &Terms<'_>,
    seen: &Observation,
    ignored: &[surefoot_domain::observation::ControlId],
) -> Result<(), String> {
    let switches =
        terms.settings.iter().filter_map(|setting| controls::locate(setting, seen, ignored));
    let undone = switches.into_iter().find(|switch| switch.position == Position::Other);
    undone.map_or(Ok(()), |switch| Err(format!("{} shows {:?}", switch.control, switch.shown)))
}

fn locate(setting: &Setting, helm: &Helm<'_, '_>, glance: &Glance) -> Option<Switch> {
    controls::locate(setting, helm.seen(), &glance.own_controls)
}

async fn examine(
    helm: &mut Helm<'_, '_>,
    terms: &Terms<'_>,
    setting: &Setting,
    change: Option<&Change>,
) -> Result<Finding, Halt> {
    let now = glance(helm, terms, |_| true).await?;
    Ok(proof::examine(setting, locate(setting, helm, &now).as_ref(), change, &now))
}

/// The page once it `is_ready`, or as it is when the patience ends.
async fn glance(
    helm: &mut Helm<'_, '_>,
    terms: &Terms<'_>,
    is_ready: impl Fn(&Glance) -> bool,
) -> Result<Glance, Halt> {
    let until = Instant::now() + PATIENCE;
    let mut has_waited = false;
    loop {
        let now = Glance::new(sheet_at_rest(helm).await?, terms);
        if is_ready(&now) {
            if has_waited {
                helm.recovered(
                    Trouble::SlowPage,
                    "the prices came late".to_owned(),
                    "waited for them",
                );
            }
            return Ok(now);
        } else if Instant::now() >= until || !helm.await_change(until).await? {
            return Ok(now);
        }
        has_waited = true;
    }
}

/// `None` when there was nothing to work.
async fn switch(
    helm: &mut Helm<'_, '_>,
    terms: &Terms<'_>,
    setting: &Setting,
    before: Glance,
    from: Position,
) -> Result<Option<Change>, Halt> {
    let first_request = helm.page().requests().len();
    if !work(helm, setting, &before, true).await? {
        // A model may know its way around a control that is built in some other way.
        if !helm.has_model() || !helm.follow(&setting.step()).await? {
            return Ok(None);
        }
    }
    let after = glance(helm, terms, |now| !now.is_blank() && now.differs_from(&before)).await?;
    let requests = helm.page().requests();
    let mut asked = requests.iter().skip(first_request).filter(|it| {
        it.cause.is_some() && matches!(it.kind, RequestKind::Page | RequestKind::Script)
    });
    let was_answered = asked.clone().next().is_some()
        && asked.all(|it| it.status().is_some_and(|status| status < 400));
    Ok(Some(Change { from, before, after, was_answered }))
}

/// Switches away and back, to see that the prices follow.
async fn test(
    helm: &mut Helm<'_, '_>,
    terms: &Terms<'_>,
    setting: &Setting,
) -> Result<Option<Change>, Halt> {
    let start = glance(helm, terms, |_| true).await?;
    if !work(helm, setting, &start, false).await? {
        return Ok(None);
    }
    let away = glance(helm, terms, |now| !now.is_blank() && now.differs_from(&start)).await?;
    switch(helm, terms, setting, away, Position::Other).await
}

/// Makes the choice, or another one, opening its list if need be. False if there is none to make.
async fn work(
    helm: &mut Helm<'_, '_>,
    setting: &Setting,
    glance: &Glance,
    towards: bool,
) -> Result<bool, Halt> {
    let mut opened = Vec::new();
    for _ in 0..MOST_MOVES {
        let switch = locate(setting, helm, glance);
        let planned = switch
            .as_ref()
            .and_then(|it| if towards { it.towards.clone() } else { it.away.clone() });
        let Some(planned) = planned else {
            let own = switch
                .map(|it| it.control)
                .filter(|it| it.options.is_empty() && it.checked.is_none());
            let named = controls::openers(setting, helm.seen()).map(|control| control.id);
            let opener =
                own.map(|it| it.id).into_iter().chain(named).find(|id| !opened.contains(id));
            let Some(opener) = opener else { break };
            opened.extend(helm.make(Move::click(opener)).await?.map(|_| opener));
            continue;
        };
        let control = planned.target().and_then(|id| helm.seen().control(id)).cloned();
        let Some(effect) = helm.make(planned).await? else { continue };
        let applier = control
            .filter(|_| effect.navigated.is_none())
            .and_then(|it| controls::applier(helm.seen(), &it));
        if let Some(button) = applier.map(|button| button.id).filter(|_| effect.requests.is_empty())
        {
            helm.make(Move::click(button)).await?;
        }
        return Ok(true);
    }
    Ok(false)
}
