//! `/metrics`, in Prometheus's text format. All are gauges, as pruning makes any count fall.

use std::fmt::Write;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;

use super::Shared;
use super::api::count_pending;
use super::problem::Problem;

const STATUSES: [&str; 4] = ["passed", "failed", "blocked", "error"];

pub(super) async fn figures(State(site): Shared) -> Result<impl IntoResponse, Problem> {
    let store = &site.store;
    let total = store.metrics(7, None, site.settings.costs).await?.total;
    let count = |count: u64| Some(count as f64);
    let gauges = [
        ("active_runs", "Runs that have not ended", count(store.count_active_runs().await?)),
        (
            "pending_approvals",
            "Pauses that wait for a person",
            count(count_pending(&site).await? as u64),
        ),
        (
            "open_findings",
            "Findings that have not been dismissed",
            count(store.count_open_findings().await?),
        ),
        ("week_attempts", "Attempts of the last 7 days", count(total.counts.attempts)),
        (
            "week_false_claims",
            "Claims of success that a check overruled",
            count(total.counts.false_claims),
        ),
        ("week_retries", "Moves chosen again, and recoveries", count(total.counts.retries)),
        ("week_verified_completion_ratio", "Attempts that passed", total.verified_completion_rate),
        (
            "week_field_accuracy_ratio",
            "Fields that held their expected value",
            total.field_accuracy,
        ),
        ("week_recovery_ratio", "Attempts with a retry that passed", total.recovery_rate),
        ("week_approval_ratio", "Attempts that paused for approval", total.approval_rate),
        ("week_rescue_ratio", "Attempts that paused for help", total.rescue_rate),
        (
            "week_evidence_completeness_ratio",
            "Attempts with all their pictures",
            total.evidence_completeness,
        ),
        (
            "week_median_seconds",
            "Median time of attempts that passed",
            total.median_ms.map(|ms| ms as f64 / 1e3),
        ),
        (
            "week_model_usd_per_completion",
            "Model cost per attempt that passed",
            total.model_usd_per_completion,
        ),
        (
            "week_browser_usd_per_completion",
            "Browser cost per attempt that passed",
            total.browser_usd_per_completion,
        ),
        (
            "week_tool_usd_per_completion",
            "Tool cost per attempt that passed",
            total.tool_usd_per_completion,
        ),
    ];

    let mut text = heading("scenarios", "Scenarios by the status of their latest attempt");
    let latest = store.latest_statuses().await?;
    for status in STATUSES {
        let count = latest.get(status).unwrap_or(&0);
        writeln!(text, "surefoot_scenarios{{status=\"{status}\"}} {count}").ok();
    }
    for (name, help, value) in gauges {
        if let Some(value) = value {
            writeln!(text, "{}surefoot_{name} {value}", heading(name, help)).ok();
        }
    }
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text))
}

fn heading(name: &str, help: &str) -> String {
    format!("# HELP surefoot_{name} {help}\n# TYPE surefoot_{name} gauge\n")
}
