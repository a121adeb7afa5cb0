//! From a clause to its readings, likeliest first. The page later shows which of them applies.

use std::time::Duration;

use surefoot_domain::action::ClickKind;
use surefoot_domain::values::Values;

use super::clauses::{Clause, MOST_REPEATS, verb_at};
use super::conditions::{Condition, without_condition};
use super::intent::{Companion, Intent, Manner, Reading};
use super::lexicon::{Kind, LEXICON, Verb};
use super::phrase::{Part, Phrase};
use super::statements::{is_labelled, without_alternative};
use super::terms::compound_length;
use super::tokens::{Sentence, Token, members, split_first, split_last, trim};

/// What earlier clauses were about, for "it" and "the renamed book".
#[derive(Debug, Clone, Default)]
pub struct Discourse {
    pub(super) subject: Phrase,
}

#[derive(Debug, Clone, Default)]
pub struct Meaning {
    pub readings: Vec<Reading>,
    /// Its words after the verb, which its moves have to account for.
    pub said: Phrase,
    pub times: usize,
    /// `times` is how many of a thing, which a quantity field can say at once.
    pub is_quantity: bool,
    /// It names a whole task, such as renaming, that is not done until its form is sent.
    pub owes_submit: bool,
    /// It says "without saving".
    pub withholds: bool,
    /// It takes place after the form in hand has been sent.
    pub on_next_page: bool,
    /// It says "if asked", so there may be nothing to do.
    pub is_optional: bool,
    /// From "wait 5 seconds".
    pub pause: Option<Duration>,
}

pub struct Grammar<'a> {
    pub(super) sentence: &'a Sentence,
    pub(super) values: &'a Values,
    pub(super) discourse: &'a mut Discourse,
    pub(super) setting: Phrase,
    pub(super) meaning: Meaning,
}

/// The clause without a closing "without saving", and whether it had one.
fn without_saving(tokens: &[Token]) -> (&[Token], bool) {
    match split_last(tokens, &["without"]) {
        Some((rest, [verb, ..])) if verb.among(&["saving", "submitting", "sending"]) => {
            (trim(rest), true)
        }
        _ => (tokens, false),
    }
}

/// "By 5" says how much a value changes, and not what it becomes.
fn is_relative(tokens: &[Token]) -> bool {
    let is_amount = |it: &Token| {
        LEXICON.number(&it.lower).is_some() || it.text.contains(|c: char| c.is_ascii_digit())
    };
    matches!(split_last(tokens, &["by"]), Some(([_, ..], [amount, ..])) if is_amount(amount))
        && split_first(tokens, &["to"]).is_none()
}

/// "His other unit" is known only as not the one that earlier steps were about.
fn means_another(tokens: &[Token]) -> bool {
    let is_other = |word: &Token| !word.is_name && word.among(&["other"]);
    tokens.windows(2).any(|pair| pair[0].among(&["his", "her", "their"]) && is_other(&pair[1]))
}

/// What follows "don't".
fn refused(tokens: &[Token]) -> Option<&[Token]> {
    match tokens {
        [dont, rest @ ..] if dont.among(&["don't", "don’t", "dont", "never"]) => Some(rest),
        [does, not, rest @ ..] if does.among(&["do"]) && not.among(&["not"]) => Some(rest),
        _ => None,
    }
    .filter(|rest| !rest.is_empty())
}

