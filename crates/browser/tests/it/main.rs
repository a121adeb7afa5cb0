//! The browser layer against real Chromium and real loopback servers.

mod input;
mod launch;
mod support;
