//! Gives files to a file input, or to the chooser that a control opens.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use surefoot_domain::action::ClickKind;
use surefoot_domain::effect::Mismatch;

use super::Hand;
use super::obstacle::{Stop, patiently};
use super::target::Target;

/// A page may open a chooser only this long after a click.
const CHOOSER_WAIT: Duration = Duration::from_secs(5);
const ONE_FILE: &str = "it takes one file at a time";

#[derive(Deserialize)]
struct FileInput {
    multiple: bool,
}

impl Hand<'_> {
    pub(super) async fn upload(
        &self,
        target: &Target,
        files: &[PathBuf],
    ) -> Result<Option<Mismatch>, Stop> {
        let files = files.iter().map(|file| absolute_file(file)).collect::<Result<Vec<_>, _>>()?;
        let input: Option<FileInput> =
            patiently(|| target.step("inspectUpload", json!({}))).await?;
        let Some(input) = input else { return self.answer_chooser(target, &files).await };
        if files.len() > 1 && !input.multiple {
            return Err(Stop::unsuitable(ONE_FILE));
        }
        self.reach_if_shown(target).await?;
        // Nothing here moves the focus, as a person's click would.
        super::commit_field(self.page).await?;
        let input = target.object("input.fileInputOf").await?;
        self.set_sent(true);
        set_files(target, json!({ "objectId": input, "files": files })).await
    }

    async fn answer_chooser(
        &self,
        target: &Target,
        files: &[String],
    ) -> Result<Option<Mismatch>, Stop> {
        let failure = |expected: &str, observed: &str| {
            Ok(Some(Mismatch { expected: expected.into(), observed: observed.into() }))
        };
        let mut choosers = target.frame.raw.session.subscribe("Page.fileChooserOpened");
        match self.click(target, ClickKind::Single).await {
            Err(stop) if !(self.has_sent() && stop.is_interruption()) => return Err(stop),
            _ => {}
        }
        let chooser = tokio::time::timeout(CHOOSER_WAIT, choosers.recv()).await.ok().flatten();
        let Some(chooser) = chooser.filter(|it| it["backendNodeId"].is_number()) else {
            return failure("a file chooser", "none opened");
        };
        if files.len() > 1 && chooser["mode"] != "selectMultiple" {
            return failure("a chooser for several files", ONE_FILE);
        }
        set_files(target, json!({ "backendNodeId": chooser["backendNodeId"], "files": files }))
            .await
    }
}

async fn set_files(target: &Target, request: Value) -> Result<Option<Mismatch>, Stop> {
    target.frame.raw.session.send("DOM.setFileInputFiles", request).await?;
    Ok(None)
}

/// The browser would take a missing file without a word, and send it empty. It can't read one whose
/// path has `..` in it either. Only the folder is resolved, so that a link keeps its own name.
fn absolute_file(path: &Path) -> Result<String, Stop> {
    let absolute = std::path::absolute(path).ok().filter(|path| path.is_file());
    absolute
        .and_then(|path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
        .and_then(|path| path.into_os_string().into_string().ok())
        .ok_or_else(|| Stop::unsuitable(format!("there is no file at {}", path.display())))
}
