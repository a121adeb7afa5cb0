//! The connection to Temporal, and the start of a run's workflow.

mod activities;
mod schedules;
mod worker;
mod workflows;

use std::error::Error;
use std::time::Duration;

use secrecy::ExposeSecret;
use temporalio_client::errors::{ClientConnectError, WorkflowInteractionError, WorkflowStartError};
use temporalio_client::grpc::WorkflowService;
use temporalio_client::tonic::{Code, Request};
use temporalio_client::{
    Client, ClientOptions, ClientTlsOptions, Connection, ConnectionOptions, NamespacedClient,
    TlsOptions, Url, WorkflowExecutionStatus, WorkflowStartOptions,
};

use temporalio_common::protos::temporal::api::enums::v1::TaskQueueType;
use temporalio_common::protos::temporal::api::taskqueue::v1::TaskQueue;
use temporalio_common::protos::temporal::api::workflowservice::v1::DescribeTaskQueueRequest;

use self::workflows::RunWorkflow;
use crate::{ClusterError, Endpoint, Ticket, Tls};

const CONNECT_LIMIT: Duration = Duration::from_secs(10);

/// Cheap to clone. It connects again by itself when Temporal comes back.
#[derive(Debug, Clone)]
pub struct Temporal {
    client: Client,
    task_queue: String,
}

impl Temporal {
    pub async fn connect(endpoint: &Endpoint) -> Result<Self, ClusterError> {
        let unreachable = |error: &dyn Error| ClusterError::Unreachable {
            address: endpoint.address.clone(),
            cause: root_cause(error),
        };
        let scheme = if endpoint.tls.is_some() { "https" } else { "http" };
        let target = Url::parse(&format!("{scheme}://{}", endpoint.address));
        let options = ConnectionOptions::new(target.map_err(|error| unreachable(&error))?)
            .maybe_tls_options(endpoint.tls.as_ref().map(tls_options))
            .maybe_api_key(endpoint.api_key.as_ref().map(|key| key.expose_secret().to_owned()))
            // It connects lazily, which would hide a wrong address until the first run.
            .dns_load_balancing(None)
            .build();
        let connected = tokio::time::timeout(CONNECT_LIMIT, Connection::connect(options)).await;
        let connected = connected.map_err(|error| unreachable(&error))?;
        let connection = connected.map_err(|error| match error {
            // It does not give this as its source.
            ClientConnectError::SystemInfoCallError(status) => unreachable(&status),
            error => unreachable(&error),
        })?;
        let client = Client::new(connection, ClientOptions::new(&endpoint.namespace).build());
        let client = client.map_err(|error| failed(&error))?;
        Ok(Self { client, task_queue: endpoint.task_queue.clone() })
    }

    /// To start the same run again changes nothing.
    pub async fn start(&self, ticket: Ticket) -> Result<(), ClusterError> {
        let options = WorkflowStartOptions::new(&self.task_queue, workflow_id(&ticket.run)).build();
        match self.client.start_workflow(RunWorkflow::run, ticket, options).await {
            Ok(_) | Err(WorkflowStartError::AlreadyStarted { .. }) => Ok(()),
            Err(WorkflowStartError::Rpc(status)) if status.code() == Code::NotFound => {
                Err(ClusterError::NoNamespace(self.client.namespace()))
            }
            Err(error) => Err(failed(&error)),
        }
    }

    /// Whether the workflow that [`Self::start`] began still hands attempts out.
    pub async fn is_running(&self, run: &str) -> Result<bool, ClusterError> {
        use WorkflowExecutionStatus::{Paused, Running};
        let workflow = self.client.get_workflow_handle::<RunWorkflow>(workflow_id(run));
        match workflow.describe(Default::default()).await {
            Ok(described) => Ok(matches!(described.status(), Running | Paused)),
            Err(WorkflowInteractionError::NotFound(_)) => Ok(false),
            Err(error) => Err(failed(&error)),
        }
    }

    /// How many have asked for work in the last few minutes.
    pub async fn workers(&self) -> Result<usize, ClusterError> {
        let request = DescribeTaskQueueRequest {
            namespace: self.client.namespace(),
            task_queue: Some(TaskQueue { name: self.task_queue.clone(), ..TaskQueue::default() }),
            // A worker whose slots are full asks for no attempt, but still for these.
            task_queue_type: TaskQueueType::Workflow.into(),
            ..DescribeTaskQueueRequest::default()
        };
        match self.client.clone().describe_task_queue(Request::new(request)).await {
            Ok(described) => Ok(described.into_inner().pollers.len()),
            Err(status) if status.code() == Code::NotFound => {
                Err(ClusterError::NoNamespace(self.client.namespace()))
            }
            Err(status) => Err(failed(&status)),
        }
    }
}

fn workflow_id(name: &str) -> String {
    format!("surefoot-{name}")
}

fn tls_options(tls: &Tls) -> TlsOptions {
    let identity = tls.identity.as_ref().map(|(certificate, key)| {
        ClientTlsOptions::builder()
            .client_cert(certificate.clone().into_bytes())
            .client_private_key(key.expose_secret().into())
            .build()
    });
    TlsOptions::builder()
        .maybe_server_root_ca_cert(tls.authority.clone().map(String::into_bytes))
        .maybe_domain(tls.server_name.clone())
        .maybe_client_tls_options(identity)
        .build()
}

fn failed(error: &dyn Error) -> ClusterError {
    ClusterError::Failed(root_cause(error))
}

/// The SDK's own messages quote their causes in debug form.
fn root_cause(mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
