//! `surefoot mcp`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use surefoot_domain::policy::{EffectClass, Origin};
use surefoot_server::mcp::{Setup, serve};
use surefoot_service::Settings;
use surefoot_service::sessions::NamedSecret;
use surefoot_service::settings::{Layer, process_variable};

use super::limits::LimitFlags;
use crate::cli::Global;
use crate::commands::Ending;
use crate::commands::goal::Allowance;
use crate::failure::Failure;

#[derive(Debug, Args)]
pub struct Mcp {
    /// What a Scenario's relative `start` is resolved against
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
    #[command(flatten)]
    limits: LimitFlags,
    /// Side effects that need no approval [default: purchase, send_message, delete and permission_change do]
    #[arg(long, value_name = "CLASS", value_delimiter = ',', help_heading = "Policy")]
    allow: Vec<Allowance>,
    /// A secret that tools may type by name: the environment variable NAME, or ENV_VAR
    #[arg(long = "secret", value_name = "NAME[=ENV_VAR]", help_heading = "Policy")]
    secrets: Vec<String>,
    /// Where those secrets may be typed [default: each --origin]
    #[arg(long, value_name = "ORIGIN", value_parser = Origin::parse, help_heading = "Policy")]
    secret_origin: Vec<Origin>,
    /// A folder whose files may be uploaded [default: none may]
    #[arg(long, value_name = "DIR", help_heading = "Policy")]
    uploads: Option<PathBuf>,
}

impl Mcp {
    pub async fn execute(self, global: &Global) -> Ending {
        let flags = Layer {
            base_url: self.base_url,
            headed: self.headed.then_some(true),
            ..global.flags()
        };
        let settings = Settings::load(flags)?;
        let approved: Vec<_> = self.allow.iter().flat_map(|it| it.classes()).copied().collect();
        let mut limits = self.limits.limits();
        let is_gated = |class: &EffectClass| {
            limits.approval_required.contains(class)
                || EffectClass::SENSITIVE.contains(class) && !approved.contains(class)
        };
        limits.approval_required = EffectClass::ALL.into_iter().filter(is_gated).collect();
        let origins =
            if self.secret_origin.is_empty() { &limits.origins } else { &self.secret_origin };
        // An agent chooses the addresses, so a page that talks it into one must not get the secret.
        if origins.is_empty() && !self.secrets.is_empty() {
            return Err(Failure::Usage(
                "say where the secrets may be typed, with --secret-origin or --origin".into(),
            ));
        }
        let secrets = self
            .secrets
            .iter()
            .map(|secret| NamedSecret::read(secret, origins.clone(), &process_variable));
        let folder = |path: PathBuf| {
            let real = path.canonicalize().ok().filter(|path| path.is_dir());
            real.ok_or_else(|| Failure::Usage(format!("{} is not a folder", path.display())))
        };
        let setup = Setup {
            secrets: secrets.collect::<Result<_, _>>()?,
            client: super::client(&settings)?,
            session: global.sessions.session.clone(),
            approved,
            scenarios: folder(".".into())?,
            uploads: self.uploads.map(folder).transpose()?,
            settings,
            limits,
        };
        serve(setup).await.map_err(|source| Failure::Machine { attempted: "serve MCP", source })?;
        Ok(ExitCode::SUCCESS)
    }
}
