//! `surefoot cookies`

use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::{Value, json};
use surefoot_service::files::read_text;
use surefoot_service::sessions::{Answer, Cookie, CookieOperation, PageOperation};

use super::{Remote, save};
use crate::commands::Ending;
use crate::failure::Failure;

const FILE_VERSION: u32 = 1;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Print the cookies, with their values
    Get {
        /// Only the cookie of this name
        name: Option<String>,
    },
    /// Set a cookie
    Set {
        /// The cookie's name
        name: String,
        /// The cookie's value
        #[arg(allow_hyphen_values = true)]
        value: String,
        /// [default: the host of the page that is shown]
        #[arg(long)]
        domain: Option<String>,
        /// The path under which it is sent
        #[arg(long, default_value = "/")]
        path: String,
        /// Send it only over HTTPS
        #[arg(long)]
        secure: bool,
        /// Hide it from the page's scripts
        #[arg(long)]
        http_only: bool,
    },
    /// Remove every cookie of the browser
    Clear,
    /// Write the cookies to a JSON file that only its owner can read
    Export {
        /// The file to write
        file: PathBuf,
    },
    /// Add the cookies of an exported file, or of a JSON list of cookies
    Import {
        /// The file to read
        file: PathBuf,
    },
}

impl Command {
    pub async fn execute(self, remote: &Remote) -> Ending {
        let operation = match self {
            Self::Get { name } => CookieOperation::Get { name },
            Self::Set { name, value, domain, path, secure, http_only } => {
                let domain = domain.unwrap_or_default();
                CookieOperation::Set(vec![Cookie {
                    name,
                    value,
                    domain,
                    path,
                    secure,
                    http_only,
                    ..Cookie::default()
                }])
            }
            Self::Clear => CookieOperation::Clear,
            Self::Import { file } => CookieOperation::Set(read(&file)?),
            Self::Export { file } => {
                let answer = remote
                    .ask_page(PageOperation::Cookies(CookieOperation::Get { name: None }))
                    .await?;
                let Answer::Cookies { cookies } = answer else { return Ok(remote.show(&answer)) };
                save(
                    &file,
                    format!("{:#}\n", json!({ "version": FILE_VERSION, "cookies": cookies }))
                        .as_bytes(),
                )?;
                return Ok(remote.show_saved("the cookies", &file));
            }
        };
        remote.tell_page(PageOperation::Cookies(operation)).await
    }
}

fn read(file: &Path) -> Result<Vec<Cookie>, Failure> {
    let wrong = |why: &str| Failure::Usage(format!("{} can't be imported: {why}", file.display()));
    let text = read_text(file).map_err(|error| wrong(&error.to_string()))?;
    let mut document: Value =
        serde_json::from_str(&text).map_err(|error| wrong(&error.to_string()))?;
    if document.get("version").is_some_and(|version| *version != FILE_VERSION) {
        return Err(wrong("it is of another version; export it again"));
    }
    let list = document.get_mut("cookies").map(Value::take).unwrap_or(document);
    let is_whole = |cookies: &Vec<Cookie>| {
        cookies.iter().all(|it| !it.name.is_empty() && !it.domain.is_empty())
    };
    // Not the parser's own message, which may quote a value.
    let cookies = serde_json::from_value(list).ok().filter(is_whole);
    cookies.ok_or_else(|| {
        wrong("it should hold a list of cookies, each with a name, a value and a domain")
    })
}
