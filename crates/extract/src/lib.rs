//! Task contracts: reach a state, prove it, and give records whose every value is traced to the page.
//!
//! Internal to Surefoot, with no stable API. Whoever proposes a record, only `validate` can verify it.

mod area;
mod billing;
pub mod compare;
mod errand;
pub mod export;
mod fields;
mod harvest;
mod markets;
mod money;
mod paging;
mod price;
mod propose;
mod sheet;
mod state;
mod validate;
mod vocabulary;

pub use errand::{Extractor, KeepCrop};
