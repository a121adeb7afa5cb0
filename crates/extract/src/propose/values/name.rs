//! Finds what a card or a row is called.

use surefoot_agent::phrases::words;

use super::{Card, LONGEST_NAME, Name, is_label_of, is_name_too};
use crate::billing;
use crate::fields::Sought;
use crate::propose::Quote;
use crate::vocabulary::WORDS;

impl Card<'_> {
    pub(super) fn name(&self, field: Option<&Sought>) -> Option<Name> {
        let Self { sheet, area } = *self;
        let in_line = |line: usize, is_marked| {
            Some(Name { is_marked, ..self.name_in(line, &sheet.lines[line].runs)? })
        };
        let in_element = |element: usize| {
            let runs = &sheet.elements[element].runs;
            sheet
                .lines_of(runs)
                .take(2)
                .find_map(|line| Some(Name { is_marked: true, ..self.name_in(line, runs)? }))
        };
        let under = |fits: &dyn Fn(&str) -> bool| {
            area.lines
                .iter()
                .filter(|line| fits(area.header(**line)))
                .find_map(|line| in_line(*line, true))
        };
        let is_heading = |it: &usize| {
            sheet.heading_rank(*it).is_some()
                || ["th", "legend", "caption"].contains(&&*sheet.elements[*it].tag)
        };
        let first_price = area.lines.iter().position(|line| !sheet.lines[*line].amounts.is_empty());
        let is_early = |it: &usize| {
            let line = sheet.lines_of(&sheet.elements[*it].runs).start;
            first_price.is_none_or(|at| area.lines[..area.lines.len().min(at + 4)].contains(&line))
        };
        // "Features" or "Rating" may be a card's only heading, below a name that stands out as much.
        let is_foremost = |heading: &Name| {
            let run_of = |name: &Name| &sheet.runs[sheet.elements[name.element].runs.start];
            let earlier = area.lines.iter().take_while(|line| **line < heading.quote.line);
            !earlier.filter_map(|line| in_line(*line, false)).any(|it| {
                let (own, other) = (run_of(heading), run_of(&it));
                other.size > own.size || other.size == own.size && other.is_bold
            })
        };
        let is_name_mark = |mark: &[String]| {
            mark.last().is_some_and(|last| ["name", "title", "heading"].contains(&last.as_str()))
        };
        let is_own_mark = |mark: &[String]| field.is_some_and(|it| mark == it.words);
        let marked = under(&|header| field.is_some_and(|field| is_label_of(field, header)))
            .or_else(|| {
                area.descendants(sheet)
                    .filter(is_heading)
                    .filter(is_early)
                    .find_map(in_element)
                    .filter(is_foremost)
            })
            .or_else(|| {
                under(&|header| words(header).last().is_some_and(|last| WORDS.name.has(last)))
            })
            .or_else(|| {
                self.marked(is_own_mark)
                    .into_iter()
                    .filter(|it| !area.elements.contains(it))
                    .find_map(in_element)
            })
            .or_else(|| self.marked(is_name_mark).into_iter().find_map(in_element));
        marked.or_else(|| {
            let before_price = &area.lines
                [..first_price.map_or(area.lines.len(), |at| (at + 2).min(area.lines.len()))];
            let mut names: Vec<_> =
                before_price.iter().filter_map(|line| in_line(*line, false)).collect();
            let is_after_price =
                |name: &Name| first_price.is_some_and(|at| name.quote.line > area.lines[at]);
            if !names.iter().all(is_after_price) {
                names.retain(|name| !is_after_price(name));
            }
            let stress = |name: &Name| {
                let run = &sheet.runs[sheet.elements[name.element].runs.start];
                let is_link =
                    area.around(sheet, name.element).any(|it| sheet.elements[it].tag == "a");
                (run.size.round() as u32, run.is_bold, is_link && area.headers.is_empty())
            };
            let best = names.into_iter().rev().max_by_key(stress)?;
            let (_, is_bold, is_link) = stress(&best);
            Some(Name { is_marked: is_bold || is_link, ..best })
        })
    }

    /// What these runs of a line say, less badges and whatever follows a price.
    fn name_in(&self, line: usize, runs: &std::ops::Range<usize>) -> Option<Name> {
        let Self { sheet, area } = *self;
        let whole = &sheet.lines[line];
        let is_badge = |run: &usize| {
            let mut inner = area
                .around(sheet, sheet.runs[*run].element)
                .take(2)
                .filter(|it| !area.elements.contains(it));
            let is_small = |it: usize| {
                sheet.lines_of(&sheet.elements[it].runs).len() == 1
                    && sheet.heading_rank(it).is_none()
            };
            WORDS.badges.is(&words(&sheet.runs[*run].text))
                || inner.any(|it| {
                    is_small(it) && sheet.marks(it).any(|mark| WORDS.badge_marks.ends(&mark))
                })
        };
        let own = whole.runs.start.max(runs.start)..whole.runs.end.min(runs.end);
        let first = own.clone().find(|run| !is_badge(run))?;
        let start = sheet.place_of(first).start;
        let price = whole.amounts.iter().map(|amount| amount.range.start).find(|at| *at >= start);
        // In "<b>Pro</b> for teams, $49" and "Pro <small>for teams</small>" the name is the first part.
        let is_other = |run: &usize| {
            let (this, first) = (&sheet.runs[*run], &sheet.runs[first]);
            this.size < first.size * 0.9 || first.is_bold && !this.is_bold || is_badge(run)
        };
        let last = (first..own.end).take_while(|run| !is_other(run)).last()?;
        let end = sheet.place_of(last).end.min(price.unwrap_or(usize::MAX));
        let mut text = whole
            .text
            .get(start..end)?
            .trim_matches(|c: char| c.is_whitespace() || ":-–—|·•,".contains(c));
        if price.is_some() {
            text = text
                .split([':', '–', '—', '|', '·'])
                .next()?
                .trim_end()
                .trim_end_matches(['(', '.', ' ']);
            text = text.split(" - ").next()?;
        }
        let said = words(text);
        // Words that run straight on into a price may be a sentence, as in "We offer Solo at $5".
        let runs_on = price.is_some_and(|at| {
            at < sheet.place_of(first).end && whole.text[start..at].trim() == text
        });
        let is_item =
            area.elements.iter().any(|it| matches!(&*sheet.elements[*it].tag, "li" | "tr"));
        let last_word = text.rsplit(' ').next().unwrap_or_default();
        let leads_on = WORDS.filler.has(last_word) && !WORDS.name.has(last_word);
        if runs_on && (leads_on || !is_item && said.len() > 2) {
            return None;
        }
        let is_talk = said.iter().all(|word| WORDS.is_price_talk(word)) && !is_name_too(text);
        let is_remark = price.is_some()
            && [&WORDS.former, &WORDS.aside_before].iter().any(|it| it.occurs_in(&said));
        let is_whole_name = price.is_none()
            && sheet.heading_rank(sheet.runs[first].element).is_some()
            && text.contains(char::is_alphabetic);
        let is_period = !billing::choices_in(text).is_empty() && !is_whole_name;
        let is_name = (!is_talk || is_whole_name)
            && !is_remark
            && !is_period
            && text.chars().count() <= LONGEST_NAME;
        is_name.then(|| Name {
            quote: Quote { line, text: text.to_owned() },
            element: sheet.runs[first].element,
            is_marked: false,
        })
    }
}
