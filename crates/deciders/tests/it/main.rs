//! Every client against a strict loopback server. No test here can reach a vendor.

mod answers;
mod routing;
mod sdks;
mod spending;
mod support;
mod trouble;
