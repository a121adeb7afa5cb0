//! Gives lists that grow as they are scrolled the chance to do so.

use serde_json::{Value, json};

use super::unless_lost;
use crate::settle::{OpenAction, Patience, SETTLE_LIMIT};
use crate::{BrowserError, Page};

impl Page {
    /// Scrolls each pane of the last reading to its end, waits for what that starts, and scrolls
    /// back. False when nothing scrolls.
    pub async fn visit_ends(&self) -> Result<bool, BrowserError> {
        self.state().causes.open();
        let _action = OpenAction(self);
        let mut moved = Vec::new();
        for frame in self.frames()? {
            if unless_lost(frame.call("see.scrollToEnds", json!([]))).await? == Some(true) {
                moved.push(frame);
            }
        }
        if !moved.is_empty() {
            self.settle(Patience::Input, SETTLE_LIMIT).await?;
        }
        for frame in &moved {
            unless_lost(frame.call::<Value>("see.scrollBack", json!([]))).await?;
        }
        Ok(!moved.is_empty())
    }
}
