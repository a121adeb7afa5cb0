//! `surefoot copy-store`

use std::process::ExitCode;

use surefoot_service::Settings;
use surefoot_service::settings::Layer;

use super::Ending;
use crate::cli::Global;
use crate::output::Output;
use crate::output::style::counted;

pub async fn execute(global: &Global, output: Output) -> Ending {
    let settings = Settings::load(Layer { cluster: true, ..global.flags() })?;
    let copied = settings.on_cluster()?.copy_store(&settings.home).await?;
    let mut text =
        format!("copied {} and {}", counted(copied.runs, "run"), counted(copied.files, "file"));
    for (count, why) in [(copied.present, "there already"), (copied.running, "still going on")] {
        if count > 0 {
            text += &format!("; left out {}, {why}", counted(count, "run"));
        }
    }
    output.say(&text);
    output.document(&copied);
    Ok(ExitCode::SUCCESS)
}
