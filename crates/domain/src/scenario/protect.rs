//! Keeps unquoted text as it was written where YAML would cut it short or trip over it:
//! `Open order #42`, `Set it to: Hello`, `{ text: ${name} }`, “curly quotes”.
//!
//! Before parsing, each such character is swapped for a stand-in that YAML takes for a letter;
//! [`restore`] swaps it back in every scalar. One character replaces one, so places stay true.

use std::rc::Rc;

use super::Diagnostic;
use super::source::Source;

/// Each character with its stand-in, from the range that Unicode reserves for internal use.
const STAND_INS: [(char, char); 6] = [
    ('#', '\u{FDD0}'),
    (':', '\u{FDD1}'),
    ('{', '\u{FDD2}'),
    ('}', '\u{FDD3}'),
    ('"', '\u{FDD4}'),
    ('\'', '\u{FDD5}'),
];

/// Without a bound, a line of opening marks would be searched to its end once for each.
const DEEPEST_QUOTATION: usize = 4;

pub(super) fn restore(scalar: &str) -> String {
    let original = |c| STAND_INS.iter().find(|pair| pair.1 == c).map_or(c, |pair| pair.0);
    scalar.chars().map(original).collect()
}

/// The text to hand to the YAML parser.
pub(super) fn protect(source: &Rc<Source>) -> Result<String, Diagnostic> {
    let mut scanner = Scanner {
        source,
        row: 0,
        line: Vec::new(),
        brackets: 0,
        parent: 0,
        unfinished: Unfinished::Nothing,
    };
    let mut lines = Vec::new();
    for (row, line) in source.lines.iter().enumerate() {
        (scanner.row, scanner.line) = (row, line.chars().collect());
        scanner.scan_line()?;
        lines.push(String::from_iter(&scanner.line));
    }
    Ok(lines.join("\n"))
}

/// A scalar that may go on in the next line.
#[derive(Clone, Copy)]
enum Unfinished {
    Nothing,
    Plain,
    Quoted(char),
    /// The lines under `|` or `>`.
    Block,
}

/// What came before a scalar on its line.
#[derive(Clone, Copy, PartialEq)]
enum Lead {
    Nothing,
    Dash,
    Key,
}

struct Scanner<'a> {
    source: &'a Rc<Source>,
    row: usize,
    line: Vec<char>,
    /// How many `{` and `[` are open.
    brackets: usize,
    /// The column of the key or dash that the latest value belongs to.
    parent: usize,
    unfinished: Unfinished,
}

