//! A table read both ways: a record in each row, or one in each column.

use surefoot_agent::phrases::words;

use super::values::is_label_of;
use crate::area::Area;
use crate::fields::Terms;
use crate::sheet::Sheet;
use crate::vocabulary::WORDS;

const MOST_COLUMNS: usize = 100;

struct Grid<'a> {
    sheet: &'a Sheet,
    rows: Vec<usize>,
    /// A cell that spans stands in each of its places.
    cells: Vec<Vec<Option<usize>>>,
    /// How many of the first rows are headers.
    headers: usize,
}

pub fn is_table(sheet: &Sheet, element: usize) -> bool {
    let element = &sheet.elements[element];
    element.tag == "table" || ["table", "grid", "treegrid"].contains(&&*element.role)
}

pub fn is_row(sheet: &Sheet, element: usize) -> bool {
    sheet.elements[element].tag == "tr" || sheet.elements[element].role == "row"
}

/// Its rows and its columns, or nothing if it has no rows.
pub fn of_table(sheet: &Sheet, table: usize, terms: &Terms<'_>) -> [Vec<Area>; 2] {
    let is_own = |row: &usize| {
        let mut around = sheet.ancestry(*row).map(|(index, _)| index);
        is_row(sheet, *row) && around.find(|it| is_table(sheet, *it)) == Some(table)
    };
    let grid = Grid::new(sheet, (table..sheet.elements[table].end).filter(is_own).collect(), terms);
    [grid.by_row(), grid.by_column()]
}

/// Siblings that are a table in all but their tags: the first is a row of labels for the rest.
pub fn of_siblings(sheet: &Sheet, siblings: &[usize], terms: &Terms<'_>) -> Option<Vec<Area>> {
    let [first, second, ..] = siblings else { return None };
    let width = sheet.children(*first).count();
    let is_even = width > 1 && width == sheet.children(*second).count();
    (is_even && is_labels(sheet, *first, terms))
        .then(|| Grid::new(sheet, siblings.to_vec(), terms).by_row())
}

fn is_labels(sheet: &Sheet, row: usize, terms: &Terms<'_>) -> bool {
    let texts: Vec<_> =
        sheet.children(row).map(|cell| sheet.text_of(&sheet.elements[cell].runs)).collect();
    let is_known = |text: &String| {
        let words = words(text);
        WORDS.price.is(&words)
            || WORDS.name.is(&words)
            || terms.fields.iter().any(|it| is_label_of(it, text))
    };
    texts.iter().any(is_known)
        && !texts.iter().any(|text| text.contains(|c: char| c.is_ascii_digit()))
}

impl<'a> Grid<'a> {
    fn new(sheet: &'a Sheet, rows: Vec<usize>, terms: &Terms<'_>) -> Self {
        let mut cells = vec![Vec::<Option<usize>>::new(); rows.len()];
        for (at, row) in rows.iter().enumerate() {
            let mut column = 0_usize;
            for cell in sheet.children(*row) {
                while cells[at].get(column).is_some_and(Option::is_some) {
                    column += 1;
                }
                let end = (column + sheet.elements[cell].columns.max(1)).min(MOST_COLUMNS);
                for spanned in cells[at..].iter_mut().take(sheet.elements[cell].rows.max(1)) {
                    spanned.resize(spanned.len().max(end), None);
                    spanned[column..end].fill(Some(cell));
                }
                column = end;
            }
        }
        let is_header = |row: &&usize| {
            let is_th = |cell: usize| {
                let cell = &sheet.elements[cell];
                cell.tag == "th" || cell.role == "columnheader" || cell.runs.is_empty()
            };
            sheet.ancestry(**row).take(2).any(|(_, it)| it.tag == "thead")
                || sheet.children(**row).all(is_th)
        };
        let has_labels = rows.first().is_some_and(|first| is_labels(sheet, *first, terms));
        let headers = rows.iter().take_while(is_header).count().max(usize::from(has_labels));
        Self { sheet, rows, cells, headers }
    }

    fn text(&self, cell: usize) -> String {
        self.sheet.text_of(&self.sheet.elements[cell].runs)
    }

    fn cell(&self, row: usize, column: usize) -> Option<usize> {
        *self.cells[row].get(column)?
    }

    fn width(&self) -> usize {
        self.cells.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// A row that is one cell across the table heads a group, and belongs to no record.
    fn is_banner(&self, row: usize) -> bool {
        self.width() > 1 && self.cells[row].iter().all(|cell| *cell == self.cells[row][0])
    }

    fn by_row(&self) -> Vec<Area> {
        let header = |column| {
            let rows = (0..self.headers).filter(|row| !self.is_banner(*row));
            let mut cells: Vec<_> = rows.filter_map(|row| self.cell(row, column)).collect();
            cells.dedup();
            cells.iter().map(|cell| self.text(*cell)).collect::<Vec<_>>().join(" ")
        };
        let headers: Vec<_> = (0..self.width()).map(header).collect();
        let is_footer = |row: usize| {
            self.sheet.ancestry(self.rows[row]).take(2).any(|(_, it)| it.tag == "tfoot")
        };
        let is_record = |row: &usize| {
            !is_footer(*row) && self.cells[*row].windows(2).any(|pair| pair[0] != pair[1])
                || headers.len() == 1
        };
        let area = |row: usize| {
            let own = &self.sheet.elements[self.rows[row]];
            let is_from_above = |cell: &usize| !(self.rows[row]..own.end).contains(cell);
            let above = self.cells[row].iter().flatten().copied().filter(is_from_above);
            let mut area = Area::of_elements(self.sheet, above.chain([self.rows[row]]).collect());
            for (cell, header) in self.cells[row].iter().zip(&headers) {
                cell.iter().for_each(|cell| area.label(self.sheet, *cell, header));
            }
            area
        };
        (self.headers..self.rows.len()).filter(is_record).map(area).collect()
    }

    fn by_column(&self) -> Vec<Area> {
        let width = self.width();
        let is_record = |row: &usize| self.cells[*row].windows(2).any(|pair| pair[0] != pair[1]);
        let rows: Vec<_> = (0..self.rows.len()).filter(is_record).collect();
        let has_amount = |cell: usize| {
            let lines = self.sheet.lines_of(&self.sheet.elements[cell].runs);
            self.sheet.lines[lines].iter().any(|line| !line.amounts.is_empty())
        };
        let first_column = || rows.iter().filter_map(|row| self.cell(*row, 0));
        let has_labels = !first_column().any(has_amount);
        let area = |column| {
            let mut area = Area::of_elements(
                self.sheet,
                rows.iter().filter_map(|row| self.cell(*row, column)).collect(),
            );
            for row in rows.iter().skip(1).filter(|_| has_labels) {
                if let Some((label, cell)) = self.cell(*row, 0).zip(self.cell(*row, column)) {
                    area.label(self.sheet, cell, &self.text(label));
                }
            }
            area
        };
        (usize::from(has_labels)..width).map(area).collect()
    }
}
