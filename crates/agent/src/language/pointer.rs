//! Clauses that name a gesture: a click, a key, a drag, a scroll, an upload.

use surefoot_domain::action::{ClickKind, Direction};

use super::grammar::Grammar;
use super::intent::{Companion, Destination, Intent, Reading};
use super::lexicon::{Kind, LEXICON};
use super::phrase::{Part, Phrase, Position};
use super::tokens::{Token, split_first, split_last};

impl Grammar<'_> {
    pub(super) fn press(
        &mut self,
        said: &[Token],
        rest: &[Token],
        kind: ClickKind,
    ) -> Vec<Reading> {
        if let Some(path) = self.menu_path(rest) {
            return vec![path];
        }
        let mut target = self.object(rest);
        if target.position.is_none()
            && target.words.iter().all(|word| !matches!(word.part, Part::Scope | Part::Implied))
        {
            target = target.with(&self.discourse.subject, Part::Implied);
        }
        let mut readings = vec![vec![Intent::Press { target, kind }]];
        let (key, place) = split_first(rest, &["in", "on", "to"]).unwrap_or((rest, &[]));
        let key: String = key
            .iter()
            .filter(|token| !token.among(&["the", "key"]))
            .map(|token| token.text.as_str())
            .collect();
        let says_key = rest.iter().any(|token| token.among(&["key"]));
        if said[0].among(&["press", "hit", "pressing"])
            && (says_key || LEXICON.is_key(&key.to_lowercase()))
        {
            let is_place = !rest.iter().any(|token| token.among(&["to"]));
            let target = if is_place { self.phrase(place) } else { Phrase::default() };
            readings.insert(0, vec![Intent::Key { keys: key, target }]);
        }
        // In lower case, "login" or "submit" says what the button does, whatever its label.
        if matches!(rest, [only] if !only.is_name && (only.is(Kind::SignIn) || only.among(&["submit"])))
        {
            readings
                .push(vec![Intent::Submit(Phrase::default().with(&self.phrase(rest), Part::Verb))]);
        }
        if said[0].among(&["use"]) {
            readings.push(vec![self.labelled_value(rest), Intent::Apply(Companion::Run)]);
        }
        readings
    }

    /// "File > Export > PDF".
    pub(super) fn menu_path(&self, tokens: &[Token]) -> Option<Reading> {
        let text = self.sentence.slice(tokens);
        let labels: Vec<_> =
            text.split(['>', '→', '›']).map(|label| label.trim().trim_matches('"')).collect();
        let (last, menus) = labels.split_last()?;
        if menus.is_empty() || labels.contains(&"") {
            return None;
        }
        let press = Intent::Press { target: Phrase::literal(last), kind: ClickKind::Single };
        Some(
            menus.iter().map(|menu| Intent::Unfold(Phrase::literal(menu))).chain([press]).collect(),
        )
    }

    pub(super) fn drag(&self, rest: &[Token]) -> Vec<Reading> {
        const BACKWARDS: [&str; 2] = ["up", "left"];
        let is_direction =
            |token: &Token| !token.is_name && token.among(&["up", "left", "down", "right"]);
        let onto =
            split_first(rest, &["to", "into", "onto", "over", "above", "below", "before", "after"]);
        let (what, to) = match (onto, rest.iter().position(is_direction)) {
            (Some((what, place)), _) => {
                let phrase = self.phrase(place);
                let is_place = place.iter().all(|token| !token.is_name);
                let says =
                    |words: &[&str]| is_place && place.iter().any(|token| token.among(words));
                let to = match &phrase.position {
                    Some((position, _))
                        if is_place && (phrase.is_vague() || says(&["position", "place"])) =>
                    {
                        Destination::At(*position)
                    }
                    _ if says(&["end"]) => Destination::At(Position::Last),
                    _ => Destination::Onto(phrase),
                };
                (what, to)
            }
            (None, Some(at)) => {
                let count =
                    rest[at..].iter().find_map(|token| LEXICON.number(&token.lower)).unwrap_or(1);
                let count = isize::try_from(count).unwrap_or(isize::MAX);
                (
                    &rest[..at],
                    Destination::By(if rest[at].among(&BACKWARDS) { -count } else { count }),
                )
            }
            (None, None) => {
                return vec![vec![Intent::Unreadable(
                    "it doesn't say where to; write \"Drag X to Y\"",
                )]];
            }
        };
        vec![vec![Intent::Drag { what: self.object(what), to }]]
    }

    pub(super) fn upload(&self, rest: &[Token]) -> Vec<Reading> {
        let (file, target) =
            split_last(rest, &["to", "as", "in", "into", "with", "using", "via", "through"])
                .unwrap_or((rest, &[]));
        vec![vec![Intent::Upload { file: self.phrase(file), target: self.phrase(target) }]]
    }

    pub(super) fn scroll(&mut self, rest: &[Token]) -> Intent {
        const WAYS: [&str; 6] = ["up", "down", "top", "bottom", "end", "start"];
        let says = |words: &[&str]| rest.iter().any(|token| token.among(words));
        let to_end = says(&WAYS[2..]);
        if let Some((_, target)) = split_first(rest, &["to", "until"]).filter(|_| !to_end) {
            let target = self.phrase(target);
            self.remember(&target);
            return Intent::Find(target);
        }
        let pane: Vec<_> = rest
            .iter()
            .filter(|token| !token.among(&WAYS) && !token.is(Kind::Preposition))
            .cloned()
            .collect();
        let direction = if says(&["up", "top", "start"]) { Direction::Up } else { Direction::Down };
        Intent::Scroll { direction, to_end, pane: self.phrase(&pane) }
    }
}
