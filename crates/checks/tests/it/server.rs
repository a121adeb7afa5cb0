//! `request`, `http` and `download`.

use std::time::Duration;

use surefoot_checks::expects;
use surefoot_domain::scenario::parse_check;
use surefoot_testkit::Site;
use surefoot_testkit::axum::http::HeaderMap;
use surefoot_testkit::axum::response::Redirect;
use surefoot_testkit::axum::routing::get;

use crate::run::Run;

#[tokio::test]
async fn each_part_of_a_request_counts() {
    let mut run = Run::on(
        r#"<button onclick="fetch('/items/7?v=2', { method: 'PATCH', body: JSON.stringify({ name: 'A &quot;b&quot;' }) });
           hit('form', new URLSearchParams({ to: 'Zoë & co' }))">Save</button>"#,
    )
    .await;
    run.click("Save").await;
    for parts in [
        "method: PATCH, path: /items/*, status: 2xx, times: 1",
        "path: '/items/7?v=2', status: 200",
        r#"method: patch, body_contains: 'A "b"'"#,
        "path: /hit/form, body_contains: Zoë & co",
        "method: DELETE, times: 0",
    ] {
        run.holds(&format!("request: {{ {parts} }}")).await;
    }
    for parts in [
        "method: PUT, path: /items/*",
        "path: /items",
        "path: '/items/7?v=3'",
        "path: /items/*, status: 201",
        "path: /items/*, body_contains: Zoë",
        "path: /items/*, times: 2",
        "path: /items/*, times: 0",
    ] {
        run.fails(&format!("request: {{ {parts} }}"), "PATCH /items/7 → 200").await;
    }
    run.first_request = run.page.requests().len();
    run.fails("request: { method: PATCH }", "no such request").await;
}

#[tokio::test]
async fn a_late_second_request_is_counted() {
    let mut run =
        Run::on("<button onclick=\"hit('pay'); setTimeout(() => hit('pay'), 2500)\">Pay</button>")
            .await;
    run.click("Pay").await;
    run.fails("request: { path: /hit/pay, times: 1 }", "2 requests").await;
    assert_eq!(run.server.hits(), ["pay", "pay"]);
}

#[tokio::test]
async fn a_page_that_a_check_opened_is_no_request_of_the_route() {
    let run = Run::start(Site::new().page("/", "Home").page("/report", "Report"), &[]).await;
    run.holds("text: Report, after: { open: /report }").await;
    run.fails("request: { path: /report }", "no such request").await;
}

#[tokio::test]
async fn only_a_check_with_that_status_expects_an_error() {
    let site = Site::new().page("/", "<button onclick=\"hit('save')\">Save</button>");
    let mut run = Run::start(site.answer("/hit/save", 422, Duration::from_millis(300)), &[]).await;
    run.click("Save").await;
    run.holds("request: { path: /hit/save, status: 4xx }").await;
    run.fails("request: { path: /hit/save, status: 2xx }", "422").await;
    let sent = run.page.requests().into_iter().find(|sent| sent.may_write()).unwrap();
    for (parts, is_expected) in [
        ("path: /hit/save, status: 422", true),
        ("path: /hit/save", false),
        ("path: /other, status: 422", false),
        ("status: 422, times: 0", false),
    ] {
        let check = parse_check(&format!("request: {{ {parts} }}")).unwrap();
        assert_eq!(expects(&check, &sent, &run.values), is_expected, "{parts}");
    }
}

#[tokio::test]
async fn http_asks_the_server_with_the_runs_cookies() {
    let cart = |headers: HeaderMap| async move {
        let cookie = headers["cookie"].to_str().unwrap().to_owned();
        format!(
            r#"{{"who":"{cookie}","count":10,"id":9007199254740993,"paid":false,"tags":["caf\u00e9"]}}"#
        )
    };
    let site = Site::new()
        .page("/", "Shop <script>document.cookie = 'user=ada'</script>")
        .route("/cart", get(cart));
    let run = Run::start(site, &[]).await;
    for parts in [
        "status: 200, contains: user=ada",
        "contains: café",
        "json: /count, equals: 10.0",
        "json: /paid, equals: false",
        "json: /tags, equals: [café]",
    ] {
        run.holds(&format!("http: {{ url: /cart, {parts} }}")).await;
    }
    run.holds("http: { url: /gone, status: 404 }").await;
    for (parts, observed) in [
        ("status: 201", "answered 200"),
        ("contains: user=bob", "user=ada"),
        ("json: /count, equals: 1", "/count is 10"),
        ("json: /id, equals: 9007199254740992", "9007199254740993"),
        ("json: /missing, equals: null", "there is no /missing"),
        ("json: /tags, equals: []", "café"),
    ] {
        run.fails(&format!("http: {{ url: /cart, {parts} }}"), observed).await;
    }
    run.fails("http: { url: /gone }", "answered 404").await;
}

#[tokio::test]
async fn http_stays_within_the_origins_and_takes_no_sign_in_page_for_an_answer() {
    let site = Site::new()
        .page("/", "Sign in")
        .route("/private", get(|| async { Redirect::to("/") }))
        .route("/items", get(|| async { Redirect::permanent("/items/") }))
        .page("/items/", "Apollo");
    let run = Run::start(site, &[]).await;
    run.holds("http: { url: /items, status: 200, contains: Apollo }").await;
    run.fails("http: { url: /private, status: 200 }", "redirect").await;
    let elsewhere = run.server.cross_site_url("/outside");
    run.fails(&format!("http: {{ url: '{elsewhere}', status: 404 }}"), "policy.origins").await;
    assert!(run.server.requests_to("/outside").is_empty());
}

#[tokio::test]
async fn a_download_needs_its_name_and_its_content_in_one_file() {
    let file = |name: &'static str, body: &'static str| {
        get(move || async move {
            ([("content-disposition", format!("attachment; filename={name}"))], body)
        })
    };
    let site = Site::new()
        .page("/", "<a href=/orders>Orders</a> <a href=/notes>Notes</a>")
        .route("/orders", file("orders.csv", "\u{FEFF}id,total\r\n1,12.50\r\n"))
        .route("/notes", file("notes.txt", "Call back"));
    let mut run = Run::start(site, &[]).await;
    run.click("Orders").await;
    run.click("Notes").await;
    run.holds("download: { name: '*.csv', contains: '1,12.50' }").await;
    run.holds("download: { contains: Call back }").await;
    run.fails("download: { name: '*.csv', contains: Call back }", "orders.csv reads").await;
    run.fails("download: { name: '*.pdf' }", "only orders.csv, notes.txt").await;
    run.checker.begin_route(&run.page);
    run.fails("download: { name: '*.csv' }", "nothing was downloaded").await;
}
