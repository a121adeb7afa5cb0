//! The step planner.

use serde_json::json;
use surefoot_deciders::Provider;
use surefoot_domain::report::{FaultKind, Status};
use surefoot_testkit::Site;
use surefoot_testkit::models::Reply;

use super::{
    ADD_MUG, DECISIONS, answers, atomic, by, consult, form, is_evaluation, moves, shop, verdict,
};
use crate::harness::{NOTHING, actions, blocked_by, sent, serve, serve_page};

#[test]
fn every_service_fills_a_form_one_request_for_each_move() {
    let yaml = r#"
        inputs: { name: Ada }
        steps: ['Update the profile with the note "call first" for the Team plan with news']
        outcomes: [text: Saved]"#;
    for provider in Provider::ALL {
        let server = form();
        let script = moves(&[
            ["fill", "Name", "Ada"],
            ["fill", "Note", "call first"],
            ["select", "Team", ""],
            ["check", "Newsletter", ""],
            ["click", "Save", ""],
        ]);
        let (report, asked) = consult(&atomic(provider.name()), &server, yaml, script);
        assert_eq!(report.status, Status::Passed, "{provider}");
        assert_eq!(
            sent(&server),
            ["save: who=Ada&note=call+first&plan=Team&news=on"],
            "{provider}"
        );
        assert!(actions(&report).all(|action| action.decider == provider.name()));
        // Five moves, the claim and its evaluation.
        assert_eq!(
            (asked.len(), report.model_calls, report.steps[0].usage.calls),
            (7, 7, 7),
            "{provider}"
        );
    }
}

#[test]
fn only_a_refusal_that_the_action_depends_on_stops_it() {
    for (refused, stops) in
        [("complete", false), ("fill_target", false), ("click_target", true), ("operation", true)]
    {
        let server = serve_page(
            "<h1>Notes</h1><input aria-label=A><input aria-label=B><button>Print</button>
            <button onclick=\"hit('save'); this.textContent = 'Saved'\">Save</button>",
        );
        let mut script = moves(&[["click", "Save", ""]]);
        let (report, _) = consult(
            &by(DECISIONS),
            &server,
            "steps: [Save]\noutcomes: [text: Saved]",
            move |asked| match script(asked) {
                Reply::Answers(mut answers) if !is_evaluation(asked) => {
                    answers[refused] = json!(null);
                    Reply::Answers(answers)
                }
                reply => reply,
            },
        );
        assert_eq!(blocked_by(&report), stops.then_some(FaultKind::Refused), "{refused}");
        assert_eq!(sent(&server).len(), usize::from(!stops), "{refused}");
    }
}

#[test]
fn an_answer_that_is_unoffered_or_unsure_is_not_carried_out() {
    for (answer, fault) in [
        (
            json!({ "operation": "click", "click_target": "button:nth-child(1)" }),
            FaultKind::Refused,
        ),
        (json!({ "operation": "eval" }), FaultKind::Refused),
        (json!({ "operation": "click", "click_target": "none" }), FaultKind::NoSuchControl),
        (
            json!({ "operation": "click", "click_target": { "e1": 0.52, "e2": 0.48 } }),
            FaultKind::Ambiguous,
        ),
        (
            json!({ "operation": "click", "click_target": { "e1": 0.3, "none": 0.1 } }),
            FaultKind::Ambiguous,
        ),
    ] {
        let server = shop();
        let (report, _) =
            consult(&by(DECISIONS), &server, ADD_MUG, move |_| Reply::Answers(answer.clone()));
        assert_eq!(blocked_by(&report), Some(fault));
        assert_eq!(server.writes(), NOTHING);
    }
}

#[test]
fn a_control_that_has_written_is_no_longer_offered() {
    let server = shop();
    let (report, asked) =
        consult(&by(DECISIONS), &server, ADD_MUG, |asked| match is_evaluation(asked) {
            true => verdict(true),
            false => Reply::Answers(answers(asked, "click", "\"Add to cart\" in \"Blue mug", "")),
        });
    assert_eq!(report.status, Status::Passed);
    assert_eq!(sent(&server), ["mug"]);
    assert!(asked[1].evidence["actions"][0]["result"].to_string().contains("POST /hit/mug"));
}

