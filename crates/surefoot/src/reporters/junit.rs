//! JUnit XML. `failed` is a failure and every other status but a pass is an error, never a skip.

use std::io;
use std::time::Duration;

use anstream::adapter::strip_str;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use surefoot_domain::report::{RunReport, ScenarioReport, Status};

use super::explain::explain;
use super::terminal::timeline;
use super::wording::attempt_name;
use crate::output::style::inert;

const NAME: &str = "surefoot";

pub fn render(run: &RunReport) -> io::Result<String> {
    let time = Duration::from_millis(run.duration_ms);
    let mut suite = TestSuite::new(NAME);
    suite
        .set_time(time)
        .add_property(("run_id", &*run.run_id))
        .add_test_cases(run.scenarios.iter().map(case));
    let mut report = Report::new(NAME);
    report.set_time(time).add_test_suite(suite);
    report.to_string().map_err(io::Error::other)
}

fn case(report: &ScenarioReport) -> TestCase {
    let mut status = match report.status {
        Status::Passed => TestCaseStatus::success(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        _ => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let messages: Vec<_> = explain(report).iter().map(|message| message.render()).collect();
    status
        .set_type(report.status.as_str())
        .set_message(text(&report.reason))
        .set_description(unstyled(&messages.join("\n\n")));

    let mut case = TestCase::new(text(&attempt_name(report)), status);
    let file = &report.location.file;
    case.set_classname(text(if file.is_empty() { NAME } else { file }))
        .set_time(Duration::from_millis(report.duration_ms))
        .set_system_out(unstyled(&timeline(report)));
    if report.flaky {
        case.add_property(("flaky", "true"));
    }
    case
}

fn unstyled(styled: &str) -> String {
    text(&strip_str(styled).to_string())
}

/// XML has no way to write these two, nor most control characters.
fn text(any: &str) -> String {
    inert(any).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
