//! `[cluster]` in `surefoot.toml`. The variable `SUREFOOT_KEY` overrules each key.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use surefoot_cluster::{ClusterError, Endpoint, IS_BUILT_IN, Tls};
use surefoot_store::Bucket;
use tokio::sync::OnceCell;
use url::Url;

use super::{Choices, Cluster};
use crate::ServiceError;
use crate::files::read_text;
use crate::settings::{FILE_NAME, Layer, Variables, WEB_ADDRESS_FIX, web_address};

const LOST_AFTER: Duration = Duration::from_secs(30);
const TERMS: std::ops::RangeInclusive<Duration> =
    Duration::from_secs(2)..=Duration::from_secs(3600);
/// Without one of these, the bucket's client would ask the machine's metadata service.
const CREDENTIALS: [&str; 4] = [
    "AWS_ACCESS_KEY_ID",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
];

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ClusterTable {
    temporal_address: Option<String>,
    temporal_namespace: Option<String>,
    temporal_task_queue: Option<String>,
    temporal_tls: Option<bool>,
    temporal_tls_ca: Option<String>,
    temporal_tls_cert: Option<String>,
    temporal_tls_key: Option<String>,
    temporal_tls_server_name: Option<String>,
    database_url: Option<String>,
    bucket: Option<String>,
    bucket_endpoint: Option<String>,
    bucket_instance_role: Option<bool>,
    lost_after: Option<String>,
}

struct Sources<'a> {
    variables: Variables<'a>,
    /// Where a path of the file starts.
    project: &'a Path,
}

impl ClusterTable {
    pub fn resolve(
        &self,
        flags: &Layer,
        variables: Variables<'_>,
        project: &Path,
    ) -> Result<Cluster, ServiceError> {
        if !IS_BUILT_IN {
            return Err(ClusterError::NotBuiltIn.into());
        }
        let sources = Sources { variables, project };
        Ok(Cluster {
            endpoint: self.endpoint(&sources)?,
            database_url: self.database_url(&sources)?.into(),
            bucket: self.bucket(&sources)?,
            lost_after: self.lost_after(&sources)?,
            choices: Choices::of(flags, variables),
            store: OnceCell::new(),
            temporal: OnceCell::new(),
        })
    }

    fn endpoint(&self, sources: &Sources<'_>) -> Result<Endpoint, ServiceError> {
        let example = "localhost:7233";
        let address = sources.required("temporal_address", &self.temporal_address, example)?;
        let port = address.rsplit_once(':').and_then(|(_, port)| port.parse::<u16>().ok());
        if port.is_none() || address.contains(['/', '@']) {
            return Err(wrong("temporal_address", "is not a host and a port", example));
        }
        let api_key = sources.text("temporal_api_key", &None);
        let certificate = sources.file("temporal_tls_cert", &self.temporal_tls_cert)?;
        let key = sources.file("temporal_tls_key", &self.temporal_tls_key)?;
        if certificate.is_some() != key.is_some() {
            let cause = "one of `temporal_tls_cert` and `temporal_tls_key` is missing";
            return Err(ServiceError::usage(cause, "set both, or neither"));
        }
        let tls = Tls {
            authority: sources.file("temporal_tls_ca", &self.temporal_tls_ca)?,
            server_name: sources.text("temporal_tls_server_name", &self.temporal_tls_server_name),
            identity: certificate.zip(key.map(Into::into)),
        };
        let is_implied = [&api_key, &tls.authority, &tls.server_name].iter().any(|it| it.is_some());
        let has_tls = sources.switch("temporal_tls", self.temporal_tls)?;
        let named =
            |key, given, default: &str| sources.text(key, given).unwrap_or(default.to_owned());
        Ok(Endpoint {
            address,
            namespace: named("temporal_namespace", &self.temporal_namespace, "default"),
            task_queue: named("temporal_task_queue", &self.temporal_task_queue, "surefoot"),
            api_key: api_key.map(Into::into),
            tls: has_tls.unwrap_or(is_implied || tls.identity.is_some()).then_some(tls),
        })
    }

    /// No message quotes it, since it may hold a password.
    fn database_url(&self, sources: &Sources<'_>) -> Result<String, ServiceError> {
        let example = "postgres://surefoot:PASSWORD@localhost/surefoot";
        let url = sources.required("database_url", &self.database_url, example)?;
        match Url::parse(&url).as_ref().map(Url::scheme) {
            Ok("postgres" | "postgresql") => Ok(url),
            _ => Err(wrong("database_url", "is not a Postgres URL", example)),
        }
    }

