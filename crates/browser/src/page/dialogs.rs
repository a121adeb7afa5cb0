//! The browser's own dialogs. An alert is acknowledged; any other freezes the page until answered.

use serde::Deserialize;
use serde_json::json;
use surefoot_domain::observation::{Dialog, DialogKind};
use surefoot_domain::redact::Redactor;

use super::State;
use crate::BrowserError;
use crate::cdp::{Event, Session};

#[derive(Default)]
pub(crate) struct Dialogs {
    /// Oldest first. Each tab may have one.
    open: Vec<OpenDialog>,
    /// Those that no effect has reported yet.
    unreported: Vec<Dialog>,
}

#[derive(Clone)]
pub(crate) struct OpenDialog {
    pub dialog: Dialog,
    pub session: Session,
    /// Of the frame that opened it.
    pub url: String,
    /// What a prompt's field holds to begin with.
    pub default_text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opening {
    #[serde(rename = "type")]
    kind: DialogKind,
    message: String,
    url: String,
    #[serde(default)]
    default_prompt: String,
}

impl Dialogs {
    pub fn first(&self) -> Option<&OpenDialog> {
        self.open.first()
    }

    pub fn waiting(&self, redactor: &Redactor) -> Option<Dialog> {
        self.first().map(|open| redacted(&open.dialog, redactor))
    }

    pub fn take_unreported(&mut self, redactor: &Redactor) -> Vec<Dialog> {
        self.unreported.drain(..).map(|dialog| redacted(&dialog, redactor)).collect()
    }
}

fn redacted(dialog: &Dialog, redactor: &Redactor) -> Dialog {
    Dialog { kind: dialog.kind, message: redactor.redact(&dialog.message) }
}

impl State {
    pub(super) fn hear_dialog(&mut self, event: &Event) -> Option<()> {
        match event.method {
            "Page.javascriptDialogOpening" => {
                let Opening { kind, message, url, default_prompt } = event.params()?;
                let session = self.tabs.target(event.session)?.session.unobstructed();
                let dialog = Dialog { kind, message };
                self.dialogs.unreported.push(dialog.clone());
                if kind == DialogKind::Alert {
                    session.post("Page.handleJavaScriptDialog", json!({ "accept": true }));
                } else {
                    let default_text = default_prompt;
                    self.dialogs.open.push(OpenDialog { dialog, session, url, default_text });
                    self.freeze_or_thaw();
                }
            }
            "Page.javascriptDialogClosed" => self.forget_dialog(event.session),
            _ => {}
        }
        Some(())
    }

    pub(super) fn forget_dialog(&mut self, session: &str) {
        self.dialogs.open.retain(|open| open.session.id() != session);
        self.freeze_or_thaw();
    }

    /// A dialog stops a whole process, and any two tabs or frames may share one.
    fn freeze_or_thaw(&self) {
        let obstacle = self.dialogs.first().map(|_| BrowserError::DialogOpen);
        for target in self.tabs.targets() {
            if matches!(*target.obstacle.borrow(), None | Some(BrowserError::DialogOpen)) {
                target.obstacle.send_replace(obstacle.clone());
            }
        }
    }
}
