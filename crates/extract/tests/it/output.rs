//! Records as files, and compared with earlier ones.

use serde_json::{Value, json};
use surefoot_domain::contract::Extraction;
use surefoot_extract::{compare, export};

fn found(is_complete: bool, plans: &[(&str, f64)]) -> Extraction {
    let record = |(plan, price): &(&str, f64)| {
        let trace = json!({ "quotes": {}, "crop": null, "proposed_by": "local" });
        json!({ "plan": plan, "price": price, "observed_at": plans.len(), "status": "verified", "schema_version": 1, "trace": trace })
    };
    let records: Vec<_> = plans.iter().map(record).collect();
    let list = json!({ "complete": is_complete, "pages": 1, "reason": "" });
    let whole = json!({ "fields": ["plan", "price", "observed_at"], "key": ["plan"], "state": [], "records": records, "list": list });
    serde_json::from_value(whole).unwrap()
}

#[test]
fn page_text_is_never_a_formula_and_a_number_stays_one() {
    let found = found(true, &[("=SUM(A1)", -5.5), (" @x;+1", 2.5), ("a, \"b\"", 3.5)]);
    let csv = String::from_utf8(export::csv(&found).unwrap()).unwrap();
    let starts: Vec<_> = csv.lines().map(|line| line.split(",3,").next().unwrap()).collect();
    assert_eq!(starts[1..], ["'=SUM(A1),-5.5", "' @x;'+1,2.5", r#""a, ""b""",3.5"#]);
    let lines = String::from_utf8(export::json_lines(&found).unwrap()).unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(lines.lines().next().unwrap()).unwrap()["plan"],
        "=SUM(A1)"
    );
}

#[test]
fn changes_are_told_by_key_and_absence_only_from_a_complete_list() {
    let old = found(true, &[("Solo", 5.5), ("Team", 9.5), ("Old", 1.5)]);
    let plans = [("New", 2.5), ("Team", 10.5), ("Solo", 5.5), ("Solo", 6.5)];
    let expected = json!([
        { "change": "added", "key": { "plan": "New" } },
        { "change": "changed", "key": { "plan": "Team" }, "field": "price", "was": 9.5, "now": 10.5 },
        { "change": "added", "key": { "plan": "Solo" } },
        { "change": "removed", "key": { "plan": "Old" } },
    ]);
    assert_eq!(json!(compare::changes(&old, &found(true, &plans))), expected);
    assert_eq!(compare::changes(&old, &found(false, &plans)).len(), 3);
    assert_eq!(compare::changes(&old, &old), []);
}
