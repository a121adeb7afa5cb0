use surefoot_domain::action::ClickKind;
use surefoot_service::sessions::{
    Answer, Client, Get, Input, Name, Open, Operation, PageOperation, SessionError, Target, Text,
};

use crate::{Error, Options, Outcome};

/// A named window on the browser `default`: the same one that `surefoot --session NAME` drives.
///
/// It lives in a background process, which the `surefoot` program provides (see
/// [`Options::program`]), and stays open until it is closed or has been idle for 30 minutes.
/// Each action waits for what it started, and returns its effect as the command would print it.
///
/// ```no_run
/// use surefoot::{Options, Session};
///
/// # async fn test() -> Result<(), surefoot::Error> {
/// let session = Session::open("pricing", "http://localhost:3000/pricing", &Options::new()).await?;
/// let annual = &session.find("Annual").await?[0];
/// println!("{}", session.click(annual.number).await?);
/// assert!(session.check("text: billed annually").await?.passed);
/// session.close().await
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct Session {
    client: Client,
    name: Name,
}

/// Something on the page that can be used.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Control {
    /// It stays with the control, and is never given to another.
    pub number: u32,
    /// Such as `button`, `link` or `textbox`.
    pub role: String,
    /// Its label.
    pub name: String,
}

impl Session {
    /// Opens the session at `url`, or takes it there if it is live.
    pub async fn open(name: &str, url: &str, options: &Options) -> Result<Self, Error> {
        let settings = options.settings()?;
        let client = Client::new(settings.home.clone(), options.surefoot_program());
        let session = Self { client, name: name.parse().map_err(error)? };
        let open = Box::new(Open::new(&settings, Name::default(), Some(url.to_owned())));
        effect(
            session
                .client
                .call(Operation::Open(session.name.clone(), open))
                .await
                .map_err(error)?,
        )?;
        Ok(session)
    }

    /// The page as `surefoot state` prints it.
    pub async fn state(&self) -> Result<String, Error> {
        let state = PageOperation::State { all: false, find: None, with_controls: false };
        Ok(self.ask(state).await?.to_string())
    }

    /// The controls that match these words, best first.
    pub async fn find(&self, words: &str) -> Result<Vec<Control>, Error> {
        let find =
            PageOperation::State { all: false, find: Some(words.to_owned()), with_controls: true };
        let Answer::State(state) = self.ask(find).await? else { return Err(unexpected()) };
        let listed = state.listing.controls.into_iter().flatten();
        Ok(listed
            .map(|it| Control {
                number: it.number,
                role: it.role.as_str().to_owned(),
                name: it.name,
            })
            .collect())
    }

    /// What the page shows, as Markdown.
    pub async fn markdown(&self) -> Result<String, Error> {
        Ok(self.ask(PageOperation::Get(Get::Markdown(None))).await?.to_string())
    }

    /// Goes to an address, or to a path on the same site.
    pub async fn navigate(&self, url: &str) -> Result<String, Error> {
        self.act(Input::Navigate { url: url.to_owned() }).await
    }

    /// Clicks a control once.
    pub async fn click(&self, number: u32) -> Result<String, Error> {
        self.act(Input::Click { target: Target::Number(number), kind: ClickKind::Single }).await
    }

    /// Replaces the content of a field, and reads it back.
    pub async fn input(&self, number: u32, text: &str) -> Result<String, Error> {
        self.act(Input::Type { target: Target::Number(number), text: Text::Plain(text.to_owned()) })
            .await
    }

    /// Chooses an option of a select, by its label or its value.
    pub async fn select(&self, number: u32, option: &str) -> Result<String, Error> {
        self.act(Input::Select { target: Target::Number(number), options: vec![option.to_owned()] })
            .await
    }

    /// Tests the page with one check of a Scenario, such as `text: Saved`.
    pub async fn check(&self, check: &str) -> Result<Outcome, Error> {
        match self.ask(PageOperation::check(check).map_err(error)?).await? {
            Answer::Checked(report) => Ok(Outcome::of(&report)),
            _ => Err(unexpected()),
        }
    }

    /// Closes the window. The browser keeps its cookies and storage.
    pub async fn close(self) -> Result<(), Error> {
        self.client.call(Operation::Close(self.name)).await.map(drop).map_err(error)
    }

    async fn act(&self, input: Input) -> Result<String, Error> {
        effect(self.ask(PageOperation::Input(input)).await?)
    }

    async fn ask(&self, operation: PageOperation) -> Result<Answer, Error> {
        self.client.call(Operation::Page(self.name.clone(), operation)).await.map_err(error)
    }
}

fn effect(answer: Answer) -> Result<String, Error> {
    if answer.shortfall().is_some() {
        Err(Error::Blocked(answer.to_string()))
    } else {
        Ok(answer.to_string())
    }
}

fn error(error: SessionError) -> Error {
    match error.status() {
        None => Error::Invalid(error.to_string()),
        Some(surefoot_domain::report::Status::Error) => Error::Unavailable(error.to_string()),
        Some(_) => Error::Blocked(error.to_string()),
    }
}

fn unexpected() -> Error {
    Error::Unavailable("the background process gave an answer of the wrong kind".to_owned())
}
