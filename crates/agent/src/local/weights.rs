//! The weights file, typed.

use std::sync::LazyLock;

use serde::Deserialize;
use surefoot_fit::{VERSION, Weights as Fitted};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    pub margin: f32,
    pub places: Places,
    pub words: Words,
    pub features: Features,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Places {
    pub label: f32,
    pub description: f32,
    pub hint: f32,
    pub record: f32,
    pub outer_record: f32,
    pub section: f32,
    pub surroundings: f32,
    pub page: f32,
    pub elsewhere: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub implied: f32,
    pub optional: f32,
}

/// Fitting knows features by their names, and scoring is too hot for looking names up.
macro_rules! features {
    ($($name:ident),* $(,)?) => {
        /// What a control has of each feature, or what each is worth.
        #[derive(Debug, Clone, Copy, Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Features {
            $(pub $name: f32,)*
        }

        impl Features {
            pub fn dot(&self, other: &Self) -> f32 {
                0.0 $(+ self.$name * other.$name)*
            }

            pub fn named(&self) -> surefoot_fit::Features {
                [$((stringify!($name).to_owned(), widened(self.$name)),)*].into()
            }

            fn overlay(&mut self, named: &surefoot_fit::Features) {
                $(self.$name = named.get(stringify!($name)).map_or(self.$name, |it| *it as f32);)*
            }
        }
    };
}

features! {
    recall,
    precision,
    exact,
    exact_case,
    record_precision,
    role_fit,
    in_dialog,
    newly_shown,
    same_form,
    near_last_field,
    in_navigation,
    unnamed_record,
    everything,
    disabled,
}

/// The weights that can be fitted. The default is those of the file.
#[derive(Debug, Clone, Copy)]
pub struct Grounding {
    pub margin: f32,
    pub weights: Features,
}

impl Default for Grounding {
    fn default() -> Self {
        Self { margin: WEIGHTS.margin, weights: WEIGHTS.features }
    }
}

impl Grounding {
    pub fn with(fitted: Option<&Fitted>) -> Self {
        let mut grounding = Self::default();
        if let Some(fitted) = fitted {
            grounding.margin = fitted.margin as f32;
            grounding.weights.overlay(&fitted.features);
        }
        grounding
    }

    pub fn named(&self) -> Fitted {
        Fitted { version: VERSION, margin: widened(self.margin), features: self.weights.named() }
    }
}

/// Without the digits that widening would invent.
fn widened(number: f32) -> f64 {
    (f64::from(number) * 1e4).round() / 1e4
}

pub static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/weights.toml")).expect("the embedded weights are valid")
});
