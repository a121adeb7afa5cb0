//! Finds the value that a `read` step describes: in a field, after its label, or under its column.

use std::ops::Range;

use surefoot_domain::observation::{ContainerKind, TextKind};
use surefoot_domain::report::{Fault, FaultKind, NearMiss};

use crate::language::lexicon::Kind;
use crate::language::phrase::{Part, Phrase, Position};
use crate::language::terms::{Term, content, has};
use crate::local::controls::ControlExt;
use crate::local::ground::at;
use crate::local::next::{Context, Halt, Next, OrElse, Outcome};
use crate::local::scene::{Scene, Standing};
use crate::local::score::Purpose;
use crate::plan::{Excerpt, Proposal};

struct Find {
    line: usize,
    range: Range<usize>,
    /// How much of the label is the description.
    fit: f32,
}

pub fn capture(context: &Context, what: &Phrase, into: &str) -> Outcome {
    let scene = context.scene;
    let says = |word: &str| what.terms().iter().any(|term| term.base == word);
    let only_says = |word: &str| {
        says(word)
            && what.words.iter().all(|other| {
                other.is_generic() || [word, "current"].contains(&other.term.base.as_str())
            })
    };
    let in_field = || {
        let found = match scene.find_where(what, Purpose::Field, |control| control.value.is_some())
        {
            Err(Halt::Fault(_)) if what.is_vague() => {
                scene.find_where(what, Purpose::Field, |control| !control.is_blank())
            }
            found => found,
        }?;
        let is_meant = found.is_anchored && found.precision > 0.5 && !found.control.is_blank()
            || what.role.is_some();
        if is_meant {
            Ok(Excerpt::Value(found.control.id))
        } else {
            Err(Halt::absent(what, Purpose::Field))
        }
    };
    let excerpt = if only_says("url") {
        Excerpt::Url
    } else if only_says("title") && says("page") {
        Excerpt::Title
    } else if only_says("heading") {
        let line = scene.own_headings().next().ok_or_else(Halt::inapplicable)?;
        Excerpt::Line(line, 0..scene.seen.texts[line].text.len())
    } else {
        in_field().or_try(|| in_text(scene, what))?
    };
    Ok(Next::Ask(Proposal::Capture { excerpt, into: into.to_owned() }))
}

fn in_text(scene: &Scene, what: &Phrase) -> Result<Excerpt, Halt> {
    let is_layout =
        |term: &Term| term.is(Kind::Layout) || ["value", "text"].contains(&term.base.as_str());
    let has_plain_head = what
        .words
        .iter()
        .any(|word| word.part == Part::Head && !word.is_name && !is_layout(&word.term));
    let is_owner = |word: &&crate::language::phrase::Word| {
        word.part == Part::Scope || word.is_name && has_plain_head
    };
    let owner: Vec<_> = what
        .words
        .iter()
        .filter(is_owner)
        .filter(|word| word.is_needed())
        .map(|word| word.term.clone())
        .collect();
    let label: Vec<_> = what
        .words
        .iter()
        .filter(|word| word.part == Part::Head && !is_owner(word) && !is_layout(&word.term))
        .map(|word| word.term.clone())
        .collect();
    let whole: Vec<_> = label.iter().chain(&owner).cloned().collect();
    let lines = 0..scene.seen.texts.len();
    let within: Vec<_> = lines.clone().filter(|line| belongs_to(scene, *line, &owner)).collect();
    let tries: [&dyn Fn() -> Vec<Find>; 4] = [
        &|| {
            lines
                .clone()
                .filter(|_| !owner.is_empty())
                .filter_map(|line| after_label(scene, line, &whole))
                .filter(|find| find.fit > 0.9)
                .collect()
        },
        &|| within.iter().filter_map(|line| under_column(scene, *line, &label)).collect(),
        &|| within.iter().filter_map(|line| after_label(scene, *line, &label)).collect(),
        &|| {
            within
                .iter()
                .filter(|_| has(&label, Kind::Money))
                .filter_map(|line| amount(scene, *line))
                .collect()
        },
    ];
    let mut finds = tries
        .iter()
        .map(|attempt| attempt())
        .find(|finds| !finds.is_empty())
        .ok_or_else(|| Halt::absent(what, Purpose::Field))?;
    let best = finds.iter().map(|find| find.fit).fold(0.0, f32::max);
    finds.retain(|find| best - find.fit < 0.05);
    let text = |find: &Find| &scene.seen.texts[find.line].text[find.range.clone()];
    if what.position.is_none() && finds.iter().any(|find| text(find) != text(&finds[0])) {
        let mut fault = Fault::new(
            FaultKind::Ambiguous,
            format!("{} texts fit {:?} equally well", finds.len(), what.text),
        )
        .with_help("say whose it is, as in \"the price of Blue Mug\"");
        fault.nearest = finds
            .iter()
            .take(4)
            .map(|find| NearMiss {
                control: format!("the text {:?}", text(find)),
                why_not: "it is no better than the others".to_owned(),
            })
            .collect();
        return Err(fault.into());
    }
    let find =
        at(&finds, what.position.as_ref().map_or(Position::Nth(1), |(position, _)| *position))
            .ok_or_else(Halt::inapplicable)?;
    Ok(Excerpt::Line(find.line, find.range.clone()))
}

