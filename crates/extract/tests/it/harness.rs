//! Runs a contract against a loopback server.

use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, Weak};

use serde_json::Value;
use surefoot_agent::{Attempt, Film, LocalDecider};
use surefoot_browser::{Browser, LaunchOptions, PageOptions};
use surefoot_deciders::Models;
use surefoot_domain::contract::{Extraction, Record, RecordStatus};
use surefoot_domain::report::ScenarioReport;
use surefoot_domain::scenario::parse_contract;
use surefoot_domain::values::Values;
use surefoot_extract::Extractor;
use surefoot_testkit::{Server, Site};
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

/// Asks for the US market and annual billing.
pub const PRICING: &str = include_str!("article.json");

/// One for all tests, so that a browser can outlive the test that launched it.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().expect("a runtime"));

pub struct Ran {
    pub report: ScenarioReport,
    pub found: Extraction,
    pub crops: Vec<Vec<u8>>,
}

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    RUNTIME.block_on(work)
}

pub fn serve(site: Site) -> Server {
    block_on(site.serve())
}

/// `terms` is a contract without its `task` and its `target_url`.
pub fn extract(html: &str, terms: &str) -> Ran {
    extract_from(&serve(Site::new().page("/", html)), terms)
}

pub fn extract_from(server: &Server, terms: &str) -> Ran {
    run(&server.url("/"), &format!("task: test\ntarget_url: /\n{terms}"), Models::default())
}

pub fn run(url: &str, contract: &str, models: Models) -> Ran {
    let parsed =
        parse_contract(Path::new("contract"), contract.as_bytes(), &|path| std::fs::read(path));
    let scenario = parsed.expect("a valid contract").scenario;
    let crops = Arc::new(Mutex::new(Vec::new()));
    let kept = crops.clone();
    let keep = move |number: usize, crop| {
        kept.lock().expect("a lock").push(crop);
        Ok(format!("{number}.jpg"))
    };
    let contract = scenario.contract.as_ref().expect("a contract");
    let mut extractor = Extractor::new(&scenario.name, contract, Box::new(keep));
    let report = RUNTIME.block_on(async {
        let browser = shared_browser().await;
        let page = browser.new_page(PageOptions::default()).await.expect("a new page");
        let attempt = Attempt {
            scenario: &scenario,
            values: Values::default(),
            start: url.parse().ok(),
            page: &page,
            planner: Box::new(LocalDecider::default()),
            models,
            approver: None,
            progress: &|_| {},
            cancel: CancellationToken::new(),
        };
        attempt.run_with(Film::default(), Some(&mut extractor)).await
    });
    let found = extractor.into_extraction();
    println!(
        "{url}: {}: {}\n  {:?}\n  {:?}",
        report.status.as_str(),
        report.reason,
        found.state,
        found.list
    );
    report
        .steps
        .iter()
        .flat_map(|step| &step.actions)
        .for_each(|it| println!("  {}", it.description));
    found.records.iter().take(8).for_each(|it| println!("  {}", serde_json::json!(it)));
    let crops = std::mem::take(&mut *crops.lock().expect("a lock"));
    Ran { report, found, crops }
}

async fn shared_browser() -> Arc<Browser> {
    static RUNNING: tokio::sync::Mutex<Weak<Browser>> = tokio::sync::Mutex::const_new(Weak::new());
    let mut running = RUNNING.lock().await;
    if let Some(browser) = running.upgrade() {
        return browser;
    }
    let browser =
        Arc::new(Browser::launch(&LaunchOptions::default()).await.expect("Chromium starts"));
    *running = Arc::downgrade(&browser);
    browser
}

impl Ran {
    /// Each record's values for these fields, and its status unless it is verified.
    pub fn rows(&self, fields: &[&str]) -> Vec<String> {
        let row = |record: &Record| {
            let values = fields.iter().map(|field| match &record.values[*field] {
                Value::String(text) => text.clone(),
                other => other.to_string(),
            });
            let status = Some(record.status).filter(|it| *it != RecordStatus::Verified);
            values.chain(status.map(|it| it.as_str().to_owned())).collect::<Vec<_>>().join(" | ")
        };
        self.found.records.iter().map(row).collect()
    }

    pub fn prices(&self) -> Vec<String> {
        self.rows(&["plan", "price", "currency"])
    }
}
