//! Reads a plain-language step into what it may mean. It never looks at how a page is built.

mod actions;
mod answers;
mod assignments;
mod choices;
mod clauses;
mod conditions;
pub mod dates;
mod deeds;
pub mod details;
mod edits;
mod grammar;
pub mod intent;
pub mod lexicon;
mod navigation;
mod ordering;
pub mod phrase;
mod pointer;
mod records;
mod statements;
pub mod terms;
pub mod tokens;
mod values;
pub use clauses::split;
pub use grammar::{Discourse, Grammar, Meaning};
pub use values::{name_terms, value_named};
