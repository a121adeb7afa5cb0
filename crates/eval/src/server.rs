//! Serves one site to one attempt, and logs each request for the oracle.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::path::{Component, Path};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use url::form_urlencoded;
use wildmatch::WildMatch;

use crate::EvalError;
use crate::suite::{Site, TASKS_FILE};

pub type Fields = BTreeMap<String, String>;

/// A request as the server got it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Received {
    /// `METHOD /path`
    pub to: String,
    pub is_write: bool,
    /// Of the query and the body. A list is joined by commas, and an empty value is left out.
    pub fields: Fields,
}

impl Received {
    pub fn is_to(&self, glob: &str) -> bool {
        WildMatch::new(glob).matches(&self.to)
    }
}

/// How a site answers, where `200` at once won't do.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    /// A glob of `METHOD /path`.
    to: String,
    status: Option<u16>,
    #[serde(default)]
    delay_ms: u64,
    /// The page that a posted form leads to. It gets the form's fields as its query.
    redirect: Option<String>,
}

struct Shared {
    site: Arc<Site>,
    log: Mutex<Vec<Received>>,
}

/// Stops when dropped.
pub struct Server {
    pub url: String,
    shared: Arc<Shared>,
    _serving: JoinSet<std::io::Result<()>>,
}

impl Server {
    pub async fn start(site: Arc<Site>) -> Result<Self, EvalError> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(EvalError::Serve)?;
        let url = format!("http://{}", listener.local_addr().map_err(EvalError::Serve)?);
        let shared = Arc::new(Shared { site, log: Mutex::default() });
        let router = Router::new().fallback(answer).with_state(shared.clone());
        let mut serving = JoinSet::new();
        serving.spawn(axum::serve(listener, router).into_future());
        Ok(Self { url, shared, _serving: serving })
    }

    pub fn log(&self) -> Vec<Received> {
        self.shared.log.lock().clone()
    }
}

async fn answer(
    State(shared): State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    body: Bytes,
) -> Response {
    let request = Received {
        to: format!("{method} {}", uri.path()),
        is_write: !method.is_safe(),
        fields: fields(uri.query().unwrap_or_default(), &body),
    };
    shared.log.lock().push(request.clone());
    let reply = shared.site.replies.iter().find(|reply| request.is_to(&reply.to));
    let reply = reply.cloned().unwrap_or_default();
    tokio::time::sleep(Duration::from_millis(reply.delay_ms)).await;

    if let Some(page) = reply.redirect {
        let query =
            form_urlencoded::Serializer::new(String::new()).extend_pairs(&request.fields).finish();
        return Redirect::to(&format!("{page}?{query}")).into_response();
    }
    if request.is_write || uri.path().starts_with("/api/") {
        let status = reply.status.and_then(|status| StatusCode::from_u16(status).ok());
        return (status.unwrap_or_default(), axum::Json(Map::new())).into_response();
    }
    file(&shared.site, uri.path()).await.unwrap_or_else(|| StatusCode::NOT_FOUND.into_response())
}

async fn file(site: &Site, path: &str) -> Option<Response> {
    let name = Path::new(path.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index"));
    // The oracle's expectations are not for the agent to read.
    if name.ends_with(TASKS_FILE)
        || !name.components().all(|part| matches!(part, Component::Normal(_)))
    {
        return None;
    }
    let name =
        if name.extension().is_some() { name.to_owned() } else { name.with_extension("html") };
    let found = [&site.folder, &site.common].map(|folder| folder.join(&name));
    let bytes = tokio::fs::read(found.iter().find(|path| path.is_file())?).await.ok()?;
    let kind = match name.extension()?.to_str()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css",
        "js" => "text/javascript",
        "svg" => "image/svg+xml",
        _ => "application/octet-stream",
    };
    Some(
        ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-store")], bytes)
            .into_response(),
    )
}

fn fields(query: &str, body: &[u8]) -> Fields {
    let mut pairs: Vec<_> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    match serde_json::from_slice::<Map<String, Value>>(body) {
        Ok(object) => pairs.extend(object.into_iter().map(|(name, value)| (name, text(&value)))),
        Err(_) => pairs.extend(form_urlencoded::parse(body).into_owned()),
    }
    let mut fields = Fields::new();
    for (name, value) in pairs.into_iter().filter(|(_, value)| !value.is_empty()) {
        fields.entry(name).and_modify(|all| *all = format!("{all},{value}")).or_insert(value);
    }
    fields
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_form_and_json_give_the_same_fields() {
        let expected = Fields::from([("n".into(), "2".into()), ("tags".into(), "a b,c".into())]);
        assert_eq!(fields("n=2", b"tags=a+b&tags=c&note="), expected);
        assert_eq!(fields("", br#"{"n": 2, "tags": ["a b", "c"], "note": null}"#), expected);
    }
}
