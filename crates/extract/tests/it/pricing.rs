//! One pricing contract, and the same plans in six kinds of markup.

use surefoot_deciders::Models;
use surefoot_domain::contract::RecordStatus;
use surefoot_domain::report::Status;
use surefoot_testkit::Site;

use crate::harness::{PRICING, run, serve};

fn check(html: &str, evidence: &str) {
    let server =
        serve(Site::new().page("/", &format!("{}{html}", include_str!("pages/plans.html"))));
    let ran = run(&server.url("/"), PRICING, Models::default());
    assert_eq!(ran.prices(), ["Starter | 12 | USD", "Pro | 49 | USD", "Business | 1299 | USD"]);
    assert_eq!(ran.report.status, Status::Passed);
    assert!(ran.found.list.complete);
    assert_eq!(ran.rows(&["billing_period", "evidence_text"])[1], format!("annual | {evidence}"));
    assert!(ran.crops.len() == 3 && ran.crops[0] != ran.crops[1]);

    let broken = run(&server.url("/?broken"), PRICING, Models::default());
    assert_eq!(broken.found.count(RecordStatus::Verified), 0);
    assert_eq!(broken.report.status, Status::Blocked);
    assert!(broken.report.reason.contains("billing_period"));
    assert_eq!(server.writes(), [""; 0]);
}

#[test]
fn cards_with_old_prices_extras_and_an_unlabelled_toggle() {
    check(include_str!("pages/cards.html"), "$59 $49 per month, billed annually");
}

#[test]
fn a_table_with_a_plan_in_each_row() {
    check(include_str!("pages/rows.html"), "$49");
}

#[test]
fn a_table_with_a_plan_in_each_column_and_a_list_that_opens() {
    check(include_str!("pages/columns.html"), "$49/mo");
}

#[test]
fn boxes_with_no_meaning_in_their_markup_behind_a_banner() {
    check(include_str!("pages/utility.html"), "$ 49 /month");
}

#[test]
fn a_list_in_german() {
    check(include_str!("pages/list.html"), "Pro – 49,00 $ pro Monat, jährlich abgerechnet");
}

#[test]
fn headings_in_a_closed_shadow_root() {
    check(include_str!("pages/components.html"), "$4900 a month Billed as $588 yearly");
}
