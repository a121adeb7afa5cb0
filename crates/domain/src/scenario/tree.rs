//! Builds the tree of a document from the YAML parser's events, within fixed limits.

use std::collections::HashMap;
use std::rc::Rc;

use granit_parser::{
    ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, Span, StrInput, StructureStyle,
};

use super::Diagnostic;
use super::node::{Content, Entry, Node};
use super::protect::{protect, restore};
use super::source::{MAX_FILE_BYTES, Place, Source};

const MAX_DEPTH: usize = 32;
/// What aliases may add to a document, in bytes of text plus a byte for each value.
const MAX_ALIASED: usize = MAX_FILE_BYTES;
const QUOTE_IT: &str = "if it is text, put all of it in quotes";

pub(super) fn read(file: &str, bytes: &[u8]) -> Result<Node, Diagnostic> {
    let source = Source::decode(file, bytes)?;
    let text = protect(&source)?;
    let mut builder = Builder {
        source: &source,
        text: &text,
        events: Parser::new_from_str(&text),
        anchors: HashMap::new(),
        aliased: 0,
    };
    builder.document()
}

struct Anchored {
    node: Node,
    used: bool,
}

struct Builder<'a> {
    source: &'a Rc<Source>,
    text: &'a str,
    events: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Anchored>,
    aliased: usize,
}

