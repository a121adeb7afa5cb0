//! Makes the one-time code that a seed stands for.

use std::time::{Duration, SystemTime};

use totp_rs::{Builder, Secret, Totp};

/// A code with less time left than this could expire between being typed and being sent.
const SHORTEST_LIFE: Duration = Duration::from_secs(3);

pub(super) struct Seed(Totp);

impl Seed {
    /// Takes Base32 as sites show it: in groups, in either case, and shorter than the RFC allows.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let is_filler = |it: char| it.is_whitespace() || it == '-' || it == '=';
        let secret = Secret::try_from_base32(text.replace(is_filler, "").to_uppercase()).ok()?;
        let is_empty = secret.as_bytes().is_empty();
        (!is_empty).then(|| Self(Builder::new().with_secret(secret).build_noncompliant()))
    }

    /// The current code, or the next one once it is valid.
    pub(super) async fn fresh_code(&self) -> String {
        let (wait, code) = self.code_at(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        tokio::time::sleep(wait).await;
        code
    }

    fn code_at(&self, now: Duration) -> (Duration, String) {
        let left = Duration::from_secs(self.0.next_step(now.as_secs())).saturating_sub(now);
        let wait = if left < SHORTEST_LIFE { left } else { Duration::ZERO };
        (wait, self.0.generate((now + wait).as_secs()).to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seed of RFC 6238's test vectors.
    const SEED: &str = "gezd gnbv gy3t qojq gezd gnbv gy3t qojq";

    fn code_at(seconds: u64) -> (u64, String) {
        let (wait, code) = Seed::parse(SEED).unwrap().code_at(Duration::from_secs(seconds));
        (wait.as_secs(), code)
    }

    #[test]
    fn a_code_with_time_left_is_used_at_once() {
        assert_eq!(code_at(1_111_111_100), (0, "081804".into()));
    }

    #[test]
    fn a_code_about_to_expire_gives_way_to_the_next() {
        assert_eq!(code_at(1_111_111_108), (2, "050471".into()));
    }

    #[test]
    fn a_short_seed_is_taken_and_other_text_is_not() {
        assert!(Seed::parse("JBSWY3DPEHPK3PXP").is_some());
        assert!(Seed::parse("not base32!").is_none());
        assert!(Seed::parse(" ").is_none());
    }
}
