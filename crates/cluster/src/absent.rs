//! What a build without Temporal has in its place: a connection that can't be made.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::{Capacity, ClusterError, Endpoint, ScheduleChange, ScheduleState, Ticket, Work};

#[derive(Debug, Clone)]
pub enum Temporal {}

impl Temporal {
    pub async fn connect(_: &Endpoint) -> Result<Self, ClusterError> {
        Err(ClusterError::NotBuiltIn)
    }

    pub async fn start(&self, _: Ticket) -> Result<(), ClusterError> {
        match *self {}
    }

    pub async fn is_running(&self, _: &str) -> Result<bool, ClusterError> {
        match *self {}
    }

    pub async fn workers(&self) -> Result<usize, ClusterError> {
        match *self {}
    }

    pub async fn change_schedule(&self, _: &str, _: ScheduleChange) -> Result<(), ClusterError> {
        match *self {}
    }

    pub async fn schedule(&self, _: &str) -> Result<ScheduleState, ClusterError> {
        match *self {}
    }

    pub async fn work(
        &self,
        _: Arc<dyn Work>,
        _: Capacity,
        _: CancellationToken,
    ) -> Result<(), ClusterError> {
        match *self {}
    }
}
