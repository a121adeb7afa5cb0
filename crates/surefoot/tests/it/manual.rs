//! The README and docs/ are true: their examples work, and what they name exists.
//!
//! Their command lines are tried in `src/cli/tests.rs`.

use std::path::{Path, PathBuf};

use regex::Regex;
use surefoot_domain::scenario::parse_check;
use surefoot_sample::{PASSWORD, Sample};
use walkdir::WalkDir;

use crate::project::{Project, Ran, SAVE};

/// Makes a Scenario of an example that shows only some keys.
const REST: [(&str, &str); 4] = [
    ("name:", "name: Example\n"),
    ("start:", "start: /\n"),
    ("steps:", "steps: [Click Save]\n"),
    ("outcomes:", "outcomes: [text: Saved]\n"),
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(path)).expect("a page")
}

fn pages() -> Vec<PathBuf> {
    let names = root().join("docs").read_dir().expect("docs/").flatten().map(|it| it.file_name());
    let pages = names.map(|name| Path::new("docs").join(name));
    pages.filter(|it| it.extension().is_some()).chain(["README.md".into()]).collect()
}

fn all_of(pattern: &str, text: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).expect("a valid pattern");
    pattern.captures_iter(text).map(|found| found[1].to_owned()).collect()
}

fn examples(page: impl AsRef<Path>, language: &str) -> Vec<String> {
    all_of(&format!(r"(?s)```{language}\n(.*?)```"), &read(page))
}

fn has_key(yaml: &str, key: &str) -> bool {
    yaml.lines().any(|line| line.starts_with(key))
}

#[tokio::test]
async fn the_first_scenarios_that_a_reader_meets_pass_on_the_sample_app() {
    for page in ["README.md", "docs/scenarios.md"] {
        let app = Sample::start(&[]).await.unwrap();
        let project = Project::on(app.url()).with("a.yaml", &examples(page, "yaml")[0]);
        Ran::of(project.command(&["run", "a.yaml"]).env("ADMIN_PASSWORD", PASSWORD))
            .await
            .exited(0);
    }
}

#[tokio::test]
async fn the_contract_of_the_manual_is_verified_on_the_sample_app() {
    let app = Sample::start(&[]).await.unwrap();
    let contract = examples("docs/contracts.md", "json")[0].replace("https://example.com", "");
    let project = Project::on(app.url()).with("c.json", &contract);
    let ran = project.run(&["extract", "c.json", "--json"]).await.exited(0);
    assert_eq!(ran.json()["records"][0]["billing_period"], "annual");
}

#[tokio::test]
async fn every_scenario_of_the_manual_lints() {
    let mut project = Project::new()
        .with("surefoot.toml", "logins.admin.scenario = \"admin.yaml\"")
        .with("admin.yaml", SAVE)
        .with("fixtures/logo.png", "");
    let all = pages().into_iter().flat_map(|page| examples(page, "yaml"));
    for (index, example) in all.filter(|it| !has_key(it, "jobs:")).enumerate() {
        let rest = REST.iter().filter(|(key, _)| !has_key(&example, key)).map(|(_, line)| *line);
        project = project.with(&format!("{index}.yaml"), &(rest.collect::<String>() + &example));
    }
    let ran = project.run(&["lint", "--strict", ".", "--json"]).await.exited(0);
    assert!(ran.json()["files"].as_array().unwrap().len() > 5);
}

#[test]
fn every_check_of_the_manual_is_one() {
    let page = read("docs/checks.md");
    let table = page.split("\n\n").find(|part| part.starts_with("| Check |")).unwrap();
    let cells = all_of(r"(?m)^\| (`.*?`) \|", table).concat();
    let checks = all_of("`(.*?)`", &cells);
    assert!(checks.len() > 10 && checks.iter().all(|it| parse_check(it).is_ok()), "{checks:?}");
}

#[tokio::test]
async fn every_toml_example_of_the_manual_is_read() {
    let is_suite = |example: &String| example.starts_with("# suite.toml");
    let is_tasks = |example: &String| example.contains("[[task]]");
    let all: Vec<_> = pages().into_iter().flat_map(|page| examples(page, "toml")).collect();
    for settings in all.iter().filter(|it| !is_suite(it) && !is_tasks(it) && !it.contains("[[step"))
    {
        let project = Project::new().with("surefoot.toml", settings).with("a.yaml", SAVE);
        project.run(&["lint", "a.yaml"]).await.exited(0);
    }
    let suite = Project::new()
        .with("suite.toml", all.iter().find(|it| is_suite(it)).unwrap())
        .with("development/shop/tasks.toml", all.iter().find(|it| is_tasks(it)).unwrap());
    surefoot_eval::Suite::load(&suite.path("")).unwrap();
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_linked_from_the_readme() {
    let anchor = |heading: String| {
        let kept = heading.chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let mut broken = Vec::new();
    for page in pages() {
        for link in all_of(r"\]\(([^):\s]+)\)", &read(&page)) {
            let (file, part) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let headings = || all_of(r"(?m)^#+ (.*)", &read(&target)).into_iter().map(anchor);
            if !root().join(&target).exists()
                || !part.is_empty() && !headings().any(|it| it == part)
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
        let name = page.to_string_lossy();
        if name != "README.md" && !read("README.md").contains(&format!("({name}")) {
            broken.push(format!("README.md lacks {name}"));
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_variable_and_script_that_is_named_exists() {
    let files = ["crates", "scripts", "bench", "evals"].into_iter().flat_map(|folder| {
        let is_ours = |it: &walkdir::DirEntry| it.file_name() != "node_modules";
        WalkDir::new(root().join(folder)).into_iter().filter_entry(is_ours).flatten()
    });
    let source: String = files.filter_map(|it| std::fs::read_to_string(it.path()).ok()).collect();
    let manual: String = pages().into_iter().map(read).collect();
    let mut unknown = all_of(r"\b(SUREFOOT_[A-Z_]+)", &manual);
    // The cluster's are made from the keys of its table.
    let as_key = |name: &str| format!("{:?}", name["SUREFOOT_".len()..].to_lowercase());
    unknown.retain(|name| !source.contains(name) && !source.contains(&as_key(name)));
    let paths = all_of(r"[`\n]((?:scripts|crates)/[\w./-]+)", &manual);
    unknown.extend(paths.into_iter().filter(|path| !root().join(path).exists()));
    assert!(unknown.is_empty(), "{unknown:?}");
}
