//! Model services: one way to ask any of them, which model has which job, and what may be spent.
//!
//! Internal to Surefoot, with no stable API. Nothing here knows a browser. An answer is checked
//! against its question or schema before it leaves this crate.

mod config;
mod endpoint;
mod error;
mod meter;
mod model;
mod price;
mod prompt;
mod provider;
mod question;
mod ranker;
mod recipe;
mod routing;
mod schema;
mod transport;
mod wire;

pub use config::{Config, ConfigError, Limits, Profile, Roles, RunnerKind};
pub use error::ModelError;
pub use model::{Model, Redact};
pub use price::Price;
pub use prompt::{Image, Prompt, estimate_tokens};
pub use provider::Provider;
pub use question::{Answer, Answers, Choice, Chosen, MOST_CHOICES, Question};
pub use recipe::Recipe;
pub use routing::{Deciders, Link, Models};
pub use schema::object_schema;
pub use surefoot_domain::usage::Role;
pub use transport::http_client;
