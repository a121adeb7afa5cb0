//! The Rust API.

use surefoot::{Error, Event, Options, Scenario, Status};
use surefoot_testkit::Site;

use crate::project::{Project, SAVE, SAVE_PAGE};

fn load(yaml: &str) -> Result<Scenario, Error> {
    Scenario::load(Project::new().with("a.yaml", yaml).path("a.yaml"))
}

#[tokio::test]
async fn a_run_can_be_followed_to_its_verdict() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let mut run = load(SAVE).unwrap().start(&Options::new().base_url(server.url(""))).unwrap();
    assert_eq!(run.next_event().await, Some(Event::StepStarted("Click Save".into())));
    assert!(
        matches!(run.next_event().await, Some(Event::Acted(action)) if action.contains("Save"))
    );
    assert!(
        matches!(run.next_event().await, Some(Event::OutcomeChecked(outcome)) if outcome.passed)
    );
    assert_eq!(run.next_event().await, None);
    assert_eq!(run.finish().await.unwrap().status(), Status::Passed);
    assert_eq!(server.hits(), ["save"]);
}

#[tokio::test]
async fn a_cancelled_run_is_an_error() {
    let server = Site::new().page("/", SAVE_PAGE).serve().await;
    let run = load(SAVE).unwrap().start(&Options::new().base_url(server.url(""))).unwrap();
    run.cancel();
    let report = run.finish().await.unwrap();
    assert_eq!((report.status(), report.reason()), (Status::Error, "interrupted"));
    assert!(server.log().is_empty());
}

#[test]
fn an_invalid_file_names_its_line() {
    let error = load(&SAVE.replace("text:", "txet:")).unwrap_err();
    assert!(matches!(&error, Error::Invalid(message) if message.contains("a.yaml:6:")), "{error}");
}
