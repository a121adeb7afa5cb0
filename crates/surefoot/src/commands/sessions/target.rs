//! The arguments that name a control, and those that say what to type.

use clap::Args;
use surefoot_domain::policy::Origin;
use surefoot_service::sessions::{NamedSecret, Target, Text};
use surefoot_service::settings::process_variable;

use crate::failure::Failure;

#[derive(Debug, Args)]
pub struct TargetArgs {
    /// The control's number in `state`
    #[arg(value_name = "N", allow_negative_numbers = true)]
    number: Option<String>,
    /// A CSS selector that matches one visible element, in place of N
    #[arg(long, value_name = "CSS")]
    selector: Option<String>,
}

impl TargetArgs {
    /// With a selector, what stood in the place of the number is the first of the other arguments.
    pub fn with(
        self,
        others: impl IntoIterator<Item = String>,
    ) -> Result<(Target, Vec<String>), Failure> {
        let mut words = self.number.into_iter().chain(others);
        let target = match self.selector {
            Some(selector) => Target::Selector(selector),
            None => number(&words.next().unwrap_or_default())?,
        };
        Ok((target, words.collect()))
    }

    pub fn required(self) -> Result<Target, Failure> {
        match self.with([])? {
            (target, rest) if rest.is_empty() => Ok(target),
            _ => Err(Failure::Usage("give a number or --selector, not both".to_owned())),
        }
    }

    pub fn optional(self) -> Result<Option<Target>, Failure> {
        (self.number.is_some() || self.selector.is_some()).then(|| self.required()).transpose()
    }
}

/// The word is not repeated in the message: it may be a password that has slipped a place.
pub fn number(word: &str) -> Result<Target, Failure> {
    let number = word.trim_start_matches('[').trim_end_matches(']').parse().map(Target::Number);
    number.map_err(|_| {
        Failure::Usage("name a control by its number in `state`, or with --selector".to_owned())
    })
}

#[derive(Debug, Args)]
pub struct SecretArgs {
    /// Type the environment variable NAME (or ENV_VAR), and hide it from all output from then on
    #[arg(long, value_name = "NAME[=ENV_VAR]")]
    secret: Option<String>,
    /// Where the secret may be typed [default: the origins given to `browser open` and `navigate`]
    #[arg(long, value_name = "ORIGIN", requires = "secret", value_parser = Origin::parse)]
    secret_origin: Vec<Origin>,
    /// The secret is a TOTP key: type its current one-time code
    #[arg(long, requires = "secret")]
    totp: bool,
}

impl SecretArgs {
    pub fn or(self, mut plain: Vec<String>) -> Result<Option<Text>, Failure> {
        match (self.secret, plain.pop()) {
            (Some(_), Some(_)) => {
                Err(Failure::Usage("give a text or --secret, not both".to_owned()))
            }
            (None, Some(_)) if !plain.is_empty() => {
                Err(Failure::Usage("give a number or --selector, and one text".to_owned()))
            }
            (None, text) => Ok(text.map(Text::Plain)),
            (Some(secret), None) => {
                let secret = NamedSecret::read(&secret, self.secret_origin, &process_variable)?;
                Ok(Some(Text::Secret(NamedSecret { totp: self.totp, ..secret })))
            }
        }
    }
}
