//! No secret leaves the page in what is seen of it.

use surefoot_domain::check::Scope;
use surefoot_domain::observation::FieldValue;

use super::show;
use crate::support::{click, control};

#[tokio::test]
async fn a_password_is_only_filled_even_once_it_is_shown() {
    let (page, _server) = show(
        r#"<input id="p" type="password" aria-label="Password" value="prefilled-77">
        <input type="password" aria-label="Again"><button aria-labelledby="p" onclick="$('p').type = 'text'" title="Show"></button>"#,
    )
    .await;
    let seen = page.observe().await.unwrap();
    let seen = click(&page, seen.controls[2].label()).await.observation;
    assert_eq!(seen.controls[0].value, Some(FieldValue::Secret { filled: true }));
    assert_eq!(control(&seen, "Again").value, Some(FieldValue::Secret { filled: false }));
    assert!(!format!("{seen:?}").contains("prefilled"));
}

#[tokio::test]
async fn a_secret_is_removed_wherever_the_page_echoes_it() {
    let (page, _server) = show(
        r#"<title>tiger-Lily</title><section aria-label="tiger-Lily" class="tiger-Lily">
        <h2 style="text-transform: uppercase">Wrong: <b>tiger-</b>Lily</h2><input aria-label="Echo" value="my tiger-Lily">
        <a href="/?p=tiger-Lily" id="tiger-Lily" title="tiger-Lily">Retry</a><select><option>tiger-Lily</select>
        <button hidden>tiger-Lily</button></section>"#,
    )
    .await;
    page.hide_secret("tiger-Lily");
    let seen = page.observe().await.unwrap();
    assert_eq!(control(&seen, "Echo").value, Some(FieldValue::Secret { filled: true }));
    let concealed = page.concealed(&seen).await.unwrap();
    let readings = (page.read(None).await, page.read(Some(&Scope::Css("h2".into()))).await);
    let all = format!("{seen:?} {concealed:?} {readings:?}").to_lowercase();
    assert!(all.contains("wrong: [secret]") && !all.contains("tiger"), "{all}");
}
