//! A pause as plain text: what is asked, what it rests on, and how it is answered.

use std::fmt::{Display, Formatter, Result};

use surefoot_domain::approval::{Approval, ApprovalKind, ApprovalState};

use crate::sessions::listing::quoted;

const LONGEST: usize = 2000;

pub struct Card<'a>(pub &'a Approval);

impl Display for Card<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Self(approval) = self;
        let id = &approval.id;
        let is_pending = approval.state == ApprovalState::Pending;
        let state = if is_pending { "paused" } else { approval.state.as_str() };
        writeln!(f, "{state} {id}: {}", approval.reason().replace('\n', " "))?;
        let mut line = |name: &str, text: &str| writeln!(f, "  {name:<10} {text}");
        line("in", &quoted(&approval.subject, LONGEST))?;
        line("page", &approval.url)?;
        for (name, texts) in [("facts", &approval.facts), ("held back", &approval.held)] {
            for (index, text) in texts.iter().enumerate() {
                line(if index == 0 { name } else { "" }, &quoted(text, LONGEST))?;
            }
        }
        approval
            .screenshot
            .iter()
            .try_for_each(|path| line("screenshot", &path.to_string_lossy()))?;
        if !is_pending {
            line("asked", &approval.requested_at)?;
            approval.decided_at.iter().try_for_each(|time| line("answered", time))?;
            approval.decided_by.iter().try_for_each(|name| line("by", &quoted(name, LONGEST)))?;
            return approval
                .note
                .iter()
                .try_for_each(|note| line("note", &note.replace('\n', " ")));
        }
        line("expires", &approval.expires_at)?;
        if approval.is_on_cluster {
            line("look", "in the dashboard of `surefoot serve --cluster`")?;
            let answer = format!("surefoot approvals approve {id} --cluster, or reject, or cancel");
            return line("answer", &answer);
        }
        match approval.kind {
            ApprovalKind::Approval => line("look", &format!("surefoot --session {id} state"))?,
            ApprovalKind::Rescue => {
                line("help", &format!("surefoot --session {id} state, then click, input, …"))?;
            }
        }
        line("answer", &format!("surefoot approvals approve {id}, or reject, or cancel"))
    }
}
