//! Clauses that sort or narrow a list.

use surefoot_domain::observation::ColumnOrder;

use super::grammar::Grammar;
use super::intent::{Assignment, Companion, Intent, Manner, Reading};
use super::lexicon::Kind;
use super::phrase::{Part, Phrase};
use super::tokens::{Token, split_first};

impl Grammar<'_> {
    pub(super) fn filter(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let sorts = said[0].among(&["sort", "order"]);
        // In "low to high", "to" is part of the order.
        let links: &[&str] = if sorts { &["by", "on", "with"] } else { &["to", "by", "for", "on"] };
        let wanted = match split_first(rest, links).map_or(rest, |(_, wanted)| wanted) {
            [only, wanted @ ..] if only.among(&["show", "only"]) => wanted,
            wanted => wanted,
        };
        let apply = Intent::Apply(Companion::Run);
        let verb = Phrase::plain(if sorts { "sort" } else { "filter" });
        let mut chosen = self.assign(&[], wanted, Manner::Choose).with_field(&verb, Part::Gloss);
        // In "heaviest first", "first" counts nothing.
        if let Intent::Set(Assignment { value: Some(value), .. }) = &mut chosen
            && sorts
        {
            value.phrase.position = None;
        }
        let mut readings = vec![vec![chosen, apply.clone()]];
        if sorts {
            readings.insert(0, vec![self.by_column(wanted)]);
            return readings;
        }
        readings.push([self.values_in(wanted), vec![apply.clone()]].concat());
        // "The Sympathy occasion" names a list and its option, and is nothing to search for.
        if let [the, value @ .., field] = wanted
            && the.is(Kind::Article)
            && !field.is_name
            && !field.is(Kind::Generic)
            && !field.lower.ends_with('s')
            && !value.is_empty()
            && value.iter().all(|token| token.is_name)
        {
            readings
                .push(vec![self.assign(std::slice::from_ref(field), value, Manner::Choose), apply]);
            return readings;
        }
        let (field, value) = self.described(wanted, true);
        if !field.is_empty() {
            readings.push(vec![self.assign(&field, value, Manner::Either), apply]);
        }
        readings
            .push(vec![Intent::Search { query: self.wording(value), place: Phrase::default() }]);
        readings
    }

    fn by_column(&self, wanted: &[Token]) -> Intent {
        let mut column = self.phrase(wanted);
        let ways = [
            (Kind::Ascending, ColumnOrder::Ascending),
            (Kind::Descending, ColumnOrder::Descending),
        ];
        let way = ways.into_iter().find(|(kind, _)| column.has(*kind));
        if let Some((kind, _)) = way {
            column.words.retain(|word| !word.term.is(kind));
        }
        // With "by" gone, "in" is part of a heading such as "In stock".
        column
            .words
            .iter_mut()
            .filter(|it| it.part == Part::Scope)
            .for_each(|it| it.part = Part::Head);
        Intent::Sort { column, order: way.map(|(_, order)| order) }
    }
}
