//! Skill planning: a page planner and a vision planner propose at once, and the ranker chooses.

mod compile;
mod request;

use surefoot_deciders::{Model, ModelError};
use surefoot_domain::evidence::{Choice, Weighed};
use surefoot_domain::report::{Fault, FaultKind};

use self::request::Requests;
use super::decider::Wish;
use super::milestones::Milestones;
use super::rank::{self, Ranked};
use super::step::{least_confidence, nothing_fits, unsure};
use super::task::Task;
use crate::plan::{Move, Plan};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Page,
    Vision,
}

#[derive(Clone)]
pub enum Aim {
    Act(Plan),
    Wait,
    Done,
    Blocked,
}

/// A plan that has compiled.
#[derive(Clone)]
pub struct Candidate {
    pub source: Source,
    pub description: String,
    pub aim: Aim,
    /// The index of its milestone.
    pub item: usize,
    pub completes: bool,
    pub confidence: f64,
}

impl Candidate {
    pub fn moves(&self) -> &[Move] {
        match &self.aim {
            Aim::Act(plan) => &plan.moves,
            _ => &[],
        }
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::Page { "page planner" } else { "vision planner" })
    }
}

impl std::fmt::Display for Candidate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", self.description, self.source)
    }
}

pub async fn choose(
    task: &Task<'_>,
    model: &Model,
    milestones: &mut Milestones,
    feedback: Option<&str>,
    why: &mut Choice,
) -> Result<Wish, Fault> {
    let situation = task.situation;
    let requests = Requests::prepare(task, model, milestones, feedback).await?;
    let (of_page, of_vision) =
        tokio::join!(requests.send(model, Source::Page), requests.send(model, Source::Vision));
    let failed = |source, error: ModelError| {
        if !matches!(error, ModelError::NoImages { .. }) {
            task.models
                .notice(format!("the {source} failed, and the other went on alone: {error}"));
        }
        Vec::new()
    };
    let (of_page, of_vision) = match (of_page, of_vision) {
        (Err(error), Ok(plans)) if !plans.is_empty() => (failed(Source::Page, error), plans),
        (Err(error), _) => return Err(error.into()),
        (Ok(plans), others) => {
            (plans, others.unwrap_or_else(|error| failed(Source::Vision, error)))
        }
    };

    let (mut candidates, mut dropped) = (Vec::new(), Vec::new());
    for (source, plans) in [(Source::Page, of_page), (Source::Vision, of_vision)] {
        for written in &plans {
            match requests.compiler(situation, milestones).compile(source, written) {
                Ok(candidate) => candidates.push(candidate),
                Err(objection) => dropped.push(Weighed {
                    control: format!("{} ({source})", written.skill),
                    score: 0.0,
                    is_chosen: false,
                    objection: Some(objection.to_string()),
                }),
            }
        }
    }
    let ranked = rank::rank(situation, milestones, task.models.ranker(), &candidates);
    let Some(Ranked { candidate: best, .. }) = ranked.first() else {
        let cause = dropped.iter().find_map(|it| it.objection.as_deref()).unwrap_or("it gave none");
        let message = format!("no plan of {model} can be carried out: {cause}");
        return Ok(Wish::Amiss(Fault::new(FaultKind::NoSuchControl, message)));
    };
    let plan = match &best.aim {
        Aim::Act(plan) => plan,
        Aim::Wait => return Ok(Wish::Wait),
        Aim::Done => return Ok(Wish::Done),
        Aim::Blocked => return Ok(Wish::Stuck(nothing_fits(task, model))),
    };
    let rival = rank::rival(situation, &ranked).map(|it| it.candidate.description.as_str());
    if rival.is_some()
        || plan.moves.iter().any(|planned| best.confidence < least_confidence(planned))
    {
        return Ok(Wish::Stuck(unsure(model, &best.description, rival)));
    }
    let weighed = ranked.iter().enumerate().map(|(place, it)| it.weighed(place == 0));
    *why = Choice {
        reason: format!("the ranker put a plan of the {}, {model}, first", best.source),
        candidates: weighed.chain(dropped).collect(),
    };
    milestones.begin(
        situation,
        plan,
        best.completes.then_some(best.item),
        rank::record(&ranked, task.models.ranker()),
    );
    Ok(Wish::Act(plan.clone()))
}
