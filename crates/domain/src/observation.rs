//! What a page offers at one moment, by meaning rather than by markup. Secrets are already redacted.

use serde::{Deserialize, Serialize};

/// Stays with a control while its element lives, and is never given to another in the same page.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct ControlId(pub u32);

/// An index into [`Observation::containers`], good for that observation alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ContainerId(pub u32);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub url: String,
    pub title: String,
    /// Changes whenever another document, or another tab, is shown.
    pub document: u64,
    /// The HTTP status of the main document; `None` when it did not load.
    pub status: Option<u16>,
    /// Rendered controls in reading order, on screen or not, with frames and shadow roots in place.
    pub controls: Vec<Control>,
    /// A parent comes before its children.
    pub containers: Vec<Container>,
    /// Visible text in reading order, one entry per line-breaking block. Not the contents of fields.
    pub texts: Vec<TextBlock>,
    /// While this is open the page is frozen, and the three lists above are empty.
    pub dialog: Option<Dialog>,
    pub tabs: Vec<Tab>,
    /// How far the page itself can scroll.
    pub scroll: Scrollable,
}

impl Observation {
    pub fn control(&self, id: ControlId) -> Option<&Control> {
        self.controls.iter().find(|control| control.id == id)
    }

    pub fn container(&self, id: ContainerId) -> Option<&Container> {
        self.containers.get(id.0 as usize)
    }

