//! Splits a suite among machines that share nothing, and joins their reports again.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use surefoot_domain::digest::sha256;
use surefoot_domain::report::{RunReport, SCHEMA_VERSION, ScenarioReport, Status};
use surefoot_domain::scenario::{Scenario, Step};

use crate::ServiceError;
use crate::job::short_id;

/// Part `index` of `count`, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// What the report of a shard says of the whole, so that a merge can tell when it is complete.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    #[serde(flatten)]
    pub shard: Shard,
    /// How many the whole suite has.
    pub scenarios: usize,
    pub repeat: usize,
    /// Differs between suites, and not between the folders that one is checked out in.
    pub suite: String,
}

/// The `--json` document of a shard.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Part {
    #[serde(flatten)]
    pub report: RunReport,
    pub shard: Share,
}

#[derive(Debug)]
pub struct Merged {
    pub report: RunReport,
    /// For each attempt: which of the parts it is from, and its index there.
    pub origins: Vec<(usize, usize)>,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse::<usize>().ok();
        let numbers = text.split_once('/').and_then(|(k, n)| number(k).zip(number(n)));
        let (index, count) = numbers.ok_or("write it as K/N, such as 2/4")?;
        if (1..=count).contains(&index) {
            Ok(Self { index, count })
        } else {
            Err("K runs from 1 to N")
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl Shard {
    pub(crate) fn of(self, suite: &[&Scenario], repeat: usize) -> Result<Share, ServiceError> {
        if self.count > suite.len() {
            let cause = format!("some of {} shards would have no Scenario", self.count);
            return Err(ServiceError::usage(cause, format!("use at most {}", suite.len())));
        }
        let mut all = Vec::new();
        for scenario in suite {
            let steps: Vec<_> = scenario.route().iter().map(Step::text).collect();
            let checks = scenario.outcomes.iter().map(|check| &check.kind);
            let what = (&scenario.name, &scenario.start, steps, checks.collect::<Vec<_>>());
            all.extend(serde_json::to_vec(&what).unwrap_or_default());
        }
        let fingerprint = sha256(all)[..16].to_owned();
        Ok(Share { shard: self, scenarios: suite.len(), repeat, suite: fingerprint })
    }
}

impl Part {
    /// `name` is what an error calls it.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, ServiceError> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let unusable = |why: &str, fix| ServiceError::usage(format!("{name} {why}"), fix);
        let fix = "give what `surefoot run --shard K/N` wrote with --json or --report";
        if text.trim().is_empty() {
            return Err(unusable("is empty, as when its run was killed", "run that shard again"));
        }
        let document: serde_json::Value = serde_json::from_str(&text)
            .map_err(|error| unusable(&format!("is not JSON ({error})"), fix))?;
        if document["schema_version"].as_u64().is_some_and(|found| found > SCHEMA_VERSION.into()) {
            return Err(unusable("comes from a newer Surefoot", "update Surefoot"));
        } else if let Some(message) = document["error"]["message"].as_str() {
            return Err(unusable(&format!("ran nothing: {message}"), "run that shard again"));
        }
        let part: Self = serde_json::from_value(document)
            .map_err(|error| unusable(&format!("is not the report of a shard ({error})"), fix))?;
        if part.shard.attempts() != Some(part.report.scenarios.len()) {
            return Err(unusable(
                "does not have the attempts of its shard",
                "run that shard again",
            ));
        }
        Ok(part)
    }
}

impl Share {
    /// How many Scenarios this shard has. `None` for numbers that no run writes.
    fn round(&self) -> Option<usize> {
        let Shard { index, count } = self.shard;
        let is_sound = (1..=count).contains(&index) && count <= self.scenarios && self.repeat > 0;
        is_sound.then(|| (self.scenarios - index) / count + 1)
    }

    fn attempts(&self) -> Option<usize> {
        self.round()?.checked_mul(self.repeat)
    }

    fn whole(&self) -> (usize, usize, usize, &str) {
        (self.shard.count, self.scenarios, self.repeat, &self.suite)
    }
}

/// The report of the whole suite, in its own order. Unless each shard is there once, there is none.
pub fn merge(parts: Vec<(String, Part)>) -> Result<Merged, ServiceError> {
    check_complete(&parts)?;
    let duration_ms = parts.iter().map(|(_, part)| part.report.duration_ms).max().unwrap_or(0);
    let mut placed: Vec<(_, _, ScenarioReport)> = Vec::new();
    for (source, (_, Part { report, shard })) in parts.into_iter().enumerate() {
        let round = shard.round().unwrap_or(1);
        for (at, attempt) in report.scenarios.into_iter().enumerate() {
            placed.push(((at / round, at % round, shard.shard.index), (source, at), attempt));
        }
    }
    placed.sort_by_key(|(place, ..)| *place);
    let (origins, scenarios): (_, Vec<_>) =
        placed.into_iter().map(|(_, origin, attempt)| (origin, attempt)).unzip();
    let status = scenarios.iter().map(|attempt| attempt.status).max().unwrap_or(Status::Error);
    let run_id = short_id();
    let report =
        RunReport { schema_version: SCHEMA_VERSION, run_id, status, duration_ms, scenarios };
    Ok(Merged { report, origins })
}

fn check_complete(parts: &[(String, Part)]) -> Result<(), ServiceError> {
    let Some((first_name, first)) = parts.first() else { return Ok(()) };
    let mut present = BTreeMap::new();
    for (name, Part { shard: share, .. }) in parts {
        if share.whole() != first.shard.whole() {
            let cause = format!("{first_name} and {name} are not shards of one suite");
            let fix = "give every shard the same files, paths, tags, --repeat and N";
            return Err(ServiceError::usage(cause, fix));
        }
        if let Some(other) = present.insert(share.shard.index, name) {
            let cause = format!("{other} and {name} are both shard {}", share.shard);
            return Err(ServiceError::usage(cause, "give each shard once"));
        }
    }
    let count = first.shard.shard.count;
    match (1..=count).find(|index| !present.contains_key(index)) {
        None => Ok(()),
        Some(index) => {
            let cause = format!(
                "shard {} is missing: {} of {count} were given",
                Shard { index, count },
                present.len()
            );
            Err(ServiceError::usage(cause, "give the report of every shard"))
        }
    }
}