impl<'a> Grammar<'a> {
    /// A goal states an end and leaves the means unsaid, so a change that it names is also saved.
    pub fn understand(
        sentence: &'a Sentence,
        clause: &Clause,
        values: &'a Values,
        discourse: &'a mut Discourse,
        is_goal: bool,
    ) -> Meaning {
        let says = |words: &[&str]| clause.setting.iter().any(|token| token.among(words));
        let on_next_page =
            says(&["page", "screen", "step", "form"]) && says(&["next", "follows", "following"]);
        let is_place = !on_next_page && !says(&["when", "once", "after", "if"]);
        let setting =
            if is_place { Phrase::parse(sentence, clause.setting) } else { Phrase::default() };
        let meaning = Meaning { times: clause.times, on_next_page, ..Meaning::default() };
        let mut grammar = Self { sentence, values, discourse, setting, meaning };

        let (tokens, withholds) = without_saving(&clause.tokens);
        let takes_prose = verb_at(tokens).is_some_and(|(verb, _)| {
            use Verb::{Add, Call, Create, Fill, Rename, Search, Set, Type};
            [Add, Call, Create, Fill, Rename, Search, Set, Type].contains(&verb)
        });
        let (tokens, condition) = match without_condition(tokens) {
            (_, Some(Condition::Other)) if takes_prose => (tokens, None),
            (tokens, condition) => {
                (tokens, condition.or(without_condition(trim(clause.setting)).1))
            }
        };
        if condition == Some(Condition::Other) || tokens.is_empty() {
            let why = "its condition takes judgement; leave it out, or use a model";
            return Meaning { readings: vec![vec![Intent::Unreadable(why)]], ..grammar.meaning };
        }
        grammar.meaning.is_optional = condition.is_some();
        let (tokens, alternative) = without_alternative(tokens, takes_prose);
        let tokens = &tokens[..];
        let lowers: Vec<_> = tokens.iter().map(|token| token.lower.clone()).collect();
        let first_word = compound_length(&lowers).min(tokens.len());
        // "Name: Ada" and "filter = open" have labels, and no verb.
        let verb = verb_at(tokens).filter(|(verb, length)| {
            let is_listed =
                members(tokens).len() > 1 && members(tokens).into_iter().all(is_labelled);
            let is_noun = tokens.get(*length).is_some_and(|sign| {
                sign.among(&["="])
                    || sign.among(&[":"]) && (*verb == Verb::Call || is_listed && *length == 1)
            });
            *length >= first_word && !is_noun
        });
        let mut readings = match verb {
            _ if let Some(left) = grammar.left_as(tokens, clause.is_contrast) => left,
            _ if !takes_prose && means_another(tokens) => {
                vec![vec![Intent::Unreadable("it doesn't say which the other one is; name it")]]
            }
            _ if let Some(sought) = grammar.sought_until(tokens) => vec![vec![sought]],
            _ if let Some(refused) = refused(tokens) => {
                vec![vec![Intent::Toggle { target: grammar.phrase(refused), on: Some(false) }]]
            }
            Some((verb, length)) => {
                grammar.meaning.owes_submit = is_goal && matches!(verb, Verb::Set | Verb::Mark);
                grammar.read(verb, &tokens[..length], trim(&tokens[length..]))
            }
            // "Go to the issues, then to the milestones".
            None if tokens.len() > 1 && tokens[0].among(&["to"]) && !tokens[1].among(&[":"]) => {
                grammar.open(&tokens[..1], &tokens[1..])
            }
            None => grammar.verbless(tokens, first_word),
        };
        if !alternative.is_empty() {
            let withdrawn = Intent::Withdraw(grammar.phrase(alternative));
            let fills = |reading: &&mut Reading| reading.last().is_some_and(Intent::fills);
            readings.iter_mut().filter(fills).for_each(|it| it.push(withdrawn.clone()));
        }
        // "Find trains" is a button if there is one, though the page also shows those words.
        let may_pass_idly =
            matches!(verb, Some((Verb::Find | Verb::Review | Verb::Expect | Verb::Search, 1)))
                && !tokens.iter().any(Token::is_literal);
        let stand_in = LEXICON.stand_in(&tokens[0].lower);
        readings
            .extend(stand_in.map(|verb| vec![grammar.act_as(verb, grammar.object(&tokens[1..]))]));
        let deed = grammar.deed(tokens);
        // "Open Purchasing, then New order" goes on to a label.
        let is_label = verb.is_none() && tokens[0].is_name;
        let at = if may_pass_idly || is_label || deed.is_some() { 0 } else { readings.len() };
        // A button with the step's own verb is the closer fit.
        let acts = |reading: Option<&Reading>| {
            matches!(reading.map(Vec::as_slice), Some([Intent::Act(_)]))
        };
        let place = usize::from(acts(readings.first()) && acts(deed.as_ref()));
        readings.splice(place..place, deed);
        readings.insert(at, vec![Intent::Labelled(sentence.slice(tokens))]);
        // "More > Delete" has no verb, and in "Set status > Done" it is part of a label.
        if !matches!(verb, Some((Verb::Press | Verb::Open | Verb::Choose | Verb::Type, _)))
            && !tokens.iter().any(Token::is_literal)
        {
            readings.splice(0..0, grammar.menu_path(tokens));
        }
        let owes_submit = grammar.meaning.owes_submit && !withholds;
        let said = grammar.phrase(&tokens[verb.map_or(first_word, |(_, length)| length)..]);
        Meaning { readings, said, owes_submit, withholds, ..grammar.meaning }
    }

