//! The evidence for checks: only what a person could see, and only from the scope that was named.

use surefoot_browser::{Page, ReadError};
use surefoot_domain::check::Scope;

use super::change::VIRTUAL_LIST;
use super::show;
use crate::support::control;

fn row(text: &str) -> Scope {
    Scope::Row(text.into())
}

fn region(label: &str) -> Scope {
    Scope::Region(label.into())
}

fn css(selector: &str) -> Scope {
    Scope::Css(selector.into())
}

async fn text(page: &Page, scope: Scope) -> Result<String, ReadError> {
    Ok(page.read(Some(&scope)).await?.written)
}

#[tokio::test]
async fn text_that_nobody_can_see_is_not_read() {
    let (page, _server) = show(
        r#"<p>Seen</p><p hidden>no</p><p style="visibility: hidden">no <b style="visibility: visible">Again</b></p>
        <div style="opacity: 0"><p>no</p><iframe srcdoc="no"></iframe></div><p style="color: transparent">no</p>
        <p style="font-size: 0">no</p><p style="position: absolute; left: -999px">no</p>
        <p style="position: absolute; width: 1px; height: 1px; overflow: hidden">no</p>
        <div style="max-height: 0; overflow: hidden"><p>no</p><p style="position: fixed; bottom: 0">Escaped</p></div>
        <p style="transform: scale(0)">no</p><p style="clip-path: inset(100%)">no</p><p style="text-indent: -9999px">no</p>
        <p style="position: fixed; top: 0; left: 100%">no</p><p hidden="until-found">no</p><dialog>no</dialog>
        <details><summary>Summary</summary>no</details><canvas>no</canvas><noscript>no</noscript>
        <input value="no" placeholder="no"><textarea>no</textarea><select><option>no</select>
        <div contenteditable><p>no</p></div><div role="textbox">no</div><p style="margin-top: 3000px">Far below</p>"#,
    )
    .await;
    let reading = page.read(None).await.unwrap();
    assert_eq!(reading.written, "Seen\nAgain\nEscaped\nSummary\nFar below");
    assert!(reading.complete);
}

#[tokio::test]
async fn text_is_read_as_written_and_as_shown_in_any_frame_or_root() {
    let (page, _server) = show(
        r#"<style>b::before { content: "$" }</style><p style="text-transform: uppercase">Total <b>5</b></p>
        <iframe srcdoc="<p>Framed"></iframe><div><template shadowrootmode="closed"><p>Sealed</p></template></div>
        <p>Cart<span style="margin-left: 6px">1</span>, un<i>broken</i></p>"#,
    )
    .await;
    let reading = page.read(None).await.unwrap();
    assert_eq!(reading.written, "Total 5\nFramed\nSealed\nCart 1, unbroken");
    assert_eq!(reading.shown, "TOTAL $5\nFramed\nSealed\nCart 1, unbroken");
    assert_eq!(page.count(&css("p"), None).await.unwrap().matches, 4);
}

#[tokio::test]
async fn a_scope_names_exactly_one_part() {
    let (page, _server) = show(
        r#"<h2>Servers</h2><table><tr><td>Staging<td><b>Active</b> now<td><input aria-label="Note">
          <tr><td>Staging EU<td>Paused<tr><td>Dock 10<td>Paused<tr hidden><td>Dock 1<td>Active</table>
        <h2>Archive</h2><ul id="archive"></ul><input aria-label="Filter">"#,
    )
    .await;
    assert_eq!(text(&page, row("Staging")).await.unwrap(), "Staging\nActive now");
    assert_eq!(text(&page, row("Paused")).await, Err(ReadError::Ambiguous { matches: 2 }));
    assert_eq!(text(&page, row("Dock 1")).await, Err(ReadError::NoMatch));
    assert_eq!(text(&page, region("Archive")).await.unwrap(), "Archive");
    assert_eq!(text(&page, region("Billing")).await, Err(ReadError::NoMatch));
    assert_eq!(text(&page, css("td b")).await.unwrap(), "Active");
    assert_eq!(text(&page, css("#archive")).await.unwrap(), "");
    assert_eq!(text(&page, css("h2")).await, Err(ReadError::Ambiguous { matches: 2 }));
    assert_eq!(text(&page, css("h2[")).await, Err(ReadError::BadSelector));

    let count =
        async |of, within: Option<Scope>| page.count(&of, within.as_ref()).await.unwrap().matches;
    assert_eq!(count(css("tr"), None).await, 3);
    assert_eq!(count(row("Staging"), None).await, 2);
    assert_eq!(count(css("td"), Some(row("Dock 10"))).await, 2);
    assert_eq!(count(css("tr"), Some(region("Archive"))).await, 0);
    let inside = page.read(Some(&region("Servers"))).await.unwrap().controls;
    assert_eq!(inside, [control(&page.observe().await.unwrap(), "Note").id]);
}

#[tokio::test]
async fn the_cells_of_a_row_of_divs_are_not_rows_themselves() {
    let line = |name, state| {
        format!(
            r#"<div class="line" style="display: flex"><div class="cell"><p>{name}</p><p>Mail</p></div>
            <div class="cell"><p>{state}</p><p>Today</p></div></div>"#
        )
    };
    let (page, _server) = show(&(line("Ada", "Active") + &line("Bo", "Paused"))).await;
    assert_eq!(text(&page, row("Ada")).await.unwrap(), "Ada\nMail\nActive\nToday");
}

#[tokio::test]
async fn a_virtual_list_is_not_read_to_its_end() {
    let rows = r#"<div style="height: 40px">Row</div>"#.repeat(25);
    for (list, complete) in [
        (VIRTUAL_LIST.to_owned(), false),
        (format!(r#"<div style="height: 40000px">{rows}</div>"#), false),
        (
            format!(
                r#"<div style="height: 300px; overflow: auto"><div>{rows}<div style="height: 9000px"></div></div></div>"#
            ),
            false,
        ),
        (r#"<table aria-rowcount="90"><tr><td>Row</table>"#.to_owned(), false),
        (format!(r#"<div style="height: 300px; overflow: auto">{rows}</div>"#), true),
        (
            format!(
                r#"<div style="display: flex"><nav>{rows}</nav><p style="height: 9000px">Long</p></div>"#
            ),
            true,
        ),
    ] {
        let (page, _server) = show(&format!(r#"<p id="top">Rows</p>{list}"#)).await;
        assert_eq!(page.read(None).await.unwrap().complete, complete, "{list}");
        assert_eq!(page.count(&row("Row 900"), None).await.unwrap().complete, complete, "{list}");
        assert!(page.read(Some(&css("#top"))).await.unwrap().complete);
    }
}
