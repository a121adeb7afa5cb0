//! Those who suggest records. They point at the page's text, and give no value of their own.

mod lists;
pub mod model;
mod tables;
mod values;

use indexmap::IndexMap;

pub use self::lists::find;
use crate::area::Area;

#[derive(Debug, Clone, Default)]
pub struct Proposal {
    pub area: Area,
    /// By field.
    pub quotes: IndexMap<String, Quote>,
    /// Why a field has no quote, where more can be said than that none was found.
    pub doubts: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Quote {
    /// Where it begins. It has a `\n` wherever it goes on in a later line.
    pub line: usize,
    /// For a link or a picture, the address.
    pub text: String,
}

/// The records of one look at a page.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    pub proposals: Vec<Proposal>,
    /// How its records are built, by which it is known again after a scroll or on the next page.
    pub build: String,
    /// Another list that fits about as well.
    pub rival: Option<String>,
}
