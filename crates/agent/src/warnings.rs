//! What a reader of the report should know about a page, though no step caused it.

use std::time::Duration;

use surefoot_browser::Page;
use surefoot_domain::effect::{Effect, ProblemKind};
use surefoot_domain::observation::DialogKind;
use surefoot_domain::text::shorten;

const MOST_OF_A_KIND: usize = 3;
const LONGEST_MESSAGE: usize = 200;
/// The attempt may have ended because the page hangs.
const FONT_LIMIT: Duration = Duration::from_secs(5);

/// The alerts and exceptions of the start page. Many sound pages log errors as they load.
pub(crate) fn on_arrival(effect: &Effect) -> Vec<String> {
    let alerts = effect.dialogs.iter().filter(|dialog| dialog.kind == DialogKind::Alert);
    let alerts = alerts.map(|alert| ("showed an alert", &alert.message));
    let thrown = effect.problems.iter().filter(|it| it.kind == ProblemKind::UncaughtException);
    let thrown = thrown.map(|problem| ("threw", &problem.message));
    let all = alerts.take(MOST_OF_A_KIND).chain(thrown.take(MOST_OF_A_KIND));
    all.map(|(did, message)| {
        format!("the start page {did}: {:?}", shorten(message, LONGEST_MESSAGE))
    })
    .collect()
}

/// Text with no font is read and typed as usual, but is boxes to a person or a model that looks.
pub(crate) async fn missing_fonts(page: &Page) -> Option<String> {
    let scripts = tokio::time::timeout(FONT_LIMIT, page.scripts_without_font()).await.ok()?;
    let scripts = scripts.ok().filter(|it| !it.is_empty())?.join(", ");
    Some(format!(
        "this machine has no font for some of the page's text ({scripts}), so screenshots show \
         boxes; install one, such as the Noto fonts"
    ))
}
