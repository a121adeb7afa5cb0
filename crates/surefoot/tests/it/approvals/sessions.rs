//! Pauses in a session, from the shell and over MCP.

use serde_json::{Value, json};

use super::{Shop, id, paused};
use crate::mcp::Agent;
use crate::sessions::{Shell, assert_has};

#[tokio::test]
async fn a_paused_session_can_be_read_and_another_input_calls_the_pause_off() {
    let shop = Shop::open().await;
    let shell =
        Shell::open(&shop.project, &shop.server.url("/"), &["--approval-required", "all"]).await;
    let button = shell.number("Place order").await;
    let click = async || {
        shell.run(&["click", &button, "--json"]).await.exited(4).json()["approval"].clone()
    };
    let first = click().await;
    assert_eq!(click().await, first);
    assert_eq!(shell.number("Place order").await, button);
    assert_has(&shell.ok(&["session", "list"]).await, id(&first));

    shell.ok(&["input", "--selector", "input", "Grace"]).await;
    assert_has(&shop.answer("approve", &first).await.exited(3).stderr, "was cancelled");
    shop.answer("reject", &click().await).await.exited(3);
    shop.assert_writes(&[]);

    let approval = click().await;
    assert_has(&approval["facts"].to_string(), "Name: Grace");
    let approved = shop.project.run(&["approvals", "approve", id(&approval)]).await.exited(0);
    assert_has(&approved.stdout, "sent: POST /orders → 200");
    shop.assert_writes(&["POST /orders"]);
}

#[tokio::test]
async fn a_goal_pauses_in_a_session_and_closing_that_drops_what_is_held() {
    let shop = Shop::open().await;
    let shell = Shell::open(&shop.project, &shop.server.url("/"), &[]).await;
    let approval = paused(
        shell.run(&["do", "Click Place order", "--expect-text", "Thank you", "--json"]).await,
    );
    shop.assert_writes(&[]);
    assert_eq!(shop.answer("approve", &approval).await.exited(0).json()["status"], "passed");

    shell.ok(&["navigate", "/script"]).await;
    let held = paused(shell.run(&["do", "Click Tidy", "--json"]).await);
    shell.ok(&["session", "close"]).await;
    shop.answer("approve", &held).await.exited(3);
    shop.assert_writes(&["POST /orders"]);
}

#[tokio::test]
async fn an_agent_needs_approval_by_default_and_can_only_wait_for_it() {
    let shop = Shop::open().await;
    let unguarded = super::ORDER.replace("policy: { approval_required: [purchase, delete] }\n", "");
    let shop = shop.with("plain.yaml", &unguarded);
    let mut agent = Agent::start(&shop.project, &[]);
    agent.ok("open", json!({ "url": shop.server.url("/") })).await;
    let calls = [
        ("click", json!({ "selector": "button" }), "sent: POST /orders"),
        ("run", json!({ "path": "plain.yaml", "base_url": shop.server.url("") }), "status: passed"),
    ];
    for (orders, (tool, arguments, result)) in calls.into_iter().enumerate() {
        let refusal = agent.fails(tool, arguments).await;
        assert_has(&refusal, "status: approval_required");
        let listed = shop.project.run(&["approvals", "list", "--json"]).await.json();
        let approval: &Value = &listed["approvals"][0];
        assert_has(&refusal, id(approval));
        let as_person = json!({ "session": id(approval), "selector": "button" });
        assert_has(&agent.fails("click", as_person).await, "for the person");
        let waiting = json!({ "approval": id(approval), "timeout_seconds": 1 });
        assert_has(&agent.fails("wait", waiting).await, "status: approval_required");
        assert_eq!(shop.server.writes().len(), orders);

        shop.answer("approve", approval).await.exited(0);
        assert_has(&agent.ok("wait", json!({ "approval": id(approval) })).await, result);
        assert_eq!(shop.server.writes().len(), orders + 1);
    }
}
