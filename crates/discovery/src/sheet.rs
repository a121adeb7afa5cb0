//! A page as discovery reads it: its heading, its records, its forms.

use std::collections::{BTreeSet, HashMap, HashSet};

use surefoot_domain::observation::{
    Container, ContainerId, ContainerKind, Control, FieldValue, Observation, Role, TextBlock,
    TextKind,
};
use surefoot_domain::text::contains_whole;

use crate::caution::opens_form;
use crate::words::WORDS;

/// In characters. Anything longer is prose, and no name.
pub const LONGEST_NAME: usize = 60;

#[derive(Clone, Copy)]
pub struct Sheet<'a>(pub &'a Observation);

/// A table row, a list item or a card.
#[derive(Debug, Clone)]
pub struct Row<'a> {
    pub id: ContainerId,
    pub cells: Vec<&'a str>,
    pub name: &'a str,
}

impl<'a> Sheet<'a> {
    pub fn around(self, inner: Option<ContainerId>, kind: ContainerKind) -> Option<ContainerId> {
        self.0.ancestry(inner).find(|(_, around)| around.kind == kind).map(|(id, _)| id)
    }

    pub fn is_inside(self, inner: Option<ContainerId>, outer: ContainerId) -> bool {
        self.0.ancestry(inner).any(|(id, _)| id == outer)
    }

    pub fn is_navigation(self, inner: Option<ContainerId>) -> bool {
        self.around(inner, ContainerKind::Navigation).is_some()
    }

    /// The rows and cards around it, from the inside out.
    pub fn records_around(self, inner: Option<ContainerId>) -> impl Iterator<Item = ContainerId> {
        let outward = self.0.ancestry(inner).take_while(|(_, it)| it.kind != ContainerKind::Dialog);
        outward.filter(|(_, around)| is_record(around)).map(|(id, _)| id)
    }

