//! The ways in which URLs, JSON, scripts and HTML write one character.

/// The bytes that an escape can start with.
pub(super) const ESCAPES: [u8; 3] = *b"%\\&";

/// How often text may have been encoded over again, as a URL inside another URL's query is.
const MAX_LAYERS: usize = 3;
const LONGEST_ENTITY: usize = 32;

/// Reports the length of each start of `text` that spells `wanted`. A space stands for any spacing.
pub(super) fn lengths(wanted: char, text: &str, found: &mut dyn FnMut(usize)) {
    if wanted != ' ' {
        return readings(text, &mut |c, length| {
            if c == wanted {
                found(length);
            }
        });
    }
    let mut end = 0;
    while let Some(length) = space_length(&text[end..]) {
        end += length;
        found(end);
    }
}

fn space_length(text: &str) -> Option<usize> {
    let mut longest = None;
    readings(text, &mut |c, length| {
        if c.is_whitespace() || c == '+' {
            longest = longest.max(Some(length));
        }
    });
    longest
}

/// Reports each character that the start of `text` can be read as, with the bytes it takes.
fn readings(text: &str, found: &mut dyn FnMut(char, usize)) {
    let Some(first) = text.chars().next() else { return };
    found(first, first.len_utf8());
    let decode = match first {
        '%' => percent,
        '\\' => backslash,
        '&' => entity,
        _ => return,
    };
    for (c, length) in (0..MAX_LAYERS).filter_map(|layer| decode(text, layer)) {
        found(c, length);
    }
}

/// `%C3%A9`, or one layer down `%25C3%25A9`.
fn percent(text: &str, layer: usize) -> Option<(char, usize)> {
    let mut bytes = [0; 4];
    let mut rest = text;
    for count in 1..=bytes.len() {
        rest = rest.strip_prefix('%')?;
        rest = (0..layer).try_fold(rest, |rest, _| rest.strip_prefix("25"))?;
        bytes[count - 1] = u8::try_from(hex(rest, 2)?).ok()?;
        rest = &rest[2..];
        if let Ok(decoded) = str::from_utf8(&bytes[..count]) {
            return Some((decoded.chars().next()?, text.len() - rest.len()));
        }
    }
    None
}

/// `\"`, `\n`, `\xe9` or `\u00e9`. Each layer doubles the backslashes.
fn backslash(text: &str, layer: usize) -> Option<(char, usize)> {
    let lead = 1 << layer;
    let rest = slashes(text, lead)?;
    match rest.chars().next()? {
        'n' | 'r' | 't' => Some((' ', lead + 1)),
        'x' => Some((char::from_u32(hex(&rest[1..], 2)?.into())?, lead + 3)),
        'u' => {
            let high = hex(&rest[1..], 4)?;
            let low = slashes(&rest[5..], lead).and_then(|rest| hex(rest.strip_prefix('u')?, 4));
            let c = char::decode_utf16([high].into_iter().chain(low)).next()?.ok()?;
            Some((c, c.len_utf16() * (lead + 5)))
        }
        // The escaped character was itself escaped by each layer above.
        _ => {
            let c = slashes(rest, lead - 1)?.chars().next()?;
            c.is_ascii_punctuation().then_some((c, 2 * lead))
        }
    }
}

fn slashes(text: &str, count: usize) -> Option<&str> {
    (0..count).try_fold(text, |rest, _| rest.strip_prefix('\\'))
}

/// `&lt;`, `&#60;` or `&#x3c;`, or one layer down `&amp;lt;`.
fn entity(text: &str, layer: usize) -> Option<(char, usize)> {
    let rest = (0..layer).try_fold(&text[1..], |rest, _| rest.strip_prefix("amp;"))?;
    let end = rest.bytes().take(LONGEST_ENTITY).position(|byte| byte == b';')? + 1;
    let entity = format!("&{}", &rest[..end]);
    let c = html_escape::decode_html_entities(&entity).parse().ok()?;
    Some((c, text.len() - rest.len() + end))
}

fn hex(text: &str, digits: usize) -> Option<u16> {
    let digits = text.get(..digits).filter(|digits| !digits.starts_with('+'))?;
    u16::from_str_radix(digits, 16).ok()
}
