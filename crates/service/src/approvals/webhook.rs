//! Announces a pause. Nothing that the receiver answers decides anything.

use std::time::Duration;

use serde_json::json;
use surefoot_domain::approval::{Approval, ApprovalKind};
use surefoot_domain::report::SCHEMA_VERSION;
use url::Url;

const LIMIT: Duration = Duration::from_secs(10);

/// An error is a warning for the report.
pub async fn announce(address: Url, approval: Approval) -> Result<(), String> {
    let id = approval.id.clone();
    let wanted = match approval.kind {
        ApprovalKind::Approval => "an approval",
        ApprovalKind::Rescue => "help",
    };
    let body = json!({
        "schema_version": SCHEMA_VERSION,
        "event": "paused",
        // Chat services take this for markup, so it holds nothing that a page wrote.
        "text": format!("Surefoot is waiting for {wanted}: `surefoot approvals show {id}`"),
        "approval": Approval { held: Vec::new(), screenshot: None, ..approval },
    });
    let send = async {
        let client = surefoot_deciders::http_client().redirect(reqwest::redirect::Policy::none());
        let request = client.timeout(LIMIT).build()?.post(address);
        request.header("content-type", "application/json").body(body.to_string()).send().await
    };
    let why = match send.await {
        Ok(response) if response.status().is_success() => return Ok(()),
        Ok(response) => format!("it answered {}", response.status()),
        Err(error) if error.is_timeout() => format!("no answer in {} s", LIMIT.as_secs()),
        Err(error) => error.without_url().to_string(),
    };
    Err(format!("the webhook was not told of {id}: {why}"))
}