    pub fn lines_of(self, id: ContainerId) -> &'a [TextBlock] {
        let span = self.0.container(id).map(|it| it.first_line as usize..it.end_line as usize);
        span.and_then(|span| self.0.texts.get(span)).unwrap_or_default()
    }

    /// Its text without its navigation and its passing messages.
    pub fn lines(self) -> impl Iterator<Item = &'a TextBlock> {
        self.0.texts.iter().filter(move |line| {
            !matches!(line.kind, TextKind::Alert | TextKind::Status)
                && !self.is_navigation(line.container)
        })
    }

    pub fn shows(self, text: &str) -> bool {
        self.0.texts.iter().any(|line| contains_whole(&line.text, text))
    }

    pub fn heading(self) -> Option<&'a str> {
        self.lines().find(|line| line.kind == TextKind::Heading).map(|line| line.text.as_str())
    }

    /// Its title without the name of the site after it.
    pub fn title(self) -> &'a str {
        let title = self.0.title.as_str();
        let ends = [" :: ", " | ", " - ", " – ", " — ", " · "].map(|bar| title.find(bar));
        &title[..ends.into_iter().flatten().min().unwrap_or(title.len())]
    }

    /// The controls that can be used now, outside its navigation.
    pub fn controls(self) -> impl Iterator<Item = &'a Control> + Clone {
        let is_usable = |control: &&Control| !control.inert && !control.disabled;
        self.0.controls.iter().filter(is_usable).filter(move |it| !self.is_navigation(it.container))
    }

    /// The records of its main list.
    pub fn rows(self) -> Vec<Row<'a>> {
        let mut inside: HashMap<ContainerId, Vec<&Control>> = HashMap::new();
        for control in &self.0.controls {
            self.records_around(control.container)
                .for_each(|row| inside.entry(row).or_default().push(control));
        }
        let mut lists: HashMap<Option<u32>, Vec<Row>> = HashMap::new();
        for (index, container) in (0..).zip(&self.0.containers) {
            let id = ContainerId(index);
            let controls = inside.get(&id).map_or(&[][..], Vec::as_slice);
            if !is_record(container)
                || self.is_navigation(Some(id))
                || self.only_holds(id, controls)
            {
                continue;
            }
            let list = self.0.ancestry(Some(id)).find(|(_, around)| !is_record(around));
            let rows = lists.entry(list.map(|(list, _)| list.0)).or_default();
            let link = controls.iter().find(|it| it.role == Role::Link && is_name(&it.name));
            // A card in a list item is one record.
            if rows.last().is_none_or(|outer| !self.is_inside(Some(id), outer.id)) {
                rows.extend(self.row(id, link.map(|link| link.name.as_str())));
            }
        }
        let size = |rows: &[Row]| rows.iter().map(|row| row.cells.len()).sum::<usize>();
        let main = lists.into_iter().max_by_key(|(parent, rows)| (size(rows), *parent));
        main.map(|(_, rows)| rows).unwrap_or_default()
    }

    /// Whether a row is a part of a form's layout, a group of buttons or a frame for a list, and so
    /// is no record.
    pub fn is_layout(self, id: ContainerId) -> bool {
        let inside = self.0.controls.iter().filter(|it| self.is_inside(it.container, id));
        self.only_holds(id, &inside.collect::<Vec<_>>())
    }

    fn only_holds(self, id: ContainerId, controls: &[&Control]) -> bool {
        let lines = self.lines_of(id);
        let is_label = |line: &TextBlock, control: &Control| {
            line.text.trim_matches([':', '*', ' ']).eq_ignore_ascii_case(field_label(control))
        };
        let gives_order = |it: &Control| {
            let verbs = [&WORDS.create, &WORDS.edit, &WORDS.remove, &WORDS.save];
            verbs.iter().any(|verbs| verbs.starts(it.label()))
        };
        let labels_field = |line: &TextBlock| {
            let is_field = |it: &Control| it.value.is_some() && it.checked.is_none();
            controls
                .iter()
                .any(|it| is_field(it) && (is_label(line, it) || line.text.ends_with(':')))
        };
        self.wraps_list(id)
            || lines.first().is_some_and(labels_field)
            || lines
                .iter()
                .all(|line| controls.iter().any(|it| is_label(line, it) && gives_order(it)))
    }

    /// A box that is drawn around a table looks like a card.
    fn wraps_list(self, id: ContainerId) -> bool {
        let Some((outer, later)) = self.0.containers[id.0 as usize..].split_first() else {
            return false;
        };
        let size = |it: &Container| it.end_line.saturating_sub(it.first_line);
        let mut inner = later.iter().take_while(|it| it.first_line < outer.end_line);
        inner.any(|it| it.kind == ContainerKind::List && size(it) * 5 >= size(outer) * 4)
    }

    /// Its label as it is written, where CSS shows it in capitals.
    pub fn label_of(self, control: &'a Control) -> &'a str {
        let label = without_icons(control.label());
        let written = self.0.texts.get(control.line as usize).and_then(|line| {
            let at = line.text.to_ascii_uppercase().find(label)?;
            line.text.get(at..at + label.len())
        });
        written.unwrap_or(label)
    }

    fn row(self, id: ContainerId, link: Option<&'a str>) -> Option<Row<'a>> {
        let lines = self.lines_of(id);
        if lines.iter().all(|line| line.kind == TextKind::Term) && link.is_none() {
            return None;
        }
        let cells: Vec<_> = lines.iter().map(|line| line.text.as_str()).collect();
        let heading = lines.iter().find(|line| line.kind == TextKind::Heading);
        let link = link.filter(|link| {
            let is_order = WORDS.edit.starts(link) || WORDS.remove.starts(link);
            !is_order && cells.iter().take(3).any(|cell| cell.starts_with(link))
        });
        let first = || cells.iter().copied().find(|cell| is_name(cell));
        let name = heading.map(|line| line.text.as_str()).or(link).or_else(first)?;
        Some(Row { id, cells, name })
    }

    /// The rows that show `text`, the innermost of each nest.
    pub fn rows_with(self, text: &str) -> Vec<Row<'a>> {
        let mut rows: Vec<Row> = Vec::new();
        for line in self.lines().filter(|line| contains_whole(&line.text, text)) {
            let Some(id) = self.records_around(line.container).next() else { continue };
            if rows.iter().all(|row| row.id != id) {
                let cells = self.lines_of(id).iter().map(|line| line.text.as_str()).collect();
                rows.push(Row { id, cells, name: &line.text });
            }
        }
        rows
    }

    /// The names of the records that a step or a check can't take for another.
    pub fn distinct_names(self) -> Vec<&'a str> {
        let rows = self.rows();
        let is_distinct = |name: &&str| {
            let mentions = self.0.texts.iter().filter(|line| contains_whole(&line.text, name));
            is_name(name) && !is_generated(name) && mentions.count() == 1
        };
        rows.iter().take(50).map(|row| row.name).filter(is_distinct).collect()
    }

    pub fn columns(self) -> Vec<&'a str> {
        let heads_list = |line: &&TextBlock| {
            let row = self.records_around(line.container).next();
            let is_header =
                row.is_none_or(|row| self.lines_of(row).iter().all(|it| it.kind == TextKind::Term));
            let is_link = || {
                self.0.controls.iter().any(|it| {
                    it.name == line.text
                        && it.href.as_deref().is_some_and(|href| !href.contains('?'))
                })
            };
            line.kind == TextKind::Term
                && is_header
                && self.around(line.container, ContainerKind::List).is_some()
                && !is_link()
        };
        let columns = self.lines().filter(heads_list).map(|line| line.text.as_str());
        columns.filter(|text| is_name(text)).take(12).collect()
    }

    /// The page's own search box, or else the one in its navigation.
    pub fn search_box(self) -> Option<&'a Control> {
        let usable = self.0.controls.iter().filter(|it| !it.inert && !it.disabled && is_search(it));
        let says_search =
            |field: &&Control| !self.is_navigation(field.container) || field.form.is_some();
        usable.filter(says_search).min_by_key(|field| self.is_navigation(field.container))
    }

    pub fn has_more_pages(self) -> bool {
        self.0.controls.iter().any(|it| it.value.is_none() && WORDS.next_page.is(it.label()))
    }

    pub fn asks_for_password(self) -> bool {
        self.controls().any(|field| field.input_type.as_deref() == Some("password"))
    }

    /// Its fields, buttons and columns: what pages of one kind have in common.
    pub fn features(self) -> BTreeSet<String> {
        let heading = self.heading().unwrap_or_default();
        let rows: HashSet<_> = self.rows().iter().map(|row| row.id).collect();
        let mut counts: HashMap<(&str, &str), (usize, bool)> = HashMap::new();
        for control in self.controls() {
            let label = self.label_of(control).trim_end_matches([':', '*', ' ']);
            let sort = match control.role {
                _ if control.value.is_some() => "field",
                Role::Button | Role::Tab => control.role.as_str(),
                Role::Link if opens_form(label) => "link",
                _ => continue,
            };
            let names_page = !heading.is_empty() && label.contains(heading) && sort != "link";
            let is_own = names_page || label == held(control);
            if is_name(label) && !is_own && !label.contains(|c: char| c.is_ascii_digit()) {
                let is_listed = sort != "field"
                    && self
                        .records_around(control.container)
                        .next()
                        .is_some_and(|row| rows.contains(&row));
                let count = counts.entry((sort, label)).or_insert((0, is_listed));
                count.0 += 1;
            }
        }
        // A label that one row alone has may be about that row's record.
        let shared = counts.into_iter().filter(|(_, (count, is_listed))| !is_listed || *count > 1);
        let controls = shared.map(|((sort, label), _)| format!("{sort} {label}"));
        controls.chain(self.columns().iter().map(|column| format!("column {column}"))).collect()
    }
}

