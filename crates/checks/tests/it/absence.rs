//! Ways in which a negative check could hold for the wrong reason.

use std::time::Duration;

use surefoot_testkit::Site;
use surefoot_testkit::axum::http::StatusCode;
use surefoot_testkit::axum::response::Html;
use surefoot_testkit::axum::routing::any;

use crate::run::Run;

const NEGATIVES: [&str; 3] =
    ["no_text: Apollo", "{ count: { css: li }, equals: 0 }", "request: { method: POST, times: 0 }"];
const LIST: &str = "<h1>Projects</h1><ul id=l></ul><script>
    fetch('/data').then((r) => { if (r.ok) $('l').innerHTML = '<li>Apollo' })</script>";

fn refusing(status: StatusCode) -> Site {
    Site::new().route("/", any(move || async move { (status, Html("<h1>Sorry</h1>")) }))
}

#[tokio::test]
async fn an_absence_from_a_sound_page_holds() {
    let run =
        Run::on("<h1>Projects</h1><h2>Loading dock</h2><script>fetch('/optional')</script>").await;
    for check in NEGATIVES {
        run.holds(check).await;
    }
}

#[tokio::test]
async fn an_error_page_a_blank_page_and_lost_data_prove_no_absence() {
    for (site, observed) in [
        (refusing(StatusCode::NOT_FOUND), "the page was answered 404"),
        (Site::new().page("/", "<div id=app></div>"), "the page is blank"),
        (Site::new().page("/", LIST).answer("/data", 500, Duration::ZERO), "GET /data → 500"),
    ] {
        let run = Run::start(site, &[]).await;
        for check in NEGATIVES {
            run.fails(check, observed).await;
        }
    }
}

#[tokio::test]
async fn an_error_that_the_scenario_expects_is_not_held_against_the_page() {
    let expected = "request: { path: /, status: 403 }";
    Run::start(refusing(StatusCode::FORBIDDEN), &[expected]).await.holds("no_text: Apollo").await;
}

#[tokio::test]
async fn slow_data_is_waited_for() {
    let site = Site::new().page("/", LIST).answer("/data", 200, Duration::from_secs(5));
    Run::start(site, &[]).await.fails("no_text: Apollo", "it is there").await;
}

#[tokio::test]
async fn a_late_error_is_waited_for() {
    let mut run = Run::on(
        "<button onclick=\"setTimeout(() => $('s').textContent = 'Error', 2500)\">Save</button><p id=s>",
    )
    .await;
    run.click("Save").await;
    run.fails("no_text: Error", "it is there").await;
}

#[tokio::test]
async fn a_page_that_says_it_is_loading_is_waited_for() {
    for notice in ["Loading projects…", "Loading"] {
        let script = "<script>setTimeout(() => $('s').textContent = 'Apollo', 4000)</script>";
        let run = Run::on(&format!("<p id=s>{notice}</p>{script}")).await;
        run.fails("no_text: Apollo", "it is there").await;
    }
}

#[tokio::test]
async fn a_count_does_not_hold_half_way() {
    let mut run = Run::on(
        "<ul id=l></ul><button onclick='add(); setTimeout(add, 2500)'>Add</button>
         <script>const add = () => $('l').innerHTML += '<li>Row'</script>",
    )
    .await;
    run.click("Add").await;
    run.fails("{ count: { css: li }, equals: 1 }", "2 of them").await;
}

#[tokio::test]
async fn a_row_is_not_absent_for_being_outside_a_virtual_list() {
    let run = Run::on(
        "<h1>Rows</h1><div id=pane style='height: 300px; overflow: auto'>
         <div id=rows style='height: 20000px; position: relative'></div></div><script>
         const draw = () => {
           const first = Math.floor($('pane').scrollTop / 20);
           $('rows').innerHTML = Array.from({ length: 15 }, (_, n) => first + n).map((n) =>
             `<div class=row style='position: absolute; top: ${n * 20}px'>Row ${n}</div>`).join('');
         };
         $('pane').onscroll = draw; draw();</script>",
    )
    .await;
    run.holds("text: Row 3").await;
    run.holds("{ no_text: Row 900, in: { css: h1 } }").await;
    for check in [
        "no_text: Row 900",
        "{ no_text: Row 900, in: { css: '#pane' } }",
        "{ count: { row: Row 900 }, equals: 0 }",
        "{ count: { css: .row }, equals: 15 }",
    ] {
        run.fails(check, "").await;
    }
}

/// A list that gains 40 rows each time its end is seen, `batches` times in all.
fn growing_list(style: &str, batches: &str) -> String {
    format!(
        "<div style='{style}'><ul id=l></ul><p id=end>End</p></div><script>
         let [row, batch] = [0, 0];
         const more = () => {{ for (let n = 0; n < 40; n++) $('l').insertAdjacentHTML('beforeend', `<li style='height: 30px'>Row ${{++row}}`) }};
         more();
         new IntersectionObserver(([end]) => end.isIntersecting && ++batch < {batches} && fetch('/more').then(more))
           .observe($('end'))</script>"
    )
}

#[tokio::test]
async fn a_list_that_grows_as_it_is_scrolled_is_read_to_its_end() {
    for style in ["", "height: 300px; overflow: auto"] {
        let run = Run::on(&growing_list(style, "3")).await;
        run.fails("no_text: Row 110", "it is there").await;
        run.holds("no_text: Row 121").await;
        assert_eq!(run.page.observe().await.unwrap().scroll.top, 0.0);
    }
}

#[tokio::test]
async fn an_endless_list_proves_no_absence() {
    let endless = growing_list("", "Infinity");
    Run::on(&endless).await.fails("{ count: { row: Apollo }, equals: 0 }", "still grew").await;
}

#[tokio::test]
async fn a_page_that_never_idles_still_comes_to_rest() {
    let run = Run::on(
        "<p id=clock>0</p><script>
         setInterval(() => { $('clock').textContent = Date.now(); fetch('/poll') }, 200)</script>",
    )
    .await;
    run.holds("no_text: Error").await;
}
