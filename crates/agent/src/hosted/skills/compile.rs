//! Turns a plan of named skills into moves, with no model call, and only out of what is on offer.

use surefoot_browser::MarkedPicture;
use surefoot_domain::action::ClickKind;
use surefoot_domain::observation::{Control, FieldValue};
use surefoot_domain::text::{comparable, shorten};
use surefoot_domain::values;

use super::request::{Field, Written};
use super::{Aim, Candidate, Source};
use crate::hosted::brief::Brief;
use crate::hosted::milestones::Milestones;
use crate::hosted::offer::{Offer, choose, skill_of};
use crate::hosted::step::NONE;
use crate::hosted::typeable;
use crate::hosted::wording::WORDING;
use crate::plan::{Move, Plan, Situation, Skill};

pub const POINT: &str = "click_point";

/// Why a plan is not carried out.
#[derive(Debug, thiserror::Error)]
pub enum Objection {
    #[error("it is for a later step")]
    RunsAhead,
    #[error("{0} can't be used in that way, or has already made its write")]
    NotOffered(String),
    #[error("the Scenario does not hold the value {value:?} for {field}")]
    NotAdmitted { value: String, field: String },
    #[error("{field} has no option {value:?}")]
    NoSuchOption { value: String, field: String },
    #[error("its point is not on a canvas or an image")]
    OffSurface,
    #[error("it changes nothing")]
    Idle,
}

pub struct Compiler<'a> {
    pub situation: &'a Situation<'a>,
    pub milestones: &'a Milestones,
    pub brief: &'a Brief<'a>,
    pub offer: &'a Offer,
    pub after_edits: &'a Offer,
    pub picture: Option<&'a MarkedPicture>,
}

