//! Steps that give several values at once, and leave it to the form to say which is which.

use surefoot_domain::report::FaultKind;
use surefoot_testkit::{Server, Site};

use crate::harness::{NOTHING, blocked_by, finish, follow, sent, serve, serve_page};

const TICKET: &str = r#"<h1>New ticket</h1><form method=post action=/hit/ticket>
    <p><label>Kind <select name=kind><option>Fault<option>Wish</select></label>
    <p><label>Title <input name=title></label>
    <p><label>Priority <select name=priority><option>Low<option>High</select></label>
    <p><label>Due date (optional) <input name=due type=date></label>
    <p><label><input type=checkbox name=public checked> Public</label>
    <p><button>Create</button></form>"#;

const HOURS: &str = r#"<h1>Time spent</h1><form method=post action=/hit/time>
    <p><label>Hours <input name=hours></label>
    <p><label>Activity <select name=activity><option>Design<option>Testing</select></label>
    <p><button>Save</button></form>"#;

fn tracker() -> Server {
    let home = "<h1>Desk</h1><input type=search aria-label=Search>
        <p><a href=/new>New ticket</a> <a href=/time>Log time</a>";
    serve(Site::new().page("/", home).page("/new", TICKET).page("/time", HOURS))
}

#[test]
fn labels_options_and_switches_are_told_apart_by_the_form() {
    let wanted = ["ticket: kind=Wish&title=Gate+is+stuck&priority=High&due=2031-03-09"];
    for steps in [
        &[
            "Create a ticket with the title Gate is stuck and high priority, a wish, due on 9 March 2031, not public",
        ][..],
        &[
            "Add a high priority ticket called Gate is stuck",
            "Make it a Wish, not public, due 2031-03-09",
        ],
    ] {
        let server = tracker();
        finish(&server, steps);
        assert_eq!(sent(&server), wanted, "{steps:?}");
    }
}

#[test]
fn a_word_that_the_form_cannot_account_for_blocks_the_step() {
    let server = tracker();
    let report =
        follow(&server, &["Create a ticket called Gate", "Make it a Wish with critical priority"]);
    assert_eq!(blocked_by(&report), Some(FaultKind::NoSuchControl));
    assert_eq!(sent(&server), NOTHING);
}

#[test]
fn a_password_is_confirmed_in_its_second_field_and_nothing_is_ticked() {
    let server = serve_page(
        r#"<form method=post action=/hit/user>
        <p><label>Password <input type=password name=one></label>
        <p><label>Once again <input type=password name=two></label>
        <p><label><input type=checkbox name=notify> Notify</label> <button>Save</button></form>"#,
    );
    finish(&server, &[r#"Set the password to "tide-7" and confirm it"#, "Save"]);
    assert_eq!(sent(&server), ["user: one=tide-7&two=tide-7"]);
}

#[test]
fn a_verb_leads_to_its_form() {
    let server = tracker();
    finish(&server, &["Log 2.5 hours of Testing time"]);
    assert_eq!(sent(&server), ["time: hours=2.5&activity=Testing"]);
}

#[test]
fn a_task_fills_its_form_before_it_presses_the_button() {
    let form = r#"<form method=post action=/hit/transfer>
        <p><label>From <select name=from><option>Savings<option>Current</select></label>
        <p><label>To <select name=to><option>Current<option>Savings</select></label>
        <p><label>Amount <input name=amount type=number></label>
        <p><button>Transfer</button></form>"#;
    let server = serve_page(form);
    finish(&server, &["Transfer 50 from Current to Savings"]);
    assert_eq!(sent(&server), ["transfer: from=Current&to=Savings&amount=50"]);

    let server = serve_page(form);
    finish(&server, &["Transfer 50 from Current to Savings without submitting"]);
    assert_eq!(sent(&server), NOTHING);
}

#[test]
fn a_search_box_takes_no_value_that_is_meant_for_a_record() {
    let server = serve_page("<form><input type=search name=q aria-label=Search></form>");
    let report = follow(&server, &[r#"Add the note "Called them" and submit"#]);
    assert_eq!(blocked_by(&report), Some(FaultKind::NoSuchControl));
    assert_eq!(sent(&server), NOTHING);
}