fn is_record(container: &Container) -> bool {
    matches!(container.kind, ContainerKind::Row | ContainerKind::Card)
}

pub fn is_name(text: &str) -> bool {
    text.chars().count() <= LONGEST_NAME && text.contains(char::is_alphabetic)
}

/// An icon font draws its pictures with private-use characters, which mean nothing in a file.
pub fn without_icons(label: &str) -> &str {
    let trimmed = label.trim_matches(|c| matches!(c, ' ' | '\u{e000}'..='\u{f8ff}'));
    if trimmed.is_empty() { label } else { trimmed }
}

/// A record's name without the number that a list puts before it, as in `12. Name` or `#12 Name`.
pub fn unnumbered(name: &str) -> &str {
    let is_number = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit()) && word.contains(['#', '.', ':', '-', '['])
    };
    let rest = name.split_once(' ').filter(|(first, rest)| is_number(first) && is_name(rest));
    rest.map_or(name, |(_, rest)| rest.trim_start_matches(['-', '–', ' ']))
}

/// Whether a discovery, this one or another, made it.
pub fn is_generated(text: &str) -> bool {
    let text = text.to_lowercase();
    text.contains("surefoot ") || text.contains("surefoot-")
}

pub fn is_typed(control: &Control) -> bool {
    matches!(control.role, Role::Textbox | Role::Searchbox | Role::Spinbutton)
}

pub fn is_search(control: &Control) -> bool {
    let said = format!("{} {} {}", control.label(), control.description, control.hints);
    control.role == Role::Searchbox || is_typed(control) && WORDS.searching.occurs_in(&said)
}

pub fn held(control: &Control) -> &str {
    match &control.value {
        Some(FieldValue::Text(text)) => text,
        _ => "",
    }
}

/// A field's label without its colon and its star.
pub fn field_label(control: &Control) -> &str {
    without_icons(control.label()).trim_matches([':', '*', ' '])
}