/// Whether the line is in the record or the section that `owner` names, or on its page.
fn belongs_to(scene: &Scene, line: usize, owner: &[Term]) -> bool {
    let names = |words: &[Term]| owner.iter().all(|term| term.found_in(words) > 0.0);
    let place = scene.seen.texts[line].container;
    let in_record = scene.records(place).take(2).any(|(id, record)| {
        let own = scene.span(record).filter(|other| {
            scene
                .records(scene.seen.texts[*other].container)
                .next()
                .is_some_and(|(nearest, _)| nearest == id)
        });
        names(&own.flat_map(|other| scene.line(other).to_vec()).collect::<Vec<_>>())
    });
    let is_listed_elsewhere = || scene.standings[line] == Standing::Listed && !names(&scene.page);
    owner.is_empty()
        || in_record
        || scene.seen.ancestry(place).any(|(_, around)| names(&content(&around.label)))
        || !is_listed_elsewhere() && names(&scene.page)
}

/// "Total: 5", "Your order number is A-17.", or a label on a line of its own with the value on the next.
fn after_label(scene: &Scene, line: usize, label: &[Term]) -> Option<Find> {
    let block = &scene.seen.texts[line];
    let text = block.text.as_str();
    let needed: Vec<_> = label
        .iter()
        .filter(|term| !term.is(Kind::Generic) || label.iter().all(|term| term.is(Kind::Generic)))
        .collect();
    let numbered = |term: &Term, words: &[Term]| {
        ["number", "id"].contains(&term.base.as_str())
            && label.iter().any(|other| other.found_in(words) > 0.0)
            && text.contains('#')
    };
    let says = |words: &[Term]| {
        !needed.is_empty()
            && needed.iter().all(|term| term.found_in(words) > 0.0 || numbered(term, words))
    };
    if !says(scene.line(line)) {
        return None;
    }
    let ends = text
        .char_indices()
        .filter(|(_, c)| c.is_whitespace() || *c == ':')
        .map(|(at, _)| at)
        .chain([text.len()]);
    let mut end = ends.into_iter().find(|end| says(&content(&text[..*end])))?;
    end += text[end..]
        .find(':')
        .filter(|colon| {
            text[end..end + colon].split_whitespace().count() <= 2
                && !text[end..end + colon].contains(|c: char| c.is_ascii_digit())
        })
        .unwrap_or(0);
    let said = content(&text[..end]);
    let fit = said.iter().map(|term| term.found_in(label)).sum::<f32>()
        / said.len().max(label.len()) as f32;
    let rest = text[end..].trim_start_matches([':', ' ', '=', '#', '–', '—']);
    let rest =
        ["is ", "was ", "are "].iter().find_map(|verb| rest.strip_prefix(verb)).unwrap_or(rest);
    if rest.is_empty() {
        let next = scene.seen.texts.get(line + 1).filter(|next| {
            !(block.kind == TextKind::Term && next.kind == TextKind::Term)
                && next.kind != TextKind::Heading
        })?;
        return (fit > 0.4).then(|| Find { line: line + 1, range: 0..next.text.len(), fit });
    }
    let start = text.len() - rest.len();
    let is_figure = has(label, Kind::Money)
        || label.iter().any(|term| {
            ["number", "id", "code", "reference", "count"].contains(&term.base.as_str())
        });
    let is_sentence = text.ends_with(['.', '!']);
    let figure = rest
        .split(' ')
        .find(|word| word.contains(|c: char| c.is_ascii_digit()))
        .filter(|_| is_figure && is_sentence);
    let value = figure.unwrap_or_else(|| rest.split(" · ").next().unwrap_or(rest));
    let value = if is_sentence { value.trim_end_matches(['.', '!', ',']) } else { value };
    let start = start + rest.find(value)?;
    let is_introduced = text[end..].starts_with(':')
        || start > end + 1
        || is_figure && value.contains(|c: char| c.is_ascii_digit())
        || fit > 0.9;
    is_introduced.then(|| Find { line, range: start..start + value.len(), fit })
}

fn under_column(scene: &Scene, line: usize, label: &[Term]) -> Option<Find> {
    let texts = &scene.seen.texts;
    let (_, row) = scene.records(texts[line].container).next()?;
    let list = scene.seen.container(scene.within(row.parent, ContainerKind::List)?)?;
    let headers: Vec<_> = scene
        .span(list)
        .skip_while(|header| texts[*header].kind != TextKind::Term)
        .take_while(|header| {
            texts[*header].kind == TextKind::Term && *header < row.first_line as usize
        })
        .collect();
    let header = scene.line(*headers.get(line.checked_sub(row.first_line as usize)?)?);
    // With an empty cell, columns no longer line up.
    let is_aligned = scene.span(row).len().abs_diff(headers.len())
        <= usize::from(scene.span(row).len() > headers.len());
    let is_named = !label.is_empty()
        && label.iter().all(|term| term.found_in(header) > 0.0 || term.is(Kind::Generic))
        && label.iter().any(|term| term.found_in(header) > 0.0);
    (is_aligned && is_named && texts[line].kind != TextKind::Term).then(|| Find {
        line,
        range: 0..texts[line].text.len(),
        fit: 1.0 / header.len() as f32,
    })
}

fn amount(scene: &Scene, line: usize) -> Option<Find> {
    let text = &scene.seen.texts[line].text;
    let word = text.split(' ').find(|word| {
        word.contains(['$', '€', '£', '¥', '₹']) && word.contains(|c: char| c.is_ascii_digit())
    })?;
    let start = text.find(word)?;
    Some(Find { line, range: start..start + word.trim_end_matches(['.', ',']).len(), fit: 1.0 })
}
