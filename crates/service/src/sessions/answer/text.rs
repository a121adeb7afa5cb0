//! Answers as plain text, the same for a terminal and for an agent. Page text is always in quotes,
//! except where it is the whole answer.

use std::fmt::{Display, Formatter, Result};

use surefoot_domain::observation::{Dialog, Tab};
use surefoot_domain::report::{CheckReport, ScenarioReport};
use surefoot_domain::text::shorten;

use super::{Acted, Answer, Card, SessionEntry, State, has_failed};
use crate::sessions::listing::quoted;

const LONGEST_LINE: usize = 200;
const LONGEST_URL: usize = 2000;
const MOST_OF_A_KIND: usize = 12;
const MOST_GONE: usize = 4;

impl Display for Answer {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Done { message: text }
            | Self::Text { text }
            | Self::Exported { yaml: text, .. } => f.write_str(text),
            Self::Browsers { browsers } => each(f, browsers, "", |browser| {
                let sessions: Vec<_> = browser.sessions.iter().map(|name| name.as_str()).collect();
                match &sessions[..] {
                    [] => browser.id.to_string(),
                    names => format!("{} sessions={}", browser.id, names.join(",")),
                }
            }),
            Self::Sessions { sessions } => each(f, sessions, "no session is open", session_line),
            Self::Acted(acted) => acted.fmt(f),
            Self::Paused { approval, .. } => Card(approval).fmt(f),
            Self::State(state) => state.fmt(f),
            Self::Screenshot { .. } => f.write_str("a PNG image"),
            Self::Tabs { tabs } => each(f, tabs, "no tab is open", tab_line),
            Self::Dialog { dialog } => each(f, dialog.as_slice(), "no dialog is open", dialog_line),
            Self::Requests { requests } => each(f, requests, "no request matches", |request| {
                let outcome = request.to_string();
                let outcome = outcome.splitn(3, ' ').nth(2).unwrap_or_default();
                format!("{} {} {outcome}", request.method, shorten(&request.url, LONGEST_LINE))
            }),
            Self::Cookies { cookies } => each(f, cookies, "there are no cookies", |cookie| {
                format!(
                    "{}={} domain={} path={}",
                    cookie.name, cookie.value, cookie.domain, cookie.path
                )
            }),
            Self::Evaluated { value } => match value.as_str() {
                Some(text) => f.write_str(text),
                None => write!(f, "{value}"),
            },
            Self::Checked(report) => write_check(f, report),
            Self::Ran(report) => {
                write_report(f, report)?;
                self.waiting().map_or(Ok(()), |approval| Card(approval).fmt(f))
            }
        }
    }
}

fn each<T>(f: &mut Formatter<'_>, items: &[T], none: &str, line: impl Fn(&T) -> String) -> Result {
    if items.is_empty() {
        return f.write_str(none);
    }
    items.iter().try_for_each(|item| writeln!(f, "{}", line(item)))
}

fn session_line(session: &SessionEntry) -> String {
    let SessionEntry { name, browser, url, approval_id, ended } = session;
    let paused = approval_id.as_ref().map(|id| format!(" paused={id}")).unwrap_or_default();
    match ended {
        Some(ending) => format!("{name} browser={browser} ended: {ending}"),
        None => {
            format!("{name} browser={browser} url={}{paused}", url.as_deref().unwrap_or_default())
        }
    }
}

fn tab_line(tab: &Tab) -> String {
    let (title, url) = (quoted(&tab.title, LONGEST_LINE), shorten(&tab.url, LONGEST_LINE));
    format!("tab {} {title} {url}{}", tab.id.0, if tab.active { " active" } else { "" })
}

fn dialog_line(dialog: &Dialog) -> String {
    let kind = format!("{:?}", dialog.kind).to_lowercase();
    let message = quoted(&dialog.message, LONGEST_URL);
    format!("dialog: {kind} {message} is waiting; accept or dismiss it")
}

impl State {
    fn write_place(&self, f: &mut Formatter<'_>) -> Result {
        writeln!(f, "url={}", shorten(&self.url, LONGEST_URL))?;
        let title = shorten(&self.title, LONGEST_LINE);
        writeln!(f, "title={}", title.split_whitespace().collect::<Vec<_>>().join(" "))?;
        if let Some(status) = self.http_status.filter(|status| *status >= 400) {
            writeln!(f, "http_status={status}")?;
        }
        let tabs = if self.tabs.len() > 1 { &self.tabs[..] } else { &[] };
        tabs.iter().take(MOST_OF_A_KIND).try_for_each(|tab| writeln!(f, "{}", tab_line(tab)))
    }

