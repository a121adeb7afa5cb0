//! An app with a page and a write for each name, whose answers a test can hold back.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use surefoot_testkit::axum::http::Uri;
use surefoot_testkit::axum::response::Html;
use surefoot_testkit::axum::routing::any;
use surefoot_testkit::{Server, Site};
use tokio_util::sync::CancellationToken;

use crate::processes::until;

const PAGE: &str = r#"<!doctype html><h1>Notes</h1><p id="state">Draft</p>
<button onclick="send()">Save</button> <button onclick="send()">Place order</button>
<a href="/page/next">Next</a>
<script>
  async function send() {
    await fetch(location.pathname.replace("page", "write"), { method: "POST" });
    state.textContent = "Stored";
  }
</script>"#;

pub struct Shop {
    pub server: Server,
    stalls: Arc<Mutex<HashMap<String, CancellationToken>>>,
}

/// It saves once on the page of that name.
pub fn scenario(name: &str) -> String {
    format!(
        "name: note {name}\nstart: /page/{name}\nsteps: [Click Save]\noutcomes: [{{ text: Stored }}]\n"
    )
}

impl Shop {
    pub async fn open(site: Site) -> Self {
        let stalls = Arc::<Mutex<HashMap<String, CancellationToken>>>::default();
        let held = stalls.clone();
        let answer = any(async move |uri: Uri| {
            let stall = held.lock().unwrap().remove(uri.path());
            if let Some(stall) = stall {
                stall.cancelled().await;
            }
            Html(PAGE)
        });
        let site = site.route("/page/{name}", answer.clone()).route("/write/{name}", answer);
        Self { server: site.serve().await, stalls }
    }

    /// The next request for `path` is logged, and answered only once the token is cancelled.
    pub fn stall(&self, path: &str) -> CancellationToken {
        self.stalls.lock().unwrap().entry(path.to_owned()).or_default().clone()
    }

    pub async fn until_asked(&self, path: &str) {
        until(&format!("{path} is asked for"), || !self.server.requests_to(path).is_empty()).await;
    }

    pub fn writes(&self, name: &str) -> usize {
        self.server.requests_to(&format!("/write/{name}")).len()
    }
}
