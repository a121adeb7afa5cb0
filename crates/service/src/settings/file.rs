//! `surefoot.toml`, with each mistake in it tied to its line.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;
use surefoot_deciders::{Config, Limits, Price, Profile, Roles, RunnerKind};
use toml::Spanned;

use super::store::RetentionTable;
use super::{Layer, WEB_ADDRESS_FIX, environments, web_address};
use crate::ServiceError;
use crate::environment::Environment;
use crate::files::load_toml;
use crate::sessions::Name;

const VERSION: u32 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ProjectFile {
    #[serde(rename = "version")]
    _version: Option<u32>,
    base_url: Option<Spanned<String>>,
    env: Option<String>,
    browser: Option<PathBuf>,
    headed: Option<bool>,
    jobs: Option<NonZeroUsize>,
    decider: Option<String>,
    model: Option<String>,
    profile: Option<Profile>,
    runner: Option<RunnerKind>,
    fallback: Option<bool>,
    images: Option<bool>,
    pub weights: Option<PathBuf>,
    models: Roles,
    model_limits: Limits,
    prices: BTreeMap<String, Price>,
    ranker: BTreeMap<String, f64>,
    home: Option<PathBuf>,
    pub approvals: crate::approvals::ApprovalsTable,
    routes: Option<PathBuf>,
    pub pictures: Option<bool>,
    pub retention: RetentionTable,
    pub cluster: crate::cluster::ClusterTable,
    pub costs: surefoot_store::Prices,
    environments: IndexMap<String, environments::Table>,
    logins: IndexMap<Name, NamedLogin>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct NamedLogin {
    scenario: PathBuf,
}

impl ProjectFile {
    pub fn read(path: &Path) -> Result<Self, ServiceError> {
        let text = load_toml(path)?;
        let file: Self = text.read(VERSION)?;
        let mut urls = file.base_url.iter().chain(file.environments.values().map(|e| &e.base_url));
        if let Some(url) = urls.find(|url| web_address(url.get_ref()).is_none()) {
            return Err(text
                .mistake(url.span().start, "this is not a web address", WEB_ADDRESS_FIX)
                .into());
        }
        Ok(file)
    }

    /// Its paths are taken from `project`, the folder that it is in.
    pub fn layer(&self, project: &Path) -> Layer {
        // A bare name is looked up on PATH.
        let program = |path: &PathBuf| match path.components().count() {
            1 => path.clone(),
            _ => place(project, path),
        };
        Layer {
            base_url: self.base_url.clone().filter(|_| self.env.is_none()).map(Spanned::into_inner),
            env: self.env.clone(),
            browser: self.browser.as_ref().map(program),
            headed: self.headed,
            jobs: self.jobs,
            decider: self.decider.clone(),
            model: self.model.clone(),
            home: self.home.as_ref().map(|home| place(project, home)),
            routes: self.routes.as_ref().map(|routes| place(project, routes)),
            revision: None,
            ..Layer::default()
        }
    }

    /// What it says about deciders beyond its [`Layer`].
    pub fn deciders(&self) -> Config {
        Config {
            profile: self.profile,
            runner: self.runner,
            fallback: self.fallback,
            images: self.images,
            roles: self.models.clone(),
            limits: self.model_limits,
            prices: self.prices.clone(),
            ranker: self.ranker.clone(),
            ..Config::default()
        }
    }

    pub fn logins(&self, project: &Path) -> IndexMap<String, PathBuf> {
        let logins = self.logins.iter();
        logins.map(|(name, login)| (name.to_string(), project.join(&login.scenario))).collect()
    }

    pub fn environments(&self, project: &Path) -> Vec<Environment> {
        let tables = self.environments.iter();
        tables.filter_map(|(name, table)| table.environment(name, project)).collect()
    }
}

/// No shell reads this file, so `~/` would otherwise make a folder named `~`.
pub(super) fn place(project: &Path, path: &Path) -> PathBuf {
    let in_user_folder = path.strip_prefix("~").ok().zip(std::env::home_dir());
    in_user_folder.map_or_else(|| project.join(path), |(rest, user)| user.join(rest))
}
