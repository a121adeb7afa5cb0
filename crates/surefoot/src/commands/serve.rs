//! `surefoot serve`

use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde_json::json;
use surefoot_server::web::{self, Setup};
use surefoot_service::settings::{Layer, process_variable};
use surefoot_service::{ServiceError, Settings};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::Ending;
use super::run::Target;
use crate::cli::Global;
use crate::failure::Failure;
use crate::output::style::{STRONG, paint};
use crate::output::{Output, snippet};

const TOKEN_VARIABLE: &str = "SUREFOOT_TOKEN";
/// Of a server that other machines can reach, and so try tokens on.
const SHORTEST_EXPOSED_TOKEN: usize = 16;

#[derive(Debug, Args)]
pub struct Serve {
    /// The port; 0 takes any that is free
    #[arg(long, short, default_value_t = 7873)]
    port: u16,
    /// The address to listen on
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// A host name by which it is reached, beside localhost
    #[arg(long = "allow-host", value_name = "NAME")]
    host_names: Vec<String>,
    /// The folder of Scenarios that it offers to run [default: scenarios, or else the project's]
    #[arg(long, value_name = "DIR")]
    scenarios: Option<PathBuf>,
    /// How many Scenarios of a run go at once [default: 1]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    target: Target,
}

impl Serve {
    pub async fn execute(self, global: &Global, output: Output) -> Ending {
        let flags = Layer { jobs: self.jobs, ..self.target.flags(global) };
        let settings = Settings::load(flags.clone())?;
        let token = token(self.host)?;
        let scenarios = scenario_folder(self.scenarios, &settings)?;
        let store = settings.store().await?;
        let listener = TcpListener::bind((self.host, self.port)).await.map_err(|error| {
            let cause =
                format!("port {} of {} can't be listened on: {error}", self.port, self.host);
            ServiceError::usage(cause, "name another with --port, or any free one with --port 0")
        })?;
        let failed = |attempted| move |source| Failure::Machine { attempted, source };
        let address = listener.local_addr().map_err(failed("listen"))?;
        let (mut interrupt, mut terminate) = crate::interrupt::listen()?;

        if !self.host.is_loopback() {
            output.note(&snippet::warning("other machines can reach this server, and it has no TLS; put it behind a proxy that has"));
        }
        let link = web::link(address, &token);
        output.say(&format!("The dashboard is at {}", paint(STRONG, &link)));
        output
            .document(&json!({ "url": format!("http://{address}"), "link": link, "token": token }));

        let stop = CancellationToken::new();
        let setup = Setup { settings, flags, store, scenarios, token, host_names: self.host_names };
        let mut serving = std::pin::pin!(web::serve(listener, setup, stop.clone()));
        loop {
            tokio::select! {
                served = &mut serving => return served.map(|()| ExitCode::SUCCESS).map_err(failed("serve")),
                _ = interrupt.recv() => if stop.is_cancelled() { return Err(Failure::Interrupted) },
                _ = terminate.recv() => {}
            }
            stop.cancel();
        }
    }
}

fn token(host: IpAddr) -> Result<String, ServiceError> {
    let Some(given) = process_variable(TOKEN_VARIABLE) else { return Ok(web::new_token()) };
    let token = given.trim();
    let wrong =
        |why: &str, fix: &str| Err(ServiceError::usage(format!("{TOKEN_VARIABLE} {why}"), fix));
    if token.is_empty() || !token.chars().all(|c| c.is_ascii_graphic()) {
        return wrong(
            "can't be sent in a header",
            "use only ASCII letters, digits and punctuation",
        );
    }
    if !host.is_loopback() && token.len() < SHORTEST_EXPOSED_TOKEN {
        let fix = format!(
            "use at least {SHORTEST_EXPOSED_TOKEN} characters, or unset it to have one made"
        );
        return wrong("is too short for a server that other machines can reach", &fix);
    }
    Ok(token.to_owned())
}

fn scenario_folder(given: Option<PathBuf>, settings: &Settings) -> Result<PathBuf, ServiceError> {
    let Some(given) = given else {
        let usual = settings.project.join("scenarios");
        return Ok(usual.canonicalize().unwrap_or_else(|_| settings.project.clone()));
    };
    let cause = format!("{} is not a folder", given.display());
    let real = given.canonicalize().ok().filter(|path| path.is_dir());
    real.ok_or_else(|| ServiceError::usage(cause, "name the folder that the Scenario files are in"))
}
