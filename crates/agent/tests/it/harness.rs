//! Runs a Scenario against a loopback server, and prints its course for a test that fails.

use std::path::Path;
use std::sync::{Arc, LazyLock, Weak};

use surefoot_agent::{Attempt, LocalDecider, Planner, planner_for};
use surefoot_browser::{Browser, LaunchOptions, Page, PageOptions};
use surefoot_deciders::{Deciders, Models};
use surefoot_domain::policy::Origin;
use surefoot_domain::redact::Redactor;
use surefoot_domain::report::{ActionReport, CheckReport, FaultKind, ScenarioReport, Status};
use surefoot_domain::scenario::{self, Scenario};
use surefoot_domain::values::{Secret, Value, Values};
use surefoot_sample::{Bug, PASSWORD, Sample};
use surefoot_testkit::{Server, Site};
use tokio::runtime::Runtime;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;
use url::Url;

/// What a `totp` secret holds. Any other secret is the sample app's password.
pub const TOTP_SEED: &str = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP";
/// Gives a page `post(name, body)`, which writes to the server.
pub const POST: &str =
    "<script>const post = (name, body) => fetch(`/hit/${name}`, { method: 'POST', body })</script>";
/// For comparing with a list that should be empty.
pub const NOTHING: [&str; 0] = [];

/// One for all tests, so that a browser can outlive the test that launched it.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().expect("a runtime"));

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    RUNTIME.block_on(future)
}

pub fn serve(site: Site) -> Server {
    RUNTIME.block_on(site.serve())
}

pub fn serve_page(html: &str) -> Server {
    serve(Site::new().page("/", html))
}

pub fn serve_sample(bugs: &[Bug]) -> Sample {
    RUNTIME.block_on(Sample::start(bugs)).expect("the sample app starts")
}

/// Carries the steps out under an outcome that always holds, which leaves the judging to the log.
pub fn follow(server: &Server, steps: &[&str]) -> ScenarioReport {
    play(server, &format!("steps: {}\noutcomes: [url: /]", serde_json::json!(steps)))
}

/// As [`follow`], for steps that must get through.
#[track_caller]
pub fn finish(server: &Server, steps: &[&str]) -> ScenarioReport {
    let report = follow(server, steps);
    assert_eq!(report.status, Status::Passed);
    report
}

/// Runs a Scenario that starts at `/`. It may be indented, and leaves out `name` and `start`.
pub fn play(server: &Server, yaml: &str) -> ScenarioReport {
    play_with(LocalDecider::default(), server, yaml)
}

pub fn play_with(planner: impl Planner + 'static, server: &Server, yaml: &str) -> ScenarioReport {
    run(planner, &server.url("/"), &completed(yaml))
}

/// As [`play`], with the planner and the models that `deciders` name.
pub fn play_by(deciders: &Deciders, server: &Server, yaml: &str) -> ScenarioReport {
    let models = deciders.for_attempt(None);
    let planner = |page: &Page, scenario: &Scenario| planner_for(&models, page, scenario);
    run_with(planner, models.clone(), &server.url("/"), &completed(yaml))
}

fn completed(yaml: &str) -> String {
    let yaml = yaml.trim_start_matches('\n');
    let indent = &yaml[..yaml.len() - yaml.trim_start().len()];
    format!("{indent}name: Journey\n{indent}start: /\n{yaml}")
}

/// Runs a whole Scenario file, which finds the files that it names in `fixtures/`.
pub fn run(planner: impl Planner + 'static, base_url: &str, yaml: &str) -> ScenarioReport {
    run_with(|_, _| Box::new(planner), Models::default(), base_url, yaml)
}

