//! Takes charge of each new tab, cross-site frame and worker, before it runs any script.

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::tabs::Target;
use super::{Page, State};
use crate::cdp::{Event, Session};
use crate::{BrowserError, cause, traffic};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Attached {
    pub session_id: String,
    pub target_info: TargetInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TargetInfo {
    target_id: String,
    #[serde(rename = "type")]
    pub kind: String,
    title: String,
    #[serde(default)]
    pub browser_context_id: String,
    pub opener_id: Option<String>,
    parent_frame_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Detached {
    session_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Changed {
    target_info: TargetInfo,
}

/// The parameters of `Target.setAutoAttach` that hold new targets of these kinds until told to run.
pub(crate) fn auto_attach(kinds: &[&str]) -> Value {
    let filter: Vec<_> = kinds.iter().map(|kind| json!({ "type": kind })).collect();
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter })
}

impl Page {
    pub(super) fn hear_target(&self, state: &mut State, event: &Event) -> Option<()> {
        match event.method {
            "Target.attachedToTarget" => self.adopt(state, event.session, event.params()?),
            "Target.detachedFromTarget" => {
                let Detached { session_id } = event.params()?;
                for target in state.tabs.remove_target(&session_id) {
                    self.root().connection().fail_calls(target.session.id(), &BrowserError::Gone);
                    state.forget_dialog(target.session.id());
                }
            }
            "Target.targetInfoChanged" => {
                let Changed { target_info } = event.params()?;
                state.tabs.set_title(&target_info.target_id, target_info.title);
            }
            "Inspector.targetCrashed" => {
                let target = state.tabs.target(event.session)?;
                let is_tab = target.parent.is_empty() && !target.is_worker;
                let error = if is_tab { BrowserError::Crashed } else { BrowserError::Gone };
                target.obstacle.send_replace(Some(error));
            }
            "Inspector.targetReloadedAfterCrash" => {
                let target = state.tabs.target(event.session)?;
                target.obstacle.send_replace(None);
                target.session.post("Runtime.runIfWaitingForDebugger", json!({}));
            }
            _ => {}
        }
        Some(())
    }

    fn adopt(&self, state: &mut State, parent: &str, attached: Attached) {
        let info = attached.target_info;
        if info.kind == "page"
            && info.opener_id.is_none()
            && let Some(aside) = state.awaited_aside.take()
        {
            aside.send(self.root().child(&attached.session_id, None)).ok();
            return;
        }
        let (obstacle, obstructed) = watch::channel(None);
        let session = self.root().child(&attached.session_id, Some(obstructed));
        let is_worker = !matches!(info.kind.as_str(), "page" | "iframe");
        if info.kind == "page" {
            state.loading.note_new_tab(&info.target_id, info.opener_id.is_some());
            state.tabs.add_tab(&info.target_id, info.opener_id, &session);
            state.tabs.activate(&info.target_id);
            self.size_tab(&session);
        } else if info.kind == "iframe" {
            state.tabs.show_document(&info.target_id, info.parent_frame_id, &session);
        }
        traffic::intercept(&session, state.traffic.gates_resources);
        session.post("Runtime.enable", json!({}));
        if !is_worker {
            self.prepare_documents(&session);
        }
        session.post("Target.setAutoAttach", auto_attach(&["iframe", "worker"]));
        session.post("Runtime.runIfWaitingForDebugger", json!({}));
        let parent = parent.to_owned();
        state.tabs.add_target(Target { id: info.target_id, session, parent, is_worker, obstacle });
    }

    fn size_tab(&self, session: &Session) {
        let viewport = self.inner.viewport;
        let metrics = json!({
            "width": viewport.width,
            "height": viewport.height,
            "screenWidth": viewport.width,
            "screenHeight": viewport.height,
            "deviceScaleFactor": viewport.pixel_ratio,
            "mobile": false,
        });
        session.post("Emulation.setDeviceMetricsOverride", metrics);
    }

    fn prepare_documents(&self, session: &Session) {
        session.post("Page.enable", json!({}));
        cause::install(session);
        session.post("Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
        session.post("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        if let Some(locale) = &self.inner.locale {
            session.post("Emulation.setLocaleOverride", json!({ "locale": locale }));
            // An empty user agent leaves the browser's own in place.
            let language = json!({ "userAgent": "", "acceptLanguage": locale });
            session.post("Emulation.setUserAgentOverride", language);
        }
    }
}
