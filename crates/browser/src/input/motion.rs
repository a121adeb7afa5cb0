//! Scrolls panes and drags things.

use serde::Deserialize;
use serde_json::json;
use surefoot_domain::action::{ClickKind, Direction};
use surefoot_domain::effect::Mismatch;

use super::Hand;
use super::obstacle::{Obstacle, Patience, Stop, patiently};
use super::pointer::{Mouse, Point, Press, lift};
use super::target::{Frame, Target};

/// Libraries start a drag only after several pixels, and some ignore the move that started it.
const NUDGES: [f64; 3] = [3.0, 8.0, 12.0];
const STRIDES: u32 = 8;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Scrolled {
    Moved,
    Still,
    /// The pane is a child frame.
    Frame,
}

impl Hand<'_> {
    /// Whether anything moved.
    pub(super) async fn scroll(
        &self,
        pane: Option<Target>,
        direction: Direction,
    ) -> Result<bool, Stop> {
        let (mut frame, mut id) = match pane {
            Some(pane) => (pane.frame, Some(pane.id)),
            None => (self.main_frame()?, None),
        };
        loop {
            let request = json!({ "id": id.take(), "down": direction == Direction::Down });
            match frame.step("scrollPane", request).await? {
                Scrolled::Moved => return Ok(true),
                Scrolled::Still => return Ok(false),
                Scrolled::Frame => match frame_to_scroll(&frame).await? {
                    Some(child) => frame = child,
                    None => return Ok(false),
                },
            }
        }
    }

    pub(super) async fn drag(&self, from: &Target, to: &Target) -> Result<Option<Mismatch>, Stop> {
        let source = (from.frame.raw.id == to.frame.raw.id).then_some(from.id);
        patiently(|| to.step::<()>("planDrop", json!({ "from": source, "to": to.id }))).await?;
        // Checked first, since a drag can't be called off. Many drop zones show only during one.
        self.reach_if_shown(to).await?;
        let (mut at, press) = self.grab(from).await?;
        let carried = self.carry(&mut at, to).await;
        // Whatever happened on the way, the button must not stay down.
        self.mouse(Mouse::Up(ClickKind::Single), at).await?;
        match carried {
            Err(Stop::Obstacle(Obstacle::Gone)) => Ok(Some(Mismatch {
                expected: "a drop on its target".into(),
                observed: "the target left the page during the drag".into(),
            })),
            other => other.map(|()| press.mismatch()),
        }
    }

    async fn grab(&self, from: &Target) -> Result<(Point, Press), Stop> {
        let mut patience = Patience::new();
        loop {
            let grabbed = async {
                let point = self.aim(from, patience.alignment(), true).await?;
                Ok((point, self.press_at(from, point, ClickKind::Single).await?))
            };
            match grabbed.await {
                Err(stop) if !self.has_sent() => patience.bear(stop).await?,
                done => return done,
            }
        }
    }

    async fn carry(&self, at: &mut Point, to: &Target) -> Result<(), Stop> {
        let start = *at;
        for nudge in NUDGES {
            self.drag_to(at, Point { x: start.x + nudge, y: start.y }, &to.frame).await?;
        }
        // Measured now, since lifting the item may have closed the gap that it left.
        let end = lift(&to.frame, to.step("dropPoint", json!({})).await?, false).await?;
        for stride in 1..=STRIDES {
            let share = f64::from(stride) / f64::from(STRIDES);
            let x = start.x + (end.x - start.x) * share;
            let y = start.y + (end.y - start.y) * share;
            self.drag_to(at, Point { x, y }, &to.frame).await?;
        }
        // A target accepts a drop in `dragover`, which follows only on a second move within it.
        self.drag_to(at, Point { x: end.x + 1.0, ..end }, &to.frame).await?;
        self.drag_to(at, end, &to.frame).await
    }

    /// Drag libraries do their work once a frame.
    async fn drag_to(&self, at: &mut Point, next: Point, frame: &Frame) -> Result<(), Stop> {
        *at = next;
        self.mouse(Mouse::Drag, next).await?;
        frame.step("nextPaint", json!({})).await
    }
}

async fn frame_to_scroll(parent: &Frame) -> Result<Option<Frame>, Stop> {
    for child in parent.children() {
        if parent.step_with_owner("ownsFrameToScroll", json!({}), &child).await? {
            return Ok(Some(child));
        }
    }
    Ok(None)
}
