//! The part of a run that falls to one shard.

use super::Run;
use crate::ServiceError;
use crate::shard::{Shard, Share};

impl Run {
    /// Scenarios are dealt out in turn, since neighbours in a folder tend to be equally slow. All
    /// repeats of one stay together, so that its shard can tell whether it is flaky.
    pub fn keep_shard(&mut self, shard: Shard) -> Result<Share, ServiceError> {
        let suite: Vec<_> = self.jobs.iter().map(|job| &job.scenario).collect();
        let share = shard.of(&suite, self.repeat.get() as usize)?;
        self.jobs = self.jobs.drain(..).skip(shard.index - 1).step_by(shard.count).collect();
        Ok(share)
    }
}
