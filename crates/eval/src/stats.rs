//! The few statistics that the reports give, none of which assumes a distribution of times.

/// For 95%.
const Z: f64 = 1.959_964;

/// Wilson's 95% interval for a rate that was seen in `trials` independent trials.
pub fn wilson(rate: f64, trials: usize) -> [f64; 2] {
    let n = trials.max(1) as f64;
    let centre = rate + Z * Z / (2.0 * n);
    let reach = Z * (rate * (1.0 - rate) / n + Z * Z / (4.0 * n * n)).sqrt();
    [centre - reach, centre + reach].map(|bound| (bound / (1.0 + Z * Z / n)).clamp(0.0, 1.0))
}

/// The chance of at most `heads` heads in `tosses` of a fair coin.
fn at_most(heads: usize, tosses: usize) -> f64 {
    let mut log_term = tosses as f64 * 0.5_f64.ln();
    let mut sum = 0.0;
    for count in 0..=heads.min(tosses) {
        sum += log_term.exp();
        log_term += ((tosses - count) as f64 / (count + 1) as f64).ln();
    }
    sum
}

/// The exact, two-sided chance of so uneven a split if neither side were better.
pub fn sign_test(wins: usize, losses: usize) -> f64 {
    (2.0 * at_most(wins.min(losses), wins + losses)).min(1.0)
}

pub fn median(sorted: &[i64]) -> Option<i64> {
    let upper = *sorted.get(sorted.len() / 2)?;
    Some(upper.midpoint(sorted[(sorted.len() - 1) / 2]))
}

/// The ranks that hold the true median at least 95 times in 100. Five values are too few.
pub fn median_interval(sorted: &[i64]) -> Option<[i64; 2]> {
    let ranks: Vec<_> = (0..sorted.len() / 2).collect();
    let rank =
        ranks.partition_point(|&rank| at_most(rank, sorted.len()) <= 0.025).checked_sub(1)?;
    Some([sorted[rank], sorted[sorted.len() - 1 - rank]])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_give_the_textbook_values() {
        let rounded = |bounds: [f64; 2]| bounds.map(|bound| (bound * 1e4).round() / 1e4);
        assert_eq!(rounded(wilson(0.8, 10)), [0.4902, 0.9433]);
        assert_eq!(rounded(wilson(1.0, 24)), [0.862, 1.0]);
        assert!((sign_test(9, 1) - 22.0 / 1024.0).abs() < 1e-12);
        assert_eq!(sign_test(0, 0), 1.0);
        let ten: Vec<_> = (1..=10).map(|value| value * 10).collect();
        assert_eq!((median(&ten), median_interval(&ten)), (Some(55), Some([20, 90])));
        assert_eq!((median(&[]), median_interval(&ten[..5])), (None, None));
    }
}
