//! `surefoot memory`

use std::process::ExitCode;

use clap::{Args, Subcommand};
use serde_json::json;
use surefoot_discovery::memory::{Journey, JourneyStatus, Memories, Memory};
use surefoot_service::{ServiceError, Settings};

use super::Ending;
use crate::cli::Global;
use crate::output::Output;
use crate::output::style::{BAD, DOUBTFUL, FAINT, GOOD, STRONG, counted, inert_line, paint};

const MOST_HITS: usize = 20;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List the pages, record types, journeys and frontier
    Show(App),
    /// Find what is known about some words
    Search {
        /// What to look for
        #[arg(required = true)]
        words: Vec<String>,
        /// An address of the app [default: every app]
        #[arg(long, value_name = "URL")]
        app: Option<String>,
    },
    /// Print all of it as JSON
    Export(App),
    /// Delete what is known of an app. Its Scenario files and findings stay
    Forget {
        #[command(flatten)]
        app: App,
        /// Forget every app
        #[arg(long, conflicts_with = "url")]
        all: bool,
    },
}

#[derive(Debug, Args)]
pub struct App {
    /// An address of the app [default: every app]
    url: Option<String>,
}

impl Command {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        let memories = Memories::open(&Settings::load(global.flags())?).await?;
        match self {
            Self::Show(app) => {
                let apps = memories.list(app.url.as_deref()).await?;
                apps.iter().for_each(|memory| show(memory, output));
                if apps.is_empty() {
                    output.say("Nothing is known yet; `surefoot discover` learns an app.");
                }
                output.document(&json!({ "apps": apps }));
            }
            Self::Search { words, app } => {
                let hits = memories.search(app.as_deref(), &words.join(" ")).await?;
                for hit in hits.iter().take(MOST_HITS) {
                    let place = inert_line(&format!("{}{}", hit.app, hit.address));
                    output.say(&format!("{} {}  {place}", hit.sort, paint(STRONG, &hit.name)));
                    output.say(&format!("  {}", paint(FAINT, &hit.detail)));
                }
                let shown =
                    (hits.len() > MOST_HITS).then(|| format!("; the first {MOST_HITS} are shown"));
                output.say(&format!(
                    "{}{}",
                    counted(hits.len(), "result"),
                    shown.unwrap_or_default()
                ));
                output.document(&json!({ "hits": hits }));
            }
            Self::Export(app) => {
                let apps = memories.list(app.url.as_deref()).await?;
                Output::new(true).document(&json!({ "apps": apps }));
            }
            Self::Forget { app, all } => {
                if app.url.is_none() && !all && memories.list(None).await?.len() > 1 {
                    let fix = "give the address of one, or pass --all";
                    return Err(ServiceError::usage("several apps are known", fix).into());
                }
                let forgotten = memories.forget(app.url.as_deref()).await?;
                output.say(&format!("Forgot {}", counted(forgotten as usize, "app")));
                output.document(&json!({ "forgotten": forgotten }));
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

pub fn journey_line(journey: &Journey) -> String {
    let (mark, note) = match journey.status {
        JourneyStatus::Kept => (paint(GOOD, "✓"), ""),
        JourneyStatus::Edited => {
            (paint(GOOD, "✓"), "its file has been edited, and is left alone; ")
        }
        JourneyStatus::Broken => (paint(BAD, "✗"), "it no longer passes: "),
        JourneyStatus::Dropped => (paint(DOUBTFUL, "?"), "not kept: "),
    };
    let happened = paint(FAINT, &format!("{note}{}", journey.happened));
    format!("{mark} {}  {happened}", inert_line(&journey.name))
}

fn show(memory: &Memory, output: Output) {
    let title = |text: &str| output.say(&format!("\n{}", paint(STRONG, text)));
    let line = |text: String, aside: &str| {
        output.say(&format!("  {}  {}", inert_line(&text), paint(FAINT, aside)));
    };
    output.say(&paint(STRONG, &memory.app));
    title("Pages");
    for page in &memory.pages {
        let count = (page.count > 1).then(|| format!(" ({} pages)", page.count));
        let about = if page.purpose.is_empty() { &page.name } else { &page.purpose };
        line(format!("{}{}", page.kind, count.unwrap_or_default()), about);
    }
    title("Record types");
    for record in &memory.record_types {
        let about = [&record.operations, &record.fields].map(|words| words.join(", "));
        line(
            format!("{} at {}", record.name, record.address),
            about.join("; ").trim_matches([';', ' ']),
        );
    }
    title("Journeys");
    for journey in &memory.journeys {
        output.say(&format!("  {}", journey_line(journey)));
        let parts =
            [("setup", &journey.setup), ("steps", &journey.steps), ("expects", &journey.expects)];
        for (name, items) in parts.into_iter().filter(|(_, items)| !items.is_empty()) {
            line(format!("  {name:7}"), &items.join(" · "));
        }
    }
    title("Frontier");
    for stop in &memory.frontier {
        line(format!("{} at {}", stop.what, stop.address), &stop.why);
    }
}
