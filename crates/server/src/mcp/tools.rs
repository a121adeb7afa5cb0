//! The tools. Their comments are the descriptions that an agent reads.

use std::sync::atomic::Ordering;

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, Implementation, ServerCapabilities, ServerConfig};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};
use surefoot_service::sessions::{Answer, Name, Open, Operation, PageOperation, SessionError};
use tokio_util::sync::CancellationToken;

use super::inputs::{self, Translated};
use super::{Server, approvals, arguments, discovery, results, runs};

type Outcome = Result<Answer, SessionError>;

#[tool_router]
impl Server {
    /// Opens a browser window at a URL, or goes there if it is open, and lists the page's controls.
    #[tool]
    async fn open(&self, Parameters(given): Parameters<arguments::Open>) -> CallToolResult {
        results::of(self.open_at(given.session, given.browser, given.url).await, None)
    }

    /// Goes to an address, back or forward, or reloads, and lists the page that is then shown.
    #[tool]
    async fn navigate(&self, Parameters(given): Parameters<arguments::Navigate>) -> CallToolResult {
        results::of(self.on_page(given.session, Ok(inputs::navigate(given.to))).await, None)
    }

    /// Lists the page as a tree: a line for each control, `[number] role "name" state`, with the text
    /// around it. It keeps to a budget and says what it left out; `find` reaches the rest.
    #[tool(annotations(read_only_hint = true))]
    async fn state(&self, Parameters(given): Parameters<arguments::State>) -> CallToolResult {
        let state = PageOperation::State { all: given.all, find: given.find, with_controls: false };
        results::of(self.on_page(given.session, Ok(state)).await, given.part)
    }

    /// Clicks a control once, waits for what that starts, and says what was sent, changed and appeared.
    /// A control that is stale, covered or disabled is not clicked, and the answer says why.
    #[tool]
    async fn click(&self, Parameters(given): Parameters<arguments::Click>) -> CallToolResult {
        results::of(self.on_page(given.session.clone(), inputs::click(given)).await, None)
    }

    /// Replaces the content of a field, an editor or a slider, and reads it back. It presses no Enter.
    #[tool]
    async fn input(&self, Parameters(given): Parameters<arguments::Input>) -> CallToolResult {
        results::of(
            self.on_page(given.session.clone(), inputs::input(given, &self.setup)).await,
            None,
        )
    }

    /// Chooses in a control that is listed with `options=`. For any other drop-down, click it and then the option.
    #[tool]
    async fn select(&self, Parameters(given): Parameters<arguments::Select>) -> CallToolResult {
        results::of(self.on_page(given.session.clone(), inputs::select(given)).await, None)
    }

    /// Any other input: presses keys (in a control, or where the focus is), hovers, scrolls the page or a
    /// pane, drags, uploads, answers a waiting dialog, or switches or closes a tab. Says what came of it.
    #[tool]
    async fn interact(&self, Parameters(given): Parameters<arguments::Interact>) -> CallToolResult {
        results::of(
            self.on_page(given.session.clone(), inputs::interact(given, &self.setup)).await,
            None,
        )
    }

    /// Reads the page or one element as markdown, text or html; a field's value; the title, url or tabs;
    /// the requests sent; or what this session has done, as a `scenario` file that `run` can repeat.
    #[tool(annotations(read_only_hint = true))]
    async fn read(&self, Parameters(given): Parameters<arguments::Read>) -> CallToolResult {
        let (session, part) = (given.session.clone(), given.part);
        results::of(self.on_page(session, inputs::read(given, &self.setup)).await, part)
    }

    /// Takes a picture of the page, with secrets covered. `state` is cheaper, unless the looks matter.
    #[tool(annotations(read_only_hint = true))]
    async fn screenshot(
        &self,
        Parameters(given): Parameters<arguments::Screenshot>,
    ) -> CallToolResult {
        results::of(
            self.on_page(given.session, Ok(PageOperation::Screenshot { full: given.full })).await,
            None,
        )
    }

    /// Waits for a text or an element or, with neither, for the page to settle. Actions wait on their own,
    /// so this is for what takes seconds. With `approval`, it waits for a person's answer to that pause,
    /// and gives what then came of the paused call.
    #[tool(annotations(read_only_hint = true))]
    async fn wait(
        &self,
        Parameters(given): Parameters<arguments::Wait>,
        cancel: CancellationToken,
    ) -> CallToolResult {
        if let Some(id) = &given.approval {
            let sequel = approvals::wait(id, inputs::patience(&given), &self.setup);
            let interrupted = || results::of_error(&SessionError::Interrupted);
            return cancel.run_until_cancelled(sequel).await.unwrap_or_else(interrupted);
        }
        unless_cancelled(cancel, self.on_page(given.session.clone(), inputs::wait(given))).await
    }

