//! The arguments of each tool. Their comments are the descriptions that an agent reads.
//!
//! Unknown arguments are refused, so that an agent never takes one for granted.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;

/// Declares the arguments of a tool that works on a session, and perhaps on one `control` of it.
macro_rules! arguments {
    ($name:ident on control { $($fields:tt)* }) => {
        arguments!($name {
            /// The control's number in brackets, from `state` or from an earlier answer.
            pub number: Option<u32>,
            /// In place of `number`: a CSS selector that matches one visible element.
            pub selector: Option<String>,
            $($fields)*
        });
    };
    ($name:ident { $($fields:tt)* }) => {
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($fields)*
            /// Only to work in several windows: the name of one. Leave it out otherwise.
            pub session: Option<String>,
        }
    };
}

macro_rules! choice {
    ($name:ident { $($variants:tt)* }) => {
        #[derive(Clone, Copy, Deserialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        #[schemars(inline)]
        pub enum $name { $($variants)* }
    };
}

arguments!(Open {
    pub url: String,
    /// A stored identity (cookies and site storage) other than `default`.
    pub browser: Option<String>,
});

arguments!(Close {});

arguments!(Navigate {
    /// An address, a path on the same site, or one of `back`, `forward` and `reload`.
    pub to: String,
});

arguments!(State {
    /// List only what matches these words, best first, including what is off screen or in a closed menu.
    pub find: Option<String>,
    /// List everything, in parts if it is long.
    #[serde(default)]
    pub all: bool,
    /// Which part of a long listing, from 1.
    pub part: Option<usize>,
});

choice!(ClickKind { Single, Double, Right });
arguments!(Click on control {
    pub kind: Option<ClickKind>,
});

arguments!(Input on control {
    /// The new content. Empty clears the field. A date is YYYY-MM-DD.
    pub text: Option<String>,
    /// In place of `text`: the name of a secret that the server was started with.
    pub secret: Option<String>,
});

arguments!(Select on control {
    /// The label or value of each option to choose.
    pub options: Vec<String>,
});

choice!(Gesture {
    Press,
    Hover,
    ScrollUp,
    ScrollDown,
    Drag,
    Upload,
    AcceptDialog,
    DismissDialog,
    SwitchTab,
    CloseTab
});
arguments!(Interact on control {
    pub action: Gesture,
    /// For `press`: a key or a combination, such as Enter, Escape or Control+A.
    pub keys: Option<String>,
    /// For `drag`: the number of the place to drop on.
    pub to: Option<u32>,
    /// For `drag`, in place of `to`.
    pub to_selector: Option<String>,
    /// For `upload`: paths inside the server's upload folder.
    #[serde(default)]
    pub files: Vec<PathBuf>,
    /// For `accept_dialog`: the answer to a prompt.
    pub text: Option<String>,
    /// For `switch_tab` and `close_tab`: the tab's number.
    pub tab: Option<u32>,
});

choice!(Content { Markdown, Text, Html, Value, Title, Url, Tabs, Requests, Scenario });
arguments!(Read on control {
    pub what: Content,
    /// Which part of a long text, from 1.
    pub part: Option<usize>,
});

arguments!(Screenshot {
    /// The whole page, and not only what is on screen.
    #[serde(default)]
    pub full: bool,
});

arguments!(Wait {
    /// Wait until the page shows this text.
    pub text: Option<String>,
    /// Wait until a visible element matches this CSS selector.
    pub selector: Option<String>,
    /// Wait until a person has answered the pause with this id.
    pub approval: Option<String>,
    /// 10 unless given.
    pub timeout_seconds: Option<u32>,
});

arguments!(Check {
    /// One check in YAML, such as `text: Saved`, `{ no_text: Dock, in: { css: table }, after: reload }`,
    /// `url: /cart`, `{ field: Name, equals: Harbour }` or `request: { method: POST, status: 2xx, times: 1 }`.
    pub check: String,
});

arguments!(Do {
    /// What to do, in plain English, such as `Rename the environment "Dock" to Harbour and save`.
    pub goal: String,
    /// Go here first, opening the session if need be. Without it the goal starts on the page that is shown.
    pub url: Option<String>,
    /// Named values that may be typed, beside the words of the goal.
    #[serde(default)]
    pub inputs: BTreeMap<String, String>,
    /// The names of the server's secrets that may be typed.
    #[serde(default)]
    pub secrets: Vec<String>,
    /// Pass only if the last page shows this text.
    pub expect_text: Option<String>,
    /// Pass only if the last page's URL contains this.
    pub expect_url: Option<String>,
});

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// A Scenario file, or a folder of them, inside the folder that the server was started in.
    pub path: PathBuf,
    /// What a relative `start` is resolved against, for Scenarios that use no secret.
    pub base_url: Option<String>,
}
