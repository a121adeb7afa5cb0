//! `text`, `url`, `title`, `count` and scopes.

use surefoot_domain::values::Value;
use surefoot_testkit::Site;

use crate::run::Run;

pub const TABLE: &str = "<h1>Environments</h1><table><thead><tr><th>Name<th>State<tbody>
    <tr><td>Staging<td>Active <tr><td>Dock<td>Inactive <tr><td>Test 1<td>Paused
    <tr><td>Test 2<td>Paused <tr hidden><td>Old<td>Active</table>
    <section><h2>Billing</h2><p>Total: 12.50</p><ul><li>Seat<li>Disk</ul></section>
    <section><h2>Usage</h2><p>Total: 7</p><ul><li>Calls</ul></section>";

#[tokio::test]
async fn text_is_matched_as_a_person_reads_it() {
    let run = Run::on(
        "<p>Cart: <b>1</b>0</p><p style='text-transform: uppercase'>Order placed</p>
         <p>Cafe\u{301}&nbsp;\n au lait</p><div>Left</div><div>Right</div>",
    )
    .await;
    for text in ["Cart: 10", "Order placed", "ORDER PLACED", "Café au lait", "Left Right"] {
        run.holds(&format!("text: {text}")).await;
    }
    run.holds(r"text: { matches: '^Cart: \d\d$' }").await;
    run.holds("no_text: Cart: 1").await;
    run.fails("text: Cart: 1", r#"the nearest text is "Cart: 10""#).await;
    run.fails("text: order placed", "ORDER PLACED").await;
    run.fails("text: LeftRight", "").await;
    run.fails(r"text: { matches: 'Cart: \d{3}' }", "").await;
    run.fails("no_text: Order placed", "it is there").await;
}

#[tokio::test]
async fn text_that_nobody_sees_does_not_count() {
    let hidden = [
        "<p hidden>{}</p>",
        "<p style='visibility: hidden'>{}</p>",
        "<div style='opacity: 0'><p>{}</p></div>",
        "<div style='height: 0; overflow: hidden'>{}</div>",
        "<p style='font-size: 0'>{}</p>",
        "<p style='color: transparent'>{}</p>",
        "<p style='position: absolute; left: -9999px'>{}</p>",
        "<details><summary>More</summary>{}</details>",
        "<dialog>{}</dialog>",
        "<template>{}</template><script>// {}</script><noscript>{}</noscript>",
        "<input value='{}'><input placeholder='{}'><textarea>{}</textarea>",
        "<div contenteditable><p>{}</p></div>",
        "<select><option>Other<option>{}</select>",
        "<button aria-label='{}' title='{}'>x</button>",
        "<iframe hidden srcdoc='{}'></iframe><iframe style='opacity: 0' srcdoc='{}'></iframe>",
        "<div><template shadowrootmode=open>No slot</template>{}</div>",
        "<canvas>{}</canvas><svg><title>{}</title></svg>",
    ];
    let body = hidden.iter().enumerate().map(|(n, html)| html.replace("{}", &format!("Ghost {n}")));
    let run = Run::on(&body.collect::<String>()).await;
    let mut seen = Vec::new();
    for (n, html) in hidden.iter().enumerate() {
        if run.verify(&format!("text: Ghost {n}")).await.passed {
            seen.push(html);
        }
    }
    assert!(seen.is_empty(), "{seen:#?}");
    run.holds("no_text: Ghost").await;
}

#[tokio::test]
async fn typed_text_does_not_pass_for_a_new_row() {
    let mut run = Run::on(
        "<ul><li>Apollo</ul><dialog open><label>Title <input></label><button>Create</button></dialog>",
    )
    .await;
    run.fill("Title", "Gemini").await;
    run.click("Create").await;
    run.holds("field: Title, equals: Gemini").await;
    run.fails("text: Gemini", "Apollo").await;
}

#[tokio::test]
async fn frames_and_shadow_roots_are_read() {
    let site = Site::new().page("/inner", "<p>In a frame</p>").page(
        "/",
        "<div><template shadowrootmode=open>In an open root</template></div>
         <div><template shadowrootmode=closed>In a closed root</template></div>
         <iframe id=f></iframe><script>$('f').src = `http://localhost:${location.port}/inner`</script>",
    );
    let run = Run::start(site, &[]).await;
    for text in ["In a frame", "In an open root", "In a closed root"] {
        run.holds(&format!("text: {text}")).await;
        run.fails(&format!("no_text: {text}"), text).await;
    }
}

#[tokio::test]
async fn a_scope_must_match_exactly_one_thing() {
    let run = Run::on(TABLE).await;
    run.holds("{ text: Active, in: { row: Staging } }").await;
    run.holds("{ text: 'Total: 7', in: { region: Usage } }").await;
    run.holds("{ no_text: Dock, in: { css: h1 } }").await;
    run.fails("{ text: Active, in: { row: Dock } }", r#"row "Dock" reads "Dock Inactive""#).await;
    run.fails("{ text: 'Total: 7', in: { region: Billing } }", "12.50").await;
    for check in ["text: Paused", "no_text: Broken"] {
        run.fails(&format!("{check}, in: {{ row: Test }}"), "ambiguous").await;
        run.fails(&format!("{check}, in: {{ css: td }}"), "ambiguous").await;
        run.fails(&format!("{check}, in: {{ row: Old }}"), "nothing visible matches").await;
        run.fails(&format!("{check}, in: {{ region: Nowhere }}"), "nothing visible matches").await;
        run.fails(&format!("{check}, in: {{ css: 'p >' }}"), "not a valid selector").await;
    }
}

#[tokio::test]
async fn only_visible_matches_are_counted() {
    let run = Run::on(TABLE).await;
    run.holds("{ count: { css: tbody tr }, equals: 4 }").await;
    run.holds("{ count: { row: Paused }, equals: 2 }").await;
    run.holds("{ count: { row: Old }, equals: 0 }").await;
    run.holds("{ count: { css: li }, equals: 2, in: { region: Billing } }").await;
    run.fails("{ count: { css: tbody tr }, equals: 5 }", "4 of them").await;
    run.fails("{ count: { css: 'p >' }, equals: 0 }", "not a valid selector").await;
    run.fails("{ count: { css: li }, equals: 0, in: { region: Nowhere } }", "nothing visible")
        .await;
}

#[tokio::test]
async fn the_url_and_the_title_are_those_shown_now() {
    let mut run = Run::on(
        "<title>Start</title><button onclick=\"document.title = 'Results – Shop';
         history.pushState(0, '', '/caf%C3%A9?q=red+shoes')\">Go</button>",
    )
    .await;
    run.click("Go").await;
    for check in
        ["url: /café", "url: q=red shoes", "url: { matches: 'red.shoes$' }", "title: Results"]
    {
        run.holds(check).await;
    }
    run.fails("url: /cart", "/caf%C3%A9").await;
    run.fails("title: Start", "Results – Shop").await;
}

#[tokio::test]
async fn a_slow_app_is_waited_for() {
    let mut run = Run::on(
        "<button onclick=\"setTimeout(() => $('s').textContent = 'Ready', 4500)\">Export</button>
         <p id=s>Queued</p><script>setInterval(() => fetch('/poll'), 500)</script>",
    )
    .await;
    run.click("Export").await;
    run.holds("text: Ready").await;
}

#[tokio::test]
async fn a_value_that_turns_out_empty_fails_the_check() {
    let mut run = Run::on(TABLE).await;
    run.values.insert("code", Value::Plain(" ".to_owned()));
    run.fails("text: ${code}", "`text` is empty").await;
    run.fails("no_text: ${code}", "`no_text` is empty").await;
    run.fails("no_text: ${never_read}", "no value named").await;
}

#[tokio::test]
async fn words_that_spell_a_secret_are_still_found_and_never_reported() {
    let run = Run::on(
        "<p>Signed in as admin</p><p>Role: administrator</p><input aria-label=User value=admin>",
    )
    .await;
    run.page.hide_secret("admin");
    run.holds("text: Signed in as admin").await;
    run.fails("field: User, equals: other", "a secret").await;
    run.fails("text: Role: admin", "").await;
    run.fails("no_text: as admin", "Signed in as [secret]").await;
    run.fails("no_text: { matches: 'as admin$' }", "Signed in as [secret]").await;
    let report = format!("{:?}", run.verify("no_text: admin").await.expected);
    assert!(!report.contains("admin"), "{report}");
}

#[tokio::test]
async fn an_open_dialog_fails_a_check_of_the_page() {
    let mut run = Run::on("<button onclick=\"confirm('Really delete?')\">Delete</button>").await;
    assert!(run.checker.is_visible(&run.page, "Delete").await.unwrap());
    assert!(!run.checker.is_visible(&run.page, "Really").await.unwrap());
    run.click("Delete").await;
    assert!(run.checker.is_visible(&run.page, "Really").await.unwrap());
    run.fails("no_text: Apollo", "a dialog is waiting").await;
    run.fails("text: Delete, after: reload", "a dialog is waiting").await;
}
