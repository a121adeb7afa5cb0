//! `after`: shows a document that is fresh from the server.

use surefoot_browser::{ActError, Page};
use surefoot_domain::action::Action;
use surefoot_domain::check::After;
use surefoot_domain::observation::{DialogKind, Observation};

use crate::finding::Miss;
use crate::site::Site;

pub(crate) async fn perform(page: &Page, after: &After, site: &Site) -> Result<(), Miss> {
    let before = crate::page::observe(page).await?;
    page.bypass_cache(true).await?;
    let replaced = replace(page, &before, after, site).await;
    page.bypass_cache(false).await?;
    replaced
}

async fn replace(
    page: &Page,
    before: &Observation,
    after: &After,
    site: &Site,
) -> Result<(), Miss> {
    let mut shown = before.clone();
    let mut needs_reload = true;
    if let After::Open(path) = after {
        let url = site.address(path)?;
        shown = go(page, before, &Action::Navigate { url: url.to_string() }).await?;
        // Moving to a fragment keeps the document, and with it whatever was never saved.
        needs_reload = shown.document == before.document && url.fragment().is_some();
    }
    if needs_reload {
        shown = go(page, &shown, &Action::Reload).await?;
    }
    if shown.document == before.document {
        return Err(Miss::Final("no new page was shown".to_owned()));
    }
    Ok(())
}

async fn go(page: &Page, from: &Observation, action: &Action) -> Result<Observation, Miss> {
    let shown = act(page, from, action).await?;
    if shown.dialog.as_ref().is_some_and(|dialog| dialog.kind == DialogKind::BeforeUnload) {
        return act(page, &shown, &Action::AnswerDialog { accept: true, text: None }).await;
    }
    Ok(shown)
}

async fn act(page: &Page, from: &Observation, action: &Action) -> Result<Observation, Miss> {
    match page.act(from, action).await {
        Ok(acted) => Ok(acted.observation),
        Err(ActError::Browser(error)) => Err(error.into()),
        Err(error) => Err(Miss::Final(error.to_string())),
    }
}
