//! Brings the keyboard to a control, and presses keys there.

use serde_json::json;

use super::Hand;
use super::keys::{self, KEY_EVENT, Key};
use super::obstacle::{Obstacle, Patience, Stop, patiently};
use super::pointer::Point;
use super::target::Target;

impl Hand<'_> {
    /// Scrolls to a control that is worked by keys, and gives a point for a click if it has one.
    ///
    /// A person can tab to a field under the last field's suggestions, but not behind a modal layer.
    pub(super) async fn reach(&self, target: &Target) -> Result<Option<Point>, Stop> {
        let mut patience = Patience::new();
        loop {
            let stop = match self.aim(target, patience.alignment(), true).await {
                Ok(point) => return Ok(Some(point)),
                Err(stop) => stop,
            };
            match &stop {
                Stop::Obstacle(Obstacle::Covered(cover)) if !cover.blocking => return Ok(None),
                Stop::Obstacle(Obstacle::OutOfReach) if patience.has_scrolled() => return Ok(None),
                _ => patience.bear(stop).await?,
            }
        }
    }

    pub(super) async fn reach_if_shown(&self, target: &Target) -> Result<(), Stop> {
        match self.aim(target, None, true).await {
            Ok(_) | Err(Stop::Obstacle(Obstacle::Hidden)) => Ok(()),
            Err(_) => self.reach(target).await.map(drop),
        }
    }

    pub(super) async fn focus(&self, target: &Target) -> Result<(), Stop> {
        self.reach(target).await?;
        patiently(|| target.step("focusTarget", json!({ "guard": false }))).await
    }

    pub(super) async fn press(&self, target: Option<&Target>, keys: &str) -> Result<(), Stop> {
        let events = keys::chord(keys).map_err(Stop::unsuitable)?;
        if let Some(target) = target {
            self.reach(target).await?;
            patiently(|| target.step::<()>("focusTarget", json!({ "guard": true }))).await?;
        }
        self.set_sent(true);
        for event in events {
            self.send(KEY_EVENT, event).await?;
        }
        if let Some(target) = target {
            let went_to: Option<String> = target.step("endKeyPress", json!({})).await?;
            if let Some(to) = went_to {
                self.set_sent(false);
                return Err(Obstacle::FocusLost { to }.into());
            }
        }
        Ok(())
    }

    pub(super) async fn tap(&self, key: &Key) -> Result<(), Stop> {
        self.tab.post(KEY_EVENT, key.down());
        self.send(KEY_EVENT, key.up()).await
    }
}
