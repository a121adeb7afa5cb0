//! The words by which a side effect shows itself, read from `data/effects.toml`.

use std::sync::LazyLock;

use serde::Deserialize;
use surefoot_domain::policy::EffectClass;

use crate::phrases::{Phrases, words};

pub static SIGNS: LazyLock<Signs> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/effects.toml")).expect("effects.toml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signs {
    skipped: Phrases,
    pub openers: Phrases,
    pub vague: Phrases,
    pub plain: Phrases,
    pub searching: Phrases,
    pub totals: Phrases,
    pub places: Phrases,
    purchase: ClassSigns,
    send_message: ClassSigns,
    delete: ClassSigns,
    permission_change: ClassSigns,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClassSigns {
    pub verbs: Phrases,
    pub phrases: Phrases,
    pub notices: Phrases,
    pub paths: Phrases,
    #[serde(default)]
    pub fields: Phrases,
}

impl Signs {
    pub fn words(&self, text: &str) -> Vec<String> {
        let mut words = words(text);
        words.retain(|word| !self.skipped.has(word));
        words
    }

    /// The classes whose signs `show`.
    pub fn classes(&self, show: impl Fn(&ClassSigns) -> bool) -> Vec<EffectClass> {
        let all = [
            (EffectClass::Purchase, &self.purchase),
            (EffectClass::SendMessage, &self.send_message),
            (EffectClass::Delete, &self.delete),
            (EffectClass::PermissionChange, &self.permission_change),
        ];
        all.into_iter().filter_map(|(class, signs)| show(signs).then_some(class)).collect()
    }
}
