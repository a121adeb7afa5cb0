//! What a `judge` check is about. It is only gathered here: this crate asks no model.

use surefoot_browser::Page;
use surefoot_domain::check::Scope;

use crate::finding::{Finding, Miss};
use crate::page::{observe_app, read};
use crate::soundness::loading_notice;

/// The text that the page, or the scope, shows once it has loaded.
pub(crate) async fn text(page: &Page, within: Option<&Scope>) -> Finding {
    observe_app(page).await?;
    let reading = read(page, within).await?;
    match loading_notice(&reading) {
        Some(notice) => Err(Miss::Unsettled(format!("the page still says {notice:?}"))),
        None => Ok(reading.shown),
    }
}
