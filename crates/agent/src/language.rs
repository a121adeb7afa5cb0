//! Reads a plain-language step into what it may mean. It never looks at how a page is built.

mod actions;
mod assignments;
mod choices;
mod clauses;
mod conditions;
pub mod dates;
mod deeds;
pub mod details;
mod grammar;
pub mod intent;
pub mod lexicon;
mod ordering;
pub mod phrase;
mod pointer;
mod records;
pub mod terms;
pub mod tokens;
mod values;
pub use clauses::split;
pub use grammar::{Discourse, Grammar, Meaning};
pub use values::{name_terms, value_named};
