//! The dashboard's files, which are part of the binary.

use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::{Uri, header};
use axum::response::{Html, IntoResponse};
use surefoot_domain::digest::sha256;

use super::door::is_for_programs;
use super::problem::Problem;

macro_rules! files {
    ($($name:literal,)*) => {
        &[$(($name, include_bytes!(concat!("../../assets/", $name))),)*]
    };
}

/// Style sheets apply in this order.
const FILES: &[(&str, &[u8])] = files![
    "styles/base.css",
    "styles/shell.css",
    "styles/controls.css",
    "styles/parts.css",
    "styles/charts.css",
    "styles/evidence.css",
    "styles/discovery.css",
    "fonts/inter.woff2",
    "logo.svg",
    "api.js",
    "dom.js",
    "format.js",
    "main.js",
    "pages.js",
    "pages/approval.js",
    "pages/approval/live.js",
    "pages/approvals.js",
    "pages/attempt.js",
    "pages/attempt/details.js",
    "pages/attempt/moments.js",
    "pages/attempt/panels.js",
    "pages/attempt/player.js",
    "pages/attempt/recording.js",
    "pages/attempt/records.js",
    "pages/attempt/requests.js",
    "pages/attempt/timeline.js",
    "pages/attempt/verdict.js",
    "pages/discovery.js",
    "pages/discovery/map.js",
    "pages/discovery/start.js",
    "pages/findings.js",
    "pages/metrics.js",
    "pages/overview.js",
    "pages/run.js",
    "pages/runs.js",
    "pages/scenario.js",
    "pages/scenarios.js",
    "parts/charts.js",
    "parts/icons.js",
    "parts/layout.js",
    "parts/rows.js",
    "parts/start.js",
    "parts/status.js",
    "router.js",
];

/// Named after the content, so that a browser may keep the files for good.
static FOLDER: LazyLock<String> = LazyLock::new(|| {
    let all: String = FILES.iter().map(|(_, content)| String::from_utf8_lossy(content)).collect();
    format!("/assets/{}", &sha256(&all)[..12])
});

pub(super) async fn file(
    Path((_edition, name)): Path<(String, String)>,
) -> Result<impl IntoResponse, Problem> {
    let (_, content) =
        FILES.iter().find(|(known, _)| *known == name).ok_or(Problem::missing("file"))?;
    let kind = match extension(&name) {
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "font/woff2",
    };
    Ok((
        [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=31536000, immutable")],
        *content,
    ))
}

/// Every page is this one document, whose script draws what the address names.
pub(super) async fn dashboard(uri: Uri) -> Result<Html<String>, Problem> {
    if is_for_programs(uri.path()) {
        return Err(Problem::missing("operation; see /api/v1/openapi.json"));
    }
    Ok(page(include_str!("../../assets/index.html"), true))
}

pub(super) fn locked() -> Html<String> {
    page(include_str!("../../assets/locked.html"), false)
}

fn page(template: &str, has_script: bool) -> Html<String> {
    let link = |(name, _): &(&str, _)| {
        let relation = match extension(name) {
            "css" => r#"rel="stylesheet""#,
            "svg" => r#"rel="icon""#,
            "woff2" => r#"rel="preload" as="font" crossorigin"#,
            _ if has_script => r#"rel="modulepreload""#,
            _ => return None,
        };
        Some(format!("<link {relation} href=\"/ASSETS/{name}\">\n"))
    };
    let head: String = FILES.iter().filter_map(link).collect();
    Html(template.replace("<!-- head -->\n", &head).replace("/ASSETS", &FOLDER))
}

fn extension(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or_default()
}