impl Scanner<'_> {
    fn scan_line(&mut self) -> Result<(), Diagnostic> {
        let indent = self.skip_blanks(0);
        let nested = indent > self.parent;
        match (self.unfinished, self.get(indent)) {
            (Unfinished::Block, first) if nested || first.is_none() => Ok(()),
            (Unfinished::Quoted(quote), _) => {
                let end = self.quoted(indent, quote);
                self.scan_from(end)
            }
            (_, None | Some('#')) => {
                self.line.clear();
                Ok(())
            }
            _ if self.brackets == 0 && self.line[..indent].contains(&'\t') => {
                Err(self.error(0, "this line is indented with a tab", "indent with spaces"))
            }
            (Unfinished::Plain, Some('-')) if nested && self.is_blank(indent + 1) => {
                let cause =
                    "this item is indented further than the one above, which would swallow it";
                Err(self.error(indent, cause, "line up the dashes"))
            }
            (Unfinished::Plain, _) if nested => self.plain(indent, Lead::Nothing).map(drop),
            _ => self.scan_from(0),
        }
    }

    fn scan_from(&mut self, mut at: usize) -> Result<(), Diagnostic> {
        let mut lead = Lead::Nothing;
        let mut scalar_start = at;
        while let Some(c) = self.get(at) {
            let ends_token = self.is_blank(at + 1);
            at = match c {
                ' ' | '\t' => {
                    self.line[at] = ' ';
                    at + 1
                }
                '#' if lead == Lead::Nothing || !self.hash_starts_value(at) => break,
                '/' if self.is_json_comment(at) => {
                    if self.get(at + 1) == Some('*') {
                        let fix = "begin each of its lines with `//`";
                        return Err(self.error(at, "a `/* … */` comment is not read", fix));
                    }
                    self.line.truncate(at);
                    break;
                }
                '-' if ends_token && lead != Lead::Key => {
                    (lead, self.parent, self.unfinished) = (Lead::Dash, at, Unfinished::Nothing);
                    at + 1
                }
                ':' if ends_token || self.brackets > 0 => {
                    (lead, self.unfinished) = (Lead::Key, Unfinished::Nothing);
                    self.parent = scalar_start;
                    at + 1
                }
                '{' | '[' | '}' | ']' | ',' => {
                    self.brackets += usize::from(matches!(c, '{' | '['));
                    self.brackets = self.brackets.saturating_sub(matches!(c, '}' | ']').into());
                    (lead, self.unfinished) = (Lead::Nothing, Unfinished::Nothing);
                    at + 1
                }
                '&' | '!' => self.find(at, |c| " \t,]}".contains(c)).unwrap_or(self.line.len()),
                '|' | '>' if self.brackets == 0 => {
                    self.unfinished = Unfinished::Block;
                    break;
                }
                _ => {
                    scalar_start = at;
                    self.scalar(at, std::mem::replace(&mut lead, Lead::Nothing))?
                }
            };
        }
        Ok(())
    }

    /// Returns where the scalar ends.
    fn scalar(&mut self, start: usize, lead: Lead) -> Result<usize, Diagnostic> {
        self.straighten_quotes(start);
        let quote = self.line[start];
        if matches!(quote, '"' | '\'') {
            let end = self.quoted(start + 1, quote);
            if self.brackets > 0 || self.may_end_at(end) {
                return Ok(end);
            }
            // A sentence that only begins with a quotation.
            self.hide(start);
        } else if quote == '#' {
            self.hide(start);
        }
        self.plain(start, lead)
    }

    fn quoted(&mut self, mut at: usize, quote: char) -> usize {
        self.unfinished = Unfinished::Quoted(quote);
        while let Some(c) = self.get(at) {
            let doubled = c == '\'' && self.get(at + 1) == Some('\'');
            if (quote == '"' && c == '\\') || (quote == '\'' && doubled) {
                at += 1;
            } else if c == quote {
                self.unfinished = Unfinished::Nothing;
                return at + 1;
            }
            at += 1;
        }
        at
    }

    fn plain(&mut self, start: usize, mut lead: Lead) -> Result<usize, Diagnostic> {
        let in_brackets = self.brackets > 0;
        let mut in_name = false;
        self.unfinished = if in_brackets { Unfinished::Nothing } else { Unfinished::Plain };
        for at in start + 1..self.line.len() {
            let previous = self.line[at - 1];
            match self.line[at] {
                '{' if previous == '$' => in_name = true,
                '}' if in_name => in_name = false,
                ',' | '{' | '[' | '}' | ']' if in_brackets => return Ok(at),
                '/' if self.is_blank(at - 1) && self.is_json_comment(at) => return Ok(at),
                '#' if self.is_blank(at - 1) => {
                    if !self.hash_is_text(at)? {
                        return Ok(at);
                    }
                }
                ':' if self.is_blank(at + 1) => {
                    if in_brackets || !self.colon_is_text(start, at, lead) {
                        return Ok(at);
                    }
                    lead = Lead::Key;
                }
                _ => continue,
            }
            self.hide(at);
        }
        Ok(self.line.len())
    }

    /// Editors allow these in JSON, and YAML would take a step that is commented out for a step.
    fn is_json_comment(&self, at: usize) -> bool {
        self.source.is_json && matches!(self.get(at + 1), Some('/' | '*'))
    }

    /// `#42` is text, and `# note` or a `#note` that is set apart is a comment.
    fn hash_is_text(&self, at: usize) -> Result<bool, Diagnostic> {
        let next = self.get(at + 1).unwrap_or(' ');
        if next.is_ascii_digit() || next == '$' {
            return Ok(true);
        }
        if next.is_whitespace() || next == '#' || self.line[..at].ends_with(&[' ', ' ']) {
            return Ok(false);
        }
        Err(self.error(
            at,
            "this `#` may be part of the text, but YAML would drop it as a comment",
            "put the whole text in quotes or, for a comment, put a space after the `#`",
        ))
    }

    /// As in `css: #total`, unless the value is in the lines below.
    fn hash_starts_value(&self, at: usize) -> bool {
        let below = self.source.lines[self.row + 1..].iter();
        let mut content = below.map(|line| (line, line.trim_start()));
        let is_content = |(_, text): &(_, &str)| !text.is_empty() && !text.starts_with('#');
        let mut value_is_below = || {
            content.find(is_content).is_some_and(|(line, text)| {
                let indent = line.len() - text.len();
                indent > self.parent || (indent == self.parent && text.starts_with("- "))
            })
        };
        !self.is_blank(at + 1) && (self.brackets > 0 || !value_is_below())
    }

    /// No key has a space in it where it opens a list item, and a value can't hold another key.
    /// `text: Saved, after: reload` has only lost its braces, and is left for the parser to refuse.
    fn colon_is_text(&self, start: usize, at: usize, lead: Lead) -> bool {
        let before = &self.line[start..at];
        let word = before.iter().rev().take_while(|c| c.is_ascii_lowercase() || **c == '_').count();
        match lead {
            Lead::Key => !before[..before.len() - word].ends_with(&[',', ' ']),
            Lead::Dash => {
                let mut after_first_word = before.iter().skip_while(|c| **c != ' ');
                after_first_word.any(|c| *c != ' ') && self.skip_blanks(at + 1) < self.line.len()
            }
            Lead::Nothing => false,
        }
    }

    /// Turns curly quotes around a whole scalar into the straight ones that were typed.
    fn straighten_quotes(&mut self, start: usize) {
        let (open, close, straight) = match self.line[start] {
            '“' => ('“', '”', '"'),
            '‘' => ('‘', '’', '\''),
            _ => return,
        };
        let mut depth = 0_usize;
        let closes = |&at: &usize| {
            let is_apostrophe = self.get(at + 1).is_some_and(char::is_alphanumeric);
            depth += usize::from(self.line[at] == open);
            depth -= usize::from(self.line[at] == close && !is_apostrophe);
            depth == 0 || depth > DEEPEST_QUOTATION
        };
        let Some(end) = (start..self.line.len()).find(closes) else { return };
        if depth == 0 && self.may_end_at(end + 1) {
            for at in start..end {
                if self.line[at] == straight {
                    self.hide(at);
                }
            }
            (self.line[start], self.line[end]) = (straight, straight);
        }
    }

    fn may_end_at(&self, at: usize) -> bool {
        let next = self.skip_blanks(at);
        match self.get(next) {
            Some('#') => !self.get(next + 1).is_some_and(|c| c.is_ascii_digit()),
            Some(',' | '}' | ']') => self.brackets > 0,
            next => matches!(next, None | Some(':')),
        }
    }

    fn hide(&mut self, at: usize) {
        let c = self.line[at];
        self.line[at] = STAND_INS.iter().find(|pair| pair.0 == c).map_or(c, |pair| pair.1);
    }

    fn get(&self, at: usize) -> Option<char> {
        self.line.get(at).copied()
    }

    fn is_blank(&self, at: usize) -> bool {
        matches!(self.get(at), None | Some(' ' | '\t'))
    }

    fn find(&self, from: usize, wanted: impl Fn(char) -> bool) -> Option<usize> {
        (from..self.line.len()).find(|&at| wanted(self.line[at]))
    }

    fn skip_blanks(&self, from: usize) -> usize {
        self.find(from, |c| !matches!(c, ' ' | '\t')).unwrap_or(self.line.len())
    }

    fn error(&self, column: usize, cause: &str, fix: &str) -> Diagnostic {
        self.source.at(self.row, column).error(cause, fix)
    }
}
