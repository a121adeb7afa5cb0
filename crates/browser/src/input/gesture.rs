//! A person's own input, as they aim it at a picture of the page. Nothing is checked or read back.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use surefoot_domain::action::{ClickKind, Refusal};

use super::keys::{KEY_EVENT, Key, chord};
use super::pointer::{MOUSE_EVENT, Mouse, Point};
use crate::{ActError, Page};

const LONGEST_TEXT: usize = 2000;
const SCREENFUL: f64 = 0.8;

/// Places are in the pixels of a screenshot of the viewport, since that is what the person sees.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Gesture {
    Click {
        x: f64,
        y: f64,
    },
    /// Into what has the focus.
    Type {
        text: String,
    },
    /// Such as `Enter` or `Control+A`.
    Keys {
        keys: String,
    },
    Scroll {
        down: bool,
    },
}

impl Page {
    pub async fn gesture(&self, gesture: &Gesture) -> Result<(), ActError> {
        let tab = self.main_frame()?.session;
        let (method, events) =
            self.events_of(gesture).map_err(|reason| Refusal::Unsuitable { reason })?;
        for event in events {
            tab.send(method, event).await?;
        }
        Ok(())
    }

    fn events_of(&self, gesture: &Gesture) -> Result<(&'static str, Vec<Value>), String> {
        let viewport = self.inner.viewport;
        let (width, height) = (f64::from(viewport.width), f64::from(viewport.height));
        let ratio = viewport.pixel_ratio;
        let (across, down) = (width * ratio, height * ratio);
        Ok(match gesture {
            &Gesture::Click { x, y } if (0.0..across).contains(&x) && (0.0..down).contains(&y) => {
                let (x, y) = (x / ratio, y / ratio);
                let motions =
                    [Mouse::Move, Mouse::Down(ClickKind::Single), Mouse::Up(ClickKind::Single)];
                (MOUSE_EVENT, motions.map(|mouse| mouse.event(Point { x, y })).into())
            }
            Gesture::Click { .. } => return Err(format!("the page is {across} by {down} pixels")),
            Gesture::Type { text } if text.chars().count() > LONGEST_TEXT => {
                return Err(format!("at most {LONGEST_TEXT} characters are typed at once"));
            }
            Gesture::Type { text } => {
                let keys = text.chars().filter(|c| !c.is_control()).map(Key::typing);
                (KEY_EVENT, keys.flat_map(|key| [key.down(), key.up()]).collect())
            }
            Gesture::Keys { keys } => (KEY_EVENT, chord(keys).map_err(|error| error.to_string())?),
            Gesture::Scroll { down } => {
                let distance = height * if *down { SCREENFUL } else { -SCREENFUL };
                let wheel = json!({
                    "type": "mouseWheel", "x": width / 2.0, "y": height / 2.0, "deltaX": 0, "deltaY": distance,
                });
                (MOUSE_EVENT, vec![wheel])
            }
        })
    }
}