    fn bucket(&self, sources: &Sources<'_>) -> Result<Bucket, ServiceError> {
        let example = "s3://my-bucket/surefoot";
        let text = sources.required("bucket", &self.bucket, example)?;
        let path = text.strip_prefix("s3://").unwrap_or(&text);
        let (name, prefix) = path.split_once('/').unwrap_or((path, ""));
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
        {
            return Err(wrong("bucket", "does not name a bucket", example));
        }
        let endpoint = sources.text("bucket_endpoint", &self.bucket_endpoint);
        if endpoint.as_deref().is_some_and(|endpoint| web_address(endpoint).is_none()) {
            return Err(ServiceError::usage(
                "`bucket_endpoint` is no web address",
                WEB_ADDRESS_FIX,
            ));
        }
        let has_role = sources.switch("bucket_instance_role", self.bucket_instance_role)?;
        if has_role != Some(true) && CREDENTIALS.iter().all(|it| (sources.variables)(it).is_none())
        {
            let fix =
                "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or `bucket_instance_role = true`";
            return Err(ServiceError::usage("there are no credentials for the bucket", fix));
        }
        Ok(Bucket { name: name.to_owned(), prefix: prefix.to_owned(), endpoint })
    }

    fn lost_after(&self, sources: &Sources<'_>) -> Result<Duration, ServiceError> {
        let Some(text) = sources.text("lost_after", &self.lost_after) else {
            return Ok(LOST_AFTER);
        };
        let term = humantime::parse_duration(&text).ok().filter(|term| TERMS.contains(term));
        term.ok_or_else(|| wrong("lost_after", "is not a time from 2s to 1h", "30s"))
    }
}

impl Sources<'_> {
    fn variable(&self, key: &str) -> Option<String> {
        (self.variables)(&variable_name(key))
    }

    fn text(&self, key: &str, of_file: &Option<String>) -> Option<String> {
        let text = self.variable(key).or_else(|| of_file.clone())?;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn required(
        &self,
        key: &str,
        of_file: &Option<String>,
        example: &str,
    ) -> Result<String, ServiceError> {
        self.text(key, of_file).ok_or_else(|| wrong(key, "is not set", example))
    }

    fn switch(&self, key: &str, of_file: Option<bool>) -> Result<Option<bool>, ServiceError> {
        match self.variable(key).as_deref().map(str::trim) {
            None => Ok(of_file),
            Some("1" | "true") => Ok(Some(true)),
            Some("0" | "false") => Ok(Some(false)),
            Some(_) => Err(wrong(key, "is neither true nor false", "true")),
        }
    }

    /// No message quotes the path, which may be a key that was given in its place.
    fn file(&self, key: &str, of_file: &Option<String>) -> Result<Option<String>, ServiceError> {
        let in_project = || Some(self.project.join(of_file.as_ref()?));
        let path = self.variable(key).map(Into::into).or_else(in_project);
        let unreadable = |error| wrong(key, &format!("can't be read ({error})"), "certs/file.pem");
        path.map(|path| read_text(&path).map_err(unreadable)).transpose()
    }
}

fn variable_name(key: &str) -> String {
    format!("SUREFOOT_{}", key.to_uppercase())
}

fn wrong(key: &str, why: &str, example: &str) -> ServiceError {
    let variable = variable_name(key);
    let fix = format!("set it under [cluster] in {FILE_NAME}, or as {variable}, such as {example}");
    ServiceError::usage(format!("the cluster's `{key}` {why}"), fix)
}

impl From<ClusterError> for ServiceError {
    fn from(error: ClusterError) -> Self {
        let fix = match error {
            ClusterError::NotBuiltIn => {
                "in Surefoot's source, run `cargo install --locked --path crates/surefoot --features cluster`"
            }
            ClusterError::ScheduleExists => "remove it first, or choose another name",
            ClusterError::NoSchedule => "`surefoot schedules list` shows them",
            ClusterError::BadCadence(_) => {
                "write it as in --cron '0 3 * * *' --time-zone Europe/Paris"
            }
            _ => return Self::Cluster(error),
        };
        Self::usage(error.to_string(), fix)
    }
}
