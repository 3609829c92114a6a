//! Help, completions and manual pages.

use crate::support::Course;

#[test]
fn every_command_has_an_example_a_completion_and_a_manual_page() {
    let course = Course::empty();
    let help = course.judge(&["--help"]).exits(0).stdout;
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap()
        .lines();
    let commands: Vec<&str> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.len() > 12, "{help}");
    let completions =
        ["bash", "zsh", "fish"].map(|shell| course.judge(&["completions", shell]).exits(0).stdout);
    let documented =
        std::fs::read_to_string(crate::support::repository().join("docs/commands.md")).unwrap();
    course.judge(&["man", "man"]).exits(0);
    for command in commands.into_iter().filter(|&command| command != "help") {
        let own = course.judge(&[command, "--help"]).exits(0).stdout;
        assert!(
            own.split("\nExample")
                .nth(1)
                .is_some_and(|examples| examples.contains(&format!("judge {command}"))),
            "{own}"
        );
        assert!(
            completions.iter().all(|script| script.contains(command))
                && documented.contains(&format!("`judge {command}")),
            "{command}"
        );
        assert!(
            course
                .read(&format!("man/judge-{command}.1"))
                .contains(".SH SYNOPSIS")
        );
    }
}
