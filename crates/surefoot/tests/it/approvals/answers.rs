//! What each answer, and the lack of one, lets through.

use futures_util::future::join_all;
use serde_json::{Value, json};
use surefoot_testkit::Site;

use super::{ORDER, Shop, id, paused};
use crate::processes::until;
use crate::project::Ran;
use crate::sessions::assert_has;

#[tokio::test]
async fn an_order_is_sent_after_its_approval_and_only_once() {
    let shop = Shop::open().await;
    let run = ["run", "order.yaml", "--json", "--junit", "junit.xml"];
    let approval = paused(shop.project.run(&run).await);
    assert_has(&approval["action"].to_string(), "Place order");
    assert_eq!(approval["classes"], json!(["purchase"]));
    for fact in ["Total: $40", "Name: Ada"] {
        assert_has(&approval["facts"].to_string(), fact);
    }
    assert!(
        std::fs::read(approval["screenshot"].as_str().unwrap()).unwrap().starts_with(&[0xFF, 0xD8])
    );
    assert_has(&shop.project.run(&["approvals", "list"]).await.exited(0).stdout, id(&approval));
    assert_has(&shop.project.read("junit.xml"), "<error");

    let visit = async |verb: &[&str]| {
        shop.project.run(&[&["--session", id(&approval)], verb].concat()).await
    };
    assert_has(&visit(&["state"]).await.exited(0).stdout, "Place order");
    assert_has(
        &visit(&["click", "--selector", "button"]).await.exited(3).stderr,
        "only be looked at",
    );
    shop.assert_writes(&[]);

    let approve =
        ["approvals", "approve", id(&approval), "--by", "Grace", "--note", "in budget", "--json"];
    let ran = shop.project.run(&approve).await.exited(0);
    assert_eq!(ran.each("status"), ["passed"]);
    let record = &ran.each("approvals")[0][0];
    assert_eq!(
        [&record["state"], &record["decided_by"], &record["note"]],
        ["approved", "Grace", "in budget"]
    );
    assert!(record["decided_at"].as_str() > record["requested_at"].as_str());
    assert!(!shop.project.read("junit.xml").contains("<error"));

    assert_has(&shop.answer("approve", &approval).await.exited(3).stderr, "was approved by Grace");
    shop.answer("wait", &approval).await.exited(0);
    visit(&["state"]).await.exited(2);
    shop.assert_writes(&["POST /orders"]);
}

#[tokio::test]
async fn of_racing_answers_exactly_one_counts() {
    let shop = Shop::open().await;
    let approval = shop.pause("order.yaml").await;
    let raced = join_all((0..4).map(|_| shop.answer("approve", &approval))).await;
    let mut codes: Vec<_> = raced.iter().map(|ran| ran.code.unwrap()).collect();
    codes.sort();
    assert_eq!(codes, [0, 3, 3, 3]);
    shop.assert_writes(&["POST /orders"]);
}

#[tokio::test]
async fn a_rejection_blocks_the_run_and_its_teardown_still_runs() {
    let shop =
        Shop::open().await.with("order.yaml", &format!("{ORDER}teardown:\n  - Go to /form\n"));
    let approval = shop.pause("order.yaml").await;
    let ran = shop.answer("reject", &approval).await.exited(3);
    assert_has(&ran.each("reason")[0].to_string(), "was rejected");
    shop.answer("approve", &approval).await.exited(3);
    assert_eq!(shop.server.requests_to("/form").len(), 1);
    shop.assert_writes(&[]);
}

