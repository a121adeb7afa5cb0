//! Tries out what a run depends on, and says what to do about each part that fails.

mod models;

use std::io::Write;
use std::time::{Duration, Instant};

use serde::Serialize;
use surefoot_browser::{Browser, BrowserError, LaunchOptions, PageOptions};
use url::Url;

use crate::settings::FILE_NAME;
use crate::{Home, ServiceError, Settings};

const CONNECT_LIMIT: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub name: &'static str,
    pub health: Health,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ok,
    /// Some runs would be affected.
    Warning,
    /// No run could work.
    Error,
}

pub async fn examine(settings: &Settings) -> Vec<Finding> {
    let file = match &settings.file {
        Some(path) => path.display().to_string(),
        None => format!("the defaults; `surefoot init` writes a {FILE_NAME}"),
    };
    let mut findings = vec![
        finding("settings", Ok::<_, String>(file), Health::Error),
        finding("home", try_home(&settings.home), Health::Error),
        finding("browser", try_browser(&settings.launch).await, Health::Error),
    ];
    if let Some(cluster) = &settings.cluster {
        let store = cluster.store().await.map(|_| "the database and the bucket answer".to_owned());
        findings.push(finding("store", store, Health::Error));
        let queue = cluster.task_queue();
        let workers = cluster
            .workers()
            .await
            .map(|count| format!("workers on the task queue {queue}: {count}"));
        findings.push(finding("Temporal", workers, Health::Error));
    }
    if let Some(url) = &settings.base_url {
        findings.push(finding("base URL", try_connecting(url).await, Health::Warning));
    }
    let tried = models::try_models(&settings.deciders).await;
    findings.extend(tried.into_iter().map(|tried| finding("decider", tried, Health::Error)));
    findings
}

fn finding(name: &'static str, tried: Result<String, impl ToString>, if_failed: Health) -> Finding {
    match tried {
        Ok(detail) => Finding { name, health: Health::Ok, detail },
        Err(error) => Finding { name, health: if_failed, detail: error.to_string() },
    }
}

fn try_home(home: &Home) -> Result<String, ServiceError> {
    let path = home.create()?;
    // A full disk may still take an empty file.
    let written = tempfile::tempfile_in(path).and_then(|mut file| file.write_all(&[0; 1 << 16]));
    written.map_err(|source| home.unusable(source))?;
    Ok(path.display().to_string())
}

async fn try_browser(options: &LaunchOptions) -> Result<String, BrowserError> {
    let started = Instant::now();
    let executable = options.find_executable()?;
    let browser = Browser::launch(options).await?;
    let opened = browser.new_page(PageOptions::default()).await;
    let took = started.elapsed().as_millis();
    browser.close().await;
    opened?;
    let sandbox = if browser.lacks_sandbox() {
        "; its sandbox is off, since this is root or SUREFOOT_NO_SANDBOX is set"
    } else {
        ""
    };
    Ok(format!("{} at {}, ready in {took} ms{sandbox}", browser.version(), executable.display()))
}

async fn try_connecting(url: &Url) -> Result<String, String> {
    let address = format!(
        "{}:{}",
        url.host_str().unwrap_or_default(),
        url.port_or_known_default().unwrap_or_default()
    );
    let origin = url.origin().ascii_serialization();
    match tokio::time::timeout(CONNECT_LIMIT, tokio::net::TcpStream::connect(address)).await {
        Ok(Ok(_)) => Ok(format!("{origin} takes connections")),
        Ok(Err(error)) => {
            Err(format!("{origin} is unreachable: {error}; start the app before a run"))
        }
        Err(_) => Err(format!("{origin} does not answer; start the app before a run")),
    }
}
