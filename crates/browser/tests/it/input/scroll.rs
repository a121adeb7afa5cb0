//! Scrolling moves the pane that a person would expect, and says whether it did.

use surefoot_browser::PageOptions;
use surefoot_domain::action::{Action, Direction};
use surefoot_testkit::Site;

use super::Visit;
use super::frames::CROSS_SITE;

const DOWN: Action = Action::Scroll { pane: None, direction: Direction::Down };

#[tokio::test]
async fn the_page_scrolls_until_its_end() {
    let mut visit = Visit::to(r#"<body style="height: 150vh" onscroll="hit('page')">Long"#).await;
    assert!(!visit.act(Action::Scroll { pane: None, direction: Direction::Up }).await.scrolled);
    assert!(visit.act(DOWN).await.scrolled);
    assert!(!visit.act(DOWN).await.scrolled);
    visit.expect_hits(&["page"]).await;
}

#[tokio::test]
async fn a_fixed_shell_scrolls_its_main_pane_unless_another_is_named() {
    let mut visit = Visit::to(
        r#"<style>body { display: flex; height: 100vh; margin: 0; overflow: hidden } p { height: 3000px }</style>
        <nav aria-label="Side" style="width: 200px; overflow: auto" onscroll="hit('side')"><p>Folders</nav>
        <main style="flex: 1; overflow: auto" onscroll="hit('main')"><p>Mail</main>"#,
    )
    .await;
    assert!(visit.act(DOWN).await.scrolled);
    let pane = Some(visit.container("Side"));
    assert!(visit.act(Action::Scroll { pane, direction: Direction::Down }).await.scrolled);
    visit.expect_hits(&["main", "side"]).await;
}

#[tokio::test]
async fn the_main_pane_may_be_a_cross_site_frame() {
    let home =
        format!(r#"<iframe data-path="/inner" width="900" height="500"></iframe>{CROSS_SITE}"#);
    let inner = r#"<body style="height: 3000px" onscroll="hit('frame')">Long"#;
    let site = Site::new().page("/", &home).page("/inner", inner);
    let mut visit = Visit::site(site, PageOptions::default()).await;
    assert!(visit.act(DOWN).await.scrolled);
    visit.expect_hits(&["frame"]).await;
}
