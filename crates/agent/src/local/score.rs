//! How well one control answers to a phrase, and the reasons that rule it out whatever its score.

use super::objections::Objection;
use surefoot_domain::observation::{ContainerKind, Control, Role};
use surefoot_domain::text::comparable;

use super::controls::ControlExt;
use super::places::{Place, Profile, Sighting};
use super::prices::CURRENCY_SIGNS;
use super::scene::Scene;
use super::weights::{Features, WEIGHTS};
use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase, Word};
use crate::language::terms::{Term, content, has};

/// What the control is wanted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The step names it, so it may do anything.
    Press,
    /// To show something, changing nothing.
    Open,
    /// To do what the phrase's verb says to a record.
    Act,
    Field,
    Toggle,
    /// To be picked as a value.
    Choice,
}

#[derive(Debug, Clone)]
pub struct Candidate<'a> {
    pub control: &'a Control,
    /// Which option, for a `<select>`.
    pub option: Option<usize>,
    pub score: f32,
    pub features: Features,
    /// The share of the phrase that it accounts for.
    pub recall: f32,
    /// The share of its label that the phrase accounts for.
    pub precision: f32,
    /// Some word of the phrase is in the control itself.
    pub is_anchored: bool,
    /// It has the words that say what is sought, and not only those that say where.
    pub has_head: bool,
    pub objection: Option<Objection>,
}

pub struct Scorer<'s, 'a> {
    pub(super) scene: &'s Scene<'a>,
    pub(super) phrase: &'s Phrase,
    pub(super) purpose: Purpose,
    pub(super) terms: Vec<Term>,
    on_page: Vec<Sighting>,
}

impl<'s, 'a> Scorer<'s, 'a> {
    pub fn new(scene: &'s Scene<'a>, phrase: &'s Phrase, purpose: Purpose) -> Self {
        let terms = phrase.terms();
        let on_page = terms.iter().map(|term| Sighting::on_page(scene, term)).collect();
        Self { scene, phrase, purpose, terms, on_page }
    }