    /// `innermost` and the containers around it, from the inside out.
    pub fn ancestry(
        &self,
        innermost: Option<ContainerId>,
    ) -> impl Iterator<Item = (ContainerId, &Container)> {
        let entry = |id: ContainerId| Some((id, self.container(id)?));
        std::iter::successors(innermost.and_then(entry), move |(_, inner)| entry(inner.parent?))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Control {
    pub id: ControlId,
    pub role: Role,
    /// The accessible name, as Chromium computes it but for an icon font's glyphs. May be empty.
    pub name: String,
    /// What a person would take for its label when that differs from `name`: the text it shows,
    /// unattached text just before or beside it, or its column's heading.
    pub caption: String,
    /// Its placeholder, title and `aria-describedby` text, where they are not the name.
    pub description: String,
    /// Lower-case words from its id, name, test id, classes, icon and `autocomplete`, each once.
    pub hints: String,
    /// An absolute URL, for a link that leads somewhere.
    pub href: Option<String>,
    /// The `type` of an `<input>`, or `textarea`, `select` or `editor` (rich text).
    pub input_type: Option<String>,
    pub value: Option<FieldValue>,
    /// The choices of a `<select>`.
    pub options: Vec<SelectOption>,
    pub range: Option<Range>,
    pub checked: Option<bool>,
    pub expanded: Option<bool>,
    /// Selected, pressed, or marked as the current one of its kind.
    pub selected: bool,
    pub disabled: bool,
    pub read_only: bool,
    pub required: bool,
    /// Why the page or the browser says that its value is wrong.
    pub invalid: Option<String>,
    pub focused: bool,
    /// It takes several options or files.
    pub multiple: bool,
    /// It says that it opens a menu, a list or a dialog.
    pub has_popup: bool,
    pub draggable: bool,
    /// For a control in the heading of a column: which way that column runs.
    pub column_order: Option<ColumnOrder>,
    /// Behind a modal dialog, or inert.
    pub inert: bool,
    /// The innermost container.
    pub container: Option<ContainerId>,
    /// The form that owns it.
    pub form: Option<ContainerId>,
    /// Activating it submits `form`.
    pub submits: bool,
    /// The line of [`Observation::texts`] that it stands in, or else the one that follows it.
    pub line: u32,
    /// In CSS pixels, from the corner of its own frame's document.
    pub rect: Rect,
}

impl Control {
    /// The best short name for a person.
    pub fn label(&self) -> &str {
        [&self.name, &self.caption, &self.description, &self.hints]
            .into_iter()
            .find(|text| !text.is_empty())
            .map_or("", String::as_str)
    }
}

impl std::fmt::Display for Control {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // Of many class names, an icon's come last.
        let label = self.label();
        let start = label.rmatch_indices(' ').nth(5).filter(|_| label == self.hints);
        let label = start.map_or(label, |(at, _)| &label[at + 1..]);
        write!(f, "{} {:?}", self.role.as_str(), crate::text::shorten(label, 80))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Button,
    Link,
    Textbox,
    Searchbox,
    Spinbutton,
    /// A drop-down `<select>`, or an ARIA combobox with or without a text field.
    Combobox,
    /// A `<select>` that shows several rows, or an ARIA listbox.
    Listbox,
    Option,
    Checkbox,
    Radio,
    Switch,
    Slider,
    Tab,
    Menuitem,
    Treeitem,
    File,
    /// No role of its own, but it listens for the pointer or looks as if it does.
    #[default]
    Clickable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColumnOrder {
    Unsorted,
    Ascending,
    Descending,
}

impl Role {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Button => "button",
            Self::Link => "link",
            Self::Textbox => "textbox",
            Self::Searchbox => "searchbox",
            Self::Spinbutton => "spinbutton",
            Self::Combobox => "combobox",
            Self::Listbox => "listbox",
            Self::Option => "option",
            Self::Checkbox => "checkbox",
            Self::Radio => "radio",
            Self::Switch => "switch",
            Self::Slider => "slider",
            Self::Tab => "tab",
            Self::Menuitem => "menuitem",
            Self::Treeitem => "treeitem",
            Self::File => "file",
            Self::Clickable => "clickable",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldValue {
    /// For a `<select>`, the labels of the chosen options, joined by ", ".
    Text(String),
    /// A password field, or any field that holds a secret.
    Secret { filled: bool },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SelectOption {
    pub label: String,
    pub value: String,
    pub selected: bool,
    pub disabled: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub min: f64,
    pub max: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Container {
    pub kind: ContainerKind,
    pub parent: Option<ContainerId>,
    /// Its label, legend, caption, `<summary>` or heading; a frame's URL. May be empty.
    pub label: String,
    /// Lower-case words from its id and classes.
    pub hints: String,
    /// Its text, children included, is `texts[first_line..end_line]`.
    pub first_line: u32,
    pub end_line: u32,
    /// For a form: it is sent by POST.
    pub posts: bool,
    /// For a dialog: nothing outside it can be used.
    pub modal: bool,
    /// Set when it scrolls on its own.
    pub scroll: Option<Scrollable>,
    /// Names its element in an action: as a pane to scroll, or a place to drop or hover.
    pub handle: ControlId,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContainerKind {
    /// A table row, a list item, or one of several siblings that are built alike.
    Row,
    /// An article, or a box with a heading among others like it.
    Card,
    /// A part of the page with a heading or a label, a fieldset or a tab panel.
    #[default]
    Section,
    Form,
    /// A dialog, or a layer that lies over the page.
    Dialog,
    /// A menu, a menu bar, a listbox or a tab list.
    Menu,
    /// A table, a grid or a list.
    List,
    /// Navigation, the page's header or its footer.
    Navigation,
    /// A pane that is nothing else but scrolls.
    Pane,
    Frame,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Scrollable {
    pub top: f32,
    pub max: f32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TextBlock {
    /// A table's cells are a block each.
    pub text: String,
    pub kind: TextKind,
    pub container: Option<ContainerId>,
    /// Names its element in an action, since a page may listen for the pointer on any ancestor.
    pub handle: ControlId,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TextKind {
    #[default]
    Plain,
    Heading,
    /// A table header or a definition term.
    Term,
    /// An alert, or text marked as an error.
    Alert,
    /// A live region or status line.
    Status,
}

/// A control that is in the page but not shown, as in a closed menu or another tab's panel.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Concealed {
    /// Its `container` and `form` are those of its nearest shown ancestor.
    pub control: Control,
    /// Shown controls that may reveal it, by a click or a hover, likeliest first.
    pub openers: Vec<ControlId>,
}

/// A dialog of the browser's own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TabId(pub u32);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tab {
    pub id: TabId,
    pub url: String,
    pub title: String,
    pub active: bool,
}
