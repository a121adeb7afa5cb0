//! Pictures of an attempt: before and after each action, and as each outcome was checked.

use std::sync::Arc;
use std::time::{Duration, Instant};

use surefoot_browser::{Page, ScreenshotOptions};
use surefoot_domain::evidence::Picture;
use surefoot_domain::observation::{ContainerKind, ControlId, Observation, Rect};
use surefoot_domain::scenario::Viewport;

const PICTURE_LIMIT: Duration = Duration::from_secs(10);

/// Keeps a file under its name.
type Keep = Arc<dyn Fn(&str, Vec<u8>) + Send + Sync>;

/// The default takes no pictures. One that can't be taken costs the attempt nothing else.
#[derive(Default)]
pub struct Film(Option<Reel>);

struct Reel {
    keep: Keep,
    viewport: Viewport,
    started: Instant,
    taken: usize,
    /// The last picture, while the page is not known to have changed since.
    current: Option<Picture>,
}

impl Film {
    pub fn new(viewport: Viewport, keep: impl Fn(&str, Vec<u8>) + Send + Sync + 'static) -> Self {
        let (keep, started) = (Arc::new(keep), Instant::now());
        Self(Some(Reel { keep, viewport, started, taken: 0, current: None }))
    }

    pub(crate) fn outdate(&mut self) {
        if let Some(reel) = &mut self.0 {
            reel.current = None;
        }
    }

    /// The page as it is, which `seen` describes. An unchanged page is not pictured twice.
    pub(crate) async fn picture(
        &mut self,
        page: &Page,
        seen: &Observation,
        target: Option<ControlId>,
    ) -> Option<Picture> {
        // A dialog freezes the page, and its picture with it.
        let reel = self.0.as_mut().filter(|_| seen.dialog.is_none())?;
        if reel.current.is_none() {
            let taking = page.screenshot(ScreenshotOptions::default());
            let Ok(taken) = tokio::time::timeout(PICTURE_LIMIT, taking).await else {
                self.0 = None;
                return None;
            };
            reel.taken += 1;
            let file = format!("{:03}.jpg", reel.taken);
            (reel.keep)(&file, taken.ok()?);
            let at_ms = reel.started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
            reel.current = Some(Picture { file, at_ms, mark: None });
        }
        let mark = target.and_then(|target| mark(seen, target, reel.viewport));
        Some(Picture { mark, ..reel.current.clone()? })
    }
}

/// `None` for a control that is out of view, or in a frame, whose place in the picture is not known.
fn mark(seen: &Observation, target: ControlId, viewport: Viewport) -> Option<Rect> {
    let control = seen.control(target)?;
    let mut around = seen.ancestry(control.container);
    let is_framed = around.any(|(_, container)| container.kind == ContainerKind::Frame);
    let (width, height) = (viewport.width as f32, viewport.height as f32);
    let share = Rect {
        x: control.rect.x / width,
        y: (control.rect.y - seen.scroll.top) / height,
        width: control.rect.width / width,
        height: control.rect.height / height,
    };
    let centre = [share.x + share.width / 2.0, share.y + share.height / 2.0];
    (!is_framed && centre.iter().all(|at| (0.0..1.0).contains(at))).then_some(share)
}
