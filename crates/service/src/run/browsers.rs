//! The one browser of a run: started when first needed, and again if it has died.

use surefoot_browser::{Browser, BrowserError, LaunchOptions};
use tokio::sync::Mutex;

pub struct Browsers {
    options: LaunchOptions,
    /// A failure to start is kept, so that the remaining attempts don't each wait for it.
    current: Mutex<Option<Result<Browser, BrowserError>>>,
}

impl Browsers {
    pub fn new(options: LaunchOptions) -> Self {
        Self { options, current: Mutex::default() }
    }

    pub async fn close(&self) {
        if let Some(Ok(browser)) = self.current.lock().await.take() {
            browser.close().await;
        }
    }

    pub async fn living(&self) -> Result<Browser, BrowserError> {
        let mut current = self.current.lock().await;
        match &*current {
            Some(Ok(dead)) if !dead.is_alive() => dead.close().await,
            Some(launched) => return launched.clone(),
            None => {}
        }
        current.insert(Browser::launch(&self.options).await).clone()
    }
}
