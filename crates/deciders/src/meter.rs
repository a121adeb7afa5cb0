//! What one attempt has asked of models: its limits, its log and its evidence files.

use std::path::PathBuf;

use parking_lot::Mutex;
use serde_json::Value;
use surefoot_domain::usage::{ModelCall, Usage};

use crate::{Limits, ModelError};

#[derive(Debug, Default)]
pub(crate) struct Meter {
    pub limits: Limits,
    /// Made with the first file.
    folder: Option<PathBuf>,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    log: Vec<ModelCall>,
    /// The calls before this one were made under limits that have since been renewed.
    counted_from: usize,
    notices: Vec<String>,
}

impl Meter {
    pub fn new(limits: Limits, folder: Option<PathBuf>) -> Self {
        Self { limits, folder, state: Mutex::default() }
    }

    /// Enters a call before it is sent, so that one that is cut short or runs beside another counts.
    pub fn begin(&self, call: ModelCall) -> Result<usize, ModelError> {
        let mut state = self.state.lock();
        let spent: Usage = state.log[state.counted_from..].iter().map(|call| call.usage).sum();
        let Limits { calls, tokens, cost_usd, .. } = self.limits;
        let over = |limit, setting| Err(ModelError::Limit { limit, setting });
        if spent.calls >= calls.get() {
            return over(format!("{calls} model calls"), "calls");
        }
        if let Some(tokens) = tokens.filter(|tokens| spent.tokens() >= tokens.get()) {
            return over(format!("{tokens} tokens"), "tokens");
        }
        if let Some(cost) = cost_usd.filter(|cost| spent.cost_usd >= *cost) {
            return over(format!("${cost}"), "cost_usd");
        }
        state.log.push(call);
        Ok(state.log.len() - 1)
    }

    pub async fn finish(&self, index: usize, mut call: ModelCall, exchange: &Value) {
        self.state.lock().log[index] = call.clone();
        call.evidence =
            self.keep(&format!("{:03}-{}", index + 1, call.role.as_str()), exchange).await;
        self.state.lock().log[index] = call;
    }

    /// Gives the file's path. Evidence that can't be written costs a warning, and changes no verdict.
    pub async fn keep(&self, name: &str, evidence: &Value) -> Option<String> {
        let folder = self.folder.as_ref()?;
        let path = folder.join(format!("{name}.json"));
        let writing = async {
            tokio::fs::create_dir_all(folder).await?;
            tokio::fs::write(&path, format!("{evidence:#}\n")).await
        };
        let warn = |error| {
            self.notice(format!("model calls were not kept in {}: {error}", folder.display()))
        };
        writing.await.map_err(warn).ok().map(|()| path.display().to_string())
    }

    pub fn renew(&self) {
        let mut state = self.state.lock();
        state.counted_from = state.log.len();
    }

    pub fn notice(&self, notice: String) {
        let notices = &mut self.state.lock().notices;
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    pub fn notices(&self) -> Vec<String> {
        self.state.lock().notices.clone()
    }

    pub fn log(&self) -> Vec<ModelCall> {
        self.state.lock().log.clone()
    }
}
