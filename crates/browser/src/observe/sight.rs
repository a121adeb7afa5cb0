//! Gives each document's script what only the protocol knows, and keeps ids unique across documents.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use futures_util::future::join_all;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use surefoot_domain::observation::ControlId;
use surefoot_domain::redact::Redactor;

use super::identity::Identities;
use crate::frame::{Arg, Frame, PagesOwn};
use crate::{BrowserError, Page};

const POINTER_EVENTS: [&str; 7] =
    ["click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup"];
const PRESS_EVENTS: [&str; 2] = ["mousedown", "pointerdown"];
/// Each costs a call. Past this, a page's further elements are known by their cursor and text alone.
const MOST_NEW_LISTENERS: usize = 3000;
/// Each walk finds one more level of closed roots within closed roots.
const MOST_WALKS: usize = 8;
const NODE_GROUP: &str = "surefoot-nodes";
const RETURN_HOSTS: &str = "function () { return this.see.hostsToProbe(); }";

#[derive(Default)]
pub(crate) struct Sight {
    /// Held for the length of a look, since documents take their ids in turn.
    briefings: tokio::sync::Mutex<HashMap<u64, Briefing>>,
    /// The ids given out, in order, each run with its document.
    leases: Mutex<Vec<(Range<u32>, u64)>>,
    observed: Mutex<Option<Observed>>,
}

/// What one document's script has been told.
#[derive(Default)]
struct Briefing {
    document: Option<PagesOwn>,
    listeners: HashSet<i64>,
    /// Those that listen for a press but for no click.
    holders: HashSet<i64>,
    closed_roots: HashSet<i64>,
    frames: HashSet<String>,
}

struct Observed {
    addresses: Vec<(u64, String)>,
    shown: Vec<Frame>,
    identities: Arc<Identities>,
}

fn addresses(frames: &[Frame]) -> Vec<(u64, String)> {
    frames.iter().map(|frame| (frame.document, frame.url.clone())).collect()
}

impl Sight {
    pub(super) fn document_of(&self, id: ControlId) -> Option<u64> {
        let leases = self.leases.lock();
        leases.iter().rfind(|(ids, _)| ids.contains(&id.0)).map(|(_, document)| *document)
    }

    pub(super) fn note_observed(&self, all: &[Frame], shown: Vec<Frame>, identities: Identities) {
        let identities = Arc::new(identities);
        *self.observed.lock() = Some(Observed { addresses: addresses(all), shown, identities });
    }

    pub(super) fn identities(&self) -> Option<Arc<Identities>> {
        self.observed.lock().as_ref().map(|it| it.identities.clone())
    }

    /// The frames of the last observation.
    pub(super) fn shown(&self) -> Vec<Frame> {
        self.observed.lock().as_ref().map(|it| it.shown.clone()).unwrap_or_default()
    }

    /// The frames of the last observation, unless one has come, gone or navigated since.
    pub(super) fn shown_if_same(&self, frames: &[Frame]) -> Option<Vec<Frame>> {
        let observed = self.observed.lock();
        let observed = observed.as_ref().filter(|it| it.addresses == addresses(frames))?;
        Some(observed.shown.clone())
    }
}

/// What every reply to a walk says besides its findings.
pub(super) trait Walked: DeserializeOwned {
    fn next_id(&self) -> u32;
    fn may_hide_roots(&self) -> bool;
}

/// One look at the frames of the active tab.
pub(super) struct Surveyor<'a> {
    page: &'a Page,
    main: Frame,
    frames: Vec<Frame>,
    briefings: tokio::sync::MutexGuard<'a, HashMap<u64, Briefing>>,
}

impl Page {
    pub(super) async fn surveyor(&self) -> Result<Surveyor<'_>, BrowserError> {
        let mut briefings = self.inner.sight.briefings.lock().await;
        let frames = self.frames()?;
        let main = frames.first().cloned().ok_or(BrowserError::Closed)?;
        briefings.retain(|document, _| frames.iter().any(|frame| frame.document == *document));
        Ok(Surveyor { page: self, main, frames, briefings })
    }
}

