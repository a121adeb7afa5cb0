//! `unchanged`.

use surefoot_testkit::Site;

use crate::run::Run;

const STAGING: &str = "unchanged: { row: Staging }";
const LIST: &str = "<table><tr><td>Dock<td id=dock>Active<td>
    <tr id=row><td>Staging<td id=staging>Active<td><input type=checkbox id=lock aria-label=Locked></table>
    <button onclick=\"$('dock').textContent = 'Paused'; hit('pause')\">Pause Dock</button>
    <button onclick=\"$('staging').textContent = 'Paused'\">Pause all</button>
    <button onclick=\"$('lock').checked = true\">Lock all</button>
    <button onclick=\"$('row').remove()\">Delete all</button>";

#[tokio::test]
async fn a_change_to_its_text_its_fields_or_its_existence_is_seen() {
    for (button, observed) in [
        ("Pause all", "and is \"Staging Paused"),
        ("Lock all", "[Locked: true]"),
        ("Delete all", "nothing"),
    ] {
        let mut run = Run::start(Site::new().page("/", LIST), &[STAGING]).await;
        run.click("Pause Dock").await;
        run.holds(STAGING).await;
        run.click(button).await;
        run.fails(STAGING, observed).await;
    }
}

#[tokio::test]
async fn the_first_sight_may_come_on_a_later_page() {
    let site = Site::new().page("/", "<a href=/list>List</a>").page("/list", LIST);
    let mut run = Run::start(site, &[STAGING]).await;
    run.click("List").await;
    run.click("Pause Dock").await;
    run.holds("unchanged: { row: Staging }, after: reload").await;
}

#[tokio::test]
async fn a_scope_is_not_compared_with_itself() {
    let form = "<form method=post action=/list><button>Save</button></form>";
    let mut run = Run::start(Site::new().page("/", form).page("/list", LIST), &[STAGING]).await;
    run.click("Save").await;
    run.fails(STAGING, "nothing to compare with").await;
}
