//! A length of time as people write it, in a file, a flag or a variable.

use std::time::Duration;

/// A number of seconds, or a time with its unit, such as `500ms` or `2h`.
pub fn parse_duration(text: &str) -> Option<Duration> {
    match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    }
}
