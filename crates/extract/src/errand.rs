//! A contract's part of an attempt, and its verdict.

use async_trait::async_trait;
use surefoot_agent::{Errand, Halt, Helm};
use surefoot_domain::contract::{Contract, Extraction, RecordStatus};
use surefoot_domain::report::Status;

use crate::fields::Terms;
use crate::harvest::Harvest;
use crate::state::{self, Proved};

/// Keeps the picture of the record with this number, and says where.
pub type KeepCrop = Box<dyn Fn(usize, Vec<u8>) -> std::io::Result<String> + Send + Sync>;

pub struct Extractor<'a> {
    task: &'a str,
    terms: Terms<'a>,
    keep: KeepCrop,
    proved: Proved,
    found: Extraction,
}

impl<'a> Extractor<'a> {
    pub fn new(task: &'a str, contract: &'a Contract, keep: KeepCrop) -> Self {
        let terms = Terms::of(contract);
        let mut found = Extraction { key: terms.key(), ..Extraction::default() };
        found.fields = contract.fields.iter().map(|field| field.name.clone()).collect();
        found.list.reason = "the list was not read".to_owned();
        Self { task, terms, keep, proved: Proved::default(), found }
    }

    /// What it has, however far it came.
    pub fn into_extraction(self) -> Extraction {
        Extraction { state: self.proved.proofs, ..self.found }
    }

    fn verdict(&self) -> (Status, String) {
        let (records, verified) = (&self.found.records, self.found.count(RecordStatus::Verified));
        let Some((index, first)) =
            records.iter().enumerate().find(|(_, it)| it.status != RecordStatus::Verified)
        else {
            return match verified {
                0 => (Status::Failed, self.nothing_found()),
                1 => (Status::Passed, "1 record, verified".to_owned()),
                _ => (Status::Passed, format!("{verified} records, all verified")),
            };
        };
        let lacks = format!("it lacks `{}`", first.missing.join("`, `"));
        let why = first
            .problems
            .first()
            .filter(|_| first.status == RecordStatus::Rejected)
            .unwrap_or(&lacks);
        let reason = format!(
            "{verified} of {} records are verified; record {} is {}: {why}",
            records.len(),
            index + 1,
            first.status.as_str()
        );
        let is_tolerated = self.terms.contract.allow_incomplete && verified > 0;
        (if is_tolerated { Status::Passed } else { Status::Failed }, reason)
    }

    fn nothing_found(&self) -> String {
        let fields: Vec<_> = self.terms.proposed().map(|field| field.name.as_str()).collect();
        let place = self
            .terms
            .contract
            .within
            .as_ref()
            .map(|it| format!(" under {it:?}"))
            .unwrap_or_default();
        format!("no card, list or table{place} shows `{}`", fields.join("`, `"))
    }
}

#[async_trait]
impl Errand for Extractor<'_> {
    async fn run(&mut self, helm: &mut Helm<'_, '_>) -> Result<(Status, String), Halt> {
        self.proved = Proved::default();
        self.found.records.clear();
        self.found.list.pages = 0;
        state::reach(helm, &self.terms, &mut self.proved).await?;
        helm.begin("Read the records".to_owned());
        let Self { task, terms, keep, proved, found } = self;
        Harvest { task, terms, proved, keep, found }.run(helm).await?;
        if self.found.records.is_empty() && helm.recover_from(&self.nothing_found()).await? {
            return self.run(helm).await;
        }
        Ok(self.verdict())
    }
}
