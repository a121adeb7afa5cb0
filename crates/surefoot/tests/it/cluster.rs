//! Workers on real Temporal, Postgres and S3 servers, which `scripts/test-cluster` starts.

mod contracts;
mod discoveries;
mod farm;
mod losses;
mod operating;
mod pauses;
mod runs;
mod shop;
