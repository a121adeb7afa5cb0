//! One running browser, ours or another's, and the routing of its events to their pages.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;

use crate::cdp::transport::Transport;
use crate::cdp::{Connection, Event, Session};
use crate::launch::Process;
use crate::page::{self, Attached};
use crate::{BrowserError, LaunchOptions, Page, PageOptions};

const ATTACH_LIMIT: Duration = Duration::from_secs(10);

type Pages = Arc<Mutex<Vec<Weak<page::Inner>>>>;

/// A browser that was launched ends when its last clone and its last page are dropped.
#[derive(Clone)]
pub struct Browser {
    inner: Arc<Inner>,
}

struct Inner {
    root: Session,
    pages: Pages,
    version: String,
    executable: Option<PathBuf>,
    lacks_sandbox: bool,
    process: Mutex<Option<Process>>,
}

impl Browser {
    pub async fn launch(options: &LaunchOptions) -> Result<Self, BrowserError> {
        let executable = options.find_executable()?;
        let failed = |reason| BrowserError::Launch { executable: executable.clone(), reason };
        // Chromium refuses to start as root with its sandbox on.
        let sandboxed = !rustix::process::geteuid().is_root()
            && std::env::var_os("SUREFOOT_NO_SANDBOX").is_none_or(|value| value != "1");
        let (process, transport) =
            Process::start(&executable, options.headed, sandboxed).map_err(|error| match error
                .kind()
            {
                // Starting a program writes nothing, so it is the profile that could not be made.
                ErrorKind::StorageFull | ErrorKind::ReadOnlyFilesystem => {
                    BrowserError::TempFolder { reason: error.to_string() }
                }
                _ => failed(error.to_string()),
            })?;
        let mut inner = Inner::connect(transport).await.map_err(|error| {
            if process.found_no_sandbox() {
                return BrowserError::NoSandbox;
            }
            let what = match error {
                BrowserError::Disconnected => "it quit at once",
                _ => "it does not answer as Chromium would",
            };
            match process.last_words().as_str() {
                "" => failed(what.to_owned()),
                words => failed(format!("{what}, and said:\n{words}")),
            }
        })?;
        inner.executable = Some(executable);
        inner.lacks_sandbox = !sandboxed;
        inner.process = Mutex::new(Some(process));
        Ok(Self { inner: Arc::new(inner) })
    }

    /// Uses a browser that is already running. It is never ended, and its own tabs are left alone.
    pub async fn attach(url: &str) -> Result<Self, BrowserError> {
        let failed = |reason| BrowserError::Attach { url: url.to_owned(), reason };
        let transport = tokio::time::timeout(ATTACH_LIMIT, Transport::connect(url))
            .await
            .map_err(|_| failed("it does not answer".to_owned()))?
            .map_err(|error| failed(error.to_string()))?;
        let inner = Inner::connect(transport).await.map_err(|error| failed(error.to_string()))?;
        Ok(Self { inner: Arc::new(inner) })
    }

    /// A blank tab in a fresh context, which shares no cookies or storage with any other.
    pub async fn new_page(&self, options: PageOptions) -> Result<Page, BrowserError> {
        Page::open(self, page::Context::create(self.root()).await?, options).await
    }

    pub async fn close(&self) {
        self.root().connection().close();
        let process = self.inner.process.lock().take();
        tokio::task::spawn_blocking(|| drop(process)).await.ok();
    }

    pub fn is_alive(&self) -> bool {
        self.root().connection().is_open()
    }

    /// Such as `HeadlessChrome/156.0.8078.73`.
    pub fn version(&self) -> &str {
        &self.inner.version
    }

    /// `None` for a browser that was attached to.
    pub fn executable(&self) -> Option<&Path> {
        self.inner.executable.as_deref()
    }

    /// Whether it was launched with its sandbox off.
    pub fn lacks_sandbox(&self) -> bool {
        self.inner.lacks_sandbox
    }

    /// The id of a launched browser's process, and of its process group.
    pub fn process_id(&self) -> Option<u32> {
        self.inner.process.lock().as_ref().map(Process::id)
    }

    pub(crate) fn root(&self) -> &Session {
        &self.inner.root
    }

    pub(crate) fn route_events_to(&self, page: &Page) {
        let mut pages = self.inner.pages.lock();
        pages.retain(|page| page.strong_count() > 0);
        pages.push(Arc::downgrade(&page.inner));
    }
}

impl std::fmt::Debug for Browser {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Browser").field(&self.version()).finish()
    }
}

impl Inner {
    async fn connect(transport: Transport) -> Result<Self, BrowserError> {
        #[derive(Deserialize)]
        struct Version {
            product: String,
        }
        let pages = Pages::default();
        let listeners = pages.clone();
        let connection = Connection::open(transport, move |connection, event| {
            route(&listeners, connection, event);
        });
        let root = Session::root(&connection);
        let process = Mutex::default();
        let mut inner = Self {
            root,
            pages,
            version: String::new(),
            executable: None,
            lacks_sandbox: false,
            process,
        };
        inner.version = inner.root.call::<Version>("Browser.getVersion", json!({})).await?.product;
        let targets = page::auto_attach(&["page", "service_worker", "shared_worker"]);
        inner.root.send("Target.setAutoAttach", targets).await?;
        Ok(inner)
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        self.root.connection().close();
    }
}

fn route(pages: &Pages, connection: &Arc<Connection>, event: &Event) {
    let pages: Vec<_> = pages.lock().iter().filter_map(Weak::upgrade).collect();
    let pages: Vec<_> = pages.into_iter().map(|inner| Page { inner }).collect();
    if event.session.is_empty()
        && event.method == "Target.attachedToTarget"
        && let Some(attached) = event.params::<Attached>()
    {
        if let Some(page) = page::owner(&pages, &attached.target_info) {
            return page.hear(event);
        }
        // Not ours: let it run, and let go of it.
        let root = Session::root(connection);
        root.child(&attached.session_id, None).post("Runtime.runIfWaitingForDebugger", json!({}));
        root.post("Target.detachFromTarget", json!({ "sessionId": attached.session_id }));
        return;
    }
    for page in pages {
        page.hear(event);
    }
}
