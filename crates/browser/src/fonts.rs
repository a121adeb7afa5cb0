//! Finds the writing systems that a page uses and this machine can't draw.

use serde_json::Value;

use crate::aside::run_module;
use crate::{BrowserError, Page};

const MISSING: &str = include_str!("fonts/missing.js");

impl Page {
    /// By name, such as `Korean`. Their text is read and typed as usual, but is drawn as boxes.
    pub async fn scripts_without_font(&self) -> Result<Vec<String>, BrowserError> {
        let frame = self.main_frame()?;
        let context = frame.world().await?.context;
        run_module(&frame.session, Some(context), MISSING, &Value::Null).await
    }
}
