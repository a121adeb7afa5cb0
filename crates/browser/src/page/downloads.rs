//! Files that a page has downloaded. They stay in a folder of its own, which goes when it does.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use surefoot_domain::action::ActionId;
use surefoot_domain::effect::Download;
use surefoot_domain::redact::Redactor;
use tokio::time::Instant;

use super::{Page, State};
use crate::cdp::Event;

const LINK_LIMIT: Duration = Duration::from_secs(10);
const RESPONSE_LIMIT: Duration = Duration::from_secs(2);
const TRANSFER_LIMIT: Duration = Duration::from_secs(30);
/// An endless download would fill the disk.
const MOST_BYTES: f64 = (1 << 30) as f64;
/// In characters, which take up to four of the 255 bytes that a file's name may have.
const NAME_LIMIT: usize = 60;

#[derive(Default)]
pub(crate) struct Downloads {
    all: Vec<Transfer>,
    reported: usize,
    expected_until: Option<Instant>,
}

struct Transfer {
    guid: String,
    download: Download,
    during: ActionId,
    running_since: Option<Instant>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct DownloadEvent {
    guid: String,
    frame_id: String,
    url: String,
    suggested_filename: String,
    state: String,
    total_bytes: f64,
    received_bytes: f64,
}

impl Downloads {
    pub fn expect_from_link(&mut self) {
        self.expected_until = Some(Instant::now() + LINK_LIMIT);
    }

    /// The download may be heard of before the end of the navigation that became it.
    pub fn expect_from_response(&mut self, url: &str, action: ActionId) {
        if !self.all.iter().any(|it| it.during == action && it.download.url == url) {
            self.expected_until = Some(Instant::now() + RESPONSE_LIMIT);
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        let running = self.all.iter().filter_map(|it| Some(it.running_since? + TRANSFER_LIMIT));
        running.chain(self.expected_until).max()
    }

    pub fn take_unreported(&mut self, redactor: &Redactor) -> Vec<Download> {
        let first = std::mem::replace(&mut self.reported, self.all.len());
        self.all[first..].iter().map(|transfer| transfer.redacted(redactor)).collect()
    }
}

impl Transfer {
    fn redacted(&self, redactor: &Redactor) -> Download {
        let Download { name, url, .. } = &self.download;
        // A `data:` address is the whole file.
        let url = if url.starts_with("data:") { "data:" } else { url };
        Download { name: redactor.redact(name), url: redactor.redact(url), ..self.download.clone() }
    }
}

impl Page {
    /// Oldest first. A file is as the server sent it, and is not redacted.
    pub fn downloads(&self) -> Vec<Download> {
        let redactor = self.redactor();
        self.state().downloads.all.iter().map(|transfer| transfer.redacted(&redactor)).collect()
    }

    pub fn download_folder(&self) -> &Path {
        self.inner.context.download_folder.path()
    }

    pub(super) fn hear_download(&self, state: &mut State, event: &Event) -> Option<()> {
        match event.method {
            "Browser.downloadWillBegin" => {
                let DownloadEvent { guid, frame_id, url, suggested_filename, .. } =
                    event.params()?;
                // Every page of the browser hears this, and a tab may close before its download begins.
                if state.tabs.frame(&frame_id).is_some()
                    || state.traffic.has_document_for(&frame_id)
                {
                    state.downloads.expected_until = None;
                    state.downloads.all.push(Transfer {
                        guid,
                        download: Download {
                            name: suggested_filename,
                            url,
                            path: None,
                            failure: None,
                        },
                        during: state.causes.last,
                        running_since: Some(Instant::now()),
                    });
                }
            }
            "Browser.downloadProgress" => {
                let progress: DownloadEvent = event.params()?;
                let mut transfers = state.downloads.all.iter_mut().zip(1..);
                let (transfer, number) = transfers.find(|(it, _)| it.guid == progress.guid)?;
                let is_too_large = progress.total_bytes.max(progress.received_bytes) > MOST_BYTES;
                transfer
                    .running_since
                    .take_if(|_| is_too_large || progress.state != "inProgress")?;
                if is_too_large {
                    let which = self.inner.context.within(json!({ "guid": transfer.guid }));
                    self.inner.browser.root().post("Browser.cancelDownload", which);
                    transfer.download.failure = Some("it is larger than 1 GiB".to_owned());
                } else if progress.state != "completed" {
                    let why = "it was cut short, by the server or by a full disk";
                    transfer.download.failure = Some(why.to_owned());
                } else {
                    let name = safe_name(&self.redactor().redact(&transfer.download.name));
                    let path = self.download_folder().join(format!("{number}-{name}"));
                    std::fs::rename(self.download_folder().join(&transfer.guid), &path).ok()?;
                    transfer.download.path = Some(path);
                }
            }
            _ => {}
        }
        Some(())
    }
}

/// Keeps the end of a long name, where its extension is.
fn safe_name(name: &str) -> String {
    let kept = name.chars().skip(name.chars().count().saturating_sub(NAME_LIMIT));
    kept.map(|it| if it.is_alphanumeric() || ".-".contains(it) { it } else { '_' }).collect()
}