    /// `None` when it is the wrong sort of control.
    pub fn score<'c>(&self, control: &'c Control, option: Option<usize>) -> Option<Candidate<'c>> {
        let fit = if option.is_some() { 1.0 } else { self.role_fit(control)? };
        let profile = Profile::new(
            self.scene,
            control,
            option.map(|index| control.options[index].label.as_str()),
        );
        let words = &self.phrase.words;
        let sight = |(word, on_page): (&Word, &Sighting)| match word.part {
            Part::Verb => profile.sight_own(&word.term),
            _ => profile.sight(&word.term, *on_page),
        };
        let sightings: Vec<_> = words.iter().zip(&self.on_page).map(sight).collect();
        let found = || words.iter().zip(&sightings);
        let total: f32 = words.iter().map(weight).sum();
        let recall = found().map(|(word, sighting)| weight(word) * sighting.credit).sum::<f32>()
            / total.max(f32::EPSILON);
        let precision =
            profile.labels.iter().map(|(_, label)| self.share_explained(label)).fold(0.0, f32::max);
        let names_record = found()
            .any(|(word, sighting)| is_identifying(word) && sighting.place <= Place::OuterRecord);
        // A name is what the page shows, so a class name is no match for it where there is a label.
        let is_unseen = |word: &Word, place| {
            (word.is_name || control.role == Role::Clickable)
                && place == Place::Hint
                && control.is_pressable()
                && profile.labels.iter().any(|(text, _)| text.chars().count() > 2)
        };
        let is_anchored = found().any(|(word, sighting)| {
            sighting.place.is_own()
                && self.anchors(word, sighting.place)
                && !is_unseen(word, sighting.place)
        });

        let mut heads = found().filter(|(word, _)| word.part == Part::Head && word.is_needed());
        let has_head = heads.any(|(_, sighting)| sighting.place == Place::Label);
        let written =
            self.phrase.names.iter().chain([&self.phrase.text]).map(|name| comparable(name));
        let labels: Vec<_> = profile
            .labels
            .iter()
            .map(|(text, _)| comparable(text.trim_end_matches([':', '*', ' '])))
            .collect();
        let exactness = written.flat_map(|name| {
            labels.iter().map(move |label| {
                (is(label.to_lowercase() == name.to_lowercase()), is(*label == name))
            })
        });
        let (exact, exact_case) = exactness
            .fold((0.0_f32, 0.0_f32), |best, next| (best.0.max(next.0), best.1.max(next.1)));
        let says_all = |terms: &[Term]| has(terms, Kind::Everything);
        let features = Features {
            recall,
            precision,
            exact,
            exact_case,
            record_precision: self.record_precision(&profile),
            role_fit: fit,
            unnamed_record: is(self.purpose != Purpose::Field
                && profile.is_in_record
                && !names_record
                && words.iter().any(is_identifying)),
            everything: is(says_all(&control.words()) && !says_all(&self.terms)),
            disabled: is(control.disabled || control.read_only && control.role == Role::Textbox),
            ..self.context(control)
        };
        let score = self.scene.grounding.weights.dot(&features);
        let objection = self.objection(control, &profile, &sightings, is_anchored, names_record);
        Some(Candidate {
            control,
            option,
            score,
            features,
            recall,
            precision,
            is_anchored,
            has_head,
            objection,
        })
    }

    /// Whether finding `word` in a control's own `place` ties the phrase to that control.
    fn anchors(&self, word: &Word, place: Place) -> bool {
        let is_filler = !word.is_name && word.term.is(Kind::Layout)
            || word.part == Part::Implied && !self.phrase.is_vague();
        let is_role =
            word.part == Part::Gloss && self.phrase.role.is_some_and(|role| word.term.is(role));
        let is_pointed = matches!(word.part, Part::Head | Part::Verb) && word.is_needed();
        let has_head =
            self.phrase.words.iter().any(|word| word.part == Part::Head && word.is_needed());
        let is_aside = has_head
            && !is_pointed
            && self.purpose != Purpose::Open
            && (word.part != Part::Gloss || self.purpose == Purpose::Field);
        !(is_filler && self.phrase.words.len() > 1 || is_role && place != Place::Label || is_aside)
    }

    /// The features that come of its surroundings and of the last moves.
    fn context(&self, control: &Control) -> Features {
        let scene = self.scene;
        let is_in = |kind| is(scene.within(control.container, kind).is_some());
        // Only unfinished work pulls: a form that has been sent says nothing of what comes next.
        let has_just_typed = scene.history.last().is_some_and(|turn| turn.attempted.edits());
        let query = scene.last_field.filter(|_| has_just_typed && control.submits);
        let field = scene.unsent_field().or(query).filter(|_| self.purpose != Purpose::Open);
        Features {
            in_dialog: is_in(ContainerKind::Dialog).max(is(control.role == Role::Menuitem
                && control.has_popup
                && scene.is_new(control))),
            in_navigation: is_in(ContainerKind::Navigation),
            newly_shown: is(scene.is_new(control)),
            same_form: is(
                field.is_some_and(|field| field.form.is_some() && field.form == control.form)
            ),
            near_last_field: field
                .filter(|_| control.is_pressable())
                .map_or(0.0, |field| scene.closeness(field, control)),
            ..Features::default()
        }
    }

    pub(super) fn role_fit(&self, control: &Control) -> Option<f32> {
        use Role::{Button, Clickable, Combobox, Link, Listbox, Menuitem, Slider, Tab, Treeitem};
        let role = control.role;
        let fit = match self.purpose {
            // A field is clicked only where the step uses its own word.
            Purpose::Press
                if control.is_field()
                    && self.phrase.role.is_none()
                    && !self.has_word_of(control) =>
            {
                return None;
            }
            Purpose::Press if control.is_field() => 0.1,
            Purpose::Press if role == Clickable || control.is_toggle() && role != Button => 0.45,
            Purpose::Press => {
                if role == Button {
                    0.8
                } else {
                    0.7
                }
            }
            Purpose::Open => match role {
                Link | Tab | Treeitem => 0.9,
                Menuitem | Button | Role::Option => 0.65,
                Clickable => 0.45,
                // The segments of a view switcher.
                Role::Radio
                    if self.phrase.has(Kind::Layout) || self.phrase.role == Some(Kind::TabWord) =>
                {
                    0.4
                }
                Combobox if !control.is_typed() && control.options.is_empty() => 0.2,
                _ => return None,
            },
            Purpose::Act => match role {
                Button | Menuitem => 0.9,
                Link if control.selected && control.href.as_ref() == Some(&self.scene.seen.url) => {
                    0.2
                }
                Link | Role::Option => 0.65,
                Clickable => 0.45,
                _ => return None,
            },
            Purpose::Field if control.is_multiline() && has(&self.terms, Kind::Prose) => 1.3,
            // The frame around a field of tags.
            Purpose::Field
                if role == Listbox
                    && control.options.is_empty()
                    && self.scene.has_twin(control) =>
            {
                0.1
            }
            Purpose::Field if role == Combobox && control.input_type.is_none() => 0.85,
            Purpose::Field if control.is_field() => {
                if control.is_search() && !has(&self.terms, Kind::Search) { 0.3 } else { 0.9 }
            }
            Purpose::Field if control.has_popup && role == Button => 0.3,
            // An entry of a menu that has just been opened.
            Purpose::Field
                if control.has_popup && role == Menuitem && self.scene.is_new(control) =>
            {
                1.3
            }
            Purpose::Toggle if self.scene.selects_row(control) => 1.15,
            Purpose::Toggle if control.is_toggle() => 0.9,
            Purpose::Choice if control.is_toggle() || role == Role::Option => 1.0,
            Purpose::Choice if control.is_pressable() => {
                if matches!(role, Menuitem | Tab) {
                    0.6
                } else if role == Clickable {
                    0.2
                } else {
                    0.4
                }
            }
            _ => return None,
        };
        let is_asked = match self.phrase.role {
            Some(Kind::ButtonWord) => role == Button,
            Some(Kind::LinkWord) => role == Link,
            Some(Kind::FieldWord) => control.is_typed(),
            _ if role == Role::Switch && self.terms.iter().any(|term| term.base == "switch") => {
                true
            }
            Some(Kind::CheckboxWord) => control.is_toggle(),
            Some(Kind::ListWord) => matches!(role, Combobox | Listbox),
            Some(Kind::TabWord) => role == Tab,
            Some(Kind::OptionWord) => {
                matches!(role, Role::Option | Menuitem | Role::Radio) || control.has_popup
            }
            Some(Kind::SliderWord) => role == Slider,
            _ => false,
        };
        Some(if is_asked { 1.4 } else { fit })
    }

    fn has_word_of(&self, field: &Control) -> bool {
        let own = content(&format!("{} {} {}", field.label(), field.description, field.held()));
        self.terms.iter().any(|term| term.found_in(&own) > 0.8)
    }

    fn share_explained(&self, label: &[Term]) -> f32 {
        // "Create" accounts for one word of "Create and add another", not two.
        let is_spent = |said: &Term| label.iter().any(|other| other.base == said.base);
        let explained = |term: &Term| {
            let likeness = term.found_in(&self.terms);
            let mut alike = self.terms.iter().filter(|said| said.likeness(term) > 0.0);
            let own = if likeness < 0.8 && alike.all(is_spent) { 0.0 } else { likeness };
            own.max(if term.is(Kind::Generic) { 0.5 } else { 0.0 })
        };
        let is_touched = label.iter().any(|term| term.found_in(&self.terms) > 0.0);
        if is_touched { label.iter().map(explained).sum::<f32>() / label.len() as f32 } else { 0.0 }
    }

    /// How nearly some text of its record, or its own label, is just the name given.
    fn record_precision(&self, profile: &Profile) -> f32 {
        let identifying: Vec<_> = self
            .phrase
            .words
            .iter()
            .filter(|word| is_identifying(word) && (word.is_name || self.phrase.names.is_empty()))
            .map(|word| &word.term)
            .collect();
        let labels = || profile.labels.iter().flat_map(|(_, terms)| terms);
        let share = |text: &str| {
            let unpriced: Vec<_> =
                text.split(' ').filter(|word| !word.contains(CURRENCY_SIGNS)).collect();
            let mut terms = content(text);
            let kept = content(&unpriced.join(" "));
            terms.retain(|term| kept.contains(term) || self.terms.contains(term));
            terms.retain(|term| {
                term.found_in(&self.terms) > 0.0
                    || !(term.is(Kind::Commits) || term.is(Kind::Edit))
                    || !labels().any(|own| own == term)
            });
            let covered = identifying.iter().filter(|term| term.found_in(&terms) > 0.0).count();
            self.share_explained(&terms) * covered as f32 / identifying.len().max(1) as f32
        };
        profile
            .record_lines
            .iter()
            .chain(profile.labels.iter().map(|(text, _)| text))
            // "Dock (old)" is nearer to "Dock" than "Dock annex" is, but it is not that name.
            .map(|text| {
                text.split(['(', ')', '·', '|', '—'])
                    .map(|part| 0.7 * share(part))
                    .fold(share(text), f32::max)
            })
            .fold(0.0, f32::max)
    }
}

fn is(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

fn weight(word: &Word) -> f32 {
    match word.part {
        _ if word.is_needed() => 1.0,
        Part::Implied => WEIGHTS.words.implied,
        _ => WEIGHTS.words.optional,
    }
}

/// Whether it may say which record is meant.
fn is_identifying(word: &Word) -> bool {
    word.part == Part::Implied || word.is_needed() && word.part != Part::Verb
}
