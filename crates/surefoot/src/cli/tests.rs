//! The help and the manual name only commands and flags that exist.

use std::path::Path;

use clap::{CommandFactory, Parser};
use regex::Regex;

use super::{Cli, examples};

/// The words of a shell line, up to a redirection, a pipe or a comment.
fn words(line: &str) -> Vec<String> {
    let words = shlex::split(line).unwrap_or_else(|| panic!("unbalanced quotes in {line}"));
    words
        .into_iter()
        .take_while(|word| ![">", ">>", "|", "||", "&&", "&"].contains(&&**word))
        .collect()
}

fn assert_accepted(line: &str) {
    match Cli::try_parse_from(words(line)) {
        Err(error) if error.use_stderr() => panic!("{line}\n{error}"),
        _ => {}
    }
}

fn commands(command: &clap::Command) -> Vec<&clap::Command> {
    let shown = command.get_subcommands().filter(|inner| !inner.is_hide_set());
    shown.flat_map(commands).chain([command]).collect()
}

fn manual() -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain([root.join("README.md")]).filter(|path| path.is_file());
    pages.map(|page| std::fs::read_to_string(page).unwrap()).collect()
}

#[test]
fn each_example_of_the_help_is_accepted_and_is_of_its_command() {
    for (command, lines) in examples() {
        for line in lines.lines() {
            assert_accepted(line);
            assert!(words(line).iter().any(|word| word == command), "{line}");
        }
    }
}

#[test]
fn each_command_line_of_the_manual_is_accepted() {
    let manual = manual().replace("\\\n", "");
    let blocks = Regex::new(r"(?s)```(?:sh|yaml)\n(.*?)```").unwrap();
    let call = Regex::new(r"(?m)^\s*(?:- )?(?:run: )?(?:\w+=\S+ )*(surefoot .*)").unwrap();
    let mut count = 0;
    for block in blocks.captures_iter(&manual) {
        for line in call.captures_iter(&block[1]) {
            assert_accepted(&line[1]);
            count += 1;
        }
    }
    assert!(count > 30, "{count}");
}

#[test]
fn the_manual_names_every_command_and_flag() {
    let (manual, cli) = (manual() + include_str!("../commands/sessions/guide.md"), Cli::command());
    let names = commands(&cli).into_iter().flat_map(|command| {
        let flags = command.get_arguments().filter(|it| !it.is_hide_set());
        let flags = flags.filter_map(|it| Some(format!("--{}", it.get_long()?)));
        flags.chain([command.get_name().to_owned()])
    });
    let missing: std::collections::BTreeSet<_> = names.filter(|it| !manual.contains(it)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn every_command_and_argument_is_explained() {
    let (cli, mut bare) = (Cli::command(), Vec::new());
    for command in commands(&cli) {
        let name = command.get_name();
        bare.extend(command.get_about().is_none().then(|| name.to_owned()));
        let arguments = command.get_arguments().filter(|it| it.get_help().is_none());
        bare.extend(arguments.map(|argument| format!("{name} {}", argument.get_id())));
    }
    assert!(bare.is_empty(), "{bare:?}");
}
