//! A state counts as proved only when the records bear it out.

use surefoot_domain::recovery::Trouble;
use surefoot_domain::report::Status;
use surefoot_testkit::Site;

use crate::harness::{extract, extract_from, serve};

const ANNUAL: &str =
    "required_state: { billing_period: annual }\nrequired_fields: [plan, price, currency]";
const IN_US: &str = "required_state: { market: US }\nrequired_fields: [plan, price, currency]";

fn cards(first: &str, second: &str) -> String {
    format!(
        "<div><h3>Solo</h3><p id=a>{first}</p></div><div><h3>Team</h3><p id=b>{second}</p></div>"
    )
}

fn toggled(attributes: &str, script: &str) -> String {
    let cards = cards("$10/mo", "$20/mo");
    format!(
        r#"<label><input type=checkbox {attributes} onchange="{script}"> Billed annually</label>{cards}"#
    )
}

#[test]
fn a_toggle_that_is_on_already_is_tested() {
    let ran = extract(&toggled("checked", ""), ANNUAL);
    assert_eq!((ran.report.status, ran.found.records.len()), (Status::Blocked, 0));

    let script = "a.textContent = checked ? '$10/mo' : '$12/mo'; b.textContent = checked ? '$20/mo' : '$24/mo'";
    assert_eq!(
        extract(&toggled("checked", script), ANNUAL).prices(),
        ["Solo | 10 | USD", "Team | 20 | USD"]
    );
}

#[test]
fn a_toggle_that_changes_only_words_or_works_backwards_proves_nothing() {
    for script in [
        "a.textContent += ', billed annually'",
        "a.textContent = '$12/mo'; b.textContent = '$24/mo'",
    ] {
        assert_eq!(
            extract(&toggled("", script), ANNUAL).report.status,
            Status::Blocked,
            "{script}"
        );
    }
}

#[test]
fn a_toggle_with_no_state_is_flipped_only_if_the_prices_call_for_it() {
    for is_annual in [false, true] {
        let page = format!(
            "<p>Monthly <span style='display: inline-block; width: 40px; height: 20px; background: gray; cursor: pointer'
              onclick='isAnnual = !isAnnual; draw()'></span> Yearly</p>{}<script>let isAnnual = {is_annual};
            const draw = () => [a, b].forEach((it, at) => it.textContent = isAnnual ? `$${{at + 1}}00/year` : `$${{at + 1}}0/mo`); draw()</script>",
            cards("", "")
        );
        assert_eq!(extract(&page, ANNUAL).prices(), ["Solo | 100 | USD", "Team | 200 | USD"]);
    }
}

#[test]
fn a_card_that_the_toggle_leaves_behind_is_rejected() {
    let ran = extract(&toggled("", "a.textContent = '$8/mo'"), ANNUAL);
    assert_eq!(ran.prices(), ["Solo | 8 | USD", "Team | 20 | USD | rejected"]);
    assert_eq!(ran.report.status, Status::Failed);
}

#[test]
fn with_no_control_each_card_must_say_how_it_is_billed() {
    let ran = extract(&cards("$12/month or $120/year", "$24/month"), ANNUAL);
    assert_eq!(ran.prices(), ["Solo | 120 | USD", "Team | 24 | USD | rejected"]);
    assert_eq!(extract(&cards("$12/month", "$24/month"), ANNUAL).report.status, Status::Blocked);
}

#[test]
fn a_market_needs_more_than_a_dollar_sign_or_a_select_that_moves() {
    let select = "<select aria-label=Country><option>Canada<option>United States</select>";
    for lead in ["<a href=/c>CONTACT US</a>", select] {
        let ran = extract(&format!("{lead}{}", cards("$10", "$20")), IN_US);
        assert_eq!(ran.report.status, Status::Blocked, "{lead}");
    }
    let stuck = format!(
        "<select aria-label=Country><option>United States<option>France</select>{}",
        cards("10 €", "20 €")
    );
    assert_eq!(extract(&stuck, IN_US).report.status, Status::Blocked);
}

#[test]
fn a_dollar_is_that_of_the_proved_market() {
    let page = format!("<p>Prices for Canada</p>{}", cards("$10", "$20"));
    assert_eq!(
        extract(&page, &IN_US.replace("US", "CA")).prices(),
        ["Solo | 10 | CAD", "Team | 20 | CAD"]
    );
}

#[test]
fn a_form_is_applied_and_a_choice_that_another_undid_is_made_again() {
    let page = r#"<form><select name=tier aria-label=Audience><option>Personal<option>Business</select><button>Apply</button></form>
        <a id=y href="?annual">Yearly</a><main id=m></main><script>
        const query = new URLSearchParams(location.search), isAnnual = query.has("annual") || sessionStorage.annual;
        if (isAnnual) (sessionStorage.annual = 1), y.ariaCurrent = "page";
        const tier = document.forms[0].tier.value = query.get("tier") ?? "Personal";
        m.innerHTML = ["Solo", "Team"].map((name, at) => `<div><h3>${name}</h3>$${(at + 1) * (tier == "Business" ? 30 : 10) - (isAnnual ? 2 : 0)}/mo,
          billed ${isAnnual ? "yearly" : "monthly"}</div>`).join("")</script>"#;
    let ran = extract(page, &ANNUAL.replace("{ ", "{ audience: Business, "));
    assert_eq!(ran.prices(), ["Solo | 28 | USD", "Team | 58 | USD"]);
    assert!(ran.report.recoveries.iter().any(|it| it.trouble == Trouble::WrongState));
}

#[test]
fn a_toggle_that_writes_is_held_unless_its_request_is_declared_a_read() {
    let script = "hit('prices').then(() => { a.textContent = '$8/mo'; b.textContent = '$16/mo' })";
    let server = serve(Site::new().page("/", &toggled("", script)));
    assert_eq!(extract_from(&server, ANNUAL).report.status, Status::Blocked);
    assert_eq!(server.writes(), [""; 0]);
    let ran = extract_from(&server, &format!("{ANNUAL}\nread_requests: [/hit/prices]"));
    assert_eq!(ran.prices(), ["Solo | 8 | USD", "Team | 16 | USD"]);
}

#[test]
fn a_contract_that_may_not_click_does_not() {
    let ran = extract(
        &toggled("", "a.textContent = '$8/mo'"),
        &format!("{ANNUAL}\nallowed_actions: [read]"),
    );
    assert_eq!(ran.report.status, Status::Blocked);
    assert!(ran.report.reason.contains("click"));
}
