//! An alert is acknowledged and reported. Any other dialog waits for its answer.

use surefoot_browser::ActError;
use surefoot_domain::action::{Action, Refusal, Typed};
use surefoot_domain::observation::{Dialog, DialogKind};
use surefoot_testkit::Site;

use super::{act, listed};
use crate::support::{assert_shows, click, launch, open, visit};

fn dialog(kind: DialogKind, message: &str) -> Dialog {
    Dialog { kind, message: message.to_owned() }
}

fn answer(accept: bool) -> Action {
    Action::AnswerDialog { accept, text: None }
}

#[tokio::test]
async fn an_alert_on_load_is_reported_and_hangs_nothing() {
    let server = Site::new().page("/", "<script>alert('Welcome')</script><p>In</p>").serve().await;
    let page = launch().await.new_page(Default::default()).await.unwrap();
    let opened = visit(&page, &server.url("/")).await;
    assert_eq!(opened.effect.dialogs, [dialog(DialogKind::Alert, "Welcome")]);
    assert_shows(&opened.observation, "In");
}

#[tokio::test]
async fn a_confirm_deletes_only_when_accepted() {
    let html = r#"<button onclick="confirm('Delete it?') && hit('delete')">Delete</button>"#;
    let (page, server) = open(Site::new().page("/", html)).await;
    let asked = click(&page, "Delete").await;
    assert_eq!(asked.observation.dialog, Some(dialog(DialogKind::Confirm, "Delete it?")));
    let refusal = Refusal::DialogOpen { message: "Delete it?".into() };
    assert_eq!(page.act(&asked.observation, &Action::Reload).await.err(), Some(refusal.into()));
    assert_eq!(act(&page, answer(false)).await.observation.dialog, None);
    assert_eq!(server.hits(), [""; 0]);

    let asked = click(&page, "Delete").await.effect;
    let answered = act(&page, answer(true)).await.effect;
    assert_eq!(answered.action, asked.action);
    assert_eq!(listed(&answered.requests), ["POST /hit/delete → 200"]);
    let again = page.act(&page.observe().await.unwrap(), &answer(true)).await;
    assert!(matches!(again, Err(ActError::Refused(Refusal::Unsuitable { .. }))));
}

#[tokio::test]
async fn a_prompt_takes_text_or_keeps_its_own() {
    let html = r#"<button onclick="hit(prompt('New name?', 'old'))">Rename</button>"#;
    let (page, server) = open(Site::new().page("/", html)).await;
    for text in [Some(Typed::Plain("new".into())), None] {
        let asked = click(&page, "Rename").await.effect;
        assert_eq!(asked.dialogs, [dialog(DialogKind::Prompt, "New name?")]);
        act(&page, Action::AnswerDialog { accept: true, text }).await;
    }
    assert_eq!(server.hits(), ["new", "old"]);
}

#[tokio::test]
async fn a_page_that_asks_before_it_is_left_is_left_only_when_accepted() {
    let html = "<a href=/next>Leave</a><button>Edit</button><script>onbeforeunload = (event) => event.preventDefault()</script>";
    for by_link in [true, false] {
        let (page, server) = open(Site::new().page("/", html).page("/next", "<p>Next</p>")).await;
        click(&page, "Edit").await;
        for accept in [false, true] {
            let asked = if by_link {
                click(&page, "Leave").await
            } else {
                visit(&page, &server.url("/next")).await
            };
            assert_eq!(asked.observation.dialog.map(|it| it.kind), Some(DialogKind::BeforeUnload));
            let answered = act(&page, answer(accept)).await;
            assert_eq!(answered.observation.url.ends_with("/next"), accept);
            assert_eq!(server.requests_to("/next").len(), usize::from(accept));
        }
    }
}
