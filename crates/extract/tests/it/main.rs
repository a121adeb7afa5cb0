//! Contracts on real pages in a real Chromium.

mod contracts;
mod harness;
mod lists;
mod model;
mod output;
mod pricing;
mod state;
mod values;
