//! A task contract as a run of one attempt: where its crops go, and what it is compared with.

use std::path::Path;

use serde::{Deserialize, Serialize};
use surefoot_domain::contract::{Comparison, Contract, Extraction};
use surefoot_domain::report::{ScenarioReport, Status};
use surefoot_extract::Extractor;
use surefoot_extract::compare::changes;
pub use surefoot_extract::export;
use surefoot_store::Journal;
use url::Url;

use crate::run::Run;
use crate::{ServiceError, Settings, files};

/// The space of the store's documents that holds each contract's last verified records.
const BASELINES: &str = "baselines";
const BASELINE_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Baseline {
    version: u32,
    run_id: String,
    finished_at: String,
    extraction: Extraction,
}

impl Run {
    /// Its one attempt's report has the records, as `extraction`.
    pub fn of_contract(settings: &Settings, path: &Path) -> Result<Self, ServiceError> {
        Self::of_scenarios(settings, vec![files::load_contract(path)?.scenario])
    }
}

/// Its crops become evidence of that attempt in `journal`.
pub(crate) fn extractor<'a>(
    task: &'a str,
    contract: &'a Contract,
    journal: Option<Journal>,
    attempt: usize,
) -> Extractor<'a> {
    let keep = move |number: usize, crop: Vec<u8>| {
        let journal = journal
            .as_ref()
            .ok_or_else(|| std::io::Error::other("the store could not be opened"))?;
        let name = format!("record-{number}.jpg");
        journal.attach(attempt, &name, crop);
        Ok(journal.place_of(attempt, &name))
    };
    Extractor::new(task, contract, Box::new(keep))
}

/// What a run is compared by. A contract that differs in any of it asks another question.
pub(crate) fn baseline_name(task: &str, contract: &Contract, start: &Url) -> String {
    let mut state = contract.required_state.clone();
    state.sort_keys();
    let address = (crate::environment::without_credentials(start), start.query(), start.fragment());
    serde_json::json!([task, address, state, contract.within, contract.schema_version]).to_string()
}

/// Compares the records of a verified run with the last one's, and keeps them for the next.
pub(crate) async fn compare(
    settings: &Settings,
    name: &str,
    run_id: &str,
    report: &mut ScenarioReport,
) {
    let Some(found) = report.extraction.as_mut().filter(|_| report.status == Status::Passed) else {
        return;
    };
    match advance(settings, name, run_id, found).await {
        Ok(comparison) => found.comparison = comparison,
        Err(error) => {
            report.warnings.push(format!("the records could not be compared or kept: {error}"))
        }
    }
}

async fn advance(
    settings: &Settings,
    name: &str,
    run_id: &str,
    found: &Extraction,
) -> Result<Option<Comparison>, ServiceError> {
    let store = settings.store().await?;
    let last: Option<serde_json::Value> = store.document(BASELINES, name).await?;
    let last = last
        .and_then(|it| serde_json::from_value::<Baseline>(it).ok())
        .filter(|it| it.version == BASELINE_VERSION);
    let finished_at = format!("{:.0}", jiff::Timestamp::now());
    let next = Baseline {
        version: BASELINE_VERSION,
        run_id: run_id.to_owned(),
        finished_at,
        extraction: found.clone(),
    };
    store.put_document(BASELINES, name, &next).await?;
    Ok(last.map(|Baseline { run_id, finished_at, extraction, .. }| Comparison {
        run_id,
        finished_at,
        changes: changes(&extraction, found),
    }))
}
