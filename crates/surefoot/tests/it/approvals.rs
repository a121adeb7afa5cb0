//! Pauses for a person. The shop's own log says what was ordered.

mod answers;
#[cfg(target_os = "linux")]
mod lifetime;
mod rescue;
mod sessions;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::Value;
use surefoot_testkit::axum::routing::get;
use surefoot_testkit::{Server, Site};

use crate::project::{Project, Ran};

/// The total is the server's, and stands apart from the button, as does a clock.
const CHECKOUT: &str = r#"<h1>Checkout</h1><p>Local time <span id="clock"></span></p>
<aside><p>Total: <span id="total">$40</span></p></aside>
<section><h2>Delivery</h2><label>Name <input value="Ada"></label>
<button onclick="fetch('/orders', { method: 'POST', body: total.textContent }).then(() => this.replaceWith('Thank you'))">Place order</button></section>
<script>
  setInterval(() => clock.textContent = new Date().toISOString(), 100);
  setInterval(async () => total.textContent = await (await fetch('/total')).text(), 100);
</script>"#;

/// Nothing on these pages says that the button deletes. Only the request does.
const QUIET_SCRIPT: &str = r#"<h1>Draft 7</h1>
<button onclick="fetch('/drafts/7', { method: 'DELETE' }).then(() => this.replaceWith('Thank you'))">Tidy</button>"#;
const QUIET_FORM: &str = r#"<h1>Draft 7</h1>
<form method="post" action="/drafts/7/delete"><input type="hidden" name="draft" value="7"><button>Tidy</button></form>"#;

const ORDER: &str = "name: Order
start: /
policy: { approval_required: [purchase, delete] }
steps:
  - Click Place order
outcomes:
  - text: Thank you
";

pub struct Shop {
    server: Server,
    total: Arc<AtomicU32>,
    project: Project,
}

impl Shop {
    async fn open() -> Self {
        let total = Arc::new(AtomicU32::new(40));
        let shown = total.clone();
        let server = Site::new()
            .page("/", CHECKOUT)
            .page("/script", QUIET_SCRIPT)
            .page("/form", QUIET_FORM)
            .page("/drafts/7/delete", "Thank you")
            .route(
                "/total",
                get(move || std::future::ready(format!("${}", shown.load(Ordering::Relaxed)))),
            )
            .serve()
            .await;
        let tidy = |start| ORDER.replace("Place order", "Tidy").replace("start: /", start);
        let project = Project::on(server.url(""))
            .with("order.yaml", ORDER)
            .with("script.yaml", &tidy("start: /script"))
            .with("form.yaml", &tidy("start: /form"));
        Self { server, total, project }
    }

    fn with(self, name: &str, content: &str) -> Self {
        Self { project: self.project.with(name, content), ..self }
    }

    /// Runs a Scenario to its pause, and returns the pause.
    async fn pause(&self, file: &str) -> Value {
        let before = self.server.writes();
        let approval = paused(self.project.run(&["run", file, "--json"]).await);
        assert_eq!(self.server.writes(), before);
        approval
    }

    async fn answer(&self, verb: &str, approval: &Value) -> Ran {
        self.project.run(&["approvals", verb, id(approval), "--json"]).await
    }

    async fn raise_total(&self, approval: &Value) {
        self.total.store(400, Ordering::Relaxed);
        let wait = ["--session", id(approval), "wait", "text", "$400", "--timeout", "120"];
        self.project.run(&wait).await.exited(0);
    }

    #[track_caller]
    fn assert_writes(&self, writes: &[&str]) {
        assert_eq!(self.server.writes(), writes);
    }
}

/// The first pause that a run's document is waiting on.
#[track_caller]
fn paused(ran: Ran) -> Value {
    let report = ran.exited(4).json();
    assert_eq!(report["status"], "approval_required");
    let attempts = report["scenarios"].as_array().expect("attempts");
    let attempt = attempts.iter().find(|it| it["status"] == "approval_required").expect("a pause");
    let approval = attempt["approvals"].as_array().and_then(|all| all.last()).expect("an approval");
    assert_eq!((&attempt["approval_id"], &approval["state"]), (&approval["id"], &"pending".into()));
    approval.clone()
}

fn id(approval: &Value) -> &str {
    approval["id"].as_str().expect("an id")
}
