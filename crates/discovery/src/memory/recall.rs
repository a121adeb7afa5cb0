//! Reads, searches and forgets what the store holds of each app.

use schemars::JsonSchema;
use serde::Serialize;
use surefoot_agent::foresight::terms;
use surefoot_domain::policy::Origin;
use surefoot_service::{ServiceError, Settings, ways};
use surefoot_store::Store;

use super::{Change, Learnt, Memory, VERSION};

const SPACE: &str = "memory";

pub struct Memories {
    pub(crate) store: Store,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Hit {
    pub app: String,
    /// `journey`, `page`, `record_type` or `frontier`.
    pub sort: &'static str,
    pub name: String,
    pub address: String,
    pub detail: String,
}

impl Memories {
    pub async fn open(settings: &Settings) -> Result<Self, ServiceError> {
        Ok(Self::of(settings.store().await?))
    }

    pub fn of(store: Store) -> Self {
        Self { store }
    }

    /// Of every app, or of the one that has this address.
    pub async fn list(&self, url: Option<&str>) -> Result<Vec<Memory>, ServiceError> {
        let app = url.map(app_of).transpose()?;
        let mut memories = Vec::new();
        for document in self.store.documents::<serde_json::Value>(SPACE).await? {
            if app.as_ref().is_none_or(|app| *app == document.name) {
                memories.push(read(&document.name, document.body)?);
            }
        }
        Ok(memories)
    }

    pub async fn entries(&self, url: Option<&str>) -> Result<Vec<Hit>, ServiceError> {
        Ok(self.list(url).await?.iter().flat_map(entries).collect())
    }

    /// What has the most of `query`'s words comes first.
    pub async fn search(&self, url: Option<&str>, query: &str) -> Result<Vec<Hit>, ServiceError> {
        let wanted = terms(query);
        if wanted.is_empty() {
            return Err(ServiceError::usage(
                "there is no word to search for",
                "give one, such as `invoice`",
            ));
        }
        let mut hits = self.entries(url).await?;
        let count = |text: &str| {
            let found = terms(text);
            wanted.iter().filter(|term| found.contains(term)).count()
        };
        let score = |hit: &Hit| {
            (count(&format!("{} {} {}", hit.name, hit.address, hit.detail)), count(&hit.name))
        };
        hits.retain(|hit| score(hit).0 > 0);
        hits.sort_by_cached_key(|hit| std::cmp::Reverse(score(hit)));
        Ok(hits)
    }

    /// With no `url`, all of every app. Gives how many apps were known. Findings and files stay.
    pub async fn forget(&self, url: Option<&str>) -> Result<u64, ServiceError> {
        let app = url.map(app_of).transpose()?;
        let by_runs = self.store.delete_documents(ways::SPACE, app.as_deref()).await?;
        Ok(self.store.delete_documents(SPACE, app.as_deref()).await?.max(by_runs))
    }

    pub(crate) async fn absorb(
        &self,
        app: &str,
        learnt: &Learnt,
    ) -> Result<(Memory, Vec<Change>), ServiceError> {
        let mut changes = Vec::new();
        let absorb = |old: Option<Memory>| {
            let mut memory = Memory { app: app.to_owned(), ..old.unwrap_or_default() };
            changes = memory.absorb(learnt);
            memory
        };
        let memory = self.store.update_document(SPACE, app, absorb).await?;
        Ok((memory, changes))
    }
}

fn app_of(url: &str) -> Result<String, ServiceError> {
    let origin = Origin::of(url).ok_or_else(|| {
        ServiceError::usage(
            format!("{url:?} is not a web address"),
            "name the app as in http://localhost:3000",
        )
    })?;
    Ok(origin.to_string())
}

fn read(app: &str, body: serde_json::Value) -> Result<Memory, ServiceError> {
    let fix = format!("use the Surefoot that wrote it, or run `surefoot memory forget {app}`");
    if body["version"] != VERSION {
        let cause = format!("the memory of {app} has version {}, not {VERSION}", body["version"]);
        return Err(ServiceError::usage(cause, fix));
    }
    serde_json::from_value(body).map_err(|error| {
        ServiceError::usage(format!("the memory of {app} is damaged: {error}"), fix)
    })
}

fn entries(memory: &Memory) -> Vec<Hit> {
    let hit = |sort, name: &str, address: &str, detail| Hit {
        app: memory.app.clone(),
        sort,
        name: name.to_owned(),
        address: address.to_owned(),
        detail,
    };
    let journeys = memory.journeys.iter().map(|it| {
        let detail = format!("{}; expects: {}", it.steps.join("; "), it.expects.join("; "));
        hit("journey", &it.name, &it.start, detail)
    });
    let pages = memory.pages.iter().map(|it| {
        let reach = (!it.reach.is_empty()).then(|| format!("by {}", it.reach.join(" > ")));
        let purpose = Some(it.purpose.clone()).filter(|purpose| !purpose.is_empty());
        let parts: Vec<_> =
            purpose.into_iter().chain(reach).chain(it.features.iter().cloned()).collect();
        hit("page", &it.name, &it.example, parts.join("; "))
    });
    let records = memory
        .record_types
        .iter()
        .map(|it| hit("record_type", &it.name, &it.address, it.fields.join(", ")));
    let stops =
        memory.frontier.iter().map(|it| hit("frontier", &it.what, &it.address, it.why.clone()));
    journeys.chain(pages).chain(records).chain(stops).collect()
}
