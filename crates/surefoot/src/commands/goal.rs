//! `surefoot do`

use clap::{Args, ValueEnum};
use surefoot_domain::policy::EffectClass;
use surefoot_service::Settings;
use surefoot_service::goal::Goal;
use surefoot_service::run::Run;

use super::Ending;
use super::run::Target;
use super::sessions::Remote;
use crate::cli::Global;
use crate::failure::Failure;
use crate::output::Output;
use crate::pause::Audience;
use crate::watch::Reporting;

#[derive(Debug, Args)]
pub struct Do {
    /// What to do, such as "Add the blue mug to the cart"
    goal: String,
    /// The page to start on [default: that of --session, or else the base URL]
    #[arg(long)]
    url: Option<String>,
    /// A value that may be typed
    #[arg(long = "input", value_name = "NAME=VALUE")]
    inputs: Vec<String>,
    /// A secret that may be typed, and the environment variable that holds it
    #[arg(long = "secret", value_name = "NAME=ENV_VAR")]
    secrets: Vec<String>,
    /// Pass only if the last page shows this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    expect_text: Vec<String>,
    /// Pass only if the last page's URL contains this
    #[arg(long, value_name = "URL")]
    expect_url: Vec<String>,
    /// Approve a class of side effect beforehand
    #[arg(long, value_name = "CLASS", value_delimiter = ',')]
    allow: Vec<Allowance>,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Allowance {
    Submit,
    Purchase,
    SendMessage,
    Delete,
    PermissionChange,
    All,
}

impl Allowance {
    pub fn classes(self) -> &'static [EffectClass] {
        match self {
            Self::Submit => &[EffectClass::Submit],
            Self::Purchase => &[EffectClass::Purchase],
            Self::SendMessage => &[EffectClass::SendMessage],
            Self::Delete => &[EffectClass::Delete],
            Self::PermissionChange => &[EffectClass::PermissionChange],
            Self::All => &EffectClass::SENSITIVE,
        }
    }
}

impl Do {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        let goal = Goal {
            text: self.goal,
            url: self.url,
            inputs: pairs(&self.inputs, "--input NAME=VALUE")?,
            secrets: pairs(&self.secrets, "--secret NAME=ENV_VAR")?,
            expect_text: self.expect_text,
            expect_url: self.expect_url,
            allow: self.allow.iter().flat_map(|allowance| allowance.classes()).copied().collect(),
        };
        if global.sessions.session.is_some() {
            let remote = Remote::new(global, output)?;
            let pursue = |events, cancel| remote.pursue(&goal, events, cancel);
            let audience = Some(Audience::new(&remote.settings, output));
            return Ok(self.reporting.watch_with(pursue, audience, output).await?.exit_code());
        }
        let settings = Settings::load(self.target.flags(global))?;
        self.reporting.attend(Run::of_goal(&settings, &goal)?, &settings, output).await
    }
}

/// Not left to clap, which would repeat a bad argument, and that may be a secret.
fn pairs<T: FromIterator<(String, String)>>(
    arguments: &[String],
    form: &str,
) -> Result<T, Failure> {
    let pair = |argument: &String| match argument.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => {
            Ok((name.trim().to_owned(), value.to_owned()))
        }
        _ => Err(Failure::Usage(format!("a name or its `=` is missing; write {form}"))),
    };
    arguments.iter().map(pair).collect()
}
