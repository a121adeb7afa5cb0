//! The flags that set the policy of a session or of an MCP server.

use clap::Args;
use surefoot_domain::policy::{ActionClass, EffectClass, Origin};
use surefoot_service::sessions::Limits;

use crate::commands::goal::Allowance;

#[derive(Debug, Args)]
#[command(next_help_heading = "Policy")]
pub struct LimitFlags {
    /// Visit only these origins [default: any]
    #[arg(long = "origin", value_name = "ORIGIN", value_delimiter = ',', value_parser = Origin::parse)]
    origins: Vec<Origin>,
    /// Allow only these, of navigate, read, click, type, upload and download [default: all]
    #[arg(long, value_name = "ACTION", value_delimiter = ',', value_parser = action_class)]
    allowed_actions: Vec<ActionClass>,
    /// Have a person approve each input with these side effects
    #[arg(long, value_name = "CLASS", value_delimiter = ',')]
    approval_required: Vec<Allowance>,
}

impl LimitFlags {
    pub fn limits(self) -> Limits {
        let is_guarded = |class: &EffectClass| {
            self.approval_required
                .iter()
                .any(|it| matches!(it, Allowance::All) || it.classes().contains(class))
        };
        let is_allowed = |class: &ActionClass| {
            self.allowed_actions.is_empty() || self.allowed_actions.contains(class)
        };
        Limits {
            allowed_actions: ActionClass::ALL.into_iter().filter(is_allowed).collect(),
            approval_required: EffectClass::ALL.into_iter().filter(is_guarded).collect(),
            origins: self.origins,
            eval: false,
        }
    }
}

fn action_class(text: &str) -> Result<ActionClass, String> {
    let class = ActionClass::ALL.into_iter().find(|class| class.as_str() == text);
    class.ok_or_else(|| {
        format!("use one of {}", ActionClass::ALL.map(ActionClass::as_str).join(", "))
    })
}
