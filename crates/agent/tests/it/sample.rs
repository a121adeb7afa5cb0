//! The sample app's Scenarios pass on the sound app, and each planted bug is caught.

use surefoot_agent::LocalDecider;
use surefoot_domain::report::{ScenarioReport, Status};
use surefoot_sample::{Bug, PASSWORD, SCENARIOS};

use crate::harness::{run, serve_sample};

/// The report, and the writes that the server saw.
fn run_file(name: &str, bugs: &[Bug]) -> (ScenarioReport, Vec<String>) {
    let scenario = SCENARIOS.iter().find(|scenario| scenario.name == name).expect("a Scenario");
    let sample = serve_sample(bugs);
    let report = run(LocalDecider::default(), &sample.url(), scenario.yaml);
    assert!(!format!("{report:?}").contains(PASSWORD));
    if scenario.bugs == bugs {
        assert_eq!(report.status, scenario.expected);
    }
    (report, sample.writes())
}

#[track_caller]
fn assert_passes(name: &str, expected_writes: &[&str]) {
    let (report, writes) = run_file(name, &[]);
    assert_eq!(report.status, Status::Passed);
    assert_eq!(writes, expected_writes);
}

/// `outcome` is the first that should not hold.
#[track_caller]
fn assert_caught(bug: Bug, name: &str, outcome: usize) {
    let (report, _) = run_file(name, &[bug]);
    assert_eq!(report.status, Status::Failed);
    assert_eq!(report.outcomes.iter().position(|it| !it.passed), Some(outcome));
}

#[test]
fn an_environment_is_renamed() {
    assert_passes("rename-environment.yaml", &["POST /sign-in", "PATCH /api/environments/2"]);
}

#[test]
fn an_environment_is_created() {
    assert_passes("create-environment.yaml", &["POST /sign-in", "POST /api/environments"]);
}

#[test]
fn an_environment_is_archived() {
    assert_passes(
        "archive-environment.yaml",
        &["POST /sign-in", "POST /api/environments/2/archive"],
    );
}

#[test]
fn a_lamp_is_ordered() {
    assert_passes("checkout.yaml", &["POST /api/cart", "POST /checkout", "POST /api/orders"]);
}

#[test]
fn annual_prices_are_shown() {
    assert_passes("annual-pricing.yaml", &[]);
}

#[test]
fn a_save_that_does_not_persist_is_caught() {
    assert_caught(Bug::RenameIsLost, "rename-environment.yaml", 0);
}

#[test]
fn an_archived_neighbour_is_caught() {
    assert_caught(Bug::ArchiveTakesNeighbour, "archive-environment.yaml", 1);
}

#[test]
fn a_doubled_add_to_cart_is_caught() {
    assert_caught(Bug::AddToCartIsDoubled, "checkout.yaml", 1);
}

#[test]
fn a_missing_discount_is_caught() {
    assert_caught(Bug::AnnualDiscountIsMissing, "annual-pricing.yaml", 0);
}

#[test]
fn a_lost_order_behind_a_thank_you_is_caught_and_not_sent_again() {
    let (report, writes) = run_file("checkout.yaml", &[Bug::OrderFailsSilently]);
    assert_eq!(report.status, Status::Failed);
    assert_eq!(writes, ["POST /api/cart", "POST /checkout", "POST /api/orders"]);
}
