//! Amounts, kept in cents.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dollars {
    pub cents: u32,
}

impl fmt::Display for Dollars {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${}.{:02}", self.cents / 100, self.cents % 100)
    }
}
