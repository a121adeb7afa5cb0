//! The page's event listeners, which no script can list.

use serde::Deserialize;
use serde_json::json;

use super::Frame;
use crate::BrowserError;

/// A node as the page's own world has it, which is the only place to list listeners from.
///
/// Chromium wraps each listening node for the listener's world, but files that wrapper under the
/// world that asked. Asked from ours, it hands us the page's objects, and its collector then crashes.
pub(crate) struct PagesOwn(String);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Listener {
    #[serde(rename = "type")]
    pub event: String,
    pub backend_node_id: Option<i64>,
}

impl Frame {
    /// `ours` is the id of a node in the isolated world.
    pub async fn pages_own(&self, ours: &str) -> Result<PagesOwn, BrowserError> {
        let described = self.session.send("DOM.describeNode", json!({ "objectId": ours })).await?;
        let node = json!({ "backendNodeId": described["node"]["backendNodeId"] });
        let theirs = match self.session.send("DOM.resolveNode", node).await {
            Err(BrowserError::Protocol { .. }) => return Err(BrowserError::Gone),
            resolved => resolved?,
        };
        let id = theirs["object"]["objectId"].as_str().ok_or(BrowserError::Gone)?;
        Ok(PagesOwn(id.to_owned()))
    }

    /// Those of the node and of everything in it, shadow roots included.
    pub async fn listeners(&self, within: &PagesOwn) -> Result<Vec<Listener>, BrowserError> {
        #[derive(Deserialize)]
        struct Listed {
            listeners: Vec<Listener>,
        }
        let request = json!({ "objectId": within.0, "depth": -1, "pierce": true });
        Ok(self.session.call::<Listed>("DOMDebugger.getEventListeners", request).await?.listeners)
    }
}
