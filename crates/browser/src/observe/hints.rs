//! Makes words of a page's identifiers, such as `btn-trash` and `userName`.

/// Pages styled by utility classes give an element dozens, and the telling ones come first.
const MOST_WORDS: usize = 24;

pub(super) fn words(identifiers: &str) -> String {
    let mut words: Vec<String> = Vec::new();
    // A class with a colon or a bracket is a style rule, as in `hover:bg-[#fff]`.
    let names =
        identifiers.split_whitespace().filter(|name| !name.contains("-[") && !is_variant(name));
    for word in names.flat_map(|name| name.split(|c: char| !c.is_alphabetic())).flat_map(humps) {
        let word = word.to_lowercase();
        if (word.chars().count() > 1 || word == "x" || word == "q") && !words.contains(&word) {
            words.push(word);
        }
    }
    words.truncate(MOST_WORDS);
    words.join(" ")
}

fn is_variant(name: &str) -> bool {
    let variants = ["hover", "focus", "active", "disabled", "dark", "sm", "md", "lg", "xl"];
    name.contains(':') && name.split([':', '-']).next().is_some_and(|it| variants.contains(&it))
}

/// Splits before each capital that follows a small letter.
fn humps(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut pairs = rest.chars().zip(rest.char_indices().skip(1));
        let hump = pairs.find(|(before, (_, c))| before.is_lowercase() && c.is_uppercase());
        let word;
        (word, rest) = rest.split_at(hump.map_or(rest.len(), |(_, (at, _))| at));
        Some(word).filter(|word| !word.is_empty())
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn identifiers_become_distinct_words() {
        let identifiers = " b1 userName btn btn-trash hover:text-red user[e_mail] mdi:delete";
        assert_eq!(super::words(identifiers), "user name btn trash mail mdi delete");
    }
}
