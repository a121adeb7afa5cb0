//! The same few jobs on the sample app, each asked for in several ways.

use serde_json::json;
use surefoot_agent::LocalDecider;
use surefoot_domain::report::Status;

use crate::harness::{run, serve_sample};

/// Each wording, its steps divided by `;`, must make the outcome hold with exactly these writes.
#[track_caller]
fn assert_understood(start: &str, wordings: &[&str], outcome: &str, writes: &[&str]) {
    let is_understood = |wording: &str| {
        let sample = serve_sample(&[]);
        let mut yaml = format!(
            "name: Wording\nstart: {start}\nsteps: {}\noutcomes: [{outcome}]\n",
            json!(wording.split("; ").collect::<Vec<_>>())
        );
        let mut expected = writes.to_vec();
        if start.starts_with("/environments") {
            yaml += "secrets: { password: { env: PASSWORD } }\nsetup: [Log in as admin]";
            expected.insert(0, "POST /sign-in");
        }
        let report = run(LocalDecider::default(), &sample.url(), &yaml);
        report.status == Status::Passed && sample.writes() == expected
    };
    let missed: Vec<_> = wordings.iter().filter(|wording| !is_understood(wording)).collect();
    assert!(missed.is_empty(), "not carried out as meant: {missed:#?}");
}

#[test]
fn renaming() {
    assert_understood(
        "/environments",
        &[
            "Rename Dock to Harbour; Save",
            "Rename the Dock environment to Harbour and save the change",
            "Click on Dock; Change its name to Harbour; Hit the Save button",
            "Go into Dock; In the Name field, type 'Harbour'; Submit the form",
        ],
        "{ text: Harbour, in: { row: env-2.tidewater.test }, after: { open: /environments } }",
        &["PATCH /api/environments/2"],
    );
}

#[test]
fn creating() {
    assert_understood(
        "/environments",
        &[
            "Add a new environment named Pier with region North America",
            "Click New environment; Name it Pier; Select North America; Click Create",
            r#"Set up an environment "Pier" in North America"#,
            "Start a new environment; Fill in the form with name Pier and region North America; Submit it",
        ],
        "{ text: North America, in: { row: Pier } }",
        &["POST /api/environments"],
    );
}

#[test]
fn archiving() {
    assert_understood(
        "/environments",
        &[
            "Archive Staging and confirm",
            "Click Archive next to Staging; Say yes in the dialog",
            "In the Staging row, press Archive; Confirm",
            "Archive the environment in Asia Pacific; Confirm the prompt",
            "Archive the third environment; Accept the confirmation",
        ],
        "{ text: Archived, in: { row: Staging } }",
        &["POST /api/environments/3/archive"],
    );
}

#[test]
fn backing_out() {
    assert_understood(
        "/environments",
        &[
            "Click Archive on Staging, then cancel",
            "Start archiving Staging; Back out of the dialog",
            "Open Staging; Change the name to Pier without saving; Go back to the list",
        ],
        "{ text: Active, in: { row: Staging } }",
        &[],
    );
}

#[test]
fn adding_to_the_cart() {
    assert_understood(
        "/shop",
        &[
            "Put a Dry Bag in the basket",
            "Add the $32.00 item to my cart",
            "Search for bag; Add the first result to the cart",
            "Find the dry bag and add it to the cart",
            "Click Add to cart under Dry Bag",
        ],
        "{ text: $32.00, in: { row: Total }, after: { open: /cart } }",
        &["POST /api/cart"],
    );
}

#[test]
fn changing_the_cart() {
    assert_understood(
        "/shop",
        &[
            "Add the Logbook and the Deck Mug to the cart; View the cart; Remove the mug",
            "Add the Deck Mug to the cart; Add the Logbook too; Take the Deck Mug out of the cart",
        ],
        "{ text: $12.50, in: { row: Total }, after: { open: /cart } }",
        &["POST /api/cart", "POST /api/cart", "POST /cart/mug/remove"],
    );
}

#[test]
fn choosing_a_price() {
    assert_understood(
        "/pricing",
        &[
            "Show annual prices for Germany",
            "Choose Germany from the market drop-down; Pay yearly",
            "Select Germany and Annual",
            "Change the country to Germany; Toggle billing from monthly to annual",
        ],
        "{ text: €88, in: { region: Fleet } }",
        &[],
    );
}
