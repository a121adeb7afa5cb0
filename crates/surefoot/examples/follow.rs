//! Runs one Scenario and prints what happens: `cargo run --example follow -- FILE BASE_URL`.

use std::process::ExitCode;

use surefoot::{Event, Options, Scenario, Status};

#[tokio::main]
async fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let (file, base_url) =
        arguments.next().zip(arguments.next()).ok_or("usage: follow FILE BASE_URL")?;

    let mut run = Scenario::load(file)?.start(&Options::new().base_url(base_url))?;
    while let Some(event) = run.next_event().await {
        println!("{event:?}");
        if matches!(event, Event::OutcomeChecked(outcome) if !outcome.passed) {
            println!("that one does not hold");
        }
    }

    let report = run.finish().await?;
    println!("{:?}: {:?}", report.status(), report.reason());
    Ok(if report.status() == Status::Passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
