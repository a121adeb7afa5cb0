//! Drives Chromium: what a page shows, real input, and what came of that input.
//!
//! Internal to Surefoot, with no stable API. Everything that leaves a [`Page`] has been redacted.

mod act;
mod aside;
mod browser;
mod cause;
mod cdp;
mod error;
mod fonts;
mod frame;
mod input;
mod launch;
mod observe;
mod page;
mod screenshot;
mod script;
mod settle;
mod storage;
mod traffic;

pub use act::Acted;
pub use aside::Fetched;
pub use browser::Browser;
pub use error::{ActError, BrowserError};
pub use input::{Gesture, Mark, MarkedPicture};
pub use launch::LaunchOptions;
pub use observe::{Count, Element, Layout, Markup, ReadError, Reading, Run, Selected};
pub use page::{Page, PageOptions};
pub use screenshot::{ImageFormat, ScreenshotOptions};
pub use storage::{Cookie, StorageState};
pub use traffic::{Diversion, Diverter, Fence, Gate, Reply};
