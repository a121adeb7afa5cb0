//! The part of a page that one record may take its values from: a card, a row or a column.

use std::collections::HashMap;
use std::ops::Range;

use surefoot_domain::observation::ControlId;

use crate::sheet::Sheet;

#[derive(Debug, Clone, Default)]
pub struct Area {
    pub elements: Vec<usize>,
    /// In reading order.
    pub lines: Vec<usize>,
    /// For a line in a table: the header that says what it is.
    pub headers: HashMap<usize, String>,
    /// It is running text that speaks of other records too.
    pub is_shared: bool,
}

impl Area {
    pub fn of_elements(sheet: &Sheet, elements: Vec<usize>) -> Self {
        let mut lines: Vec<_> =
            elements.iter().flat_map(|it| sheet.lines_of(&sheet.elements[*it].runs)).collect();
        lines.dedup();
        Self { elements, lines, ..Self::default() }
    }

    /// Siblings, and the loose text between them.
    pub fn of_stretch(sheet: &Sheet, elements: Vec<usize>, runs: &Range<usize>) -> Self {
        Self { elements, lines: sheet.lines_of(runs).collect(), ..Self::default() }
    }

    pub fn label(&mut self, sheet: &Sheet, cell: usize, header: &str) {
        let lines = sheet.lines_of(&sheet.elements[cell].runs);
        self.headers.extend(lines.map(|line| (line, header.to_owned())));
    }

    pub fn header(&self, line: usize) -> &str {
        self.headers.get(&line).map_or("", String::as_str)
    }

    /// Its elements and all within them.
    pub fn descendants<'a>(&'a self, sheet: &'a Sheet) -> impl Iterator<Item = usize> + 'a {
        self.elements.iter().flat_map(|element| *element..sheet.elements[*element].end)
    }

    /// `element` and those around it, as far as they are the area's.
    pub fn around<'a>(
        &'a self,
        sheet: &'a Sheet,
        element: usize,
    ) -> impl Iterator<Item = usize> + 'a {
        let is_own = |inner: &usize| {
            self.elements.iter().any(|it| (*it..sheet.elements[*it].end).contains(inner))
        };
        sheet.ancestry(element).map(|(index, _)| index).take_while(is_own)
    }

    /// The links and pictures in it, and a link that it stands in.
    pub fn addresses<'a>(
        &'a self,
        sheet: &'a Sheet,
    ) -> impl Iterator<Item = (usize, &'a str)> + 'a {
        let outer = self.elements.first().into_iter().flat_map(|it| sheet.ancestry(*it).skip(1));
        let all = self.descendants(sheet).chain(outer.map(|(index, _)| index));
        all.filter_map(|index| Some((index, sheet.elements[index].address.as_deref()?)))
    }

    pub fn text(&self, sheet: &Sheet) -> String {
        self.lines.iter().map(|line| sheet.lines[*line].text.as_str()).collect::<Vec<_>>().join(" ")
    }

    pub fn handles(&self, sheet: &Sheet) -> Vec<ControlId> {
        self.elements.iter().map(|element| sheet.elements[*element].handle).collect()
    }
}
