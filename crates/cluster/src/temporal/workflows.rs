//! A run is a workflow, with a child for each batch of attempts and an activity for each attempt.
//!
//! Temporal replays this code against the histories of runs in progress. A change to what it
//! schedules, or in which order, needs `WorkflowContext::patched`.

use std::cell::RefCell;
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use temporalio_common::RetryPolicy;
use temporalio_macros::{workflow, workflow_methods};
use temporalio_sdk::workflows::join_all;
use temporalio_sdk::{
    ActivityOptions, ChildWorkflowOptions, LocalActivityOptions, TimerOptions,
    WorkflowCancellationToken, WorkflowContext, WorkflowResult,
};

use super::activities::{Activities, Firing};
use crate::{Ending, Ticket, Turn};

/// A history may have 51,200 events and 2,000 activities or children pending. An attempt adds about
/// six events to its batch, and the largest run, of 100,000 attempts, has 400 batches.
const BATCH: usize = 250;
/// How often one attempt is offered to a worker. The store decides whether it may start again.
const OFFERS: u32 = 8;
/// Only heartbeats find a lost worker. An attempt has its own time limit, and may wait for a person.
const LONGEST_ATTEMPT: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const LONGEST_ERRAND: Duration = Duration::from_secs(10 * 60);
const LONGEST_DELAY: Duration = Duration::from_secs(60);

#[workflow]
#[derive(Default)]
pub struct RunWorkflow;

#[workflow_methods]
impl RunWorkflow {
    #[run(name = "SurefootRun")]
    pub async fn run(ctx: &mut WorkflowContext<Self>, ticket: Ticket) -> WorkflowResult<()> {
        conduct(ctx, &ticket).await
    }
}

#[workflow]
#[derive(Default)]
pub struct ScheduledWorkflow;

#[workflow_methods]
impl ScheduledWorkflow {
    #[run(name = "SurefootScheduledRun")]
    pub async fn run(ctx: &mut WorkflowContext<Self>, template: String) -> WorkflowResult<()> {
        // The end of Temporal's id is random, where its start tells the time.
        let random: String = ctx.run_id().chars().rev().take(9).collect();
        let firing = Firing { template, run: format!("r{random}") };
        let begun = ctx.execute_local_activity(Activities::begin, firing, errand()).await?;
        let Some(ticket) = begun else { return Ok(()) };
        // A child, so that every run's workflow is found by the run's id.
        let options = ChildWorkflowOptions::workflow_id(super::workflow_id(&ticket.run));
        Ok(ctx.start_child_workflow(RunWorkflow::run, ticket, options).await?.result().await?)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Batch {
    ticket: Ticket,
    attempts: Range<usize>,
}

#[workflow]
#[derive(Default)]
pub struct BatchWorkflow;

#[workflow_methods]
impl BatchWorkflow {
    /// `false` when it was cut short.
    #[run(name = "SurefootBatch")]
    pub async fn run(ctx: &mut WorkflowContext<Self>, batch: Batch) -> WorkflowResult<bool> {
        let (ctx, Batch { ticket, attempts }) = (&*ctx, batch);
        let stop = ctx.cancellation_token().child_token();
        let lanes = ticket.at_once.unwrap_or(BATCH);
        in_lanes(attempts, lanes, &stop, async |attempt| {
            let turn = Turn { run: ticket.run.clone(), attempt, lost_after: ticket.lost_after };
            offer(ctx, turn, &stop).await;
        })
        .await;
        Ok(!stop.is_cancelled())
    }
}

async fn conduct<W>(ctx: &WorkflowContext<W>, ticket: &Ticket) -> WorkflowResult<()> {
    let stop = ctx.cancellation_token().child_token();
    let batches = ticket.attempts.div_ceil(BATCH);
    let lanes = ticket.at_once.map_or(batches, |at_once| (at_once / BATCH).max(1));
    in_lanes(0..batches, lanes, &stop, async |number| {
        let attempts = number * BATCH..ticket.attempts.min((number + 1) * BATCH);
        let options = ChildWorkflowOptions::builder()
            .workflow_id(format!("{}-{number}", super::workflow_id(&ticket.run)))
            .cancellation_token(stop.clone())
            .build();
        let batch = Batch { ticket: ticket.clone(), attempts };
        let is_whole = match ctx.start_child_workflow(BatchWorkflow::run, batch, options).await {
            Ok(child) => child.result().await.unwrap_or(false),
            Err(_) => false,
        };
        if !is_whole {
            stop.cancel();
        }
    })
    .await;

    if stop.is_cancelled() {
        ctx.execute_local_activity(Activities::cancel, ticket.run.clone(), errand()).await?;
    }
    let mut round = 0;
    while !ctx.execute_local_activity(Activities::conclude, ticket.run.clone(), errand()).await? {
        ctx.timer(delay(round, &WorkflowCancellationToken::new())).await;
        round += 1;
    }
    Ok(())
}

/// Takes each number in turn, at most `lanes` at once, until `stop`.
async fn in_lanes(
    numbers: Range<usize>,
    lanes: usize,
    stop: &WorkflowCancellationToken,
    take: impl AsyncFn(usize),
) {
    let lanes = lanes.min(numbers.len());
    let numbers = RefCell::new(numbers);
    let next = || numbers.borrow_mut().next().filter(|_| !stop.is_cancelled());
    let lane = async || {
        while let Some(number) = next() {
            take(number).await;
        }
    };
    join_all((0..lanes).map(|_| lane())).await;
}

/// An attempt that is still open after its last offer ends as an error when the run is concluded.
async fn offer<W>(ctx: &WorkflowContext<W>, turn: Turn, stop: &WorkflowCancellationToken) {
    for round in 0..OFFERS {
        let options = ActivityOptions::with_start_to_close_timeout(LONGEST_ATTEMPT)
            .heartbeat_timeout(turn.lost_after)
            // By default Temporal reruns a lost activity without limit.
            .retry_policy(RetryPolicy::builder().maximum_attempts(1).build())
            // Or the worker that runs this workflow would be given attempts ahead of the others.
            .do_not_eagerly_execute(true)
            .cancellation_token(stop.clone())
            .build();
        match ctx.execute_activity(Activities::attempt, turn.clone(), options).await {
            Ok(Ending::Ended) => return,
            Ok(Ending::Cancelled) => stop.cancel(),
            Ok(Ending::Open) => drop(ctx.timer(delay(round, stop)).await),
            Err(_) => {}
        }
        if stop.is_cancelled() {
            return;
        }
    }
}

fn delay(round: u32, stop: &WorkflowCancellationToken) -> TimerOptions {
    let duration = Duration::from_secs(2_u64.saturating_pow(round)).min(LONGEST_DELAY);
    TimerOptions::builder(duration).cancellation_token(stop.clone()).build()
}

/// Bookkeeping needs no browser, so it waits behind no attempt. It is done for a cancelled run too.
fn errand() -> LocalActivityOptions {
    LocalActivityOptions::builder()
        .start_to_close_timeout(LONGEST_ERRAND)
        .cancellation_token(WorkflowCancellationToken::new())
        .build()
}
