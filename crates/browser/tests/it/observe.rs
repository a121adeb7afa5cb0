//! What is seen of a page, and what checks read of it.

mod change;
mod controls;
mod nesting;
mod read;
mod secrets;
mod structure;

use surefoot_browser::Page;
use surefoot_domain::observation::{ContainerKind, Control, Observation};
use surefoot_testkit::{Server, Site};

use crate::support::open;

async fn show(body: &str) -> (Page, Server) {
    open(Site::new().page("/", body)).await
}

async fn see(body: &str) -> Observation {
    let (page, _server) = show(body).await;
    page.observe().await.expect("an observation")
}

fn listing(seen: &Observation) -> Vec<String> {
    seen.controls.iter().map(Control::to_string).collect()
}

fn lines(seen: &Observation) -> Vec<&str> {
    seen.texts.iter().map(|line| line.text.as_str()).collect()
}

/// Each container of the kind, as `label: line | line`.
fn containers(seen: &Observation, kind: ContainerKind) -> Vec<String> {
    let lines = lines(seen);
    let found = seen.containers.iter().filter(|container| container.kind == kind);
    found
        .map(|it| {
            format!(
                "{}: {}",
                it.label,
                lines[it.first_line as usize..it.end_line as usize].join(" | ")
            )
        })
        .collect()
}
