//! A new tab is followed, and its opener is returned to.

use surefoot_domain::action::Action;
use surefoot_testkit::Site;

use super::{act, listed};
use crate::support::{assert_shows, click, open};

#[tokio::test]
async fn a_link_opens_its_tab_once_and_the_tabs_can_be_switched_and_closed() {
    let site = Site::new()
        .page("/", "<p>Order</p><a href=/receipt target=_blank>Receipt</a>")
        .page("/receipt", "<p>Paid</p>");
    let (page, server) = open(site).await;
    let opened = click(&page, "Receipt").await;
    assert_shows(&opened.observation, "Paid");
    assert_eq!(listed(&opened.effect.requests), ["GET /receipt → 200"]);
    assert_eq!(opened.observation.status, Some(200));
    let [first, second] = [0, 1].map(|index| opened.observation.tabs[index].id);
    assert_shows(&act(&page, Action::SwitchTab { tab: first }).await.observation, "Order");
    assert_shows(&act(&page, Action::SwitchTab { tab: second }).await.observation, "Paid");
    let closed = act(&page, Action::CloseTab { tab: second }).await.observation;
    assert_shows(&closed, "Order");
    assert!(page.act(&closed, &Action::CloseTab { tab: first }).await.is_err());
    assert_eq!(server.requests_to("/receipt").len(), 1);
}

#[tokio::test]
async fn a_popup_that_signs_in_and_closes_gives_way_to_its_opener() {
    for host in ["127.0.0.1", "localhost"] {
        let home = format!(
            r#"<button onclick="window.open(`http://{host}:${{location.port}}/login`, '', 'popup')">Sign in</button>
            <p id=out></p><script>onmessage = ({{ data }}) => hit(data).then(() => $('out').textContent = 'Signed in')</script>"#
        );
        let login = r#"<button onclick="hit('allow').then(() => { opener.postMessage('token', '*'); window.close() })">Allow</button>"#;
        let (page, server) = open(Site::new().page("/", &home).page("/login", login)).await;
        assert_eq!(click(&page, "Sign in").await.observation.tabs.len(), 2);
        let back = click(&page, "Allow").await;
        assert_shows(&back.observation, "Signed in");
        assert_eq!(
            listed(&back.effect.requests),
            ["POST /hit/allow → 200", "POST /hit/token → 200"]
        );
        assert_eq!((back.observation.tabs.len(), server.requests_to("/login").len()), (1, 1));
    }
}

#[tokio::test]
async fn a_tab_that_its_opener_writes_is_kept() {
    let html = r#"<button onclick="window.open().document.write('<p>Preview</p>')">Print</button>"#;
    let (page, _server) = open(Site::new().page("/", html)).await;
    assert_shows(&click(&page, "Print").await.observation, "Preview");
}
