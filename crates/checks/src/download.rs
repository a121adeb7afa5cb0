//! The `download` check: a complete file with that name and content.

use std::path::Path;

use surefoot_browser::Page;
use surefoot_domain::check::glob_matches;
use surefoot_domain::effect::Download;
use surefoot_domain::text::normalize;
use tokio::io::AsyncReadExt;

use crate::finding::{Finding, Miss};
use crate::nearest::{quote, some_of};

const MOST_BYTES: u64 = 64 << 20;

pub(crate) async fn look(
    page: &Page,
    all: &[Download],
    name: Option<&str>,
    contains: Option<&str>,
) -> Finding {
    let mut miss = Miss::Differs(match all {
        [] => "nothing was downloaded".to_owned(),
        _ => format!("only {}", some_of(all.iter().map(|download| &download.name))),
    });
    let is_named = |download: &&Download| {
        name.is_none_or(|glob| {
            glob_matches(&normalize(&page.redact(glob)), &normalize(&download.name))
        })
    };
    for Download { name, path, failure, .. } in all.iter().filter(is_named) {
        miss = match (path, contains) {
            (None, _) => match failure {
                Some(why) => Miss::Differs(format!("{name} did not finish: {why}")),
                None => Miss::Unsettled(format!("{name} did not finish")),
            },
            (Some(_), None) => return Ok(name.clone()),
            (Some(path), Some(wanted)) => match text_of(path).await {
                Ok(text) if text.contains(&normalize(wanted)) => return Ok(name.clone()),
                Ok(text) => Miss::Differs(format!("{name} reads {}", quote(&page.redact(&text)))),
                Err(error) => Miss::Final(format!("{name} could not be read: {error}")),
            },
        };
    }
    Err(miss)
}

async fn text_of(path: &Path) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    tokio::fs::File::open(path).await?.take(MOST_BYTES + 1).read_to_end(&mut bytes).await?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(std::io::Error::other("it is larger than 64 MiB"));
    }
    Ok(normalize(&encoding_rs::UTF_8.decode(&bytes).0))
}