impl Surveyor<'_> {
    pub fn main_frame(&self) -> Frame {
        self.main.clone()
    }

    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    pub fn frame(&self, id: Option<&str>) -> Option<Frame> {
        self.frames.iter().find(|frame| Some(frame.id.as_str()) == id).cloned()
    }

    pub fn redactor(&self) -> Arc<Redactor> {
        self.page.redactor()
    }

    /// Calls a function that takes a lease of ids, and again whenever that uncovers closed roots.
    pub async fn walk<T: Walked>(
        &mut self,
        frame: &Frame,
        path: &str,
        request: Value,
    ) -> Result<T, BrowserError> {
        self.introduce_children(frame).await?;
        let mut walked: T = self.lease(frame, path, &request).await?;
        for _ in 1..MOST_WALKS {
            if !walked.may_hide_roots() || !self.find_closed_roots(frame).await? {
                break;
            }
            walked = self.lease(frame, path, &request).await?;
        }
        Ok(walked)
    }

    async fn lease<T: Walked>(
        &self,
        frame: &Frame,
        path: &str,
        request: &Value,
    ) -> Result<T, BrowserError> {
        let leases = &self.page.inner.sight.leases;
        let (first, acknowledged) = {
            let leases = leases.lock();
            let own = leases.iter().rfind(|(_, document)| *document == frame.document);
            (leases.last().map_or(1, |(ids, _)| ids.end), own.map_or(0, |(ids, _)| ids.end))
        };
        let lease = json!({ "first": first, "acknowledged": acknowledged });
        let walked: T = frame.call(path, json!([lease, request])).await?;
        if walked.next_id() > first {
            leases.lock().push((first..walked.next_id(), frame.document));
        }
        Ok(walked)
    }

    fn briefing(&mut self, frame: &Frame) -> &mut Briefing {
        self.briefings.entry(frame.document).or_default()
    }

    /// Tells the script which element shows each child frame.
    async fn introduce_children(&mut self, frame: &Frame) -> Result<(), BrowserError> {
        let (page, mut children) = (self.page, self.frames.clone());
        let known = &mut self.briefing(frame).frames;
        children.retain(|it| it.parent.as_ref() == Some(&frame.id) && !known.contains(&it.id));
        let introduce = async |child: Frame| {
            let (_, owner) = page.owner_element(&child).await?;
            let args = [Arg::Value(json!(child.id)), Arg::Object(owner)];
            frame.call_with::<()>("see.adoptFrame", &args).await.map(|()| child.id)
        };
        for introduced in join_all(children.into_iter().map(introduce)).await {
            match introduced {
                Ok(id) => drop(known.insert(id)),
                Err(BrowserError::Gone) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Tells the script which elements listen for the pointer.
    pub async fn find_listeners(&mut self, frame: &Frame) -> Result<(), BrowserError> {
        let briefing = self.briefing(frame);
        let document = match &briefing.document {
            Some(document) => document,
            None => {
                let ours = frame.call_for_object("see.document", &[]).await?;
                briefing.document.insert(frame.pages_own(&ours.ok_or(BrowserError::Gone)?).await?)
            }
        };
        let listeners = frame.listeners(document).await?;
        let (mut current, mut new) = (HashSet::new(), Vec::new());
        for listener in listeners.iter().filter(|it| POINTER_EVENTS.contains(&&*it.event)) {
            let Some(node) = listener.backend_node_id else { continue };
            if briefing.listeners.contains(&node) {
                current.insert(node);
            } else if new.len() < MOST_NEW_LISTENERS && current.insert(node) {
                new.push(node);
            }
        }
        if !new.is_empty() {
            let (keys, nodes): (Vec<_>, Vec<_>) = resolve(frame, &new).await?.into_iter().unzip();
            let args: Vec<_> = std::iter::once(Arg::Value(json!(keys))).chain(nodes).collect();
            hand_over(frame, "see.adoptListeners", &args).await?;
        }
        let listening_for = |events: &[&str]| -> HashSet<_> {
            let listeners = listeners.iter().filter(|it| events.contains(&&*it.event));
            listeners.filter_map(|it| it.backend_node_id).collect()
        };
        let holders = &listening_for(&PRESS_EVENTS) - &listening_for(&["click"]);
        if current != briefing.listeners || holders != briefing.holders {
            frame.call::<()>("see.setListeners", json!([current, holders])).await?;
            (briefing.listeners, briefing.holders) = (current, holders);
        }
        Ok(())
    }

    /// Returns whether the elements of the last walk have closed roots that the script didn't know.
    async fn find_closed_roots(&mut self, frame: &Frame) -> Result<bool, BrowserError> {
        // Deep serialization describes a whole list of nodes, closed roots included, in one call.
        let call = json!({
            "objectId": frame.world().await?.api,
            "functionDeclaration": RETURN_HOSTS,
            "objectGroup": NODE_GROUP,
            "serializationOptions": { "serialization": "deep", "maxDepth": 1 },
        });
        let reply = frame.session.send("Runtime.callFunctionOn", call).await?;
        let hosts = reply["result"]["deepSerializedValue"]["value"].as_array();
        let roots = hosts.into_iter().flatten().map(|host| &host["value"]["shadowRoot"]["value"]);
        let known = &mut self.briefing(frame).closed_roots;
        let new: Vec<_> = roots
            .filter(|root| root["mode"] == "closed")
            .filter_map(|root| root["backendNodeId"].as_i64())
            .filter(|root| !known.contains(root))
            .collect();
        if new.is_empty() {
            release_nodes(frame);
            return Ok(false);
        }
        let nodes: Vec<_> = resolve(frame, &new).await?.into_iter().map(|(_, node)| node).collect();
        hand_over(frame, "see.adoptRoots", &nodes).await?;
        known.extend(new);
        Ok(true)
    }
}

/// Those of the nodes that still exist, and that the frame may touch.
async fn resolve(frame: &Frame, nodes: &[i64]) -> Result<Vec<(i64, Arg)>, BrowserError> {
    let context = frame.world().await?.context;
    let resolve_one = async |node: i64| {
        let wanted = json!({ "backendNodeId": node, "executionContextId": context, "objectGroup": NODE_GROUP });
        let resolved = frame.session.send("DOM.resolveNode", wanted).await.ok()?;
        Some((node, Arg::Object(resolved["object"]["objectId"].as_str()?.to_owned())))
    };
    Ok(join_all(nodes.iter().copied().map(resolve_one)).await.into_iter().flatten().collect())
}

async fn hand_over(frame: &Frame, path: &str, args: &[Arg]) -> Result<(), BrowserError> {
    let taken = frame.call_with(path, args).await;
    release_nodes(frame);
    taken
}

fn release_nodes(frame: &Frame) {
    frame.session.post("Runtime.releaseObjectGroup", json!({ "objectGroup": NODE_GROUP }));
}
