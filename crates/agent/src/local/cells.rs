//! Finds a table's cell by its column and its row, as in "the rent of Elm 2A".

use surefoot_domain::observation::{ContainerKind, TextKind};

use super::scene::Scene;
use crate::language::phrase::{Part, Phrase};
use crate::language::terms::Term;

impl Scene<'_> {
    /// The cell's line. An empty cell has none, so a row must have a line for every heading.
    pub fn cell(&self, phrase: &Phrase) -> Option<usize> {
        let column = phrase
            .only(|word| word.part == Part::Head && word.is_needed() && word.term.base != "cell")
            .terms();
        let name = phrase.only(|word| word.part == Part::Scope && word.is_needed()).terms();
        let is = |line: usize, said: &[Term]| !said.is_empty() && self.line(line) == said;
        let mut named = (0..self.seen.texts.len()).filter(|line| is(*line, &name));
        let line = named.next().filter(|_| named.next().is_none())?;
        let place = self.seen.texts[line].container;
        let (_, row) = self.records(place).next()?;
        let table = self.seen.container(self.within(place, ContainerKind::List)?)?;
        let is_heading = |line: &usize| self.seen.texts[*line].kind == TextKind::Term;
        let headings: Vec<_> = self.span(table).take_while(is_heading).collect();
        let at = headings.iter().position(|heading| is(*heading, &column))?;
        self.span(row).nth(at).filter(|_| self.span(row).len() >= headings.len())
    }
}
