//! What a model is told: our instructions and the user's steps. Nothing that a page wrote is in them.

use surefoot_browser::{MarkedPicture, Page};
use surefoot_deciders::{Image, Model, Models, Profile};
use surefoot_domain::report::{Fault, FaultKind};
use surefoot_domain::scenario::{Scenario, StepKind};
use surefoot_domain::text::shorten;
use surefoot_domain::values::Value;

use super::brief::Brief;
use crate::language::tokens::Sentence;
use crate::plan::Situation;

const MOST_LATER_STEPS: usize = 3;
/// A captured value that is shorter can't give an order, and may be a part of the step's own words.
const SHORTEST_ORDER: usize = 6;
/// Below this many tokens for a prompt, all that goes with the page is cut down.
const SMALL_WINDOW: usize = 8000;
const PLAIN_CAPTION: &str = "A picture of the part of the page that is in view:";
const MARKED_CAPTION: &str =
    "A picture of the part of the page that is in view. The box numbered 7 is the control e7:";

/// What is known of the Scenario. Its outcomes are kept from every planner.
pub struct Background {
    goal: Option<String>,
    /// The names of the values that come from pages.
    captured: Vec<String>,
}

impl Background {
    pub fn of(scenario: &Scenario) -> Self {
        let goal = scenario.goal.as_ref().and_then(|goal| match &goal.kind {
            StepKind::Do { sentence, .. } => Some(sentence.clone()),
            StepKind::Read { .. } => None,
        });
        let steps = scenario.all_steps();
        let captured = steps.filter_map(|step| match &step.kind {
            StepKind::Read { into, .. } => Some(into.clone()),
            StepKind::Do { .. } => None,
        });
        Self { goal, captured: captured.collect() }
    }
}

pub struct Task<'a> {
    pub situation: &'a Situation<'a>,
    pub models: &'a Models,
    page: &'a Page,
    /// The item is a part of a goal, which leaves the means unsaid.
    pub is_goal: bool,
    current: String,
    later: String,
}

impl<'a> Task<'a> {
    pub fn new(
        situation: &'a Situation<'a>,
        background: &Background,
        models: &'a Models,
        page: &'a Page,
    ) -> Self {
        let Situation { item, values, upcoming, .. } = *situation;
        let untainted = |text: &str| {
            background.captured.iter().fold(text.to_owned(), |text, name| match values.get(name) {
                Some(Value::Plain(value)) if value.chars().count() >= SHORTEST_ORDER => {
                    text.replace(value, &format!("${{{name}}}"))
                }
                _ => text,
            })
        };
        let goal = background.goal.as_ref().map(|goal| Sentence::read(goal, values, &[]).text);
        let is_goal = goal.as_ref() == Some(&item.sentence);

        let mut current = String::new();
        if let Some(goal) = goal.filter(|_| !is_goal) {
            current += &format!("The aim of the whole test: {}\n", shorten(&untainted(&goal), 400));
        }
        if item.sentence.trim_end_matches('.') != item.text {
            current += &format!("The current step is a part of: {}\n", untainted(&item.sentence));
        }
        current += &format!("Current step: {}\n", untainted(&item.text));
        let later = upcoming.iter().take(MOST_LATER_STEPS).map(|later| {
            format!("Later, and not now: {}\n", shorten(&untainted(&later.text), 120))
        });
        Self { situation, models, page, is_goal, current, later: later.collect() }
    }

    pub fn profile(&self) -> Profile {
        self.models.profile()
    }

    /// `brief` and the current step.
    pub fn about_step(&self, brief: &str) -> String {
        format!("{brief}\n{}", self.current)
    }

    /// The same, with what a planner also needs.
    pub fn for_planner(&self, brief: &str, feedback: Option<&str>) -> String {
        format!("{}{}{}", self.about_step(brief), self.later, feedback.unwrap_or_default())
    }

    /// Whether `model` gets a picture under the profile. A browser's dialog freezes the page.
    pub fn shows_picture(&self, model: &Model) -> bool {
        self.profile() >= Profile::Visual && self.can_picture(model)
    }

    pub fn can_picture(&self, model: &Model) -> bool {
        self.situation.observation.dialog.is_none() && model.takes_images()
    }

    /// The viewport now, with the controls of `marked` numbered. Without it a request still has the text.
    pub async fn picture(
        &self,
        model: &Model,
        marked: Option<&Brief<'_>>,
    ) -> Option<MarkedPicture> {
        let controls = marked.iter().flat_map(|brief| &brief.controls);
        let ids: Vec<_> = controls.map(|(_, control)| control.id).collect();
        let longest_side = if is_small(model) { 768 } else { 1280 };
        let failed = |error| self.models.notice(format!("a picture for {model} failed: {error}"));
        self.page.marked_picture(&ids, longest_side).await.map_err(failed).ok()
    }
}

pub fn image(picture: &MarkedPicture) -> Image {
    let caption = if picture.marks.is_empty() { PLAIN_CAPTION } else { MARKED_CAPTION };
    Image { jpeg: picture.jpeg.clone(), caption, is_needed: false }
}

pub fn is_small(model: &Model) -> bool {
    model.prompt_tokens() < SMALL_WINDOW
}

/// The tokens that are left for text.
pub fn room(model: &Model, has_picture: bool) -> usize {
    let picture = if is_small(model) { Image::TOKENS / 2 } else { Image::TOKENS };
    model.prompt_tokens() - if has_picture { picture } else { 0 }
}

pub fn too_long(model: &Model) -> Fault {
    Fault::new(
        FaultKind::Budget,
        format!("this step and its values are more than {model} can be shown"),
    )
    .with_help("raise `context_tokens` under [model_limits]")
}
