//! The globs of request paths and file names.

/// Whether `glob` covers all of `text`. `*` is any run of characters, slashes too, and `\*` a star.
pub fn glob_matches(glob: &str, text: &str) -> bool {
    let mut pieces = pieces(glob).into_iter();
    let Some(rest) = text.strip_prefix(&pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let after = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(&piece)?.1));
    after.is_some_and(|rest| rest.ends_with(&last))
}

pub(super) fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('*', r"\*")
}

/// The literal text around the stars.
fn pieces(glob: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    let mut piece = String::new();
    let mut chars = glob.chars();
    while let Some(c) = chars.next() {
        match c {
            '*' => pieces.push(std::mem::take(&mut piece)),
            '\\' => piece.push(chars.next().unwrap_or(c)),
            _ => piece.push(c),
        }
    }
    pieces.push(piece);
    pieces
}
