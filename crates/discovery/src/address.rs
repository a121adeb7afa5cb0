//! Addresses within one app, and what those of one kind of page have in common.

use url::Url;

/// Whether a part of an address looks like the id of a record, as `7`, `mug_12` or a UUID does.
pub fn is_id(part: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let stem = part.trim_end_matches(is_digit);
    let is_numbered = stem.len() < part.len() && stem.ends_with(['-', '_']);
    let digits = part.matches(is_digit).count();
    part.starts_with(is_digit) && part != "2fa" || is_numbered || digits >= 2 && part.len() >= 8
}

/// `path` with a star for each id.
pub fn starred(path: &str) -> String {
    let parts = path.split('/').map(|part| if is_id(part) { "*" } else { part });
    parts.collect::<Vec<_>>().join("/")
}

/// The path, the query and a fragment that is a route. `None` for another origin's URL.
pub fn within(app: &Url, url: &str) -> Option<String> {
    let url = app.join(url).ok().filter(|url| url.origin() == app.origin())?;
    let query = url.query().filter(|query| !query.is_empty()).map(|query| format!("?{query}"));
    let route = url.fragment().filter(|fragment| fragment.starts_with(['/', '!']));
    let route = route.map(|route| format!("#{route}"));
    // Two slashes would make the rest a host.
    let path = url.path().trim_start_matches('/');
    Some(format!("/{path}{}{}", query.unwrap_or_default(), route.unwrap_or_default()))
}

/// What stands before the query, and the query's names and values.
pub fn split(address: &str) -> (&str, Vec<(String, String)>) {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    (path, url::form_urlencoded::parse(query.as_bytes()).into_owned().collect())
}

/// Whether it is the address of one record, which another copy of the app may not have.
pub fn has_id(address: &str) -> bool {
    let (path, query) = split(address);
    path.split('/').any(is_id) || query.iter().any(|(_, value)| is_id(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_told_from_names() {
        let path = "/v2/books/17/mug_3/3f2a9c1e-0b7d-4c55-9d11-aa00bb11cc22/oauth2/edit";
        assert_eq!(starred(path), "/v2/books/*/*/*/oauth2/edit");
    }

    #[test]
    fn an_address_stays_within_the_app() {
        let app = Url::parse("http://a.test/x").unwrap();
        assert_eq!(within(&app, "http://a.test/b?c=1#top").unwrap(), "/b?c=1");
        assert_eq!(within(&app, "http://a.test/#/items").unwrap(), "/#/items");
        assert_eq!(within(&app, "http://a.test//b.test/").unwrap(), "/b.test/");
        assert_eq!(within(&app, "http://a.test:81/"), None);
    }
}
