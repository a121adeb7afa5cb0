//! A model's proposals meet the same validator. The service here is scripted, so this measures no model.

use serde_json::{Value, json};
use surefoot_deciders::{Config, Deciders};
use surefoot_domain::report::Status;
use surefoot_testkit::Site;
use surefoot_testkit::models::{ModelService, Reply};

use crate::harness::{Ran, block_on, run, serve};

const CONTRACT: &str = "task: plans\ntarget_url: /\nrequired_fields: [plan, price, currency]";
const PROSE: &str = "<p>We offer Solo at $5 a month, while Team costs <s>$12</s> $9 a month.</p>";
/// The last card has no price, so the local decider's answer is not enough.
const CARDS: &str = "<div><h3>Solo</h3><p>$5</p><p>Save $2</p></div><div><h3>Team</h3><p><s>$12</s> $9</p></div><div><h3>Max</h3><p>Ask</p></div>";

fn record(plan: (usize, &str), price: (usize, &str)) -> Value {
    json!({ "plan": { "line": plan.0, "quote": plan.1 }, "price": { "line": price.0, "quote": price.1 } })
}

fn ask(html: &str, records: Vec<Value>) -> Ran {
    let service =
        block_on(ModelService::start(move |_| Reply::Json(json!({ "records": records }))));
    let config = Config { decider: Some("anthropic".to_owned()), ..Config::default() };
    let deciders = Deciders::resolve(&config, &|name| service.variable(name)).unwrap();
    let server = serve(Site::new().page("/", html));
    run(&server.url("/"), CONTRACT, deciders.for_attempt(None))
}

#[test]
fn a_model_finds_records_in_prose_and_is_not_asked_about_plain_cards() {
    let ran = ask(PROSE, vec![record((1, "Solo"), (1, "$5")), record((1, "Team"), (1, "$9"))]);
    assert_eq!(ran.prices(), ["Solo | 5 | USD", "Team | 9 | USD"]);
    assert_eq!(
        (ran.report.model_calls, &*ran.found.records[0].trace.proposed_by),
        (1, "anthropic")
    );
    assert_eq!(ask("<div><h3>Solo</h3><p>$5</p></div>", Vec::new()).report.model_calls, 0);
}

#[test]
fn what_a_model_makes_up_or_mixes_up_is_rejected_after_one_more_try() {
    let team = record((1, "Team"), (1, "$9"));
    for wrong in [
        record((1, "Solo"), (1, "$4")),
        record((1, "Solo"), (1, "$12")),
        record((1, "Solo"), (1, "$9")),
        record((1, "Gold"), (1, "$5")),
        record((1, "Solo"), (7, "$5")),
    ] {
        let ran = ask(PROSE, vec![wrong.clone(), team.clone()]);
        assert!(ran.prices()[0].ends_with("rejected"), "{wrong}");
        assert_eq!((ran.report.status, ran.report.model_calls), (Status::Failed, 2));
    }
}

#[test]
fn a_model_can_neither_lend_a_card_its_neighbours_price_nor_drop_the_card() {
    let (solo, team) = (record((1, "Solo"), (2, "$5")), record((4, "Team"), (5, "$9")));
    for records in
        [vec![solo.clone(), team.clone(), record((6, "Max"), (5, "$9"))], vec![solo, team]]
    {
        let ran = ask(CARDS, records);
        assert_eq!(
            ran.prices(),
            ["Solo | 5 | USD", "Team | 9 | USD", "Max | null | null | incomplete"]
        );
    }
}
