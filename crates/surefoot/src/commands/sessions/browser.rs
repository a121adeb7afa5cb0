//! `surefoot browser`

use std::time::Duration;

use clap::{Args, Subcommand};
use surefoot_domain::scenario::Viewport;
use surefoot_service::sessions::{Limits, Name, Open, Operation};

use super::Remote;
use super::limits::LimitFlags;
use crate::commands::Ending;

const VIEWPORT_SIDES: std::ops::RangeInclusive<u32> = 100..=8192;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List the browsers and their live sessions
    List,
    /// Make a browser with no cookies or storage
    Create {
        /// The browser's name
        name: Name,
    },
    /// Forget a browser, with its cookies and storage
    Delete {
        /// The browser's name
        name: Name,
    },
    /// Open the session on a browser, or reuse it if it is live
    Open(Box<OpenArgs>),
}

#[derive(Debug, Args)]
pub struct OpenArgs {
    /// The browser `default` always exists
    browser: Name,
    /// The page to go to
    url: Option<String>,
    /// Use a window of a running Chrome, with its cookies, such as http://127.0.0.1:9222
    #[arg(long, value_name = "URL", conflicts_with = "headed")]
    cdp: Option<String>,
    /// Show the window
    #[arg(long)]
    headed: bool,
    /// The size of the page [default: 1280x800]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = viewport)]
    viewport: Option<Viewport>,
    /// Close the session after this long without a command [default: 30m]
    #[arg(long, value_name = "TIME", env = "SUREFOOT_IDLE_TIMEOUT", value_parser = crate::cli::duration)]
    idle_timeout: Option<Duration>,
    #[command(flatten)]
    limits: LimitFlags,
    /// Allow `eval`, whose scripts are not held to the allowed actions or approvals
    #[arg(long, help_heading = "Policy")]
    allow_eval: bool,
}

impl Command {
    pub async fn execute(self, remote: &Remote) -> Ending {
        let operation = match self {
            Self::List => Operation::ListBrowsers,
            Self::Create { name } => Operation::CreateBrowser(name),
            Self::Delete { name } => Operation::DeleteBrowser(name),
            Self::Open(open) => {
                Operation::Open(remote.session.clone(), Box::new(open.into_open(remote)))
            }
        };
        remote.tell(operation).await
    }
}

impl OpenArgs {
    fn into_open(self, remote: &Remote) -> Open {
        let limits = Limits { eval: self.allow_eval, ..self.limits.limits() };
        let open = Open::new(&remote.settings, self.browser, self.url);
        Open {
            cdp: self.cdp,
            headed: self.headed || open.headed,
            viewport: self.viewport,
            limits: (limits != Limits::default()).then_some(limits),
            idle_timeout: self.idle_timeout,
            ..open
        }
    }
}

fn viewport(text: &str) -> Result<Viewport, String> {
    let side = |text: &str| text.parse().ok().filter(|side| VIEWPORT_SIDES.contains(side));
    let sides = text.split_once('x').and_then(|(width, height)| side(width).zip(side(height)));
    let (width, height) = sides.ok_or("write it as in 1280x800, with sides from 100 to 8192")?;
    Ok(Viewport { width, height, ..Viewport::default() })
}