impl<'a> Builder<'a> {
    fn document(&mut self) -> Result<Node, Diagnostic> {
        let mut root = None;
        while let Some(next) = self.events.next() {
            let (event, span) = next.map_err(|error| self.syntax_error(&error))?;
            if !event.is_node() {
                continue;
            }
            let node = self.node(event, span, 0)?;
            if node.is_null() {
                continue;
            } else if root.is_some() {
                let cause = "a second document starts here, after `---`";
                return Err(node.error(cause, "give each Scenario a file of its own"));
            }
            root = Some(node);
        }
        let unused = self.anchors.values().filter(|anchored| !anchored.used);
        let text = unused.map(|anchored| &anchored.node).filter(|node| node.unquoted().is_some());
        if let Some(node) = text.min_by_key(|node| node.place.row) {
            return Err(node.error("YAML would drop the word that starts with `&`", QUOTE_IT));
        }
        let fix = "write a Scenario in it: `name`, `start`, `steps` and `outcomes`";
        root.ok_or_else(|| self.source.at(0, 0).error("the file is empty", fix))
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, Diagnostic> {
        let place = self.place(&span.start);
        if depth > MAX_DEPTH {
            return Err(too_deep(&place));
        }
        if event.tag().is_some_and(|tag| !tag.is_yaml_core_schema()) {
            return Err(place.error("YAML would drop the word that starts with `!`", QUOTE_IT));
        }
        let anchor = event.anchor_id();
        let content = match event {
            Event::Scalar { value, style, .. } => {
                let quoted = !matches!(style, ScalarStyle::Plain { .. });
                // The parser spells a value that was left out as `~`.
                let left_out = !quoted && value == "~" && span.slice(self.text) != Some("~");
                let text = if left_out { String::new() } else { restore(&value) };
                Content::Scalar { text, quoted }
            }
            Event::SequenceStart { .. } => Content::List(self.list(depth + 1)?),
            Event::MappingStart { style, .. } => Content::Map(self.map(style, depth + 1)?),
            other => return self.alias(other.alias_id(), &place, depth),
        };
        let node = Node { place, content };
        if let Some(id) = anchor {
            self.charge(&node, depth, &node.place)?;
            self.anchors.insert(id, Anchored { node: node.clone(), used: false });
        }
        Ok(node)
    }

    fn list(&mut self, depth: usize) -> Result<Vec<Node>, Diagnostic> {
        let mut items = Vec::new();
        while let Some((item, _)) = self.child(depth)? {
            items.push(item);
        }
        Ok(items)
    }

    fn map(&mut self, style: StructureStyle, depth: usize) -> Result<Vec<Entry>, Diagnostic> {
        let mut entries = indexmap::IndexMap::<String, Entry>::new();
        let mut merged = Vec::new();
        while let Some((key, span)) = self.child(depth)? {
            let Some(name) = key.scalar() else {
                return Err(key.error("a key can't be a list or a map", QUOTE_IT));
            };
            let rest = span.end.byte_offset().and_then(|end| self.text.get(end..)).unwrap_or(":");
            if style == StructureStyle::Flow && !rest.trim_start().starts_with(':') {
                return Err(key.error(
                    format!("`{name}` stands alone between braces, where a comma ends a value"),
                    "put text that has a comma in quotes, and a space after each key's `:`",
                ));
            }
            let Some((mut value, _)) = self.child(depth)? else { break };
            if value.unquoted() == Some("") {
                value.place = key.place.clone();
            }
            if key.unquoted() == Some("<<") {
                merged.extend(merged_entries(&value)?);
                continue;
            }
            let entry = Entry { key: name.to_owned(), place: key.place.clone(), value };
            if let Some(first) = entries.insert(name.to_owned(), entry) {
                let cause = format!("`{name}` is already given on line {}", first.place.row + 1);
                return Err(
                    key.error(cause, "keep one; in a list, each item starts with its own `-`")
                );
            }
        }
        for entry in merged {
            entries.entry(entry.key.clone()).or_insert(entry);
        }
        Ok(entries.into_values().collect())
    }

    /// The next node of the open list or map, or `None` at its end.
    fn child(&mut self, depth: usize) -> Result<Option<(Node, Span)>, Diagnostic> {
        match self.events.next().transpose().map_err(|error| self.syntax_error(&error))? {
            Some((event, span)) if event.is_node() => {
                Ok(Some((self.node(event, span, depth)?, span)))
            }
            _ => Ok(None),
        }
    }

    fn alias(&mut self, id: Option<usize>, at: &Place, depth: usize) -> Result<Node, Diagnostic> {
        let Some(anchored) = id.and_then(|id| self.anchors.get_mut(&id)) else {
            return Err(at.error("this alias is inside the value that it names", "remove it"));
        };
        anchored.used = true;
        let node = anchored.node.clone();
        self.charge(&node, depth, at)?;
        Ok(node)
    }

    /// Counts a copy of `node` against the limits.
    fn charge(&mut self, node: &Node, depth: usize, at: &Place) -> Result<(), Diagnostic> {
        self.aliased += 1 + node.scalar().map_or(0, str::len);
        if depth > MAX_DEPTH {
            return Err(too_deep(at));
        } else if self.aliased > MAX_ALIASED {
            return Err(at.error("aliases expand to more than 1 MiB", "share steps with `use`"));
        }
        match &node.content {
            Content::Scalar { .. } => Ok(()),
            Content::List(items) => items.iter().try_for_each(|i| self.charge(i, depth + 1, at)),
            Content::Map(entries) => entries.iter().try_for_each(|entry| {
                self.aliased += entry.key.len();
                self.charge(&entry.value, depth + 1, at)
            }),
        }
    }

    fn syntax_error(&self, error: &ScanError) -> Diagnostic {
        let place = self.place(error.marker());
        let fix = match error.kind() {
            ErrorKind::RecursionLimitExceeded => return too_deep(&place),
            ErrorKind::UnknownAnchor | ErrorKind::MissingAnchorOrAliasName => {
                return place.error("YAML takes a leading `*` or `&` for a reference", QUOTE_IT);
            }
            ErrorKind::UnknownQuotedScalarEscape | ErrorKind::InvalidQuotedScalarHexEscape => {
                "write the backslash twice, or use 'single quotes'"
            }
            ErrorKind::UnclosedQuotedScalar | ErrorKind::InvalidQuotedScalarIndent => {
                "close the quotes"
            }
            ErrorKind::UnclosedFlowCollection { .. }
            | ErrorKind::MismatchedFlowCollectionEnd { .. }
            | ErrorKind::BlockEntryInFlowCollection
            | ErrorKind::ExpectedFlowMappingSeparator
            | ErrorKind::ExpectedFlowSequenceSeparator => {
                "close each bracket, put commas between entries, and quote text with `: , [ ] { }`"
            }
            ErrorKind::MappingValueNotAllowed => {
                "give each key its own line, in line with its neighbours; quote text that has `: `"
            }
            _ => "line it up with its neighbours, and quote text that starts with punctuation",
        };
        place.error(format!("this is not valid YAML or JSON: {}", restore(&error.info())), fix)
    }

    fn place(&self, marker: &Marker) -> Place {
        self.source.at(marker.line().saturating_sub(1), marker.col())
    }
}

/// What `<<: *defaults` brings in.
fn merged_entries(value: &Node) -> Result<Vec<Entry>, Diagnostic> {
    let mut merged = Vec::new();
    for item in value.items() {
        let Content::Map(entries) = &item.content else {
            return Err(item.error("`<<` can only merge maps", "give it the alias of a map"));
        };
        merged.extend_from_slice(entries);
    }
    Ok(merged)
}

fn too_deep(place: &Place) -> Diagnostic {
    place.error(format!("this is nested more than {MAX_DEPTH} deep"), "flatten it")
}
