//! The reference of the commands, from their own help.

use std::fmt::Write;

use anyhow::{Context, Result};
use ccforge::commands::cli::CommandLine;
use clap::{Arg, Command, CommandFactory};

use super::cell;

const OPENING: &str = "# Commands

`ccforge COMMAND` works on the current folder, and `cargo xtask COMMAND` on this repository. Both
take `-C DIR` to name another project. Other paths are relative to the folder that you are in.

A command exits with 0 on success, with 1 for a finding such as a stale file or a failed test, and
with 2 for an error.

";

/// `xtask` has the commands that develop this repository. They win over ccforge's of the same name.
pub fn page(xtask: &Command) -> String {
    let mut ccforge = CommandLine::command();
    ccforge.build();
    let mut text = OPENING.to_owned();
    for command in shown(&ccforge) {
        describe(&mut text, "ccforge", command);
    }
    for command in shown(xtask) {
        let same = ccforge.find_subcommand(command.get_name());
        if same.is_none_or(|same| same.get_about() != command.get_about()) {
            describe(&mut text, "cargo xtask", command);
        }
    }
    text
}

fn shown(program: &Command) -> impl Iterator<Item = &Command> {
    program.get_subcommands().filter(|it| !it.is_hide_set() && it.get_name() != "help")
}

fn describe(text: &mut String, program: &str, command: &Command) {
    let about = command.get_long_about().or(command.get_about()).map(ToString::to_string);
    let about = about.unwrap_or_default();
    let (summary, more) = about.split_once("\n\n").unwrap_or((&about, ""));
    _ = writeln!(text, "## {program} {}\n\n{summary}. {more}", command.get_name());
    text.truncate(text.trim_end().len());
    text.push_str("\n\n");

    let is_own = |it: &&Arg| !it.is_hide_set() && !it.is_global_set() && it.get_id() != "help";
    let arguments: Vec<_> = command.get_arguments().filter(is_own).collect();
    if !arguments.is_empty() {
        text.push_str("| Argument | Meaning |\n|---|---|\n");
        for argument in arguments {
            let (name, meaning) = (cell(&argument.to_string()), cell(&meaning(argument)));
            _ = writeln!(text, "| `{name}` | {meaning} |");
        }
        text.push('\n');
    }
    if let Some(examples) = command.get_after_help() {
        _ = writeln!(text, "```text\n{examples}\n```\n");
    }
}

fn meaning(argument: &Arg) -> String {
    let help = argument.get_long_help().or(argument.get_help()).map(ToString::to_string);
    let mut text = help.unwrap_or_default().trim_end_matches('.').to_owned() + ".";
    if argument.get_action().takes_values() {
        let values = argument.get_possible_values();
        let names: Vec<_> = values.iter().map(|it| format!("`{}`", it.get_name())).collect();
        if !names.is_empty() {
            _ = write!(text, " One of {}.", names.join(", "));
        }
        if let [default] = argument.get_default_values() {
            _ = write!(text, " Defaults to `{}`.", default.display());
        }
    }
    text
}

pub fn lint_rules() -> Result<String> {
    let cli = CommandLine::command();
    let lint = cli.find_subcommand("lint").context("there is no `lint`")?;
    let rule = lint.get_arguments().find(|it| it.get_id() == "rule").context("it has no --rule")?;
    let mut text = String::from(
        "# Rules of lint\n\n`ccforge lint` prints each finding with its remedy, which is often an \
         override to paste. It does not look\ninside JSON strings.\n\n| Rule | Finds |\n|---|---|\n",
    );
    for value in rule.get_possible_values() {
        let help = value.get_help().map(ToString::to_string).unwrap_or_default();
        _ = writeln!(text, "| `{}` | {} |", value.get_name(), cell(&help));
    }
    Ok(text)
}
