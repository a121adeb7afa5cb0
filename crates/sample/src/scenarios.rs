//! The Scenarios that the demo runs, each against a fresh copy of the app.

use surefoot_domain::report::Status;

use crate::Bug;

#[derive(Debug, Clone, Copy)]
pub struct SampleScenario {
    /// The name of its file.
    pub name: &'static str,
    pub yaml: &'static str,
    /// The bugs to switch on for it.
    pub bugs: &'static [Bug],
    /// How it should end with those bugs on.
    pub expected: Status,
}

macro_rules! scenario {
    ($name:literal, $bugs:expr, $expected:expr) => {
        SampleScenario {
            name: $name,
            yaml: include_str!(concat!("../scenarios/", $name)),
            bugs: $bugs,
            expected: $expected,
        }
    };
}

pub const SCENARIOS: &[SampleScenario] = &[
    scenario!("create-environment.yaml", &[], Status::Passed),
    scenario!("archive-environment.yaml", &[], Status::Passed),
    scenario!("checkout.yaml", &[], Status::Passed),
    scenario!("annual-pricing.yaml", &[], Status::Passed),
    scenario!("rename-environment.yaml", &[Bug::RenameIsLost], Status::Failed),
];
