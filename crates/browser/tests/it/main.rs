//! The browser layer against real Chromium and real loopback servers.
#![expect(clippy::unwrap_used, reason = "a test's helper fails its test by panicking")]

mod act;
mod input;
mod launch;
mod observe;
mod screenshot;
mod storage;
mod support;
