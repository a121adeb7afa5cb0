//! What users and their scripts rely on. To change it on purpose:
//! `INSTA_UPDATE=always scripts/test surface`.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::Value;
use surefoot_service::schema;

use crate::mcp::Agent;
use crate::project::Project;
use crate::released::Released;
use crate::serve::Served;

/// A line for each key, with the type of its value.
fn shape(value: &Value, path: &str, lines: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, member)| shape(member, &format!("{path}.{key}"), lines));
            return;
        }
        Value::Array(items) => {
            items.iter().for_each(|item| shape(item, &format!("{path}[]"), lines));
            "list"
        }
        Value::String(_) => "text",
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Null => "null",
    };
    lines.insert(format!("{path}: {kind}"));
}

/// A line for each value, but for prose, which may be reworded freely.
fn terms(value: &Value, path: &str) -> String {
    let is_prose = |key: &str, member: &Value| {
        member.is_string() && (["description", "summary"].contains(&key) || path == ".info")
    };
    match value {
        Value::Object(members) if !members.is_empty() => {
            let kept = members.iter().filter(|(key, member)| !is_prose(key, member));
            let (inner, flat): (Vec<_>, Vec<_>) = kept.partition(|(_, it)| has_maps(it));
            let flat: Vec<_> = flat.iter().map(|(key, it)| format!("{key}={it}")).collect();
            let line = (!flat.is_empty()).then(|| format!("{path}: {}\n", flat.join(" ")));
            let inner = inner.iter().map(|(key, it)| terms(it, &format!("{path}.{key}")));
            line.into_iter().chain(inner).collect()
        }
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, it)| terms(it, &format!("{path}[{at}]"))).collect()
        }
        other => format!("{path}: {other}\n"),
    }
}

fn has_maps(value: &Value) -> bool {
    value.is_object() || value.as_array().is_some_and(|items| items.iter().any(has_maps))
}

#[tokio::test]
async fn help() {
    let project = Project::new();
    let shared = Regex::new(r"(?s)Options for every command:\n.*?(\n\n|$)").unwrap();
    let listed = Regex::new(r"(?m)^  ([a-z-]+)").unwrap();
    let (mut all, mut waiting) = (String::new(), vec![String::new()]);
    while let Some(command) = waiting.pop() {
        let arguments: Vec<_> = command.split_whitespace().chain(["-h"]).collect();
        let help = project.run(&arguments).await.exited(0).stdout;
        let list =
            help.split("\n\n").find(|part| part.starts_with("Commands:")).unwrap_or_default();
        let inner: Vec<_> = listed.captures_iter(list).filter(|it| &it[1] != "help").collect();
        waiting.extend(inner.iter().rev().map(|it| format!("{command} {}", &it[1])));
        let own = if command.is_empty() { help.as_str().into() } else { shared.replace(&help, "") };
        all += &format!("$ surefoot{command} -h\n{}\n\n", own.trim_end());
    }
    insta::assert_snapshot!(all);
    let version = project.run(&["--version"]).await.exited(0).stdout;
    assert_eq!(version, concat!("surefoot ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[tokio::test]
async fn json_documents() {
    let released = Released::open().await;
    let (project, open) =
        (&released.project, format!("browser open default {}", released.server.url("/")));
    let mut all = String::new();
    for (command, code) in [
        ("run save.yaml", 0),
        ("run save.yaml --tag none", 2),
        ("run surefoot.toml", 2),
        ("extract plans.yaml --compare", 0),
        ("prove save.yaml --allow-writes", 1),
        ("discover / --out found", 0),
        ("memory show", 0),
        ("approvals list --all", 0),
        ("runs list -n 1", 0),
        ("metrics", 0),
        ("lint save.yaml", 0),
        ("init new", 0),
        ("doctor", 0),
        (&open, 0),
        ("state", 0),
        ("click 2", 0),
        ("click 999", 3),
        ("get markdown", 0),
        ("session list", 0),
        ("session stop", 0),
    ] {
        let arguments: Vec<_> = command.split(' ').chain(["--json"]).collect();
        let mut lines = BTreeSet::new();
        shape(&project.run(&arguments).await.exited(code).json(), "", &mut lines);
        let command = command.replace(&released.server.url(""), "");
        all += &format!("$ surefoot {command}\n{}\n\n", Vec::from_iter(lines).join("\n"));
    }
    insta::assert_snapshot!(all);
}

#[tokio::test]
async fn http_api() {
    let project = Project::new();
    let served = Served::start(&project).await;
    insta::assert_snapshot!(terms(&served.get("/openapi.json").await, ""));
}

#[tokio::test]
async fn mcp_tools() {
    let project = Project::new();
    let listed = Agent::start(&project, &[]).send(Value::Null).await;
    let tools = listed["tools"].as_array().unwrap().iter();
    let all: String = tools.map(|tool| terms(tool, tool["name"].as_str().unwrap())).collect();
    insta::assert_snapshot!(all);
}

#[test]
fn schemas() {
    let mut contract = schema::contract();
    contract.as_object_mut().unwrap().remove("definitions");
    insta::assert_snapshot!(terms(&schema::scenario(), "scenario") + &terms(&contract, "contract"));
}

#[test]
fn rust_api() {
    let public = Regex::new(r"(?ms)^pub enum .*?^\}|^ *pub [^{;\n]*").unwrap();
    let noise = Regex::new(r"(?m)^ *(///|#\[).*\n").unwrap();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src/api");
    let mut all = include_str!("../../src/lib.rs")
        .lines()
        .filter(|it| it.starts_with("pub "))
        .fold(String::new(), |all, line| all + line + "\n");
    for file in walkdir::WalkDir::new(source).min_depth(1).sort_by_file_name() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        for item in public.find_iter(&noise.replace_all(&text, "")) {
            all += &format!("{}\n", item.as_str().trim_end());
        }
    }
    insta::assert_snapshot!(all);
}
