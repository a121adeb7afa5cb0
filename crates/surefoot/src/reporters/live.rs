//! A moving line for each running attempt. It draws nothing unless stderr is a terminal.

use std::collections::HashMap;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::output::style::inert_line;

const TEMPLATE: &str = "{spinner:.cyan} {prefix:.bold} {wide_msg:.dim}";
const FRAME_TIME: Duration = Duration::from_millis(80);

#[derive(Default)]
pub struct Live {
    area: MultiProgress,
    lines: HashMap<usize, ProgressBar>,
}

impl Live {
    pub fn add(&mut self, attempt: usize, name: &str) {
        let style = ProgressStyle::with_template(TEMPLATE)
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let line = ProgressBar::new_spinner().with_style(style.tick_chars("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏ "));
        let line =
            self.area.add(line.with_prefix(inert_line(name)).with_finish(ProgressFinish::AndClear));
        line.enable_steady_tick(FRAME_TIME);
        self.lines.insert(attempt, line);
    }

    pub fn update(&self, attempt: usize, doing: &str) {
        if let Some(line) = self.lines.get(&attempt) {
            line.set_message(inert_line(doing));
        }
    }

    pub fn remove(&mut self, attempt: usize) {
        if let Some(line) = self.lines.remove(&attempt) {
            line.finish_and_clear();
            self.area.remove(&line);
        }
    }

    /// Takes the moving lines away while `print` writes lines that stay.
    pub fn above(&self, print: impl FnOnce()) {
        self.area.suspend(print);
    }
}