    fn read(&mut self, verb: Verb, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let only = |intent| vec![vec![intent]];
        let names_page = self
            .phrase(rest)
            .only(|word| word.is_needed() && !word.term.is(Kind::Everything))
            .is_vague();
        match verb {
            Verb::SignIn => only(self.sign_in(rest)),
            Verb::Expand
                if names_page
                    && rest
                        .iter()
                        .any(|token| token.among(&["all", "sections", "panels", "rows"])) =>
            {
                vec![vec![Intent::Labelled("Expand all".to_owned())], vec![Intent::ExpandAll]]
            }
            Verb::Open | Verb::Expand => self.open(said, rest),
            Verb::Review => {
                let onward =
                    said[0].among(&["review"]).then(|| Intent::Labelled("Review".to_owned()));
                let mut ways = [Intent::Find(self.phrase(rest)), Intent::Open(self.object(rest))];
                if onward.is_none() && !names_page {
                    // A link has the words of the page that it leads to.
                    ways.reverse();
                }
                onward.into_iter().chain(ways).map(|intent| vec![intent]).collect()
            }
            Verb::Find => self.find(said, rest),
            Verb::Search => self.search(said, rest),
            Verb::Press if said[0].among(&["follow"]) && self.phrase(rest).role.is_none() => {
                [self.action(said, rest), self.press(said, rest, ClickKind::Single)].concat()
            }
            Verb::Press => self.press(said, rest, ClickKind::Single),
            Verb::DoubleClick => self.press(said, rest, ClickKind::Double),
            Verb::RightClick => self.press(said, rest, ClickKind::Right),
            Verb::Hover => only(Intent::Hover(self.object(rest))),
            Verb::Focus => only(Intent::Focus(self.object(rest))),
            Verb::Drag => self.drag(rest),
            Verb::Upload => self.upload(rest),
            Verb::Scroll => only(self.scroll(rest)),
            Verb::Type | Verb::Set
                if said[0].among(&["give", "make"])
                    && rest.len() > 1
                    && rest[0].is(Kind::Pronoun)
                    && !rest[0].among(&["this", "that"]) =>
            {
                self.endow(said, rest)
            }
            Verb::Set
                if said[0].among(&["switch"])
                    && rest.last().is_some_and(|state| state.among(&["on", "off"])) =>
            {
                self.turn(said, rest)
            }
            Verb::Set
                if said[0].among(&["raise"])
                    && rest.first().is_some_and(|it| it.among(&["a", "an"])) =>
            {
                self.create(Verb::Create, said, rest)
            }
            Verb::Set if is_relative(rest) => self.change_by(said, rest),
            Verb::Type | Verb::Fill | Verb::Set => {
                let mut readings = match verb {
                    Verb::Type => self.enter(rest),
                    Verb::Fill => self.fill(said, rest),
                    _ => self.set(said, rest),
                };
                self.twice_if_said(rest, &mut readings);
                // "2 adults" is a value and its label, if a form has that label.
                let is_count = |it: &Token| it.text.parse::<u32>().is_ok() && !it.is_literal();
                let is_noun = |it: &Token| !it.is_name && !it.is(Kind::Preposition);
                let counts = matches!(rest, [count, noun, ..] if is_count(count) && is_noun(noun));
                if counts
                    && let Some((_, record)) = split_first(rest, &["for"])
                    && !record.is_empty()
                {
                    readings.insert(0, vec![self.assign(&rest[1..], &rest[..1], Manner::Type)]);
                }
                readings.insert(if counts { 0 } else { readings.len() }, self.values_in(rest));
                readings
            }
            Verb::Clear => self.clear(said, rest),
            Verb::Rename | Verb::Call => self.rename(verb, said, rest),
            Verb::Choose => [self.choose(rest), vec![self.values_in(rest)]].concat(),
            Verb::Check => self.toggle(said, rest, Some(true)),
            Verb::Uncheck => self.toggle(said, rest, Some(false)),
            Verb::Toggle => self.toggle(said, rest, None),
            Verb::Mark => self.mark(said, rest),
            Verb::Filter => self.filter(said, rest),
            Verb::Run => self.run(said, rest),
            Verb::Begin
                if let Some((Verb::Add | Verb::Create, length)) = verb_at(rest)
                    && rest[0].lower.ends_with("ing")
                    && (length > 1 || rest.get(1).is_some_and(|next| next.among(&["a", "an"]))) =>
            {
                self.create(Verb::Begin, said, &rest[length..])
            }
            Verb::Begin
                if rest
                    .first()
                    .is_some_and(|first| !first.is_name && first.lower.ends_with("ing"))
                    && rest.len() > 1 =>
            {
                // "Start archiving X" presses the button, and leaves what follows to the next step.
                let target = self.object(&rest[1..]).with(&self.phrase(&rest[..1]), Part::Verb);
                only(Intent::Press { target, kind: ClickKind::Single })
            }
            Verb::Create => self.create(verb, said, rest),
            Verb::Begin => {
                self.create(verb, said, rest).into_iter().chain(self.begun_deed(rest)).collect()
            }
            Verb::Add => self.add(said, rest),
            Verb::TakeOut => self.take_out(said, rest),
            Verb::Turn => self.turn(said, rest),
            Verb::Submit => self.submit(said, rest),
            Verb::Proceed => {
                let past = rest.iter().any(|token| token.among(&["past", "through", "from"]));
                let stage = if rest.first().is_some_and(|token| token.among(&["past"])) {
                    &rest[1..]
                } else {
                    rest
                };
                only(Intent::Proceed { stage: self.phrase(stage), past })
            }
            Verb::Accept | Verb::Decline | Verb::Answer | Verb::Close => {
                self.answer(verb, said, rest)
            }
            Verb::Back if names_page => only(Intent::Back),
            Verb::Forward if names_page => only(Intent::Forward),
            Verb::Reload if names_page => only(Intent::Reload),
            Verb::Back | Verb::Forward | Verb::Reload => only(self.act(said, rest)),
            Verb::Wait | Verb::Expect => self.expect(verb, said, rest),
            Verb::Copy => self.copy(said, rest),
            Verb::Paste => only(self.paste(rest)),
        }
    }