#[tokio::test]
async fn a_changed_total_voids_the_approval() {
    let shop = Shop::open().await;
    let approval = shop.pause("order.yaml").await;
    shop.raise_total(&approval).await;
    let ran = shop.answer("approve", &approval).await.exited(3);
    let record = &ran.each("approvals")[0][0];
    assert_eq!(
        [&record["state"], &record["note"]],
        ["void", r#""Total: $40" is now "Total: $400""#]
    );
    shop.assert_writes(&[]);
}

#[tokio::test]
async fn no_answer_means_no() {
    let shop = Shop::open().await.with("surefoot.toml", "[approvals]\ntimeout = \"2s\"");
    let approval = shop.pause("script.yaml").await;
    assert_eq!(
        shop.answer("wait", &approval).await.exited(3).each("approvals")[0][0]["state"],
        "expired"
    );
    assert_has(&shop.answer("approve", &approval).await.exited(3).stderr, "has expired");
    shop.assert_writes(&[]);
}

#[tokio::test]
async fn a_write_that_no_word_gave_away_waits_in_the_browser() {
    for (file, write) in
        [("script.yaml", "DELETE /drafts/7"), ("form.yaml", "POST /drafts/7/delete")]
    {
        let shop = Shop::open().await;
        shop.answer("reject", &shop.pause(file).await).await.exited(3);
        let approval = shop.pause(file).await;
        assert_has(&approval["held"].to_string(), "/drafts/7");
        shop.assert_writes(&[]);
        shop.answer("approve", &approval).await.exited(0);
        shop.assert_writes(&[write]);
    }
}

#[tokio::test]
async fn the_rest_of_a_run_goes_on_and_each_pause_has_its_own_answer() {
    let look = "name: Look\nstart: /\nsteps: [Type Grace into Name]\noutcomes: [{ field: Name, equals: Grace }]";
    let shop = Shop::open().await.with("look.yaml", look);
    let ran = shop
        .project
        .run(&["run", "order.yaml", "script.yaml", "form.yaml", "look.yaml", "--json"])
        .await;
    let statuses = |ran: &Ran| -> Vec<(Value, Value)> {
        ran.each("name").into_iter().zip(ran.each("status")).collect()
    };
    assert!(statuses(&ran).contains(&("Look".into(), "passed".into())), "{}", ran.stdout);
    let ids: Vec<_> = ran.exited(4).each("approvals").iter().map(|all| all[0].clone()).collect();
    let order = ids.iter().find(|it| it["classes"][0] == "purchase").unwrap();

    let next = paused(shop.answer("approve", order).await);
    shop.assert_writes(&["POST /orders"]);
    let mut ended = shop.answer("cancel", &next).await.exited(3).each("status");
    ended.sort_by_key(Value::to_string);
    assert_eq!(ended, ["blocked", "blocked", "passed", "passed"]);
    shop.assert_writes(&["POST /orders"]);
}

#[tokio::test]
async fn a_webhook_hears_of_the_pause_and_its_failure_is_only_a_warning() {
    let hook = Site::new().answer("/hook/k3y", 500, std::time::Duration::ZERO).serve().await;
    let settings = format!("[approvals]\nwebhook = {:?}", hook.url("/hook/k3y"));
    let shop = Shop::open().await.with("surefoot.toml", &settings);
    let approval = shop.pause("order.yaml").await;
    until("the webhook is called", || !hook.log().is_empty()).await;
    let body: Value = serde_json::from_str(&hook.log()[0].body).unwrap();
    assert_eq!([&body["event"], &body["approval"]["id"]], ["paused", id(&approval)]);
    shop.assert_writes(&[]);

    let ran = shop.answer("approve", &approval).await.exited(0);
    assert_has(&ran.each("warnings")[0].to_string(), "answered 500");
    assert!(!ran.stdout.contains("k3y") && !ran.stderr.contains("k3y"));
    assert_eq!(hook.log().len(), 1);
}

#[tokio::test]
async fn an_unknown_id_or_a_bad_setting_is_bad_usage() {
    let shop = Shop::open().await;
    for id in ["a123456789", "../sessions", ""] {
        assert_has(
            &shop.project.run(&["approvals", "approve", id]).await.exited(2).stderr,
            "no approval",
        );
    }
    for setting in ["timeout = \"soon\"", "timeout = \"0s\"", "webhook = \"hooks.test\""] {
        let shop = Shop::open().await.with("surefoot.toml", &format!("[approvals]\n{setting}"));
        assert_has(
            &shop.project.run(&["run", "order.yaml"]).await.exited(2).stderr,
            "for approvals",
        );
    }
}
