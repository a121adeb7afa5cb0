//! Tidewater, a small web app for the demo and the tests, with bugs that can be switched on.
//!
//! It keeps everything in memory and listens on loopback only.

mod app;
mod checkout;
mod environments;
mod log;
mod money;
mod pricing;
mod scenarios;
mod shop;
mod sign_in;
mod visitor;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use crate::app::App;
pub use crate::log::LogEntry;
pub use crate::scenarios::{SCENARIOS, SampleScenario};

/// The password of the one account, `admin`. It guards nothing but made-up data.
pub const PASSWORD: &str = "low-Tide-0630";

/// The environment variable in which the [`SCENARIOS`] look for [`PASSWORD`].
pub const PASSWORD_VARIABLE: &str = "SAMPLE_PASSWORD";

/// A planted bug. Each leaves the page looking as if all went well.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bug {
    /// Saving an environment is answered 200 and shown as done, but nothing is stored.
    RenameIsLost,
    /// Archiving an environment archives the next one in the list too.
    ArchiveTakesNeighbour,
    /// One click on "Add to cart" sends two requests.
    AddToCartIsDoubled,
    /// Placing an order is answered 500, and the page thanks the customer anyway.
    OrderFailsSilently,
    /// Annual billing is labelled as such but charged at the monthly rate.
    AnnualDiscountIsMissing,
    /// Creating an environment is answered 201 and announced, but nothing is stored.
    CreateIsLost,
    /// Saving an environment gives it another address.
    RenameChangesAddress,
    /// Archiving an environment is announced, but it stays active.
    ArchiveIsLost,
    /// Searching the shop lists every product.
    SearchIsIgnored,
    /// Removing a product leaves it in the cart.
    RemovalIsLost,
}

impl Bug {
    pub const ALL: [Self; 10] = [
        Self::RenameIsLost,
        Self::ArchiveTakesNeighbour,
        Self::AddToCartIsDoubled,
        Self::OrderFailsSilently,
        Self::AnnualDiscountIsMissing,
        Self::CreateIsLost,
        Self::RenameChangesAddress,
        Self::ArchiveIsLost,
        Self::SearchIsIgnored,
        Self::RemovalIsLost,
    ];
}

/// A running copy of the app, with data of its own. It stops when dropped.
pub struct Sample {
    address: SocketAddr,
    app: Arc<App>,
    server: JoinHandle<io::Result<()>>,
}

impl Sample {
    /// Starts on a free loopback port.
    pub async fn start(bugs: &[Bug]) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        let app = Arc::new(App::new(bugs));
        let server = tokio::spawn(axum::serve(listener, app::router(app.clone())).into_future());
        Ok(Self { address, app, server })
    }

    /// Such as `http://127.0.0.1:40123`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Every request answered so far, oldest first.
    pub fn log(&self) -> Vec<LogEntry> {
        self.app.log.lock().clone()
    }

    /// Each request that may have changed data, as `METHOD /path`.
    pub fn writes(&self) -> Vec<String> {
        let writes = self.log().into_iter().filter(|entry| !entry.method.is_safe());
        writes.map(|entry| format!("{} {}", entry.method, entry.path)).collect()
    }
}

impl Drop for Sample {
    fn drop(&mut self) {
        self.server.abort();
    }
}
