//! The page script: one expression, which evaluates to its API.

pub(crate) const SOURCE: &str = "({ title: () => document.title })";
