//! Each value comes from its own card, as the page shows it, or is reported missing.

use serde_json::json;
use surefoot_domain::report::Status;
use surefoot_testkit::Site;

use crate::harness::{extract, extract_from, serve};

const PLANS: &str = "required_fields: [plan, price, currency]";

#[test]
fn a_missing_price_is_missing_and_long_links_are_exact() {
    let token = "x9Qk3-Zr7_".repeat(30);
    let card = |name: &str, price: &str| {
        format!(
            r#"<article><h3><a href="/p/{name}?t={token}">{name}</a></h3>{price}<a href="/help">Help</a></article>"#
        )
    };
    let cards = [
        card("Mug", "<p><del>$20</del> $15.50</p>"),
        card("Pot", ""),
        card("Urn", "<p>Contact us</p>"),
        card("Cup", "<p style='text-decoration: line-through'>$9</p>"),
        card("Jug", "<p>$10 $12</p>"),
    ];
    let server = serve(Site::new().page("/", &cards.concat()));
    let terms = "required_fields: [name, price, url]\noptional_fields: [old_price]";
    let ran = extract_from(&server, terms);
    let expected = [
        "Mug | 15.5 | 20",
        "Pot | null | null | incomplete",
        "Urn | null | null | incomplete",
        "Cup | null | 9 | incomplete",
        "Jug | null | null | incomplete",
    ];
    assert_eq!(ran.rows(&["name", "price", "old_price"]), expected);
    assert_eq!(ran.found.records[1].missing, ["price"]);
    assert_eq!(ran.found.records[1].values["url"], server.url(&format!("/p/Pot?t={token}")));
    assert_eq!(ran.report.status, Status::Failed);
    assert_eq!(
        extract_from(&server, &format!("{terms}\nallow_incomplete: true")).report.status,
        Status::Passed
    );
}

#[test]
fn a_price_is_told_from_the_other_amounts_of_its_card() {
    let bodies = [
        ("<p>Was $30, now $25</p>", "25 | USD"),
        ("<p>Save $60</p><p>$24 per month</p>", "24 | USD"),
        ("<p>$23/mo</p><p>+ $5 per extra user</p><p>$99 setup fee</p>", "23 | USD"),
        ("<p><span class=old-price>$30</span> <span>$22</span></p>", "22 | USD"),
        ("<p>$21<sup>99</sup></p>", "21.99 | USD"),
        ("<p>$20<sup>1</sup></p>", "20 | USD"),
        ("<p style='opacity: 0'>$1</p><p>US$ 1,019.50</p>", "1019.5 | USD"),
        ("<p>Free</p>", "0 | USD"),
        ("<p>Custom</p><ul><li>Cover of up to $5,000<li>Support</ul>", "null | null | incomplete"),
    ];
    let page: String = bodies
        .iter()
        .enumerate()
        .map(|(at, (body, _))| format!("<div><h3>Tier {at}</h3>{body}</div>"))
        .collect();
    assert_eq!(
        extract(&page, PLANS).rows(&["price", "currency"]),
        bodies.map(|(_, expected)| expected)
    );
}

#[test]
fn typed_fields_are_found_by_header_label_class_or_mention() {
    let fields = "required_fields: { name: text, seats: integer, rating: number, remote: boolean, city: text }";
    let table = "<table><tr><td>City<td>Name<td>Seats<td>Rating<td>Remote
        <tr><td>Oslo<td>North<td>1,200<td>4.5<td>Yes<tr><td>Rome<td>South<td>many<td>3<td>✗</table>";
    let card = |name, seats, rating, remote, city| {
        format!(
            "<li><b>{name}</b><p>{seats} seats</p><dl><dt>Rating<dd>{rating}</dl><p>Remote: {remote}</p><i class=job-city>{city}</i></li>"
        )
    };
    let cards = format!(
        "<ul>{}{}</ul>",
        card("North", "1,200", "4.5", "yes", "Oslo"),
        card("South", "many", "3", "no", "Rome")
    );
    for page in [table, &cards] {
        let rows = extract(page, fields).rows(&["name", "seats", "rating", "remote", "city"]);
        assert_eq!(
            rows,
            ["North | 1200 | 4.5 | true | Oslo", "South | null | 3 | false | Rome | incomplete"]
        );
    }
}

#[test]
fn a_heading_that_every_card_has_is_no_name() {
    let page = |name: &str| {
        [5, 9]
            .map(|price| {
                format!(
                    "<div><p>{}</p><p>${price}</p><h4>Features</h4></div>",
                    name.replace('N', &price.to_string())
                )
            })
            .concat()
    };
    assert_eq!(extract(&page("<b>Tier N</b>"), PLANS).rows(&["plan"]), ["Tier 5", "Tier 9"]);
    assert_eq!(extract(&page(""), PLANS).rows(&["plan"]), ["null | incomplete"; 2]);
}

#[test]
fn each_period_has_its_own_column() {
    let page = "<table><tr><th>Plan<th>Monthly<th>Yearly<tr><td>Solo<td>£9<td>£90<tr><td>Team<td>£19<td>£190</table>";
    let both = extract(page, "required_fields: [plan, monthly_price, annual_price]");
    assert_eq!(both.rows(&["monthly_price", "annual_price"]), ["9 | 90", "19 | 190"]);
    let annual = extract(page, &format!("{PLANS}\nrequired_state: {{ billing_period: yearly }}"));
    assert_eq!(annual.prices(), ["Solo | 90 | GBP", "Team | 190 | GBP"]);
}

#[test]
fn a_lone_product_is_not_its_related_items() {
    let page = "<main><h1>Kettle</h1><p style='font-size: 28px'>49,90 €</p><ul><li>Steel<li>Two litres</ul></main>
        <section><h2>You may also like</h2><ul><li><b>Mug</b> 5 €<li><b>Pot</b> 9 €<li><b>Tea</b> 3 €</ul></section>";
    let terms = "required_fields: [name, price]\noptional_fields: [features]";
    let ran = extract(page, terms);
    assert_eq!(ran.rows(&["name", "price"]), ["Kettle | 49.9"]);
    assert_eq!(ran.found.records[0].values["features"], json!(["Steel", "Two litres"]));
    assert_eq!(
        extract(page, &format!("{terms}\nwithin: You may also like")).rows(&["name"]),
        ["Mug", "Pot", "Tea"]
    );
}

#[test]
fn cards_in_a_frame_of_another_site_are_read_and_pictured() {
    let cards = serve(
        Site::new().page("/", "<div><h3>Solo</h3><p>$5</p></div><div><h3>Team</h3><p>$9</p></div>"),
    );
    let page = format!(
        "<div style='height: 1500px'>Plans</div><iframe height=400 src={}></iframe>",
        cards.cross_site_url("/")
    );
    assert_eq!(extract(&page, PLANS).prices(), ["Solo | 5 | USD", "Team | 9 | USD"]);
}

#[test]
fn a_page_with_no_record_fails() {
    let ran = extract("<h1>Welcome</h1><p>Nothing is for sale.</p>", PLANS);
    assert_eq!((ran.report.status, ran.found.list.complete), (Status::Failed, false));
}
