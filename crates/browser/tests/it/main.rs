//! The browser layer against real Chromium and real loopback servers.

mod act;
mod input;
mod launch;
mod observe;
mod screenshot;
mod storage;
mod support;