    fn write_listing(&self, f: &mut Formatter<'_>) -> Result {
        if let Some(dialog) = &self.dialog {
            writeln!(f, "{}", dialog_line(dialog))?;
        }
        f.write_str(&self.listing.tree)?;
        self.concealed.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        let (controls, lines) = (self.listing.controls_left_out, self.listing.lines_left_out);
        if controls + lines == 0 {
            return Ok(());
        }
        let (top, most) = self.scroll;
        let scroll = if most > 0 { format!("scroll (now {top}/{most}), ") } else { String::new() };
        writeln!(
            f,
            "left out: {controls} more controls and {lines} lines of text; \
             {scroll}search with `state --find TEXT`, or use `state --all`"
        )
    }
}

impl Display for State {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.write_place(f)?;
        if self.listing.tree.is_empty() && self.dialog.is_none() && self.concealed.is_empty() {
            writeln!(f, "nothing to list")?;
        }
        self.write_listing(f)
    }
}

impl Display for Acted {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let quote = |text: &String| quoted(text, LONGEST_LINE);
        let mut lines = Vec::new();
        if let Some(mismatch) = &self.mismatch {
            let (observed, expected) = (quote(&mismatch.observed), quote(&mismatch.expected));
            lines.push(format!("mismatch: it holds {observed}, not {expected}"));
        }
        lines.extend(self.objection.iter().map(|objection| format!("blocked: {objection}")));
        // Failures and writes first, so that a flood of reads can't push them out.
        let mut requests: Vec<_> = self.requests.iter().collect();
        requests.sort_by_key(|request| (!has_failed(request), !request.may_write()));
        let sent = requests.iter().map(|request| {
            format!("{request}{}", if has_failed(request) { " FAILED" } else { "" })
        });
        add(&mut lines, "sent", sent, MOST_OF_A_KIND);
        add(&mut lines, "alert", self.alerts.iter().map(quote), MOST_OF_A_KIND);
        add(&mut lines, "changed", self.changed.iter().cloned(), MOST_OF_A_KIND);
        add(&mut lines, "appeared", self.appeared.iter().map(quote), MOST_OF_A_KIND);
        add(&mut lines, "disappeared", self.disappeared.iter().map(quote), MOST_GONE);
        let downloads = self.downloads.iter().map(|download| match &download.path {
            Some(path) => format!("{} at {}", quote(&download.name), path.display()),
            None => {
                let state = download.failure.as_deref().unwrap_or("not complete yet");
                format!("{} ({state})", quote(&download.name))
            }
        });
        add(&mut lines, "downloaded", downloads, MOST_OF_A_KIND);
        add(&mut lines, "page error", self.problems.iter().map(|it| quote(&it.message)), MOST_GONE);
        if self.busy {
            lines.push(
                "busy: what this started is still going on; wait, and don't repeat it".into(),
            );
        }
        let shows_page =
            self.navigated || self.page.dialog.is_some() || !self.page.listing.tree.is_empty();
        if lines.is_empty() && !shows_page {
            lines.push("no effect was seen".to_owned());
        }

        self.notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
        writeln!(f, "did: {}", self.action)?;
        lines.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        if self.navigated {
            self.page.write_place(f)?;
        } else if !self.page.listing.tree.is_empty() {
            writeln!(f, "now showing:")?;
        }
        self.page.write_listing(f)
    }
}

fn add(
    lines: &mut Vec<String>,
    kind: &str,
    items: impl ExactSizeIterator<Item = String>,
    most: usize,
) {
    let more = items.len().saturating_sub(most);
    lines.extend(items.take(most).map(|item| format!("{kind}: {item}")));
    lines.extend((more > 0).then(|| format!("{kind}: … and {more} more")));
}

fn write_check(f: &mut Formatter<'_>, check: &CheckReport) -> Result {
    if check.passed {
        return writeln!(f, "passed: {}", check.name);
    }
    writeln!(f, "failed: {}", check.name)?;
    writeln!(f, "  expected: {}\n  observed: {}", check.expected, check.observed)
}

fn write_report(f: &mut Formatter<'_>, report: &ScenarioReport) -> Result {
    writeln!(f, "{}: {}: {}", report.status.as_str(), report.name, report.reason)?;
    for step in report.setup.iter().chain(&report.steps) {
        for action in &step.actions {
            let writes = action.effect.requests.iter().filter(|request| request.may_write());
            let sent: String = writes.map(|request| format!("; sent {request}")).collect();
            writeln!(f, "did: {}{sent}", action.description)?;
        }
        let Some(fault) = &step.fault else { continue };
        writeln!(f, "stopped at {}: {}", quoted(&step.text, LONGEST_LINE), fault.message)?;
        for miss in &fault.nearest {
            writeln!(f, "  nearest: {} ({})", miss.control, miss.why_not)?;
        }
    }
    let mut checked = report.outcomes.iter().filter(|outcome| outcome.was_checked());
    checked.try_for_each(|outcome| write_check(f, outcome))?;
    report.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {warning}"))
}
