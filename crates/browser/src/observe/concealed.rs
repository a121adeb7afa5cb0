//! The controls that a page holds but doesn't show.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::json;
use surefoot_domain::observation::{
    Concealed, ContainerId, ContainerKind, Control, ControlId, Observation,
};

use super::part::clean_control;
use super::sight::Walked;
use super::unless_lost;
use crate::{BrowserError, Page};

#[derive(Deserialize)]
struct Listing {
    found: Vec<Found>,
    next_id: u32,
}

#[derive(Deserialize)]
struct Found {
    control: Control,
    openers: Vec<ControlId>,
    /// The handle of the nearest shown container.
    holder: Option<ControlId>,
}

impl Walked for Listing {
    fn next_id(&self) -> u32 {
        self.next_id
    }

    fn may_hide_roots(&self) -> bool {
        false
    }
}

impl Page {
    /// An opener may also be the handle of a line of text, as for a menu that opens on hover.
    pub async fn concealed(&self, seen: &Observation) -> Result<Vec<Concealed>, BrowserError> {
        let mut surveyor = self.surveyor().await?;
        if seen.dialog.is_some() || seen.document != surveyor.main_frame().document {
            return Ok(Vec::new());
        }
        let handles = seen.containers.iter().map(|container| container.handle);
        let containers: HashMap<_, _> = handles.zip((0..).map(ContainerId)).collect();
        let lines: HashMap<_, _> = seen.controls.iter().map(|it| (it.id, it.line)).collect();
        let redactor = self.redactor();
        let mut concealed = Vec::new();
        for frame in self.inner.sight.shown() {
            let listing = surveyor.walk::<Listing>(&frame, "see.concealed", json!(null));
            let Some(listing) = unless_lost(listing).await? else { continue };
            for Found { mut control, openers, holder } in listing.found {
                clean_control(&mut control, &redactor);
                control.container = holder.and_then(|handle| containers.get(&handle).copied());
                let mut around = seen.ancestry(control.container);
                control.form = around.find(|(_, it)| it.kind == ContainerKind::Form).map(|it| it.0);
                let holder = control.container.and_then(|id| seen.container(id));
                let line = openers.iter().find_map(|opener| lines.get(opener).copied());
                control.line = line.or(holder.map(|it| it.first_line)).unwrap_or_default();
                concealed.push(Concealed { control, openers });
            }
        }
        Ok(concealed)
    }
}