    /// Tests the page with an independent check, and gives the expected and observed values if it fails.
    /// With `after: reload` it shows that a change was really saved.
    #[tool]
    async fn check(&self, Parameters(given): Parameters<arguments::Check>) -> CallToolResult {
        results::of(self.on_page(given.session, PageOperation::check(&given.check)).await, None)
    }

    /// Carries out a plain-language goal of one or several actions. It is `passed` only if an expectation
    /// holds, and `unverified` with none.
    #[tool(name = "do")]
    async fn pursue(
        &self,
        Parameters(given): Parameters<arguments::Do>,
        cancel: CancellationToken,
    ) -> CallToolResult {
        let pursued = async {
            let (session, url) = (given.session.clone(), given.url.clone());
            let goal = runs::goal(given, &self.setup)?;
            if let Some(url) = url {
                let arrived =
                    match self.on_page(session.clone(), Ok(inputs::navigate(url.clone()))).await {
                        Err(SessionError::NoSession { .. } | SessionError::Ended { .. }) => {
                            self.open_at(session.clone(), None, url).await?
                        }
                        arrived => arrived?,
                    };
                if arrived.shortfall().is_some() {
                    return Ok(arrived);
                }
            }
            self.on_page(session, Ok(goal)).await
        };
        unless_cancelled(cancel, pursued).await
    }

    /// Runs Scenario files, each in a fresh browser context, and gives the verdict of their outcome checks.
    #[tool]
    async fn run(
        &self,
        Parameters(given): Parameters<arguments::Run>,
        cancel: CancellationToken,
    ) -> CallToolResult {
        match runs::run(given, &self.setup, cancel).await {
            Ok(report) => results::of_run(report),
            Err(error) => results::of_error(&error),
        }
    }

    /// Explores an app for up to some minutes, and writes Scenario files for the journeys that hold.
    /// It reports faults and what has changed, and writes nothing to the app unless `allow_writes` is set.
    #[tool]
    async fn discover(
        &self,
        Parameters(given): Parameters<discovery::Discover>,
        cancel: CancellationToken,
    ) -> CallToolResult {
        match discovery::explore(given, &self.setup, cancel).await {
            Ok(report) => {
                let status =
                    (!report.reason.is_empty()).then_some(surefoot_domain::report::Status::Error);
                results::marked(status, &discovery::summary(&report), None)
            }
            Err(error) => results::of_error(&error),
        }
    }

    /// What discoveries have learnt: an app's pages and how to reach them, its journeys with their steps,
    /// and what is unexplored. It says where to look; only a check says how the app is now.
    #[tool(annotations(read_only_hint = true))]
    async fn memory(&self, Parameters(given): Parameters<discovery::Recall>) -> CallToolResult {
        match discovery::recall(given, &self.setup).await {
            Ok(text) => results::marked(None, &text, None),
            Err(error) => results::of_error(&error),
        }
    }

    /// Closes the window. Its browser keeps the cookies and site storage for the next one.
    #[tool]
    async fn close(&self, Parameters(given): Parameters<arguments::Close>) -> CallToolResult {
        let closed =
            async { self.setup.client.call(Operation::Close(self.name(given.session)?)).await };
        results::of(closed.await, None)
    }
}

#[tool_handler]
impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("surefoot", env!("CARGO_PKG_VERSION")))
            .with_instructions(include_str!("instructions.md"))
    }
}

impl Server {
    fn name(&self, session: Option<String>) -> Result<Name, SessionError> {
        session.map_or_else(|| Ok(self.session.clone()), Name::try_from)
    }

    async fn open_at(
        &self,
        session: Option<String>,
        browser: Option<String>,
        url: String,
    ) -> Outcome {
        let browser = browser.map(Name::try_from).transpose()?.unwrap_or_default();
        let open = Box::new(Open::new(&self.setup.settings, browser, Some(url)));
        self.has_opened.store(true, Ordering::Relaxed);
        self.setup.client.call(Operation::Open(self.name(session)?, open)).await
    }

    async fn on_page(&self, session: Option<String>, operation: Translated) -> Outcome {
        self.setup.client.call(Operation::Page(self.name(session)?, operation?)).await
    }
}

async fn unless_cancelled(
    cancel: CancellationToken,
    work: impl Future<Output = Outcome>,
) -> CallToolResult {
    results::of(
        cancel.run_until_cancelled(work).await.unwrap_or(Err(SessionError::Interrupted)),
        None,
    )
}