fn run_with(
    planner: impl FnOnce(&Page, &Scenario) -> Box<dyn Planner>,
    models: Models,
    base_url: &str,
    yaml: &str,
) -> ScenarioReport {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/fixtures/journey.yaml");
    let parsed = scenario::parse(&file, yaml.as_bytes(), &|path| std::fs::read(path));
    let scenario = parsed.expect("a valid Scenario").scenario;
    let start = Url::parse(base_url).and_then(|base| base.join(&scenario.start)).expect("a URL");
    let (values, redactor) = values_of(&scenario, &start);
    let viewport = scenario.viewport.unwrap_or_default();
    let options = PageOptions { viewport, locale: scenario.locale.clone(), redactor };

    let report = RUNTIME.block_on(async {
        let browser = shared_browser().await;
        let page = browser.new_page(options).await.expect("a new page");
        let attempt = Attempt {
            approver: None,
            scenario: &scenario,
            values,
            start: Some(start),
            page: &page,
            planner: planner(&page, &scenario),
            models,
            progress: &|_| {},
            cancel: CancellationToken::new(),
        };
        attempt.run().await
    });
    print_course(&report);
    report
}

/// Shared by the tests that overlap, and ended with the last of them.
async fn shared_browser() -> Arc<Browser> {
    static RUNNING: Mutex<Weak<Browser>> = Mutex::const_new(Weak::new());
    let mut running = RUNNING.lock().await;
    if let Some(browser) = running.upgrade() {
        return browser;
    }
    let browser = Browser::launch(&LaunchOptions::default()).await.expect("Chromium starts");
    let browser = Arc::new(browser);
    *running = Arc::downgrade(&browser);
    browser
}

fn values_of(scenario: &Scenario, start: &Url) -> (Values, Redactor) {
    let (mut values, mut redactor) = (Values::default(), Redactor::default());
    for (name, declared) in &scenario.secrets {
        let content = if declared.totp { TOTP_SEED } else { PASSWORD };
        redactor.add(content);
        let origins = Origin::of(start.as_str()).into_iter().collect();
        let secret =
            Secret { name: name.clone(), content: content.into(), totp: declared.totp, origins };
        values.insert(name, Value::Secret(secret));
    }
    for (name, path) in &scenario.files {
        values.insert(name, Value::File(path.clone()));
    }
    for (name, template) in &scenario.inputs {
        values.insert(name, Value::Plain(values.expand(template).expect("a known value")));
    }
    (values, redactor)
}

/// Each call of a page's `hit`, as `name` or `name: body`.
pub fn sent(server: &Server) -> Vec<String> {
    let described = server.log().into_iter().filter_map(|hit| {
        let name = hit.path.strip_prefix("/hit/")?;
        Some(if hit.body.is_empty() { name.to_owned() } else { format!("{name}: {}", hit.body) })
    });
    described.collect()
}

/// Why the route was blocked, if it was.
pub fn blocked_by(report: &ScenarioReport) -> Option<FaultKind> {
    let fault = report.steps.iter().find_map(|step| step.fault.as_ref())?;
    (report.status == Status::Blocked).then_some(fault.kind)
}

pub fn actions(report: &ScenarioReport) -> impl Iterator<Item = &ActionReport> {
    report.steps.iter().flat_map(|step| &step.actions)
}

fn print_course(report: &ScenarioReport) {
    println!("{}: {}", report.status.as_str(), report.reason);
    for step in report.setup.iter().chain(&report.steps).chain(&report.teardown) {
        println!("  {:?}: {}", step.status, step.text);
        for action in &step.actions {
            println!("      {} [{}]", action.description, action.skill);
            action.effect.requests.iter().for_each(|request| println!("          {request}"));
        }
        step.checks.iter().for_each(print_failed);
        let Some(fault) = &step.fault else { continue };
        println!("      {:?}: {}", fault.kind, fault.message);
        if let (Some(expected), Some(observed)) = (&fault.expected, &fault.observed) {
            println!("      expected {expected}; observed {observed}");
        }
        for miss in &fault.nearest {
            println!("      near {}: {}", miss.control, miss.why_not);
        }
    }
    report.outcomes.iter().for_each(print_failed);
    report.warnings.iter().for_each(|warning| println!("  warning: {warning}"));
}

fn print_failed(check: &CheckReport) {
    if !check.passed {
        println!("  expected {}; observed {}", check.expected, check.observed);
    }
}
