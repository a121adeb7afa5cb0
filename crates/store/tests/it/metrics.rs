use surefoot_domain::approval::{Approval, ApprovalKind};
use surefoot_domain::report::{Claim, ScenarioReport, Status};
use surefoot_store::{NewRun, Planned, Prices, RunKind};

use crate::shelf::{empty_store, finish, new_run, report};

#[tokio::test]
async fn each_figure_is_taken_of_its_own_whole() {
    let (_folder, store) = empty_store().await;
    let pause = |kind| vec![Approval { kind, ..Approval::default() }];
    let mut reports = [
        ScenarioReport { duration_ms: 1000, retries: 2, ..report(Status::Passed) },
        ScenarioReport {
            duration_ms: 3000,
            approvals: pause(ApprovalKind::Rescue),
            ..report(Status::Passed)
        },
        ScenarioReport { duration_ms: 3200, retries: 1, ..report(Status::Failed) },
        ScenarioReport { agent_claim: Claim::Blocked, ..report(Status::Blocked) },
    ];
    reports[2].usage.cost_usd = 0.5;
    finish(&store, new_run("a", 4), &reports).await;
    let (kind, attempts) = (RunKind::Discovery, vec![Planned::default()]);
    let discovery = NewRun { kind, attempts, ..new_run("b", 1) };
    finish(&store, discovery, &[report(Status::Unverified)]).await;
    store.score_fields("a", 0, 10, 9).await.unwrap();

    let prices = Prices { browser_hour: Some(1000.0), tool_call: None };
    let total = store.metrics(7, None, prices).await.unwrap().total;
    assert_eq!(total.verified_completion_rate, Some(0.5));
    assert_eq!(total.false_claim_rate, Some(1.0 / 3.0));
    assert_eq!((total.counts.retries, total.recovery_rate), (3, Some(0.5)));
    assert_eq!((total.approval_rate, total.rescue_rate), (Some(0.0), Some(0.25)));
    assert_eq!((total.median_ms, total.field_accuracy), (Some(2000), Some(0.9)));
    assert_eq!(total.model_usd_per_completion, Some(0.25));
    assert_eq!(
        (total.browser_usd_per_completion, total.tool_usd_per_completion),
        (Some(1.0), None)
    );

    let elsewhere = store.metrics(7, Some("staging"), prices).await.unwrap().total;
    assert_eq!((elsewhere.verified_completion_rate, elsewhere.median_ms), (None, None));
}
