//! Checks in words, for a report.

use std::fmt::{self, Display, Formatter};

use super::{After, Check, CheckKind, HttpProbe, Pattern, RequestPattern, Scope, StatusPattern};

/// What must be so for the check to hold. Its `name` is not a part of this.
impl Display for Check {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.kind)?;
        optional(f, " in ", self.scope.as_ref())?;
        match &self.after {
            Some(After::Reload) => f.write_str(" after a reload"),
            Some(After::Open(path)) => write!(f, " after opening {path}"),
            None => Ok(()),
        }
    }
}

impl Display for CheckKind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(Pattern::Contains(text)) => write!(f, "text \"{text}\""),
            Self::NoText(Pattern::Contains(text)) => write!(f, "no text \"{text}\""),
            Self::Text(pattern) => write!(f, "text {pattern}"),
            Self::NoText(pattern) => write!(f, "no text {pattern}"),
            Self::Url(pattern) => write!(f, "a URL {pattern}"),
            Self::Title(pattern) => write!(f, "a title {pattern}"),
            Self::Field { label, equals } => write!(f, "field \"{label}\" equal to \"{equals}\""),
            Self::Count { of, equals } => write!(f, "exactly {equals} of {of}"),
            Self::Request(request) => request.fmt(f),
            Self::Download { name, contains } => {
                f.write_str("a download")?;
                optional(f, " named ", name.as_ref())?;
                optional(f, " containing ", quoted(contains.as_ref()))
            }
            Self::Http(probe) => probe.fmt(f),
            Self::Unchanged(scope) => write!(f, "{scope} unchanged"),
            Self::Judge(sentence) => write!(f, "a model's judgement that \"{sentence}\""),
        }
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Contains(text) => write!(f, "containing \"{text}\""),
            Self::Matches(regex) => write!(f, "matching /{regex}/"),
        }
    }
}

impl Display for Scope {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(text) => write!(f, "row \"{text}\""),
            Self::Region(label) => write!(f, "region \"{label}\""),
            Self::Css(selector) => write!(f, "css \"{selector}\""),
        }
    }
}

impl Display for RequestPattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.times {
            None => f.write_str("a")?,
            Some(0) => f.write_str("no")?,
            Some(times) => write!(f, "exactly {times}")?,
        }
        optional(f, " ", self.method.as_ref())?;
        f.write_str(if self.times > Some(1) { " requests" } else { " request" })?;
        optional(f, " to ", self.path.as_ref())?;
        optional(f, " containing ", quoted(self.body_contains.as_ref()))?;
        optional(f, " answered ", self.status)
    }
}

impl Display for HttpProbe {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "GET {} answered {}", self.url, self.status.unwrap_or(StatusPattern::Class(2)))?;
        optional(f, " containing ", quoted(self.contains.as_ref()))?;
        let json = self.json.as_ref();
        optional(f, " with ", json.map(|json| format!("{} equal to {}", json.pointer, json.equals)))
    }
}

impl Display for StatusPattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(status) => write!(f, "{status}"),
            Self::Class(digit) => write!(f, "{digit}xx"),
        }
    }
}

fn optional(f: &mut Formatter<'_>, lead: &str, part: Option<impl Display>) -> fmt::Result {
    part.map_or(Ok(()), |part| write!(f, "{lead}{part}"))
}

fn quoted(text: Option<&String>) -> Option<String> {
    text.map(|text| format!("\"{text}\""))
}
