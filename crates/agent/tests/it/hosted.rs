//! Hosted deciders, against a scripted service. These show what the loop does with an answer, and
//! say nothing of how well any model answers.

mod claims;
mod erratic;
mod evidence;
mod routing;
mod skills;
mod steps;
mod vision;

use std::collections::VecDeque;

use serde_json::{Value, json};
use surefoot_deciders::{Config, Deciders, RunnerKind};
use surefoot_domain::report::ScenarioReport;
use surefoot_testkit::Server;
use surefoot_testkit::models::{Asked, ModelService, Reply};

use crate::harness::{block_on, play_by, serve_page};

const DECISIONS: &str = "openai-decisions";

/// Two products with buttons of one name, each of which writes.
fn shop() -> Server {
    serve_page(
        r#"<h1>Shop</h1><p role=status id=notice></p>
        <ul><li><b>Blue mug</b> <button onclick="add('mug')">Add to cart</button></li>
        <li><b>Red plate</b> <button onclick="add('plate')">Add to cart</button></li></ul>
        <script>function add(it) { hit(it); notice.textContent = 'Added the ' + it }</script>"#,
    )
}

const ADD_MUG: &str = "steps: [Add the blue mug to the cart]\noutcomes: [text: Added the mug]";
/// Its outcome holds before anything is done.
const ADD_MUG_WEAKLY_CHECKED: &str =
    "steps: [Add the blue mug to the cart]\noutcomes: [text: Shop]";

fn form() -> Server {
    serve_page(
        r#"<h1>Profile</h1><form aria-label=Details onsubmit="save(this); return false">
          <label>Name <input name=who></label><label>Note <input name=note></label>
          <label>Plan <select name=plan><option>Free<option>Team</select></label>
          <label><input type=checkbox name=news> Newsletter</label><button>Save</button>
        </form><p role=status id=notice></p>
        <script>function save(form) {
          fetch('/hit/save', { method: 'POST', body: new URLSearchParams(new FormData(form)) });
          notice.textContent = 'Saved';
        }</script>"#,
    )
}

fn by(decider: &str) -> Config {
    Config { decider: Some(decider.to_owned()), ..Config::default() }
}

fn atomic(decider: &str) -> Config {
    Config { runner: Some(RunnerKind::Atomic), ..by(decider) }
}

/// Gives the report, and all that the service was asked.
fn consult(
    config: &Config,
    server: &Server,
    yaml: &str,
    script: impl FnMut(&Asked) -> Reply + Send + 'static,
) -> (ScenarioReport, Vec<Asked>) {
    let service = block_on(ModelService::start(script));
    let deciders =
        Deciders::resolve(config, &|name| service.variable(name)).expect("valid settings");
    (play_by(&deciders, server, yaml), service.asked())
}

fn is_evaluation(asked: &Asked) -> bool {
    asked.question("lack").is_some()
}

fn verdict(is_complete: bool) -> Reply {
    Reply::Answers(json!({ "complete": if is_complete { 0.95 } else { 0.05 }, "lack": "unsent" }))
}

/// The key of the first control that is described with `words`.
fn key(asked: &Asked, words: &str) -> String {
    let mut controls = asked.evidence["controls"].as_object().into_iter().flatten();
    let found = controls.find(|(_, control)| control.to_string().contains(words));
    found.map_or("none", |(key, _)| key).to_owned()
}

/// Answers for `operation` on the target, and with the value, that are described with these words.
fn answers(asked: &Asked, operation: &str, target: &str, value: &str) -> Value {
    let mut answers = json!({ "operation": operation });
    for question in &asked.questions {
        let words = if question.name == format!("{operation}_target") { target } else { value };
        let found = question.choices.iter().find(|(_, it)| !words.is_empty() && it.contains(words));
        if let Some((key, _)) = found.filter(|_| question.name != "operation") {
            answers[&question.name] = json!(key);
        }
    }
    answers
}

/// Makes these moves in turn and then says done, to an evaluator that agrees.
fn moves(list: &[[&'static str; 3]]) -> impl FnMut(&Asked) -> Reply + Send + use<> {
    let mut list = VecDeque::from(list.to_vec());
    move |asked| {
        if is_evaluation(asked) {
            return verdict(true);
        }
        let [operation, target, value] = list.pop_front().unwrap_or(["done", "", ""]);
        Reply::Answers(answers(asked, operation, target, value))
    }
}

/// A plan that completes the first item, with whatever of `given` the schema has room for.
fn plan(asked: &Asked, skill: &str, target: &str, given: &Value) -> Value {
    let mut plan = json!({
        "skill": skill, "fields": [], "target": target, "destination": "none", "x": 0, "y": 0,
        "item": 1, "completes": true, "confidence": 90,
    });
    let allowed = &asked.schema["properties"]["plans"]["items"]["properties"];
    let members = plan.as_object_mut().expect("an object");
    members.extend(given.as_object().cloned().unwrap_or_default());
    members.retain(|name, _| allowed.get(name).is_some());
    plan
}

fn plans(list: impl IntoIterator<Item = Value>) -> Reply {
    Reply::Json(json!({ "plans": list.into_iter().collect::<Value>() }))
}
