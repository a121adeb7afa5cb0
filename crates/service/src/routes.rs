//! The file that holds a Scenario's route: TOML, for people to read and to commit.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use surefoot_agent::replay::Route;
use surefoot_domain::digest::sha256;
use surefoot_domain::scenario::{Scenario, Step};

use crate::files::read_text;
use crate::{Home, Settings};

const VERSION: u32 = 1;
const HOME_FOLDER: &str = "routes";
const HEADING: &str =
    "# The way that the last verified run went. Surefoot writes it, and it decides no verdict.\n";

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Content {
    version: u32,
    /// Stands for all in the Scenario that the way depends on.
    fingerprint: String,
    #[serde(default, rename = "step")]
    route: Route,
}

enum Found {
    Nothing,
    Route(Content),
    /// It may be of use to whoever wrote it, so it is left alone.
    Newer(u32),
    Unreadable(String),
}

pub(crate) struct RouteFile {
    path: PathBuf,
    home: Home,
    fingerprint: String,
    found: Found,
}

impl RouteFile {
    /// `None` for a goal, which has no file and no next run.
    pub fn of(settings: &Settings, scenario: &Scenario) -> Option<Self> {
        let file =
            Some(Path::new(&scenario.location.file)).filter(|file| *file != Path::new(""))?;
        let (name, at_home) =
            (settings.path_in_project(file), settings.home.path().join(HOME_FOLDER));
        // A Scenario that is outside the project, or hidden in it, has no place among its committed files.
        let path = if name.starts_with(['/', '.']) {
            at_home.join(format!("{}.toml", digest(&name)))
        } else {
            settings.routes.as_ref().unwrap_or(&at_home).join(format!("{name}.toml"))
        };
        let (home, fingerprint) = (settings.home.clone(), fingerprint(scenario));
        Some(Self { found: read(&path), path, home, fingerprint })
    }

    /// Only one that was made for the Scenario as it is now: "it" or "the address" may mean
    /// something else after an edit.
    pub fn route(&self) -> Option<Route> {
        let Found::Route(content) = &self.found else { return None };
        (content.fingerprint == self.fingerprint).then(|| content.route.clone())
    }

    /// Stores the route of an attempt that passed, if it is another. Gives a warning, if there is cause.
    pub fn conclude(self, verified: Option<Route>) -> Option<String> {
        let path = self.path.display();
        let content = verified.map(|route| Content {
            version: VERSION,
            fingerprint: self.fingerprint.clone(),
            route,
        });
        let warning = match &self.found {
            Found::Newer(version) => {
                return Some(format!(
                    "the route {path} has version {version} and was not followed; update Surefoot"
                ));
            }
            Found::Route(stored) if Some(stored) == content.as_ref() => return None,
            Found::Unreadable(why) => Some(format!(
                "the route {path} was not followed: {why}; a run that passes replaces it"
            )),
            _ => None,
        };
        let failure = content.and_then(|content| self.write(&content).err());
        failure.map(|error| format!("the route could not be stored in {path}: {error}")).or(warning)
    }

    /// The file as it is, if it holds a route for the Scenario as that is now.
    pub fn text(&self) -> Option<String> {
        self.route().and_then(|_| read_text(&self.path).ok())
    }

    fn write(&self, content: &Content) -> io::Result<()> {
        self.replace(&format!("{HEADING}{}", section(&serde_json::to_value(content)?, "")?))
    }

    /// Whole or not at all, as other attempts may be reading it.
    pub fn replace(&self, text: &str) -> io::Result<()> {
        if self.path.starts_with(self.home.path()) {
            self.home.create().map_err(io::Error::other)?;
        }
        let folder = self.path.parent().unwrap_or(&self.path);
        std::fs::create_dir_all(folder)?;
        let ordinary = std::os::unix::fs::PermissionsExt::from_mode(0o666);
        let mut file = tempfile::Builder::new().permissions(ordinary).tempfile_in(folder)?;
        file.write_all(text.as_bytes())?;
        file.persist(&self.path)?;
        Ok(())
    }
}

/// As TOML, with a heading for each step and each move, and a line for each of their parts.
fn section(table: &Value, path: &str) -> io::Result<String> {
    let (mut lines, mut inner) = (String::new(), String::new());
    for (key, value) in table.as_object().into_iter().flatten() {
        match value {
            Value::Null => {}
            Value::Array(tables) if tables.iter().any(Value::is_object) => {
                for table in tables {
                    inner += &format!(
                        "\n[[{path}{key}]]\n{}",
                        section(table, &format!("{path}{key}."))?
                    );
                }
            }
            _ => lines += &format!("{key} = {}\n", inline(value)?),
        }
    }
    Ok(lines + &inner)
}

fn inline(value: &Value) -> io::Result<String> {
    let Value::Object(fields) = value else {
        return Ok(toml::Value::try_from(value).map_err(io::Error::other)?.to_string());
    };
    let given = fields.iter().filter(|(_, value)| !value.is_null());
    let pairs = given.map(|(key, value)| Ok(format!("{key} = {}", inline(value)?)));
    Ok(format!("{{ {} }}", pairs.collect::<io::Result<Vec<_>>>()?.join(", ")))
}

fn read(path: &Path) -> Found {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let text = match read_text(path) {
        Ok(text) => text,
        Err(_) if !path.exists() => return Found::Nothing,
        Err(error) => return Found::Unreadable(error.to_string()),
    };
    match toml::from_str(&text) {
        Ok(Versioned { version }) if version > VERSION => Found::Newer(version),
        _ => toml::from_str(&text)
            .map_or_else(|error| Found::Unreadable(error.message().to_owned()), Found::Route),
    }
}

/// Its name, tags, policy and checks may change, and the route stays good.
fn fingerprint(scenario: &Scenario) -> String {
    let texts = |steps: &[Step]| {
        steps.iter().map(|step| json!([step.text(), step.bindings])).collect::<Vec<_>>()
    };
    let parts = json!([
        scenario.start,
        [texts(&scenario.setup), texts(scenario.route()), texts(&scenario.teardown)],
        scenario.inputs,
        scenario.secrets.keys().chain(scenario.files.keys()).collect::<Vec<_>>(),
        [&scenario.login, &scenario.locale],
    ]);
    digest(&parts.to_string())
}

fn digest(text: &str) -> String {
    sha256(text)[..16].to_owned()
}
