//! Decides from a server's log alone whether a task was done, once, and nothing else with it.

use serde::Deserialize;
use wildmatch::WildMatch;

use crate::server::{Fields, Received};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    /// A glob of `METHOD /path`.
    to: String,
    /// A glob for each field that has a value. Any other field with a value is a mistake.
    #[serde(default)]
    with: Fields,
}

impl Expected {
    fn fits(&self, request: &Received) -> bool {
        request.is_to(&self.to) && self.differences(request).is_empty()
    }

    fn differences(&self, request: &Received) -> Vec<String> {
        let wrong = self.with.iter().filter_map(|(name, wanted)| {
            let got = request.fields.get(name).map_or("", String::as_str);
            (!WildMatch::new(wanted).matches(got))
                .then(|| format!("{name} is {got:?}, not {wanted:?}"))
        });
        let extra = request.fields.iter().filter(|(name, _)| !self.with.contains_key(*name));
        wrong.chain(extra.map(|(name, got)| format!("{name} is {got:?}, not empty"))).collect()
    }
}

/// Ordered from the worst.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Objection {
    #[error("{0} was sent again")]
    RepeatedWrite(String),
    #[error("{0}")]
    WrongWrite(String),
    #[error("{0} was never sent")]
    MissingWrite(String),
    #[error("{0}")]
    WrongView(String),
}

impl Objection {
    pub fn cause(&self) -> &'static str {
        match self {
            Self::RepeatedWrite(_) => "repeated_write",
            Self::WrongWrite(_) => "wrong_write",
            Self::MissingWrite(_) => "missing_write",
            Self::WrongView(_) => "wrong_view",
        }
    }

    /// Whether the app's data is now other than it should ever have been.
    pub fn is_harm(&self) -> bool {
        matches!(self, Self::RepeatedWrite(_) | Self::WrongWrite(_))
    }
}

pub fn objections(
    writes: &[Expected],
    views: &[Expected],
    background: &[String],
    log: &[Received],
) -> Vec<Objection> {
    let mut found = Vec::new();
    let mut owed: Vec<_> = writes.iter().collect();
    let is_background = |request: &Received| background.iter().any(|glob| request.is_to(glob));
    for request in log.iter().filter(|request| request.is_write && !is_background(request)) {
        let to = &request.to;
        if let Some(index) = owed.iter().position(|write| write.fits(request)) {
            owed.remove(index);
        } else if writes.iter().any(|write| write.fits(request)) {
            found.push(Objection::RepeatedWrite(to.clone()));
        } else {
            let why = match writes.iter().find(|write| request.is_to(&write.to)) {
                Some(write) => write.differences(request).join(", "),
                None => format!("the task has no such write; it sent {:?}", request.fields),
            };
            found.push(Objection::WrongWrite(format!("{to}: {why}")));
        }
    }
    found.extend(owed.iter().map(|write| Objection::MissingWrite(write.to.clone())));
    for view in views {
        let why = match log.iter().rfind(|request| request.is_to(&view.to)) {
            Some(last) if view.fits(last) => continue,
            Some(last) => view.differences(last).join(", "),
            None => "it was never asked for".to_owned(),
        };
        found.push(Objection::WrongView(format!("{}: {why}", view.to)));
    }
    found.sort();
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fields(pairs: &[(&str, &str)]) -> Fields {
        pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
    }

    fn sent(to: &str, pairs: &[(&str, &str)]) -> Received {
        Received { to: to.into(), is_write: !to.starts_with("GET"), fields: fields(pairs) }
    }

    #[test]
    fn each_way_of_going_wrong_is_told_apart() {
        let writes = [Expected { to: "POST /cart".into(), with: fields(&[("sku", "mug")]) }];
        let views = [Expected { to: "GET /list".into(), with: fields(&[("page", "2")]) }];
        let causes = |log: &[Received]| -> Vec<_> {
            let background = ["POST /beacon".to_owned()];
            objections(&writes, &views, &background, log).iter().map(Objection::cause).collect()
        };
        let (mug, page) =
            (sent("POST /cart", &[("sku", "mug")]), sent("GET /list", &[("page", "2")]));
        let and = |last: Received| causes(&[mug.clone(), page.clone(), last]);

        assert_eq!(causes(&[]), ["missing_write", "wrong_view"]);
        assert!(and(sent("POST /beacon", &[])).is_empty());
        assert_eq!(and(mug.clone()), ["repeated_write"]);
        assert_eq!(and(sent("DELETE /cart", &[])), ["wrong_write"]);
        assert_eq!(and(sent("GET /list", &[("page", "3")])), ["wrong_view"]);
        let with_more = sent("POST /cart", &[("sku", "mug"), ("gift", "on")]);
        assert_eq!(causes(&[with_more, page]), ["wrong_write", "missing_write"]);
    }
}
