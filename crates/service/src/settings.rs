//! Settings: flags first, then `SUREFOOT_*` variables, then the nearest `surefoot.toml`.

mod deciders;
mod environments;
mod file;
mod store;
#[cfg(test)]
mod tests;
mod tuning;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use surefoot_browser::LaunchOptions;
use surefoot_deciders::Deciders;
pub use surefoot_deciders::{Profile, RunnerKind};
use surefoot_store::{Prices, Retention};
use url::Url;

use self::file::ProjectFile;
use crate::environment::Environment;
use crate::{Home, ServiceError};

pub const FILE_NAME: &str = "surefoot.toml";
pub const MAX_JOBS: usize = 64;
const HOME_NAME: &str = ".surefoot";

/// Looks an environment variable up.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The [`Variables`] of this process. An empty one counts as unset, as CI systems often leave them so.
pub fn process_variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}

/// What one source of settings says.
#[derive(Debug, Clone, Default)]
pub struct Layer {
    pub base_url: Option<String>,
    /// The name of an environment in `surefoot.toml`.
    pub env: Option<String>,
    pub browser: Option<PathBuf>,
    pub headed: Option<bool>,
    pub jobs: Option<NonZeroUsize>,
    /// Names with commas between them.
    pub decider: Option<String>,
    pub model: Option<String>,
    pub profile: Option<Profile>,
    pub runner: Option<RunnerKind>,
    pub fallback: Option<bool>,
    pub home: Option<PathBuf>,
    pub routes: Option<PathBuf>,
    pub revision: Option<String>,
    /// Whether runs go to the cluster's workers, and are kept in its store.
    pub cluster: bool,
}

#[derive(Debug, Clone)]
pub struct Settings {
    /// The `surefoot.toml` that was read.
    pub file: Option<PathBuf>,
    /// The folder that it is in, or else the working folder.
    pub project: PathBuf,
    pub home: Home,
    pub base_url: Option<Url>,
    /// The one of `environments` that the base URL belongs to.
    pub environment: Option<Environment>,
    pub environments: Vec<Environment>,
    /// Where routes are kept, if not in the home.
    pub routes: Option<PathBuf>,
    /// Of the app. Unless it is given, a run asks git.
    pub revision: Option<String>,
    /// Whether attempts are pictured.
    pub pictures: bool,
    pub retention: Retention,
    pub costs: Prices,
    pub launch: LaunchOptions,
    /// Their keys are not checked yet: see [`Self::deciders_for`].
    pub deciders: Deciders,
    /// How many attempts run at once.
    pub jobs: NonZeroUsize,
    pub approvals: crate::approvals::ApprovalSettings,
    /// Set only with `--cluster`.
    pub cluster: Option<std::sync::Arc<crate::cluster::Cluster>>,
    /// Set only for work that a worker was sent.
    pub posting: Option<crate::cluster::Posting>,
    /// The Scenario file of each named login.
    pub logins: IndexMap<String, PathBuf>,
}

impl Settings {
    /// The settings of this process, with `flags` on top.
    pub fn load(flags: Layer) -> Result<Self, ServiceError> {
        let folder = std::env::current_dir().map_err(|error| {
            ServiceError::usage(
                format!("the working folder can't be read ({error})"),
                "change to another",
            )
        })?;
        Self::resolve(flags, &process_variable, &folder)
    }

    pub fn resolve(
        flags: Layer,
        variables: Variables<'_>,
        folder: &Path,
    ) -> Result<Self, ServiceError> {
        let path =
            folder.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file());
        let file = path.as_deref().map(ProjectFile::read).transpose()?.unwrap_or_default();
        let project = path.as_deref().and_then(Path::parent).unwrap_or(folder);
        let cluster = flags.cluster.then(|| file.cluster.resolve(&flags, variables, project));
        let cluster = cluster.transpose()?.map(std::sync::Arc::new);
        let layers = [flags, Layer::from_variables(variables)?, file.layer(project)];

        let mut deciders = deciders::resolve(&layers, file.deciders(), variables)?;
        let weights = variables("SUREFOOT_WEIGHTS").map(|path| folder.join(path));
        let weights = weights.or_else(|| Some(file::place(project, file.weights.as_ref()?)));
        deciders.tuning = tuning::resolve(weights.as_deref(), variables)?;
        let jobs = first(&layers, |layer| &layer.jobs).unwrap_or(NonZeroUsize::MIN);
        if jobs.get() > MAX_JOBS && cluster.is_none() {
            let cause = format!("{jobs} jobs are more than one browser can serve");
            return Err(ServiceError::usage(cause, format!("use at most {MAX_JOBS}")));
        }
        let home = first(&layers, |layer| &layer.home);
        let environments = file.environments(project);
        let (base_url, environment) = environments::choose(&layers, &environments)?;
        let mut logins = file.logins(project);
        logins.extend(environment.iter().flat_map(|it| it.logins.clone()));
        Ok(Self {
            project: project.to_owned(),
            home: Home::at(home.map_or_else(|| project.join(HOME_NAME), |home| folder.join(home))),
            base_url,
            environment,
            environments,
            routes: first(&layers, |layer| &layer.routes).map(|routes| folder.join(routes)),
            revision: first(&layers, |layer| &layer.revision).filter(|it| !it.trim().is_empty()),
            pictures: file.pictures.unwrap_or(true),
            retention: file.retention.into(),
            costs: file.costs,
            launch: LaunchOptions {
                executable: first(&layers, |layer| &layer.browser),
                headed: first(&layers, |layer| &layer.headed).unwrap_or_default(),
            },
            jobs,
            deciders,
            approvals: file.approvals.resolve(variables)?,
            cluster,
            posting: None,
            logins,
            file: path,
        })
    }
}

impl Layer {
    fn from_variables(variable: Variables<'_>) -> Result<Self, ServiceError> {
        let wrong = |name: &str, value: &str, wanted: &str| {
            ServiceError::usage(format!("{name} is {value:?}"), format!("set it to {wanted}"))
        };
        let jobs = variable("SUREFOOT_JOBS").map(|jobs| {
            jobs.parse().map_err(|_| wrong("SUREFOOT_JOBS", &jobs, "a whole number from 1"))
        });
        let headed = variable("SUREFOOT_HEADED").map(|headed| match headed.as_str() {
            "1" | "true" => Ok(true),
            "0" | "false" => Ok(false),
            other => Err(wrong("SUREFOOT_HEADED", other, "true or false")),
        });
        Ok(Self {
            base_url: variable("SUREFOOT_BASE_URL"),
            env: variable("SUREFOOT_ENV"),
            browser: variable("SUREFOOT_BROWSER").map(PathBuf::from),
            headed: headed.transpose()?,
            jobs: jobs.transpose()?,
            decider: variable("SUREFOOT_DECIDER"),
            model: variable("SUREFOOT_MODEL"),
            home: variable("SUREFOOT_HOME").map(PathBuf::from),
            routes: variable("SUREFOOT_ROUTES").map(PathBuf::from),
            revision: variable("SUREFOOT_REVISION"),
            ..Self::default()
        })
    }
}

fn first<T: Clone>(layers: &[Layer], setting: impl Fn(&Layer) -> &Option<T>) -> Option<T> {
    layers.iter().find_map(|layer| setting(layer).clone())
}

pub(crate) const WEB_ADDRESS_FIX: &str =
    "start it with http:// or https://, as in http://localhost:3000";

pub(crate) fn web_address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}
