//! TOML as people really type and save it.

use std::path::Path;

use serde::Deserialize;
use surefoot_domain::scenario::Diagnostic;
use surefoot_domain::toml_file::TomlFile;

use crate::files::as_saved;

const CLEAN: &str = "version = 1\nbase_url = \"http://café.test\"\n\njobs = 4\n";

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    version: u32,
    base_url: String,
    jobs: u32,
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Settings, Diagnostic> {
    TomlFile::decode(Path::new("a.toml"), bytes.as_ref())?.read(1)
}

#[test]
fn encodings_line_endings_and_pasted_characters_change_nothing() {
    let pasted = [("“", "”"), ("‘", "’"), ("„", "“"), ("”", "”")]
        .map(|(open, close)| CLEAN.replacen('"', open, 1).replacen('"', close, 1).into_bytes());
    for (index, bytes) in as_saved(CLEAN).iter().chain(&pasted).enumerate() {
        let clean = Settings { version: 1, base_url: "http://café.test".into(), jobs: 4 };
        assert_eq!(read(bytes), Ok(clean), "form {index}");
    }
}

#[test]
fn curly_quotes_inside_a_string_or_a_comment_are_text() {
    for (line, value) in [
        (r#""say “a” and \"b\" ‘c’""#, "say “a” and \"b\" ‘c’"),
        ("'''\n“a”\n'''", "“a”\n"),
        ("“a # b” # it’s ‘so’", "a # b"),
    ] {
        assert_eq!(read(format!("base_url = {line}")).unwrap().base_url, value);
    }
}

#[test]
fn a_mistake_has_its_line_and_its_fix() {
    for (line, fix) in [
        ("base-url = \"x\"", "did you mean `base_url`?"),
        ("Jobs = 1", "did you mean `jobs`?"),
        ("colour = 1", "use one of version, base_url, jobs"),
        ("base_url = http://a.test", "name = \"text\""),
        (r#"base_url = "C:\Users""#, "backslash twice"),
        (r#"base_url = "C:\Program Files""#, "backslash twice"),
        ("version = 2\nnovelty = 1", "update Surefoot"),
    ] {
        let error = read(format!("# “Settings”\r\n\r\n{line}")).unwrap_err();
        assert!(error.location.line == 3 && error.fix.contains(fix), "{error}");
    }
}
