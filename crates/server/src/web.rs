//! The HTTP API and the dashboard. They show what the store holds, whichever process put it there.

mod api;
mod assets;
mod door;
mod launch;
mod openapi;
mod problem;
mod prometheus;

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Router, middleware};
use surefoot_service::Settings;
use surefoot_service::settings::Layer;
use surefoot_store::Store;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use self::door::Door;
pub use self::door::new_token;
use self::launch::Launcher;

/// Room for a run of some thousand named files.
const LARGEST_BODY: usize = 256 * 1024;
/// How long the requests in progress get once the server is stopping.
const LAST_REQUESTS: Duration = Duration::from_secs(2);

pub struct Setup {
    pub settings: Settings,
    /// What `settings` were loaded with. A run in another environment loads them again.
    pub flags: Layer,
    pub store: Store,
    /// Where the Scenario files are that the dashboard offers to run.
    pub scenarios: PathBuf,
    pub token: String,
    /// The names by which it may be reached, beside `localhost` and any IP address.
    pub host_names: Vec<String>,
}

/// What every handler is given.
struct Site {
    settings: Settings,
    store: Store,
    scenarios: PathBuf,
    launcher: Launcher,
    discoveries: api::Discoveries,
}

type Shared = State<Arc<Site>>;

/// The address that opens the dashboard.
pub fn link(address: SocketAddr, token: &str) -> String {
    let host = match address.ip().is_unspecified() {
        true => format!("localhost:{}", address.port()),
        false => address.to_string(),
    };
    let token: String = url::form_urlencoded::byte_serialize(token.as_bytes()).collect();
    format!("http://{host}/?token={token}")
}

/// Once `stop` is cancelled, the runs that it started are interrupted, and it waits for their teardown.
pub async fn serve(listener: TcpListener, setup: Setup, stop: CancellationToken) -> io::Result<()> {
    let Setup { settings, flags, store, scenarios, token, host_names } = setup;
    let door = Door::new(&token, listener.local_addr()?.port(), host_names);
    let launcher = Launcher::new(flags, stop.clone());
    let site =
        Arc::new(Site { settings, store, scenarios, launcher, discoveries: Default::default() });
    let router = Router::new()
        .nest(api::ROOT, api::router())
        .route("/healthz", get(health))
        .route("/metrics", get(prometheus::figures))
        .route("/assets/{edition}/{*name}", get(assets::file))
        .fallback(get(assets::dashboard))
        .with_state(site.clone())
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(middleware::from_fn_with_state(Arc::new(door), door::admit));

    let serving =
        axum::serve(listener, router).with_graceful_shutdown(stop.clone().cancelled_owned());
    let overdue = async {
        stop.cancelled().await;
        tokio::time::sleep(LAST_REQUESTS).await;
    };
    tokio::select! {
        served = serving => served?,
        () = overdue => {}
    }
    site.launcher.wait().await;
    Ok(())
}

async fn health(State(site): Shared) -> (StatusCode, &'static str) {
    match site.store.ping().await {
        Ok(()) => (StatusCode::OK, "ok\n"),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "the store does not answer\n"),
    }
}