impl Compiler<'_> {
    pub fn compile(&self, source: Source, written: &Written) -> Result<Candidate, Objection> {
        let aim = match written.skill.as_str() {
            "done" => Aim::Done,
            "wait" => Aim::Wait,
            "blocked" => Aim::Blocked,
            _ if written.item == 0 => return Err(Objection::RunsAhead),
            _ => Aim::Act(self.plan(written)?),
        };
        let description = match aim {
            Aim::Act(_) if written.target != NONE => {
                format!("{} with {}", written.skill, self.name(&written.target))
            }
            _ => written.skill.clone(),
        };
        Ok(Candidate {
            source,
            description,
            aim,
            item: written.item.clamp(1, self.milestones.len()) - 1,
            completes: written.completes,
            confidence: written.confidence / 100.0,
        })
    }

    fn plan(&self, written: &Written) -> Result<Plan, Objection> {
        let (name, key) = (written.skill.as_str(), written.target.as_str());
        let sets_fields = WORDING.skills.contains_key(name) && name != POINT;
        let mut moves = Vec::new();
        for field in written.fields.iter().filter(|field| sets_fields && field.target != NONE) {
            self.set(field, &mut moves)?;
        }
        let has_edits = !moves.is_empty();
        let offer = if has_edits { self.after_edits } else { self.offer };
        let offered = |operations: &[&str]| {
            let found = operations.iter().find_map(|operation| offer.find(operation, key));
            found
                .map(|target| target.planned.clone())
                .ok_or_else(|| Objection::NotOffered(self.name(key)))
        };
        moves.extend(match name {
            "fill_form" => None,
            _ if sets_fields && key == NONE => None,
            POINT => Some(self.point(written, offered(&["click"])?)?),
            "drag" => {
                let to = offer.destinations.iter().find(|place| place.key == written.destination);
                let ends =
                    offered(&["drag"])?.target().zip(to).map(|(from, to)| Move::Drag(from, to.id));
                Some(ends.ok_or_else(|| Objection::NotOffered(self.name(&written.destination)))?)
            }
            // With no fields set, the target may be a toggle.
            "open" | "press" if !has_edits => Some(offered(&["click", "check", "uncheck"])?),
            "search" | "submit_form" | "sign_in" => Some(offered(&["enter", "click"])?),
            _ if sets_fields => Some(offered(&["click", "enter"])?),
            operation => Some(offered(&[operation])?),
        });
        let skill = match (name, skill_of(self.situation, moves.last().ok_or(Objection::Idle)?)) {
            ("sign_in", _) if has_edits => Skill::SignIn,
            ("search", _) if has_edits => Skill::Search,
            ("apply_filters", _) if has_edits => Skill::Apply,
            (_, skill) if has_edits && !skill.advances() => Skill::FillForm,
            (_, skill) => skill,
        };
        Ok(Plan { skill, moves })
    }

    /// Adds the move that gives a control its value, unless it has that already.
    fn set(&self, field: &Field, moves: &mut Vec<Move>) -> Result<(), Objection> {
        let not_offered = || Objection::NotOffered(self.name(&field.target));
        // An earlier field of the plan may enable this one.
        let offer = if moves.is_empty() { self.offer } else { self.after_edits };
        let control = self.control(&field.target).filter(|it| !it.inert).ok_or_else(not_offered)?;
        let (value, name) = (shorten(&field.value, 60), self.name(&field.target));
        let said = self.situation.values.expand(&field.value).unwrap_or_default();
        let file = values::names(&field.value).find(|name| offer.files.iter().any(|it| it == name));

        let planned = if let Some(file) = file {
            offer.find("upload", &field.target).ok_or_else(not_offered)?;
            Some(Move::Upload(control.id, file.to_owned()))
        } else if let Some(is_checked) = control.checked {
            let wanted = said
                .to_lowercase()
                .parse()
                .map_err(|_| Objection::NoSuchOption { value, field: name })?;
            let found = offer.find(if wanted { "check" } else { "uncheck" }, &field.target);
            (wanted != is_checked)
                .then(|| found.map(|it| it.planned.clone()).ok_or_else(not_offered))
                .transpose()?
        } else if !control.options.is_empty() {
            let is_it =
                |label: &str| comparable(label).to_lowercase() == comparable(&said).to_lowercase();
            let index = control.options.iter().position(|it| !it.disabled && is_it(&it.label));
            let index = index.ok_or(Objection::NoSuchOption { value, field: name })?;
            (!control.options[index].selected).then(|| choose(control, index))
        } else if self
            .situation
            .values
            .expand(&field.value)
            .is_ok_and(|text| control.value == Some(FieldValue::Text(text)))
        {
            None
        } else {
            offer.find("fill", &field.target).ok_or_else(not_offered)?;
            let text = typeable::of_written(self.situation, &field.value);
            Some(Move::Fill(control.id, text.ok_or(Objection::NotAdmitted { value, field: name })?))
        };
        match (planned, moves.iter_mut().find(|earlier| earlier.target() == Some(control.id))) {
            (Some(Move::Select(_, more)), Some(Move::Select(_, chosen))) if control.multiple => {
                chosen.extend(more);
                chosen.sort_unstable();
                chosen.dedup();
            }
            (Some(planned), Some(earlier)) => *earlier = planned,
            (planned, _) => moves.extend(planned),
        }
        Ok(())
    }

    /// `click` is the plain click on the surface, which shows that it is on offer.
    fn point(&self, written: &Written, click: Move) -> Result<Move, Objection> {
        let mut marks = self.picture.iter().flat_map(|picture| &picture.marks);
        let mark = marks.find(|mark| mark.is_surface && Some(mark.id) == click.target());
        let mark = mark.ok_or(Objection::OffSurface)?;
        let thousandths = |at: f32, start: f32, length: f32| {
            let share = (at - start) / length;
            (0.0..1.0)
                .contains(&share)
                .then_some((share * 1000.0) as u16)
                .ok_or(Objection::OffSurface)
        };
        let x = thousandths(written.x, mark.rect.x, mark.rect.width)?;
        let y = thousandths(written.y, mark.rect.y, mark.rect.height)?;
        Ok(Move::Click(mark.id, ClickKind::At { x, y }))
    }

    fn control(&self, key: &str) -> Option<&Control> {
        self.brief.controls.iter().find(|(it, _)| it == key).map(|(_, control)| *control)
    }

    fn name(&self, key: &str) -> String {
        let seen = self.situation.observation;
        let offered = || self.offer.targets.values().flatten().find(|target| target.key == key);
        let control =
            self.control(key).map(|control| crate::describe::control_in_place(seen, control));
        control
            .or_else(|| Some(offered()?.description.clone()))
            .unwrap_or_else(|| format!("{key:?}"))
    }
}
