//! Reads a check.

use serde_json::Value as Json;

use super::Diagnostic;
use super::fields::{Fields, Shape};
use super::node::{Content, Entry, Node};
use crate::check::{
    After, Check, CheckKind, HttpProbe, JsonExpectation, Pattern, RequestPattern, Scope,
    StatusPattern,
};

const CHECK: Shape = Shape {
    name: "a check",
    keys: &[
        "text",
        "no_text",
        "url",
        "title",
        "field",
        "count",
        "request",
        "download",
        "http",
        "unchanged",
        "judge",
        "equals",
        "name",
        "in",
        "after",
    ],
    example: "{ text: Saved }",
};
/// The keys of [`CHECK`] that say what kind it is.
const KINDS: &[&str] = CHECK.keys.split_at(11).0;
const REGEX: Shape =
    Shape { name: "a pattern", keys: &["matches"], example: r"{ matches: 'Order \d+' }" };
const SCOPE: Shape =
    Shape { name: "a scope", keys: &["row", "region", "css"], example: "{ row: Staging }" };
const OPEN: Shape = Shape { name: "`after`", keys: &["open"], example: "{ open: /orders }" };
const REQUEST: Shape = Shape {
    name: "a `request` check",
    keys: &["method", "path", "status", "body_contains", "times"],
    example: "{ method: POST, path: /orders }",
};
const DOWNLOAD: Shape = Shape {
    name: "a `download` check",
    keys: &["name", "contains"],
    example: "{ name: orders.csv, contains: Total }",
};
const HTTP: Shape = Shape {
    name: "an `http` check",
    keys: &["url", "status", "contains", "json", "pointer", "equals"],
    example: "{ url: /api/cart, json: /count, equals: 3 }",
};
const POINTER: Shape = Shape {
    name: "`json`",
    keys: &["pointer", "equals"],
    example: "{ pointer: /count, equals: 3 }",
};

pub(super) fn read(node: &Node) -> Result<Check, Diagnostic> {
    let fields = CHECK.read(node)?;
    let main = fields.exactly_one(KINDS)?;
    let kind = kind(main, &fields)?;
    let senseless: &[&str] = match kind {
        CheckKind::Field { .. } | CheckKind::Count { .. } => &[],
        CheckKind::Text(_) | CheckKind::NoText(_) | CheckKind::Judge(_) => &["equals"],
        CheckKind::Http(_) => &["in"],
        _ => &["equals", "in"],
    };
    fields.refuse(senseless, main)?;
    Ok(Check {
        location: node.place.location(),
        name: fields.optional("name", Entry::text)?,
        kind,
        scope: fields.optional("in", scope)?,
        after: fields.optional("after", after)?,
    })
}

fn kind(main: &Entry, fields: &Fields<'_>) -> Result<CheckKind, Diagnostic> {
    let equals = |example| {
        let cause = format!("`{}` needs `equals` beside it", main.key);
        fields.get("equals").ok_or_else(|| main.error(cause, format!("add `equals: {example}`")))
    };
    Ok(match main.key.as_str() {
        "text" => CheckKind::Text(pattern(main)?),
        "no_text" => CheckKind::NoText(pattern(main)?),
        "url" => CheckKind::Url(pattern(main)?),
        "title" => CheckKind::Title(pattern(main)?),
        "field" => CheckKind::Field {
            label: main.text()?,
            equals: stated(equals("VALUE")?)?.any_text()?.to_owned(),
        },
        "count" => CheckKind::Count { of: scope(main)?, equals: equals("3")?.whole_number()? },
        "request" => CheckKind::Request(request(&main.value)?),
        "download" => download(&main.value)?,
        "http" => CheckKind::Http(http(main, fields.get("equals"))?),
        "judge" => CheckKind::Judge(main.text()?),
        _ => CheckKind::Unchanged(scope(main)?),
    })
}

/// An `equals` that was left unfinished must not pass for "is empty".
fn stated(equals: &Entry) -> Result<&Entry, Diagnostic> {
    if equals.value.unquoted() == Some("") {
        return Err(equals.error("`equals` has no value", "give it one, or `\"\"` for none"));
    }
    Ok(equals)
}

fn pattern(entry: &Entry) -> Result<Pattern, Diagnostic> {
    if entry.value.is_map() {
        return Ok(Pattern::Matches(REGEX.read(&entry.value)?.required("matches")?.text()?));
    }
    Ok(Pattern::Contains(entry.any_text()?.to_owned()))
}

fn scope(entry: &Entry) -> Result<Scope, Diagnostic> {
    let only = SCOPE.read(&entry.value)?.exactly_one(SCOPE.keys)?;
    let scope = match only.key.as_str() {
        "row" => Scope::Row,
        "region" => Scope::Region,
        _ => Scope::Css,
    };
    only.text().map(scope)
}