#[test]
fn any_run_of_the_steps_words_can_be_typed() {
    let server = form();
    let mut script = moves(&[["fill", "Note", "other words"], ["click", "Save", ""]]);
    let yaml = "steps: [Hinterlege bitte ruft morgen an als Notiz]\noutcomes: [text: Saved]";
    consult(&by(DECISIONS), &server, yaml, move |asked| match asked.question("words") {
        Some(words) => {
            let (key, _) =
                words.choices.iter().find(|(_, it)| it == "ruft morgen an").expect("on offer");
            Reply::Answers(json!({ "words": key }))
        }
        None => script(asked),
    });
    assert_eq!(sent(&server), ["save: who=&note=ruft+morgen+an&plan=Free"]);
}

#[test]
fn a_read_step_keeps_the_pages_own_text_and_out_of_the_instructions() {
    let server = serve_page(
        "<p>Reference: ORD-10442, thank you</p><input aria-label=Code oninput=\"echo.textContent = 'Got ' + value\"><p id=echo>",
    );
    let yaml = "steps: [{ read: the reference, into: code }, 'Enter ${code}']\noutcomes: [text: Got ORD-10442]";
    let mut script = moves(&[["fill", "Code", "${code}"]]);
    let (report, asked) =
        consult(&by(DECISIONS), &server, yaml, move |asked| match asked.question("part") {
            Some(part) => {
                let (key, _) =
                    part.choices.iter().find(|(_, it)| it == "ORD-10442").expect("on offer");
                Reply::Answers(json!({ "part": key }))
            }
            None if asked.question("source").is_some() => Reply::Answers(json!({ "source": "t1" })),
            None => script(asked),
        });
    assert_eq!(report.status, Status::Passed);
    assert!(asked.iter().all(|asked| !asked.instructions.contains("ORD-10442")));
}

#[test]
fn dialogs_tabs_files_and_drags_are_within_reach() {
    let page = r#"<button onclick="hit('named-' + prompt('Name?'))">Rename</button>
        <label>Stock <input type=file onchange="hit('file-' + files[0].name)"></label>
        <div draggable=true>Card</div>
        <section aria-label=Done ondragover="return false" ondrop="hit('dropped')"><h2>Done</h2></section>
        <a href=/help target=_blank>Help</a>"#;
    let server = serve(Site::new().page("/", page).page("/help", "<h1>Manual</h1>"));
    let yaml = r#"
        files: { stock: stock.csv }
        steps: ['Rename it to "Dock"', Attach the stock, Drag the card to Done, Open Help, Close this tab]
        outcomes: [text: Card]"#;
    let done = ["done", "", ""];
    let script = moves(&[
        ["click", "Rename", ""],
        ["answer_dialog", "Dock", ""],
        done,
        ["upload", "Stock", ""],
        done,
        ["drag", "Card", "region \"Done\""],
        done,
        ["click", "link \"Help\"", ""],
        done,
        ["close_tab", "", ""],
    ]);
    let (report, _) = consult(&by(DECISIONS), &server, yaml, script);
    assert_eq!(report.status, Status::Passed);
    assert_eq!(server.hits(), ["named-Dock", "file-stock.csv", "dropped"]);
}

#[test]
fn a_failed_write_fails_the_run_whatever_the_models_say() {
    let page = "<h1>Shop</h1><button onclick=\"fetch('/add', { method: 'POST' }); this.after('Added the mug')\">Add</button>";
    let server = serve(Site::new().page("/", page).answer("/add", 500, std::time::Duration::ZERO));
    let (report, _) = consult(&by(DECISIONS), &server, ADD_MUG, moves(&[["click", "Add", ""]]));
    assert_eq!(report.status, Status::Failed);
}