    pub(super) fn phrase(&self, tokens: &[Token]) -> Phrase {
        Phrase::parse(self.sentence, tokens)
    }

    /// The phrase in its setting, with what "it" or "the renamed book" stands for.
    pub(super) fn object(&self, tokens: &[Token]) -> Phrase {
        let mut phrase = self.phrase(tokens);
        let subject = &self.discourse.subject;
        let known = subject.terms();
        let refers_back = !subject.words.is_empty()
            && phrase.position.is_none()
            && !tokens.iter().take(3).any(|token| token.among(&["list", "table"]))
            && !phrase.words.iter().any(|word| {
                word.term.is_plural()
                    && word.term.found_in(&known) == 0.0
                    && !word.term.is(Kind::Edit)
                    && !word.term.is(Kind::View)
            })
            && phrase.words.iter().all(|word| {
                let is_known = word.term.is(Kind::Earlier) || word.term.found_in(&known) > 0.0;
                !word.is_name && (is_known || !word.is_needed() || phrase.has(Kind::Earlier))
            });
        if refers_back {
            phrase.words.iter_mut().for_each(|word| word.part = Part::Gloss);
            phrase = phrase.with(subject, Part::Implied);
        }
        phrase.with(&self.setting, Part::Scope)
    }

    pub(super) fn remember(&mut self, phrase: &Phrase) {
        let is_own = |part| matches!(part, Part::Head | Part::Scope);
        if phrase.words.iter().any(|word| word.is_needed() && is_own(word.part)) {
            self.discourse.subject = phrase.only(|word| is_own(word.part));
        }
    }

    /// The verb `said`, done to the object `rest`.
    pub(super) fn act(&self, said: &[Token], rest: &[Token]) -> Intent {
        self.act_as(&self.sentence.slice(said), self.object(rest))
    }

    pub(super) fn act_as(&self, verb: &str, object: Phrase) -> Intent {
        let text = format!("{verb} {}", object.text).trim().to_owned();
        Intent::Act(Phrase { text, ..object.with(&Phrase::plain(verb), Part::Verb) })
    }

    fn run(&self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let then_apply = |intent| vec![intent, Intent::Apply(Companion::Run)];
        let mut readings =
            vec![vec![self.act(said, rest)], then_apply(self.assign(&[], rest, Manner::Choose))];
        if rest.iter().any(|token| token.among(&["action", "command", "operation"])) {
            readings.reverse();
        }
        if rest.last().is_some_and(|token| token.is_name) {
            readings.insert(0, then_apply(self.labelled_value(rest)));
        }
        readings
    }

    /// A page with a button for it does the arithmetic itself.
    fn change_by(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        let why = "it takes arithmetic; give the new value, or use a model";
        let mut readings = vec![vec![Intent::Unreadable(why)]];
        if let Some((field, [amount])) = split_last(rest, &["by"])
            && let Some(count @ 1..=MOST_REPEATS) = LEXICON.number(&amount.lower)
        {
            self.meaning.times = count;
            readings.insert(0, vec![self.act(said, field)]);
        }
        readings
    }

    /// "Turn the volume up to 7", "turn alerts off".
    fn turn(&mut self, said: &[Token], rest: &[Token]) -> Vec<Reading> {
        match split_last(rest, &["to"]) {
            Some((field, value)) => {
                let field: Vec<_> =
                    field.iter().filter(|token| !token.among(&["up", "down"])).cloned().collect();
                vec![vec![self.assign(&field, value, Manner::Either)]]
            }
            None => self.toggle(said, rest, None),
        }
    }
}
