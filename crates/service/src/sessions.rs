//! Named browser sessions, driven one operation at a time.
//!
//! An [`Operation`] goes from a [`Client`] to the background process, which owns the browsers, and
//! an [`Answer`] comes back. The shell commands, the MCP tools and the Rust API only translate.

mod answer;
mod client;
mod daemon;
mod door;
mod error;
mod folder;
mod journal;
mod limits;
mod listing;
mod name;
mod numbers;
mod operation;
mod replies;
mod visitors;
mod window;
mod wire;

pub use surefoot_browser::Cookie;

pub use self::answer::{
    Acted, Answer, BrowserEntry, Card, ListedControl, Listing, SessionEntry, State,
};
pub(crate) use self::client::visit;
pub use self::client::{Client, SERVE_COMMAND};
pub use self::daemon::serve;
pub use self::error::{Ending, SessionError};
pub(crate) use self::folder::Folder;
pub use self::limits::Limits;
pub use self::name::Name;
pub use self::operation::{
    CookieOperation, Get, Goal, Input, NamedSecret, Open, Operation, PageOperation, Target, Text,
    Wait,
};
pub(crate) use self::visitors::admit_visitors;
