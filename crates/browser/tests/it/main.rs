//! The browser layer against real Chromium and real loopback servers.

mod launch;
mod support;
