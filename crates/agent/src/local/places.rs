//! Where on the page each word of a phrase is found, as seen from one control.

use surefoot_domain::observation::{ContainerKind, Control, Role, TextKind};

use super::controls::ControlExt;
use super::scene::{Scene, Standing, is_record};
use super::weights::WEIGHTS;
use crate::language::lexicon::Kind;
use crate::language::terms::{Term, content, identifier_terms};

/// From the nearest to the farthest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Label,
    Description,
    Hint,
    Record,
    OuterRecord,
    Section,
    Surroundings,
    Page,
    /// In a link to another page, or a notice.
    Elsewhere,
    /// Only in a record that is not the control's.
    OtherRecord,
    Nowhere,
}

impl Place {
    fn weight(self) -> f32 {
        let places = &WEIGHTS.places;
        match self {
            Self::Label => places.label,
            Self::Description => places.description,
            Self::Hint => places.hint,
            Self::Record => places.record,
            Self::OuterRecord => places.outer_record,
            Self::Section => places.section,
            Self::Surroundings => places.surroundings,
            Self::Page => places.page,
            Self::Elsewhere => places.elsewhere,
            Self::OtherRecord | Self::Nowhere => 0.0,
        }
    }

    /// Whether it is a part of the control itself.
    pub fn is_own(self) -> bool {
        self <= Self::Hint
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Sighting {
    /// The nearest place that has the word.
    pub place: Place,
    pub credit: f32,
}

impl Sighting {
    pub const NONE: Self = Self { place: Place::Nowhere, credit: 0.0 };

    fn or(self, place: Place, likeness: f32) -> Self {
        if likeness == 0.0 {
            return self;
        }
        Self { place: self.place.min(place), credit: self.credit.max(place.weight() * likeness) }
    }

    /// Where a word is found from anywhere on the page.
    pub fn on_page(scene: &Scene, term: &Term) -> Self {
        let lines = scene.standings.iter().enumerate().map(|(line, standing)| {
            let place = match standing {
                Standing::Own => Place::Surroundings,
                Standing::Aside => Place::Elsewhere,
                Standing::Listed => Place::OtherRecord,
            };
            (place, term.found_in(scene.line(line)))
        });
        lines.fold(
            Self::NONE
                .or(Place::Page, term.found_in(&scene.page))
                .or(Place::OtherRecord, term.found_in(&scene.attributes)),
            |best, (place, likeness)| best.or(place, likeness),
        )
    }
}

/// The texts that bear on one control, or on one option of it.
pub struct Profile<'s> {
    /// The ways in which it is labelled, as written.
    pub labels: Vec<(&'s str, Vec<Term>)>,
    /// The lines that name its record.
    pub record_lines: Vec<&'s str>,
    /// It stands in a row or a card that has a text of its own.
    pub is_in_record: bool,
    others: Vec<(Place, f32, Vec<Term>)>,
    lines: Vec<(Place, f32, &'s [Term])>,
}

impl<'s> Profile<'s> {
    pub fn new(scene: &'s Scene, control: &'s Control, option: Option<&'s str>) -> Self {
        let mut named = [control.name.as_str(), &control.caption].map(|text| (text, content(text)));
        if control.has_spoken_icon() {
            named.reverse();
        }
        let named = named.into_iter().filter(|_| !control.is_icon_under_heading());
        let mut labels: Vec<_> =
            named.filter(|(text, terms)| !terms.is_empty() && !scene.echoes_step(text)).collect();
        // A label may run on into a hint, as in "Description: you may use Markdown".
        if let Some((name, hint)) =
            control.name.split_once([':', '(']).filter(|_| control.is_field())
            && !content(name).is_empty()
            && hint.split_whitespace().count() > 2
        {
            labels.push((name, content(name)));
        }
        let mut others = vec![
            (Place::Description, 1.0, content(&control.description)),
            (Place::Hint, 1.0, identifier_terms(&control.hints)),
        ];
        let sort = control
            .input_type
            .as_deref()
            .filter(|sort| !["text", "select", "editor"].contains(sort) && control.is_field());
        others[1].2.extend(content(sort.unwrap_or_default()));
        // "Select a payee" says what a list is for, as a placeholder does.
        if let Some(prompt) = control.options.first().filter(|first| first.value.is_empty()) {
            let words = content(&prompt.label).into_iter().filter(|term| !term.is(Kind::Unfilled));
            others.push((Place::Description, 0.9, words.collect()));
        }
        if labels.is_empty() && !others[0].2.is_empty() {
            labels.push((&control.description, others[0].2.clone()));
        }
        if (labels.is_empty() || control.role == Role::Checkbox)
            && let Some(legend) = scene.legend_of(control)
        {
            labels.push((legend, content(legend)));
        }
        others.push((Place::Section, 0.7, scene.destination_words(control)));
        // What has been chosen in a form is part of what its button sends.
        if control.submits && control.form.is_some() {
            let lists = scene
                .usable()
                .filter(|list| list.form == control.form)
                .flat_map(|list| &list.options);
            let chosen = lists.filter(|option| option.selected).flat_map(|it| content(&it.label));
            others.push((Place::Section, 0.7, chosen.collect()));
        }
        let own: Vec<_> = labels.iter().flat_map(|(_, terms)| terms.clone()).collect();
        if let Some(option) = option {
            others.iter_mut().for_each(|(place, ..)| *place = Place::Section);
            others.push((Place::Record, 1.0, own.clone()));
            labels = vec![(option, content(option))];
        } else if control.is_field() {
            others.push((Place::Record, 0.9, content(control.held())));
        }
        let mut profile = Self {
            labels,
            record_lines: Vec::new(),
            is_in_record: false,
            others,
            lines: Vec::new(),
        };
        profile.add_records(scene, control, &own);
        profile.add_sections(scene, control);
        profile
    }

    fn add_records(&mut self, scene: &'s Scene, control: &'s Control, own: &[Term]) {
        let texts = &scene.seen.texts;
        let records = scene.telling_records(control, own);
        self.is_in_record = !records.is_empty()
            && scene.within(control.container, ContainerKind::Navigation).is_none();
        for (depth, (id, record)) in records.iter().enumerate() {
            let place = if depth == 0 { Place::Record } else { Place::OuterRecord };
            self.others.push((place, 0.95, content(scene.held_in(*id))));
            self.others.push((place, 1.0, content(&record.label)));
            for line in scene.span(record) {
                let is_direct = scene
                    .records(texts[line].container)
                    .next()
                    .is_some_and(|(nearest, _)| nearest == *id);
                let is_heading = texts[line].kind == TextKind::Heading;
                let is_body =
                    !record.label.is_empty() && !is_heading && record.kind == ContainerKind::Card;
                if is_direct || depth == 0 {
                    self.lines.push((
                        place,
                        if !is_direct {
                            0.7
                        } else if is_body {
                            0.85
                        } else {
                            1.0
                        },
                        scene.line(line),
                    ));
                    self.record_lines
                        .extend((is_direct && depth == 0).then_some(texts[line].text.as_str()));
                }
            }
            self.record_lines.extend((depth == 0).then(|| scene.held_in(*id)));
        }
        // A menu or a dialog is about whatever opened it.
        if let Some(turn) = scene.revealer(control).filter(|turn| !turn.attempted.edits()) {
            let is_layer = [ContainerKind::Menu, ContainerKind::Dialog]
                .into_iter()
                .any(|kind| scene.within(control.container, kind).is_some());
            if records.is_empty() || is_layer {
                self.others.push((Place::Record, 0.9, content(&turn.record)));
                self.record_lines.push(&turn.record);
                let still_here =
                    turn.attempted.target().and_then(|opener| scene.seen.control(opener));
                let row = still_here.and_then(|opener| {
                    scene.telling_records(opener, &opener.words()).into_iter().next()
                });
                for line in row.into_iter().flat_map(|(_, row)| scene.span(row)) {
                    self.lines.push((Place::Record, 0.9, scene.line(line)));
                    self.record_lines.push(&texts[line].text);
                }
                let opener = turn
                    .control
                    .iter()
                    .flat_map(|opener| content(&format!("{} {}", opener.label(), opener.caption)));
                self.others.push((Place::Section, 1.0, opener.collect()));
            }
        }
        let line = control.line as usize;
        if records.is_empty()
            && let Some(block) = texts.get(line)
        {
            let shown = [&control.name, &control.caption];
            let stands_in_it =
                shown.iter().any(|text| !text.is_empty() && block.text.contains(*text));
            if stands_in_it && scene.tells(line, own) {
                self.lines.push((Place::Record, 0.9, scene.line(line)));
                self.record_lines.push(&block.text);
            } else if let Some(before) =
                line.checked_sub(1).filter(|before| scene.standings[*before] == Standing::Own)
            {
                self.lines.push((Place::Section, 0.8, scene.line(before)));
            }
        }
    }

    fn add_sections(&mut self, scene: &'s Scene, control: &Control) {
        let sections = scene
            .seen
            .ancestry(control.container)
            .filter(|(_, around)| !is_record(around) && around.kind != ContainerKind::Frame);
        let mut nearness = 1.0;
        for (_, section) in sections {
            self.others.push((Place::Section, 0.8 * nearness, content(&section.hints)));
            if !section.label.is_empty() {
                self.others.push((Place::Section, nearness, content(&section.label)));
                nearness *= 0.7;
            }
            if section.kind == ContainerKind::Dialog {
                self.lines.extend(
                    scene.span(section).take(6).map(|line| (Place::Section, 0.9, scene.line(line))),
                );
            }
        }
        // A column's header says what every row is, as "Invoice" does for its numbers.
        if let Some(list) = scene
            .within(control.container, ContainerKind::List)
            .and_then(|list| scene.seen.container(list))
        {
            let texts = &scene.seen.texts;
            let is_term = |line: &usize| texts[*line].kind == TextKind::Term;
            let top = scene.span(list).next().map(|line| texts[line].container);
            let headers = scene
                .span(list)
                .take_while(|line| is_term(line) || Some(texts[*line].container) == top)
                .filter(is_term);
            self.lines.extend(headers.map(|line| (Place::Section, 0.6, scene.line(line))));
        }
        // A legend is nearer than the heading above it.
        let nearest = scene
            .seen
            .ancestry(control.container)
            .find(|(_, it)| !is_record(it) && !it.label.is_empty());
        self.lines.extend(scene.heading_over(control).map(|line| {
            let is_outer = nearest.is_some_and(|(_, it)| {
                (line as u32) < it.first_line && it.label != scene.seen.texts[line].text
            });
            (Place::Section, if is_outer { 0.65 } else { 0.95 }, scene.line(line))
        }));
    }

    /// `on_page` is where the word is found from anywhere.
    pub fn sight(&self, term: &Term, on_page: Sighting) -> Sighting {
        let labels = self.labels.iter().map(|(_, terms)| (Place::Label, 1.0, &terms[..]));
        let others = self.others.iter().map(|(place, scale, terms)| (*place, *scale, &terms[..]));
        let all = labels.chain(others).chain(self.lines.iter().copied());
        all.fold(on_page, |best, (place, scale, terms)| {
            best.or(place, scale * term.found_in(terms))
        })
    }

    /// How well the control itself, and not its place, has the word.
    pub fn sight_own(&self, term: &Term) -> Sighting {
        let labels = self.labels.iter().map(|(_, terms)| (Place::Label, terms));
        // A class name says what a control does only where no label does.
        let speaks = |place: &Place| {
            *place == Place::Description
                || *place == Place::Hint
                    && self.labels.iter().all(|(text, _)| text.chars().count() <= 2)
        };
        let others = self
            .others
            .iter()
            .filter(|(place, ..)| speaks(place))
            .map(|(place, _, terms)| (*place, terms));
        labels.chain(others).fold(Sighting::NONE, |best, (place, terms)| {
            // Past the first word, "new" or "view" is more likely part of a name than a synonym of the verb.
            let likeness = term.found_in(terms);
            let is_loose = place == Place::Label
                && likeness < 0.8
                && term.found_in(&terms[..terms.len().min(1)]) == 0.0
                && terms.len() > 2;
            // "Requests" is a place, and no way to request.
            let is_plural = |only: &Term| only.is_plural() && !only.is(Kind::View);
            let is_place = !term.is_plural() && matches!(&terms[..], [only] if is_plural(only));
            best.or(place, if is_loose || is_place { 0.0 } else { likeness })
        })
    }
}
