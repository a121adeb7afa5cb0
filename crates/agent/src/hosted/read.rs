//! A `read` step. The model points at a part of the page, and the page's own text is what is kept.

use serde_json::json;
use surefoot_deciders::{Choice, Model, Prompt};
use surefoot_domain::observation::FieldValue;
use surefoot_domain::report::Fault;
use surefoot_domain::text::shorten;

use super::brief::fit;
use super::step::{chosen, fitting, nothing_fits, numbered, pick, unsure, with_none};
use super::task::Task;
use super::typeable::runs;
use super::wording::question;
use crate::plan::{Excerpt, Proposal};

const LEAST_PROBABILITY: f64 = 0.5;

pub async fn read(task: &Task<'_>, model: &Model, into: &str) -> Result<Proposal, Fault> {
    let seen = task.situation.observation;
    let instructions = task.about_step(include_str!("../../prompts/read.txt"));
    let (_, (sources, prompt, asked)) = fit(task, model, false, |brief| {
        let mut sources = vec![
            (Choice::new("url", "the page's address"), Excerpt::Url),
            (Choice::new("title", "the page's title"), Excerpt::Title),
        ];
        let fields = brief.controls.iter().filter(|(_, it)| {
            matches!(it.value, Some(FieldValue::Text(_))) || it.checked.is_some()
        });
        sources.extend(fields.map(|(key, it)| {
            (Choice::new(key, format!("the value of {it}")), Excerpt::Value(it.id))
        }));
        sources.extend(brief.lines.iter().map(|(key, index)| {
            let text = &seen.texts[*index].text;
            (Choice::new(key, shorten(text, 60)), Excerpt::Line(*index, 0..text.len()))
        }));
        let asked =
            [with_none("source", question("source"), sources.iter().map(|(it, _)| it.clone()))];
        let prompt = Prompt::new(instructions.clone(), brief.evidence.clone());
        // A line that is shown and can't be chosen would make another look like the best.
        let is_whole = asked[0].choices().len() > sources.len();
        let tokens =
            if is_whole { prompt.tokens_with(&asked) } else { model.prompt_tokens() * 5 / 4 };
        ((sources, prompt, asked), tokens)
    })?;
    let answers = model.ask(&prompt, &asked).await?;
    let source = chosen(model, &answers, "source")?;
    let Some((choice, excerpt)) = sources.into_iter().find(|(it, _)| it.value == source.value)
    else {
        return Err(nothing_fits(task, model));
    };
    if source.probability < LEAST_PROBABILITY {
        return Err(unsure(model, &format!("{:?}", choice.description), None));
    }
    let excerpt = match excerpt {
        Excerpt::Line(index, _) => {
            Excerpt::Line(index, part(task, model, instructions, &seen.texts[index].text).await?)
        }
        whole => whole,
    };
    Ok(Proposal::Capture { excerpt, into: into.to_owned() })
}

async fn part(
    task: &Task<'_>,
    model: &Model,
    instructions: String,
    line: &str,
) -> Result<std::ops::Range<usize>, Fault> {
    let runs = runs(line);
    if runs.len() <= 1 {
        return Ok(0..line.len());
    }
    let prompt = Prompt::new(instructions, json!({ "line": shorten(line, 1000) }));
    let choices = numbered(runs.iter().map(|run| shorten(&line[run.clone()], 200)));
    let asked = [with_none("part", question("part"), fitting(choices, model.prompt_tokens() / 2))];
    let answers = model.ask(&prompt, &asked).await?;
    pick(&runs, chosen(model, &answers, "part")?).cloned().ok_or_else(|| nothing_fits(task, model))
}
