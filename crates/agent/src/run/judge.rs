//! Checks in the course of a run, and the one kind that asks a model.

use serde_json::json;
use surefoot_browser::{Page, ScreenshotOptions};
use surefoot_checks::Checker;
use surefoot_deciders::{
    Answer, Image, Model, Models, Profile, Prompt, Question, Role, estimate_tokens,
};
use surefoot_domain::check::{Check, CheckKind};
use surefoot_domain::report::{CheckReport, Fault, FaultKind};
use surefoot_domain::values::Values;

use super::{Halt, Runner};

/// A sentence that a model finds only likelier than not has not been shown.
const LEAST_PROBABILITY: f64 = 0.7;
const CAPTION: &str = "A picture of the part of the page that is in view:";

/// The part of a run that checks need. It has no planner.
pub struct Verifier<'a> {
    page: &'a Page,
    checker: &'a Checker,
    models: &'a Models,
}

impl Runner<'_> {
    pub fn verifier(&self) -> Verifier<'_> {
        Verifier { page: self.page, checker: &self.checker, models: &self.models }
    }
}

impl Verifier<'_> {
    /// A fault means that a `judge` check got no answer, which says nothing about the app.
    pub async fn verify(
        &self,
        check: &Check,
        values: &Values,
        first_request: usize,
    ) -> Result<CheckReport, Halt> {
        let Some(model) = self.models.for_role(Role::Judge).filter(|_| check.is_judged()) else {
            return Ok(self.checker.verify(self.page, check, values, first_request).await?);
        };
        let (report, shown) = self.checker.exhibit(self.page, check, values).await?;
        let (Some(shown), Ok(CheckKind::Judge(sentence))) =
            (shown, check.resolve(values).map(|it| it.kind))
        else {
            return Ok(report);
        };
        let question =
            Question::predicate("holds", format!("Is this true of the page? {sentence}"));
        let Some(prompt) = self.exhibit(&model, check, &shown, &question).await? else {
            let message = format!("the page has more text than {model} can be shown");
            let help = "narrow the `judge` check with `in`, or raise `context_tokens` under [model_limits]";
            return Err(Fault::new(FaultKind::Budget, message).with_help(help).into());
        };
        let answers = model.ask(&prompt, &[question]).await.map_err(Fault::from)?;
        let Some(&Answer::Probability(probability)) = answers.get("holds") else {
            return Err(Fault::new(
                FaultKind::Refused,
                format!("{model} would not judge {sentence:?}"),
            )
            .into());
        };
        Ok(CheckReport {
            passed: probability >= LEAST_PROBABILITY,
            observed: format!("{model} gives it a probability of {probability:.2}"),
            ..report
        })
    }

    /// `None` when it doesn't fit. Nothing is cut, since the part left out might disprove the sentence.
    async fn exhibit(
        &self,
        model: &Model,
        check: &Check,
        shown: &str,
        question: &Question,
    ) -> Result<Option<Prompt>, Halt> {
        if estimate_tokens(shown) > model.prompt_tokens() {
            return Ok(None);
        }
        let seen = self.page.observe().await?;
        let evidence = json!({ "url": seen.url, "title": seen.title, "text": shown });
        let mut prompt = Prompt::new(include_str!("../../prompts/judge.txt"), evidence);
        // A picture would show what lies outside the scope.
        if check.scope.is_none() && self.models.profile() >= Profile::Visual && model.takes_images()
        {
            let jpeg = self.page.screenshot(ScreenshotOptions::default()).await?;
            prompt.image = Some(Image { jpeg, caption: CAPTION, is_needed: false });
        }
        Ok((prompt.tokens() + question.tokens() <= model.prompt_tokens()).then_some(prompt))
    }
}