fn after(entry: &Entry) -> Result<After, Diagnostic> {
    if entry.value.is_map() {
        return OPEN.read(&entry.value)?.required("open")?.text().map(After::Open);
    }
    let reload = |text: &str| text.eq_ignore_ascii_case("reload").then_some(After::Reload);
    entry.read("`reload` or `{ open: PATH }`", reload)
}

fn request(node: &Node) -> Result<RequestPattern, Diagnostic> {
    let fields = REQUEST.read(node)?;
    let request = RequestPattern {
        method: fields.optional("method", method)?,
        path: fields.optional("path", request_path)?,
        status: fields.optional("status", status)?,
        body_contains: fields.optional("body_contains", Entry::text)?,
        times: fields.optional("times", Entry::whole_number)?,
    };
    let narrowing = request.path.clone().filter(|path| !path.chars().all(|c| c == '*'));
    if (RequestPattern { path: narrowing, ..request.clone() }) == RequestPattern::default() {
        return Err(REQUEST.error(node, "any request would do, so the check would prove nothing"));
    }
    Ok(request)
}

/// A misspelt method would make `times: 0` hold whatever was sent.
fn method(entry: &Entry) -> Result<String, Diagnostic> {
    const METHODS: &[&str] = &[
        "GET",
        "POST",
        "PUT",
        "PATCH",
        "DELETE",
        "HEAD",
        "OPTIONS",
        "QUERY",
        "PROPFIND",
        "PROPPATCH",
        "MKCOL",
        "COPY",
        "MOVE",
        "LOCK",
        "UNLOCK",
        "REPORT",
        "SEARCH",
        "WS",
    ];
    entry.read("an HTTP method such as POST, or WS for a WebSocket message", |text| {
        Some(text.to_ascii_uppercase()).filter(|method| METHODS.contains(&method.as_str()))
    })
}

pub(super) fn request_path(entry: &Entry) -> Result<String, Diagnostic> {
    let starts = ["/", "*", "${", "http://", "https://"];
    entry.read("a path that starts with `/` or `*`", |text| {
        starts.iter().any(|start| text.starts_with(start)).then(|| text.to_owned())
    })
}

fn status(entry: &Entry) -> Result<StatusPattern, Diagnostic> {
    entry.read("a status such as 201, or a class such as 2xx", |text| {
        match text.to_ascii_lowercase().strip_suffix("xx") {
            Some(digit) => {
                digit.parse().ok().filter(|d| (1..=5).contains(d)).map(StatusPattern::Class)
            }
            None => {
                text.parse().ok().filter(|s| (100..=599).contains(s)).map(StatusPattern::Exactly)
            }
        }
    })
}

fn download(node: &Node) -> Result<CheckKind, Diagnostic> {
    let fields = DOWNLOAD.read(node)?;
    if fields.entries.is_empty() {
        return Err(DOWNLOAD.error(node, "a `download` check needs `name` or `contains`"));
    }
    Ok(CheckKind::Download {
        name: fields.optional("name", Entry::text)?,
        contains: fields.optional("contains", Entry::text)?,
    })
}

/// `equals` may stand inside `json`, beside it, or beside `http` as it does for other checks.
fn http(main: &Entry, outer_equals: Option<&Entry>) -> Result<HttpProbe, Diagnostic> {
    let fields = HTTP.read(&main.value)?;
    let mut equals: Vec<_> = fields.get("equals").into_iter().chain(outer_equals).collect();
    let mut pointer = None;
    if fields.mentions("json") || fields.mentions("pointer") {
        let json = fields.exactly_one(&["json", "pointer"])?;
        pointer = Some(json);
        if json.value.is_map() {
            let inner = POINTER.read(&json.value)?;
            pointer = Some(inner.required("pointer")?);
            equals.extend(inner.get("equals"));
        }
    }
    let json = match (pointer, &equals[..]) {
        (None, []) => None,
        (Some(pointer), [equals]) => Some(JsonExpectation {
            pointer: pointer.read("a JSON pointer such as /items/0/name", |text| {
                (text.is_empty() || text.starts_with('/')).then(|| text.to_owned())
            })?,
            equals: json(&stated(equals)?.value),
        }),
        _ => return Err(HTTP.error(&main.value, "`json` and one `equals` go together")),
    };
    Ok(HttpProbe {
        url: fields.required("url")?.text()?,
        status: fields.optional("status", status)?,
        contains: fields.optional("contains", Entry::text)?,
        json,
    })
}

fn json(node: &Node) -> Json {
    match &node.content {
        Content::Scalar { text, .. } => text.as_str().into(),
        Content::List(items) => items.iter().map(json).collect(),
        Content::Map(entries) => entries.iter().map(|e| (&e.key, json(&e.value))).collect(),
    }
}
