//! Whole journeys: a Scenario in plain language, a real Chromium, and a server whose log decides.
#![expect(clippy::unwrap_used, reason = "a test's helper fails its test by panicking")]

mod approval;
mod choosing;
mod controls;
mod details;
mod fields;
mod finding;
mod frames;
mod harness;
mod hosted;
mod hostile;
mod left_out;
mod limits;
mod lookalikes;
mod near_names;
mod obedient;
mod overlays;
mod pages;
mod paraphrases;
mod pickers;
mod recovery;
mod sample;
mod stages;
mod tables;
mod verdicts;
mod windows;
mod wording;
mod writes;
