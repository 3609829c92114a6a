//! Help, completions and manual pages.

use std::fs;

use crate::support::{Course, assert_contains, repository};

/// The commands that `judge --help` lists, apart from `help` itself.
fn listed_commands(course: &Course) -> Vec<String> {
    let help = course.judge(&["--help"]).exits(0).stdout;
    let (_, after_heading) = help.split_once("Commands:\n").unwrap();
    let (list, _) = after_heading.split_once("\n\n").unwrap();

    let mut commands = Vec::new();
    for line in list.lines() {
        let continues_a_description = line.starts_with("   ");
        if !continues_a_description {
            commands.push(line.split_whitespace().next().unwrap().to_owned());
        }
    }
    assert!(commands.len() > 12, "{help}");
    commands.retain(|command| command != "help");
    commands
}

#[test]
fn every_command_has_an_example() {
    let course = Course::empty();
    for command in listed_commands(&course) {
        let help = course.judge(&[&command, "--help"]).exits(0).stdout;

        let Some((_, examples)) = help.split_once("\nExample") else {
            panic!("no example in\n{help}");
        };
        assert_contains(examples, &format!("judge {command}"));
    }
}

#[test]
fn every_command_is_completed_in_each_shell() {
    let course = Course::empty();

    let bash = course.judge(&["completions", "bash"]).exits(0).stdout;
    let zsh = course.judge(&["completions", "zsh"]).exits(0).stdout;
    let fish = course.judge(&["completions", "fish"]).exits(0).stdout;

    // A bare name would prove nothing, since words such as "run" and "gen" also stand in descriptions and keywords.
    for command in listed_commands(&course) {
        assert_contains(&bash, &format!("judge,{command})"));
        assert_contains(&zsh, &format!("\n'{command}:"));
        assert_contains(&fish, &format!("-a \"{command}\""));
    }
}

#[test]
fn every_command_has_a_manual_page() {
    let course = Course::empty();

    course.judge(&["man", "man"]).exits(0);

    for command in listed_commands(&course) {
        let page = course.read(&format!("man/judge-{command}.1"));
        assert_contains(&page, ".SH SYNOPSIS");
    }
}

#[test]
fn every_command_is_in_the_docs() {
    let docs = fs::read_to_string(repository().join("docs/commands.md")).unwrap();

    for command in listed_commands(&Course::empty()) {
        assert_contains(&docs, &format!("`judge {command}"));
    }
}
