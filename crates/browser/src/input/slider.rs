//! Moves a slider that is not a native one, by its keys.

use serde::Deserialize;
use serde_json::json;
use surefoot_domain::effect::Mismatch;

use super::Hand;
use super::keys::Key;
use super::obstacle::{Stop, patiently};
use super::target::Target;

const MOST_PRESSES: usize = 1000;
/// Closer than this, a page key would overshoot on most sliders.
const FAR: f64 = 20.0;

#[derive(Debug, Deserialize)]
struct Slider {
    now: Option<f64>,
    min: Option<f64>,
    max: Option<f64>,
}

impl Hand<'_> {
    pub(super) async fn slide(
        &self,
        target: &Target,
        text: &str,
    ) -> Result<Option<Mismatch>, Stop> {
        let Slider { now, min, max } = target.step("readSlider", json!({})).await?;
        let mut now = now.ok_or_else(|| Stop::unsuitable("it does not say what its value is"))?;
        let (min, max) = (min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX));
        let wanted: f64 = text.trim().parse().map_err(|_| Stop::unsuitable("it takes a number"))?;
        if !(min..=max).contains(&wanted) {
            return Err(Stop::unsuitable(format!("it takes a number from {min} to {max}")));
        }
        patiently(|| target.step::<()>("focusTarget", json!({ "guard": false }))).await?;

        let is_there = |now: f64| (now - wanted).abs() < 1e-9;
        let skip = usize::from((now - wanted).abs() < FAR);
        for [lower, raise] in Key::sliding().iter().skip(skip) {
            for _ in 0..MOST_PRESSES {
                if is_there(now) {
                    return Ok(None);
                }
                self.set_sent(true);
                self.tap(if now < wanted { raise } else { lower }).await?;
                let before = now;
                now = value_after(target, before).await?;
                let is_closing_in = (now - before) * (wanted - now) > 0.0;
                if !is_closing_in {
                    break;
                }
            }
        }
        Ok((!is_there(now))
            .then(|| Mismatch { expected: text.to_owned(), observed: now.to_string() }))
    }
}

/// A slider may show its new value only with the next paint.
async fn value_after(target: &Target, before: f64) -> Result<f64, Stop> {
    let read = async || target.step::<Slider>("readSlider", json!({})).await.map(|it| it.now);
    if let Some(now) = read().await?.filter(|now| *now != before) {
        return Ok(now);
    }
    target.step::<()>("nextPaint", json!({})).await?;
    Ok(read().await?.unwrap_or(before))
}
