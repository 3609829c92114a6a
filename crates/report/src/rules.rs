//! The limits and rules that follow a problem's statement, the same on a terminal and on a web page.

use judge_model::handout::{CheckSummary, Handout, ProblemSummary};
use judge_model::marks::RubricItem;
use judge_model::text::{escape_line, list};

use crate::wording::InWords;

const MOST_GROUPS: usize = 12;
const MOST_FILES: usize = 12;

pub struct LabelledRule {
    pub label: &'static str,
    pub text: String,
}

impl LabelledRule {
    fn new(label: &'static str, text: String) -> Self {
        Self { label, text }
    }
}

pub fn rules_of(handout: &Handout) -> Vec<LabelledRule> {
    let problem = &handout.summary;
    let mut rules = vec![LabelledRule::new("Limits", describe_limits(problem))];
    if !handout.language_limits.is_empty() {
        rules.push(LabelledRule::new("Runtimes", describe_runtimes(handout)));
    }
    if handout.input_file.is_some() || handout.output_file.is_some() {
        rules.push(LabelledRule::new("Files", describe_files(handout)));
    }
    rules.push(LabelledRule::new("Checked", problem.check.clone()));
    if !handout.languages.is_empty() {
        rules.push(LabelledRule::new("Languages", handout.languages.join(", ")));
    }
    if !handout.submit.is_empty() {
        rules.push(LabelledRule::new("Hand in", handout.submit.join(", ")));
    }
    if let Some(entry) = &handout.entry {
        rules.push(LabelledRule::new("Start", format!("in {entry}")));
    }
    if !handout.files.is_empty() {
        let names = list(handout.files.iter().map(escape_line), MOST_FILES);
        rules.push(LabelledRule::new(
            "Given",
            format!("{names}, in the working folder"),
        ));
    }
    if !handout.exit_code.is_zero_alone() {
        rules.push(LabelledRule::new(
            "Exit",
            format!("with {}", handout.exit_code),
        ));
    }
    for (language, flags) in &handout.flags {
        rules.push(LabelledRule::new(
            "Flags",
            escape_line(format!("{} for {language}", flags.0.join(" "))),
        ));
    }
    for check in &handout.checks {
        rules.push(LabelledRule::new("Check", describe_check(check)));
    }
    rules.push(LabelledRule::new("Points", describe_points(problem)));
    for item in &problem.rubric {
        rules.push(LabelledRule::new("Marked", describe_rubric_item(item)));
    }
    rules
}

fn describe_rubric_item(item: &RubricItem) -> String {
    let mut text = format!("{}, worth {} more", item.name, item.max_score);
    if !item.description.is_empty() {
        text += &format!(": {}", item.description);
    }
    escape_line(text)
}

fn describe_check(check: &CheckSummary) -> String {
    let mut text = match check.name {
        "memory" => "no leaks or invalid accesses".to_owned(),
        "warnings" => "no compiler warnings".to_owned(),
        "banned" => format!("no use of {}", escape_line(check.names.join(", "))),
        other => other.to_owned(),
    };
    if check.max_score.0 > 0.0 {
        text += &format!(", worth {}", check.max_score);
    }
    if check.required {
        text += "; required for any points";
    }
    text
}

fn describe_limits(problem: &ProblemSummary) -> String {
    let limits = problem.limits;
    let time = if problem.time_limit_derived {
        "derived CPU time".to_owned()
    } else {
        format!("{} of CPU time", limits.time)
    };
    format!(
        "{time}, {} of memory, {} of output, {} of source",
        limits.memory, limits.output, limits.source
    )
}

fn describe_runtimes(handout: &Handout) -> String {
    let mut runtimes = Vec::new();
    for (language, limits) in &handout.language_limits {
        runtimes.push(format!("{language} {}", limits.in_words()));
    }
    runtimes.join("; ")
}

fn describe_files(handout: &Handout) -> String {
    let input = file_or(handout.input_file.as_deref(), "standard input");
    let output = file_or(handout.output_file.as_deref(), "standard output");
    format!("read from {input}, and write to {output}")
}

fn file_or(file_name: Option<&str>, stream: &str) -> String {
    match file_name {
        Some(name) => format!("the file {}", escape_line(name)),
        None => stream.to_owned(),
    }
}

fn describe_points(problem: &ProblemSummary) -> String {
    if problem.groups.len() < 2 {
        return problem.max_score.to_string();
    }
    let mut groups = Vec::new();
    for group in &problem.groups {
        groups.push(format!("{} {}", escape_line(&group.name), group.max_score));
    }
    format!("{} ({})", problem.max_score, list(groups, MOST_GROUPS))
}
