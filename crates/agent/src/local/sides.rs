//! Finds a control by where it stands, as in "the icon at the top right".

use surefoot_domain::observation::{ContainerKind, Control};

use super::ground::Offer;
use super::scene::Scene;
use super::score::{Candidate, Purpose};
use crate::language::phrase::{Part, Phrase, Word};

const TOP: [&str; 2] = ["top", "upper"];
const BOTTOM: [&str; 2] = ["bottom", "lower"];
const FILLERS: [&str; 5] = ["left", "right", "corner", "hand", "side"];

impl Scene<'_> {
    /// The one control that fits the rest of `phrase`, in the third of the page that it names.
    pub fn find_by_side<'c>(
        &self,
        phrase: &Phrase,
        purpose: Purpose,
        offers: &[Offer<'c>],
    ) -> Option<Candidate<'c>> {
        let is_among =
            |word: &Word, sides: &[&str]| !word.is_name && sides.contains(&&*word.term.base);
        // "Top" and "bottom" have been read as "first" and "last".
        let counts_as = |sides: &[&str]| {
            phrase.position.as_ref().is_some_and(|(_, term)| sides.contains(&&*term.base))
        };
        let says =
            |sides: &[&str]| counts_as(sides) || phrase.words.iter().any(|it| is_among(it, sides));
        let (left, right, top, bottom) =
            (says(&["left"]), says(&["right"]), says(&TOP), says(&BOTTOM));
        // "On the right" is a place, and "the right arrow" a direction.
        let is_scope = |it: &Word| it.part == Part::Scope && is_among(it, &FILLERS);
        if left == right || !(top || bottom || phrase.words.iter().any(is_scope)) {
            return None;
        }
        let mut rest = phrase.clone();
        rest.words
            .retain(|it| !(is_among(it, &FILLERS) || is_among(it, &TOP) || is_among(it, &BOTTOM)));
        if counts_as(&TOP) || counts_as(&BOTTOM) {
            rest.position = None;
        }

        // A frame's controls are measured from its own corner.
        let is_placed = |it: &Control| self.within(it.container, ContainerKind::Frame).is_none();
        let rects = self.seen.controls.iter().filter(|it| is_placed(it)).map(|it| it.rect);
        let (width, height) = rects.fold((1.0_f32, 1.0_f32), |(width, height), it| {
            (width.max(it.x + it.width), height.max(it.y + it.height))
        });
        let is_in_third = |share: f32, first: bool, last: bool| {
            (!first || share < 1.0 / 3.0) && (!last || share > 2.0 / 3.0)
        };
        let is_there = |it: &Control| {
            is_placed(it)
                && is_in_third((it.rect.x + it.rect.width / 2.0) / width, left, right)
                && is_in_third((it.rect.y + it.rect.height / 2.0) / height, top, bottom)
        };
        // A place alone is no reason to press what has a label of its own.
        let may_be_meant =
            |it: &Control| !rest.is_vague() || it.name.is_empty() && it.caption.is_empty();
        let there: Vec<Offer<'c>> =
            offers.iter().copied().filter(|(it, _)| is_there(it) && may_be_meant(it)).collect();
        self.find_among(&rest, purpose, &there).ok()
    }
}
