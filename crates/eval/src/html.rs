//! The summary as one page, which needs no server and has no script.

use askama::Template;

use crate::summary::{Group, Score, Summary};

#[derive(Template)]
#[template(path = "summary.html")]
struct Page<'a> {
    summary: &'a Summary,
}

pub fn render(summary: &Summary) -> std::io::Result<String> {
    Page { summary }.render().map_err(std::io::Error::other)
}

impl Page<'_> {
    fn percent(&self, rate: &f64) -> String {
        format!("{:.1}%", rate * 100.0)
    }

    fn on_rate_axis(&self, score: &Score) -> String {
        self.percent(&score.tally.rate())
    }

    /// Where a time difference lies on an axis that has 0 in its middle.
    fn on_time_axis(&self, group: &Group, extra_ms: &i64) -> String {
        let paired = group.scores.iter().filter_map(|score| score.against_first.as_ref());
        let ends = paired
            .flat_map(|it| it.extra_ms_interval.into_iter().flatten().chain(it.median_extra_ms));
        let reach = ends.map(i64::abs).max().unwrap_or(0).max(1);
        self.percent(&(0.5 + *extra_ms as f64 / reach as f64 / 2.0))
    }
}
