//! What comes of an action: what is waited for, what is put down to it, and what may leave.

mod cause;
mod dialogs;
mod downloads;
mod fence;
mod gate;
mod log;
mod navigation;
mod settle;
mod tabs;

use std::time::Duration;

use surefoot_browser::{Acted, Page};
use surefoot_domain::action::Action;
use surefoot_domain::request::Request;
use surefoot_testkit::Site;
use surefoot_testkit::axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use surefoot_testkit::axum::routing::any;

const LONG: Duration = Duration::from_secs(30);

async fn act(page: &Page, action: Action) -> Acted {
    let seen = page.observe().await.expect("an observation");
    page.act(&seen, &action).await.unwrap_or_else(|error| panic!("{action:?}: {error}"))
}

fn listed(requests: &[Request]) -> Vec<String> {
    requests.iter().map(ToString::to_string).collect()
}

/// Adds `/socket`, which answers each message with all that it has received so far.
fn with_socket(site: Site) -> Site {
    async fn recite(mut socket: WebSocket) {
        let mut heard = Vec::new();
        while let Some(Ok(Message::Text(text))) = socket.recv().await {
            heard.push(text.to_string());
            socket.send(format!("heard {}", heard.join(" ")).into()).await.ok();
        }
    }
    site.route("/socket", any(async |upgrade: WebSocketUpgrade| upgrade.on_upgrade(recite)))
}
