//! A login survives the move to a fresh context, wherever the app keeps its token.

use surefoot_browser::{BrowserError, PageOptions, StorageState};
use surefoot_testkit::Site;

use crate::support::{await_text, click, launch, visit};

const APP: &str = r#"<button onclick=signIn()>Sign in</button>
    <button onclick="sessionStorage.clear(); location.reload()">Forget</button><p id=out></p><script>
    const result = (request) => new Promise((resolve) => request.onsuccess = () => resolve(request.result));
    async function tokens() {
      const opening = indexedDB.open('auth', 3);
      opening.onupgradeneeded = () => opening.result.createObjectStore('tokens', { keyPath: 'id' }).createIndex('user', 'user');
      return (await result(opening)).transaction('tokens', 'readwrite').objectStore('tokens');
    }
    async function signIn() {
      document.cookie = 'token=c'; localStorage.token = 'l'; sessionStorage.token = 's';
      await result((await tokens()).put({ id: 1, user: 'ann', at: new Date(5), key: new Uint8Array([7]), roles: new Set(['r']) }));
      show();
    }
    async function show() {
      const row = await result((await tokens()).index('user').get('ann'));
      const stored = row && [row.at.getTime(), row.key[0], row.roles.has('r')];
      $('out').textContent = 'Has ' + [document.cookie, localStorage.token, sessionStorage.token, stored].join('|');
    }
    show()</script>"#;

#[tokio::test]
async fn cookies_and_all_three_stores_move_to_a_fresh_context() {
    let (server, browser) = (Site::new().page("/", APP).serve().await, launch().await);
    let first = browser.new_page(PageOptions::default()).await.unwrap();
    visit(&first, &server.url("/")).await;
    await_text(&first, "Has |||").await;
    click(&first, "Sign in").await;
    await_text(&first, "Has token=c|l|s|5,7,true").await;
    let saved = serde_json::to_string(&first.storage_state().await.unwrap()).unwrap();
    let state: StorageState = serde_json::from_str(&saved).unwrap();

    let second = browser.new_page(PageOptions::default()).await.unwrap();
    second.restore_storage(&state).await.unwrap();
    assert_eq!(second.storage_state().await.unwrap(), state);
    assert_eq!(server.log().len(), 1);
    visit(&second, &server.url("/")).await;
    await_text(&second, "Has token=c|l|s|5,7,true").await;
    click(&second, "Forget").await;
    await_text(&second, "Has token=c|l||5,7,true").await;
}

#[tokio::test]
async fn a_state_of_another_version_is_refused() {
    let page = launch().await.new_page(PageOptions::default()).await.unwrap();
    let state = serde_json::from_str(r#"{ "version": 2 }"#).unwrap();
    let refusal = BrowserError::StateVersion { found: 2, supported: 1 };
    assert_eq!(page.restore_storage(&state).await, Err(refusal));
}
