//! Sorts a table by a column's heading, and presses that until the column runs the way that was asked.

use surefoot_domain::observation::{ColumnOrder, Control};
use surefoot_domain::report::FaultKind;

use crate::language::lexicon::Kind;
use crate::language::phrase::Phrase;
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Halt, Next, Outcome, click};
use crate::local::score::Purpose;
use crate::plan::Skill;

/// A heading goes round ascending, descending and unsorted.
const MOST_PRESSES: usize = 3;

pub fn sort(context: &Context, column: &Phrase, order: Option<ColumnOrder>) -> Outcome {
    let presses = context.made().count();
    if presses > 0 && order.is_none() {
        return Ok(Next::Done);
    }
    let said = column.terms();
    let is_its_heading = |control: &&Control| {
        let mut label = control.words();
        label.retain(|term| term.base.contains(char::is_alphanumeric) && term.base != "sort");
        control.column_order.is_some()
            && !control.has_popup
            && !control.says(Kind::More)
            && !control.says(Kind::Search)
            && label.first().is_some_and(|first| first.found_in(&said) > 0.0)
    };
    // A heading's cell and the link in it do the same, but a bare arrow may sort only one way.
    let mut headings: Vec<_> = context.scene.usable().filter(is_its_heading).rev().collect();
    headings.sort_by_key(|it| (it.line, it.label().to_lowercase().starts_with("sort")));
    headings.dedup_by_key(|heading| (heading.line, heading.container));
    let offers: Vec<_> = headings.into_iter().map(|heading| (heading, None)).collect();
    let heading = match context.scene.find_among(column, Purpose::Press, &offers) {
        Err(Halt::Absent(_)) => return Err(Halt::inapplicable()),
        found => found?.control,
    };
    match presses {
        0 => click(Skill::Choose, heading),
        _ if heading.column_order == order => Ok(Next::Done),
        _ if let Some(wait) = context.wait_if_busy() => Ok(wait),
        // A write is made only once.
        1..MOST_PRESSES if !context.made().any(|turn| turn.wrote) => click(Skill::Choose, heading),
        _ => Err(Halt::fault(
            FaultKind::Unusable,
            format!("pressing {heading} did not sort its column that way"),
        )),
    }
}
