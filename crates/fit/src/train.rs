//! Conditional logistic regression, drawn towards the weights that it starts from. It uses no
//! chance, so the same decisions give the same weights.

use crate::{Decision, Tally, Weights};

/// Scores are multiplied by this before they become odds, so a lead of 1 is about 55 to 1.
const SHARPNESS: f64 = 4.0;
const ROUNDS: usize = 200;
const MARGINS: std::ops::RangeInclusive<u8> = 1..=20;
const MARGIN_STEP: f64 = 0.05;

pub fn train(start: &Weights, decisions: &[&Decision]) -> Weights {
    let problem = Problem::new(start, decisions);
    let shifts = problem.solve();
    let moved =
        start.features.iter().zip(shifts).map(|((name, weight), shift)| {
            (name.clone(), rounded(weight + spread(*weight) * shift))
        });
    let fitted = Weights { features: moved.collect(), ..*start };
    Weights { margin: calibrate(&fitted, start.margin, decisions), ..fitted }
}

/// The margin that costs least; among equals, the one nearest to `start`.
fn calibrate(weights: &Weights, start: f64, decisions: &[&Decision]) -> f64 {
    let mut margins: Vec<_> = MARGINS.map(|step| rounded(f64::from(step) * MARGIN_STEP)).collect();
    margins.sort_by(|a, b| (a - start).abs().total_cmp(&(b - start).abs()));
    let cost =
        |margin: &f64| Tally::of(&Weights { margin: *margin, ..weights.clone() }, decisions).cost();
    [start].into_iter().chain(margins).min_by_key(cost).unwrap_or(start)
}

/// How far a weight is expected to be from its start: the prior's standard deviation.
fn spread(weight: f64) -> f64 {
    0.05 + 0.25 * weight.abs()
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

/// The unknowns are each weight's shift from its start, counted in spreads.
struct Problem {
    decisions: Vec<Vec<Choice>>,
    unknowns: usize,
}

struct Choice {
    starting_logit: f64,
    slopes: Vec<f64>,
    /// Its share of the right answer.
    target: f64,
}

impl Problem {
    fn new(start: &Weights, decisions: &[&Decision]) -> Self {
        let choices = |decision: &&Decision| {
            let options = decision.options.iter().enumerate();
            let choices = options.map(|(index, option)| {
                let slopes = start.features.iter().map(|(name, weight)| {
                    SHARPNESS * spread(*weight) * option.get(name).copied().unwrap_or_default()
                });
                Choice {
                    starting_logit: SHARPNESS * start.score(option),
                    slopes: slopes.collect(),
                    target: f64::from(u8::from(decision.right.contains(&index)))
                        / decision.right.len() as f64,
                }
            });
            choices.collect()
        };
        Self { decisions: decisions.iter().map(choices).collect(), unknowns: start.features.len() }
    }

    /// Gradient descent. The loss is convex, so a step that doesn't lower it was too long.
    fn solve(&self) -> Vec<f64> {
        let mut shifts = vec![0.0; self.unknowns];
        let (mut loss, mut gradient) = self.loss(&shifts);
        let mut step = 0.1;
        for _ in 0..ROUNDS {
            let tried: Vec<_> =
                shifts.iter().zip(&gradient).map(|(at, slope)| at - step * slope).collect();
            let (new_loss, new_gradient) = self.loss(&tried);
            if new_loss < loss {
                (shifts, loss, gradient, step) = (tried, new_loss, new_gradient, step * 1.25);
            } else {
                step /= 2.0;
            }
        }
        shifts
    }

    /// With its gradient.
    fn loss(&self, shifts: &[f64]) -> (f64, Vec<f64>) {
        let (mut loss, mut gradient) = (dot(shifts, shifts) / 2.0, shifts.to_vec());
        for choices in &self.decisions {
            let logits: Vec<_> =
                choices.iter().map(|it| it.starting_logit + dot(&it.slopes, shifts)).collect();
            let top = logits.iter().copied().fold(f64::MIN, f64::max);
            let log_total = top + logits.iter().map(|logit| (logit - top).exp()).sum::<f64>().ln();
            for (choice, logit) in choices.iter().zip(logits) {
                loss -= choice.target * (logit - log_total);
                let error = (logit - log_total).exp() - choice.target;
                gradient
                    .iter_mut()
                    .zip(&choice.slopes)
                    .for_each(|(sum, slope)| *sum += error * slope);
            }
        }
        (loss, gradient)
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
