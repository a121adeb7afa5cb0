//! Parts a person's name between the two fields of a form that has none for the whole.

use surefoot_domain::observation::Control;

use crate::language::intent::{Assignment, Intent, Wording};
use crate::language::phrase::{Part, Phrase};
use crate::language::terms::content;
use crate::local::controls::ControlExt;
use crate::local::next::{Context, Next};
use crate::plan::Text;

pub fn split(context: &Context, assignment: &Assignment) -> Option<Next> {
    let Text::Words(words) = &assignment.value.as_ref()?.text else { return None };
    let (given, family) = words.split_once(' ').filter(|(_, family)| !family.contains(' '))?;
    let said = assignment.field.terms_of(Part::Head);
    let is_whole = |bases: &[&str]| matches!(bases, ["name"] | ["full", "name"]);
    if !is_whole(&said.iter().map(|term| &*term.base).collect::<Vec<_>>()) {
        return None;
    }
    let fields = || context.scene.usable().filter(|field| field.is_typed());
    let only = |label: &str| {
        let mut fitting = fields().filter(|it| content(label)[0].found_in(&it.words()) > 0.0);
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let takes_whole =
        |field: &Control| is_whole(&field.words().iter().map(|it| &*it.base).collect::<Vec<_>>());
    let set = |field: &Control, text: &str| {
        let value = Wording { text: Text::Words(text.to_owned()), phrase: Phrase::literal(text) };
        let field = Phrase { pinned: Some(field.id), ..Phrase::plain(field.label()) };
        Intent::Set(Assignment { field, value: Some(value), ..assignment.clone() })
    };
    let parts = vec![set(only("first name")?, given), set(only("last name")?, family)];
    (!fields().any(takes_whole)).then_some(Next::Expand(parts))
}
