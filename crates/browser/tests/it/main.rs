//! The browser layer against real Chromium and real loopback servers.

mod act;
mod input;
mod screenshot;
mod storage;
mod launch;
mod support;
