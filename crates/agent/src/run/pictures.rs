//! The pictures of an attempt that belong to no action.

use surefoot_domain::check::{Check, CheckKind};
use surefoot_domain::evidence::Picture;
use surefoot_domain::report::ScenarioReport;

use super::Runner;

impl Runner<'_> {
    /// The page as `outcome` has just left it.
    pub async fn picture_outcome(&mut self, outcome: &Check) -> Option<Picture> {
        let is_off_page = matches!(
            outcome.kind,
            CheckKind::Request(_) | CheckKind::Download { .. } | CheckKind::Http(_)
        );
        // A check may have waited for the page to change.
        if outcome.after.is_some() || !is_off_page {
            self.film.outdate();
        }
        self.film.picture(self.page, &self.observation, None).await
    }

    /// The name of the picture that best shows why the attempt ends as it does.
    pub async fn last_picture(&mut self, report: &ScenarioReport) -> Option<String> {
        let failed = report.outcomes.iter().find(|outcome| !outcome.passed);
        let picture = match failed.or(report.outcomes.last()) {
            Some(outcome) => outcome.picture.clone(),
            None => {
                self.film.outdate();
                self.film.picture(self.page, &self.observation, None).await
            }
        };
        picture.map(|picture| picture.file)
    }
}
