//! Starting, attaching to and ending a browser.

use surefoot_testkit::Site;

use crate::support::open;

#[tokio::test]
async fn half_an_emoji_becomes_a_replacement_character() {
    let html = r"<script>document.title = 'a\ud83d'</script>";
    let (page, _server) = open(Site::new().page("/", html)).await;
    assert_eq!(page.observe().await.unwrap().title, "a\u{fffd}");
}
