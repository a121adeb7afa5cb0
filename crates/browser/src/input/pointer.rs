//! Aims the mouse through every frame around a target, and clicks under a guard.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use surefoot_domain::action::ClickKind;
use surefoot_domain::effect::Mismatch;

use super::Hand;
use super::obstacle::{Obstacle, Patience, Stop};
use super::target::{Frame, Target};

pub(super) const MOUSE_EVENT: &str = "Input.dispatchMouseEvent";

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Press {
    Landed,
    /// The layout moved, and the guard kept the press from the page.
    Swallowed,
    Unseen,
}

impl Press {
    pub(super) fn mismatch(self) -> Option<Mismatch> {
        (self == Self::Unseen).then(|| Mismatch {
            expected: "the press to reach it".into(),
            observed: "it went to another frame".into(),
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mouse {
    Move,
    Drag,
    Down(ClickKind),
    Up(ClickKind),
}

impl Mouse {
    pub(super) fn event(self, Point { x, y }: Point) -> Value {
        let button = |kind| if kind == ClickKind::Right { ("right", 2) } else { ("left", 1) };
        let count = |kind| if kind == ClickKind::Double { 2 } else { 1 };
        let (kind, (button, held), count) = match self {
            Mouse::Move => ("mouseMoved", ("none", 0), 0),
            Mouse::Drag => ("mouseMoved", button(ClickKind::Single), 0),
            Mouse::Down(kind) => ("mousePressed", button(kind), count(kind)),
            Mouse::Up(kind) => ("mouseReleased", (button(kind).0, 0), count(kind)),
        };
        // Screen readers press with no force, and some libraries treat such a press differently.
        let force = if held == 0 { 0.0 } else { 0.5 };
        json!({
            "type": kind, "x": x, "y": y,
            "button": button, "buttons": held, "clickCount": count, "force": force,
        })
    }
}

impl Hand<'_> {
    pub(super) async fn click(&self, target: &Target, kind: ClickKind) -> Result<Press, Stop> {
        let mut patience = Patience::new();
        loop {
            let clicked = match self.aim(target, patience.alignment(), true).await {
                Ok(point) => self.click_at(target, point, kind).await,
                Err(stop) => Err(stop),
            };
            match clicked {
                Err(stop) if !self.has_sent() => patience.bear(stop).await?,
                done => return done,
            }
        }
    }

    pub(super) async fn hover(&self, target: &Target) -> Result<(), Stop> {
        let mut patience = Patience::new();
        loop {
            let hovered = async {
                let point = self.aim(target, patience.alignment(), false).await?;
                arm(target).await?;
                self.move_onto(target, point).await?;
                judge_press(target).await
            };
            match hovered.await {
                Ok(_) => return Ok(()),
                Err(stop) => patience.bear(stop).await?,
            }
        }
    }

    /// One round of the checks, giving a point of the tab's viewport that reaches the target.
    pub(super) async fn aim(
        &self,
        target: &Target,
        align: Option<&str>,
        enabled: bool,
    ) -> Result<Point, Stop> {
        let points = target.step("aim", json!({ "align": align, "enabled": enabled })).await?;
        lift(&target.frame, points, true).await
    }

    pub(super) async fn click_at(
        &self,
        target: &Target,
        point: Point,
        kind: ClickKind,
    ) -> Result<Press, Stop> {
        if let ClickKind::At { x, y } = kind {
            let points = target.step("pointWithin", json!({ "x": x, "y": y })).await?;
            let point = lift(&target.frame, points, true).await?;
            let press = self.press_at(target, point, kind).await?;
            self.mouse(Mouse::Up(kind), point).await?;
            return Ok(press);
        }
        let press = self.press_at(target, point, kind).await?;
        // The press takes the focus from a field, whose message may come or go and move the target.
        let moved =
            async { lift(&target.frame, target.step("pointsNow", json!({})).await?, true).await };
        let point = match moved.await {
            Ok(moved) if press == Press::Landed => moved,
            Ok(_) | Err(Stop::Obstacle(_)) => point,
            Err(stop) => return Err(stop),
        };
        self.mouse(Mouse::Up(kind), point).await?;
        Ok(press)
    }

    /// Leaves the button down. A swallowed press is an obstacle, since the page never saw it.
    pub(super) async fn press_at(
        &self,
        target: &Target,
        point: Point,
        kind: ClickKind,
    ) -> Result<Press, Stop> {
        arm(target).await?;
        if target.frame.parent().is_some() {
            // The browser routes to a cross-site frame by its last paint, which may be out of date.
            self.move_onto(target, point).await?;
        } else {
            // A move is answered only with the next frame, unless a press follows it.
            self.tab.post(MOUSE_EVENT, Mouse::Move.event(point));
        }
        self.set_sent(true);
        if kind == ClickKind::Double {
            self.mouse(Mouse::Down(ClickKind::Single), point).await?;
            self.mouse(Mouse::Up(ClickKind::Single), point).await?;
        }
        self.mouse(Mouse::Down(kind), point).await?;
        let press = judge_press(target).await?;
        if press == Press::Swallowed {
            self.mouse(Mouse::Up(kind), point).await?;
            self.set_sent(false);
            return Err(Obstacle::Moving.into());
        }
        Ok(press)
    }

    async fn move_onto(&self, target: &Target, point: Point) -> Result<(), Stop> {
        self.mouse(Mouse::Move, point).await?;
        let is_hovered: bool = target.step("isHovered", json!({})).await?;
        if is_hovered { Ok(()) } else { Err(Obstacle::Moving.into()) }
    }

    pub(super) async fn mouse(&self, mouse: Mouse, point: Point) -> Result<(), Stop> {
        self.send(MOUSE_EVENT, mouse.event(point)).await
    }
}

async fn arm(target: &Target) -> Result<(), Stop> {
    target.step::<()>("armPointer", json!({})).await?;
    for outer in target.frame.ancestors() {
        outer.step::<()>("armPointer", json!({ "id": null })).await?;
    }
    Ok(())
}

async fn judge_press(target: &Target) -> Result<Press, Stop> {
    let mut press = target.step("judgePress", json!({})).await?;
    for outer in target.frame.ancestors() {
        let there: Press = outer.step("judgePress", json!({})).await?;
        if press == Press::Unseen {
            press = there;
        }
    }
    Ok(press)
}

/// Carries points of `frame` out to the tab's viewport; with `test`, the first that is uncovered.
pub(super) async fn lift(frame: &Frame, mut points: Vec<Point>, test: bool) -> Result<Point, Stop> {
    let mut frame = frame.clone();
    while let Some(parent) = frame.parent() {
        let request = json!({ "points": points, "test": test });
        points = parent.step_with_owner("lift", request, &frame).await?;
        frame = parent;
    }
    points.first().copied().ok_or_else(|| Obstacle::OutOfReach.into())
}
