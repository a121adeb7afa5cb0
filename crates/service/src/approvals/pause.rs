//! One wait for a person, from the picture that they are shown to their answer.

use std::fs::File;
use std::time::{Duration, SystemTime};

use surefoot_browser::{ImageFormat, Page, ScreenshotOptions};
use surefoot_domain::approval::{Approval, ApprovalKind, ApprovalState};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::InboxError;
use super::case::{Case, POLL, Ruling, time_in};
use crate::Home;
use crate::sessions::admit_visitors;

const SCREENSHOT_LIMIT: Duration = Duration::from_secs(10);

pub struct Pause {
    pub case: Case,
    pub approval: Approval,
    /// By the wall clock, so that time during which the machine sleeps counts.
    deadline: SystemTime,
    visitors: Option<AbortOnDropHandle<()>>,
}

impl Pause {
    /// Also returns the lock that says that this process is still there.
    pub async fn begin(
        home: &Home,
        page: &Page,
        approval: Approval,
        patience: Duration,
        full_page: bool,
    ) -> Result<(Self, File), InboxError> {
        let picture = photograph(page, full_page).await;
        let (case, lock) = Case::open(home)?;
        let is_saved = picture.is_some_and(|bytes| std::fs::write(case.picture(), bytes).is_ok());
        let approval = Approval {
            id: case.id.clone(),
            screenshot: is_saved.then(|| case.picture()),
            requested_at: time_in(Duration::ZERO),
            expires_at: time_in(patience),
            ..approval
        };
        let visits = admit_visitors(&case.folder(), page, approval.kind == ApprovalKind::Rescue)?;
        let visitors = Some(AbortOnDropHandle::new(tokio::spawn(visits)));
        case.record(&approval)?;
        Ok((Self { case, approval, deadline: SystemTime::now() + patience, visitors }, lock))
    }

    /// Whatever goes wrong, the answer is no.
    pub async fn ruling(&mut self, page: &Page, withdrawn: &CancellationToken) -> Ruling {
        let ruling = loop {
            // Put down like a person's answer, so that one that comes at the same moment can't also count.
            let given_up = self.reason_to_give_up(page, withdrawn);
            let ruled = given_up.map(|ruling| self.case.rule(&ruling)).transpose();
            match ruled.and_then(|_| self.case.ruling()) {
                Ok(Some(ruling)) => break ruling,
                Ok(None) => sleep(POLL).await,
                Err(error) => {
                    break Ruling::now(ApprovalState::Cancelled, None, Some(error.to_string()));
                }
            }
        };
        self.visitors = None;
        ruling
    }

    fn reason_to_give_up(&self, page: &Page, withdrawn: &CancellationToken) -> Option<Ruling> {
        let (state, why) = if SystemTime::now() >= self.deadline {
            (ApprovalState::Expired, "nobody answered in time")
        } else if withdrawn.is_cancelled() {
            (ApprovalState::Cancelled, "the work that it was a part of was called off")
        } else if !page.is_open() {
            (ApprovalState::Cancelled, "its browser quit")
        } else if !self.case.exists() {
            (ApprovalState::Cancelled, "its folder was deleted")
        } else {
            return None;
        };
        Some(Ruling::now(state, None, Some(why.to_owned())))
    }

    pub fn settle(&mut self, ruling: Ruling) -> Result<(), InboxError> {
        self.approval = ruling.apply(std::mem::take(&mut self.approval));
        self.case.record(&self.approval)
    }
}

/// A page that can't be pictured, as behind an open dialog, is still asked about.
async fn photograph(page: &Page, full_page: bool) -> Option<Vec<u8>> {
    if page.outline().ok()?.dialog.is_some() {
        return None;
    }
    let taking = page.screenshot(ScreenshotOptions { full_page, format: ImageFormat::Jpeg });
    timeout(SCREENSHOT_LIMIT, taking).await.ok()?.ok()
}
