//! Whether the loopback server is faithful: the vendors' own SDKs must accept its replies.

use serde_json::json;
use surefoot_testkit::models::{ModelService, Reply};

#[tokio::test]
#[ignore = "needs the vendors' Python SDKs: run scripts/test-models"]
async fn the_vendors_sdks_accept_the_servers_replies() {
    let service = ModelService::start(|asked| {
        let says = |word| asked.request.to_string().contains(word);
        match () {
            () if says("REFUSE") => Reply::Refusal,
            () if says("TRUNCATE") => Reply::Truncated,
            () if says("THROTTLE") => Reply::error(429, "rate_limit_exceeded", "slow down"),
            () if asked.questions.is_empty() => Reply::Json(json!({ "op": "click" })),
            () => Reply::Answers(json!({ "target": "e1", "done": 0.25, "risk": 0.5 })),
        }
    })
    .await;
    let python = std::env::var("SDK_PYTHON").expect("SDK_PYTHON names a Python that has the SDKs");
    let mut command = tokio::process::Command::new(python);
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/sdks.py")).envs(service.variables());
    assert!(command.status().await.unwrap().success());
    assert_eq!(service.asked().len(), 17);
}
