//! An agent can wait for a person's answer. Nothing here gives one.

use std::time::Duration;

use rmcp::model::CallToolResult;
use surefoot_service::approvals::{Inbox, InboxError, Sequel};
use surefoot_service::sessions::{Answer, SessionError};

use super::{Setup, forbidden, results};

pub async fn wait(id: &str, patience: Duration, setup: &Setup) -> CallToolResult {
    let inbox = Inbox::new(&setup.settings.home);
    let waited = async {
        let approval = inbox.get(id).await?;
        setup.limits.admit(&approval.url).map_err(SessionError::from)?;
        let Ok(sequel) = tokio::time::timeout(patience, inbox.sequel(id)).await else {
            let approval = Box::new(inbox.get(id).await?);
            return Ok(results::of(
                Ok(Answer::Paused { approval_id: approval.id.clone(), approval }),
                None,
            ));
        };
        Ok(match sequel? {
            Sequel::Run(report) => results::of_run(report),
            Sequel::Session(outcome) => results::of(outcome, None),
            Sequel::Command { .. } => {
                results::of_error(&forbidden("that pause is not this server's"))
            }
        })
    };
    waited.await.unwrap_or_else(|error| match error {
        InboxError::Page(error) => results::of_error(&error),
        other => results::of_error(&SessionError::usage(other.to_string())),
    })
}
