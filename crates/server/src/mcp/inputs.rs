//! From a tool's arguments to the operation that they ask for.

use std::time::Duration;

use surefoot_domain::action::{ClickKind, Direction};
use surefoot_service::sessions::{Get, Input, PageOperation, SessionError, Target, Text, Wait};

use super::Setup;
use super::arguments::{self, Content, Gesture};

const DEFAULT_WAIT: u32 = 10;

pub type Translated = Result<PageOperation, SessionError>;

fn optional(number: Option<u32>, selector: Option<String>) -> Result<Option<Target>, SessionError> {
    if number.is_some() && selector.is_some() {
        return Err(SessionError::usage("give a number or a selector, not both"));
    }
    Ok(number.map(Target::Number).or(selector.map(Target::Selector)))
}

fn needed<T>(value: Option<T>, names: &str) -> Result<T, SessionError> {
    value.ok_or_else(|| SessionError::usage(format!("this needs {names}")))
}

fn control(number: Option<u32>, selector: Option<String>) -> Result<Target, SessionError> {
    needed(optional(number, selector)?, "`number` or `selector`")
}

pub fn navigate(to: String) -> PageOperation {
    PageOperation::Input(match to.as_str() {
        "back" => Input::Back,
        "forward" => Input::Forward,
        "reload" => Input::Reload,
        _ => Input::Navigate { url: to },
    })
}

pub fn click(click: arguments::Click) -> Translated {
    let kind = match click.kind {
        None | Some(arguments::ClickKind::Single) => ClickKind::Single,
        Some(arguments::ClickKind::Double) => ClickKind::Double,
        Some(arguments::ClickKind::Right) => ClickKind::Right,
    };
    Ok(PageOperation::Input(Input::Click { target: control(click.number, click.selector)?, kind }))
}

pub fn input(input: arguments::Input, setup: &Setup) -> Translated {
    let text = match (input.text, input.secret) {
        (Some(text), None) => Text::Plain(text),
        (None, Some(name)) => Text::Secret(setup.secret(&name)?),
        _ => return Err(SessionError::usage("give either `text` or `secret`")),
    };
    Ok(PageOperation::Input(Input::Type { target: control(input.number, input.selector)?, text }))
}

pub fn select(select: arguments::Select) -> Translated {
    let target = control(select.number, select.selector)?;
    Ok(PageOperation::Input(Input::Select { target, options: select.options }))
}

pub fn interact(given: arguments::Interact, setup: &Setup) -> Translated {
    let target = optional(given.number, given.selector)?;
    let control = |target| needed(target, "`number` or `selector`");
    Ok(PageOperation::Input(match given.action {
        Gesture::Press => Input::Keys { target, keys: needed(given.keys, "`keys`")? },
        Gesture::Hover => Input::Hover { target: control(target)? },
        Gesture::ScrollUp => Input::Scroll { pane: target, direction: Direction::Up },
        Gesture::ScrollDown => Input::Scroll { pane: target, direction: Direction::Down },
        Gesture::Drag => {
            let to = needed(optional(given.to, given.to_selector)?, "`to` or `to_selector`")?;
            Input::Drag { from: control(target)?, to }
        }
        Gesture::Upload => {
            let files = given.files.iter().map(|file| setup.upload(file));
            Input::Upload { target: control(target)?, files: files.collect::<Result<_, _>>()? }
        }
        Gesture::AcceptDialog => {
            Input::AnswerDialog { accept: true, text: given.text.map(Text::Plain) }
        }
        Gesture::DismissDialog => Input::AnswerDialog { accept: false, text: None },
        Gesture::SwitchTab => Input::SwitchTab { tab: needed(given.tab, "`tab`")? },
        Gesture::CloseTab => Input::CloseTab { tab: given.tab },
    }))
}

pub fn read(read: arguments::Read, setup: &Setup) -> Translated {
    let target = optional(read.number, read.selector)?;
    Ok(match read.what {
        Content::Markdown => PageOperation::Get(Get::Markdown(target)),
        Content::Text => PageOperation::Get(Get::Text(target)),
        Content::Html => PageOperation::Get(Get::Html(target)),
        Content::Value => PageOperation::Get(Get::Value(needed(target, "`number` or `selector`")?)),
        Content::Title => PageOperation::Get(Get::Title),
        Content::Url => PageOperation::Get(Get::Url),
        Content::Tabs => PageOperation::Tabs,
        Content::Requests => PageOperation::Requests { filter: None, all: false },
        Content::Scenario => PageOperation::Export { name: None, folder: setup.scenarios.clone() },
    })
}

pub fn patience(wait: &arguments::Wait) -> Duration {
    Duration::from_secs(wait.timeout_seconds.unwrap_or(DEFAULT_WAIT).into())
}

pub fn wait(wait: arguments::Wait) -> Translated {
    let timeout = patience(&wait);
    let until = match (wait.text, wait.selector) {
        (None, None) => Wait::Stable,
        (Some(text), None) => Wait::Text(text),
        (None, Some(selector)) => Wait::Selector(selector),
        _ => return Err(SessionError::usage("give `text` or `selector`, not both")),
    };
    Ok(PageOperation::Wait { until, timeout })
}
