//! A page as a tree with one line for each control, whole or within a budget.
//!
//! Whatever the page wrote stands in quotes with its line breaks escaped, so it can't pass for a
//! line of ours. The time taken is linear in the size of the page, but for one sort.

mod line;
mod outline;
mod rank;

use surefoot_domain::observation::{ContainerId, ControlId, Observation};

pub(super) use self::line::{control_line, quoted, states};
use self::outline::{Item, Outline};
pub(super) use self::rank::Query;
use super::numbers::Numbers;
use super::{ListedControl, Listing};

/// In bytes: about 3,500 tokens.
pub const STATE_BUDGET: usize = 12_000;
/// For the listing that comes with an action's effect.
pub const EFFECT_BUDGET: usize = 5_000;
/// A number in brackets, some indentation and a line break.
const LINE_OVERHEAD: usize = 14;
const DEEPEST_INDENT: usize = 8;

#[derive(Clone, Copy)]
pub enum Choice<'a> {
    All,
    /// An open dialog and alerts first, then what is on screen, then the rest by its distance.
    Nearby {
        screen_height: f32,
        budget: usize,
    },
    /// What matches, best first.
    Matching {
        query: &'a Query,
        budget: usize,
    },
    These {
        controls: &'a [ControlId],
        budget: usize,
    },
}

pub fn list(
    seen: &Observation,
    choice: Choice,
    numbers: &mut Numbers,
    with_controls: bool,
) -> Listing {
    let outline = Outline::of(seen, !matches!(choice, Choice::All));
    let everything = 0..outline.items.len();
    let (wanted, budget) = match choice {
        Choice::All => (everything.collect(), None),
        Choice::Nearby { screen_height, budget } => {
            (rank::nearby(&outline, screen_height), Some(budget))
        }
        Choice::Matching { query, budget } => (rank::matching(&outline, query), Some(budget)),
        Choice::These { controls, budget } => (rank::these(&outline, controls), Some(budget)),
    };
    let fitting = budget.map_or(wanted.len(), |budget| count_fitting(&outline, &wanted, budget));
    let mut shown = wanted;
    let left_out = shown.split_off(fitting);
    if matches!(choice, Choice::Nearby { .. }) {
        shown.sort_unstable();
    }

    let is_control = |index: &&usize| matches!(outline.items[**index], Item::Control(_));
    let controls_left_out = left_out.iter().filter(is_control).count();
    let listing = Listing {
        tree: String::new(),
        controls: with_controls.then(Vec::new),
        controls_left_out,
        lines_left_out: left_out.len() - controls_left_out,
    };
    let mut printer = Printer { outline: &outline, numbers, listing, open: Vec::new() };
    let mut path = Vec::new();
    for index in shown {
        outline.path(&outline.items[index], &mut path);
        printer.print(&outline.items[index], &path);
    }
    printer.listing
}

/// How many of `wanted`, from its start, fit along with the containers that lead to them.
fn count_fitting(outline: &Outline, wanted: &[usize], budget: usize) -> usize {
    let mut is_paid = vec![false; outline.seen.containers.len()];
    let (mut spent, mut text, mut path) = (0, String::new(), Vec::new());
    let fits = |index: &&usize| {
        let item = &outline.items[**index];
        outline.path(item, &mut path);
        text.clear();
        for id in &path {
            if !std::mem::replace(&mut is_paid[id.0 as usize], true) {
                outline.write_container(&mut text, *id);
                spent += LINE_OVERHEAD;
            }
        }
        outline.write_item(&mut text, item);
        spent += text.len() + LINE_OVERHEAD;
        spent <= budget
    };
    wanted.iter().take_while(fits).count()
}

struct Printer<'a> {
    outline: &'a Outline<'a>,
    numbers: &'a mut Numbers,
    listing: Listing,
    /// The containers that the last line stands in, from the outside in.
    open: Vec<ContainerId>,
}

impl Printer<'_> {
    fn print(&mut self, item: &Item, path: &[ContainerId]) {
        let shared = self.open.iter().zip(path).take_while(|(open, next)| open == next).count();
        self.open.truncate(shared);
        for &id in &path[shared..] {
            let number = self.outline.handle(id).map(|handle| self.numbers.show_part(handle));
            self.begin_line(number);
            self.outline.write_container(&mut self.listing.tree, id);
            self.listing.tree.push('\n');
            self.open.push(id);
        }
        let number = match *item {
            Item::Record(_) => return,
            Item::Text(_) => None,
            Item::Control(control) => {
                let number = self.numbers.show(self.outline.seen, control);
                if let Some(controls) = &mut self.listing.controls {
                    controls.push(ListedControl::new(number, self.outline.seen, control));
                }
                Some(number)
            }
        };
        self.begin_line(number);
        self.outline.write_item(&mut self.listing.tree, item);
        self.listing.tree.push('\n');
    }

    fn begin_line(&mut self, number: Option<u32>) {
        let tree = &mut self.listing.tree;
        tree.extend(std::iter::repeat_n("  ", self.open.len().min(DEEPEST_INDENT)));
        if let Some(number) = number {
            line::put(tree, format_args!("[{number}] "));
        }
    }
}
