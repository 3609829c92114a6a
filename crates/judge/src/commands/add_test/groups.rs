//! Chooses a group for a new test, and tells the teacher if the group that it ended up in looks like a mistake.

use judge_course::{Course, Listing, group_of, group_of_folder};
use judge_model::authoring::AddedTest;
use judge_model::error::{Error, Result};
use judge_model::event::Events;
use judge_model::judgement::Judgement;
use judge_model::names::nearest;
use judge_model::package::ProblemPackage;
use judge_model::problem::{Problem, Test};
use judge_model::text::list;
use judge_model::verdict::Verdict;
use judge_report::wording::InWords;

use super::as_case;
use crate::authoring_tools::AuthoringTools;
use crate::authoring_tools::validation::why_invalid;
use crate::course_engine::{CourseEngine, JobOptions};
use crate::prepared_problem::PreparedProblem;

const DEFAULT_GROUP: &str = "hidden";
const MOST_GROUPS_LISTED: usize = 8;
const MOST_TESTS_LISTED: usize = 4;

/// How well a new test would fit into a group.
struct GroupFit<'a> {
    group: &'a str,
    /// How many partial solutions fail both the group and the new test, or pass both.
    agreeing_solutions: usize,
}

/// The groups that a new test may join: the one that the teacher has named, or else any. There is at least one.
pub fn candidate_groups<'a>(problem: &'a Problem, named: Option<&'a str>) -> Vec<&'a str> {
    if let Some(group) = named {
        return vec![group];
    }
    let groups = groups_without_samples(problem);
    if groups.is_empty() {
        return vec![DEFAULT_GROUP];
    }
    groups
}

/// The test as it would be validated and checked in this folder under `tests/`.
pub fn as_member_of(package: &ProblemPackage, folder: &str, test: &Test) -> Test {
    let blank_test = package
        .blank_tests_of_groups
        .get(group_of_folder(folder))
        .unwrap_or(&package.blank_test);
    Test {
        validator_args: blank_test.validator_args.clone(),
        checker_args: blank_test.checker_args.clone(),
        full_score: blank_test.full_score,
        ..test.clone()
    }
}

/// The candidates under whose arguments the validator accepts the test. Fails if there is none. `label` stands for
/// the input in messages.
pub async fn groups_that_accept<'a>(
    tools: AuthoringTools<'_>,
    candidates: &[&'a str],
    test: &Test,
    label: &str,
) -> Result<Vec<&'a str>> {
    let mut accepting = Vec::new();
    let mut last_refusal = String::new();
    for &group in candidates {
        let member = as_member_of(tools.package, group, test);
        // A test that has arguments need have no input.
        if as_case::is_needed_for(test) && test.input.metadata().is_ok_and(|input| input.len() == 0)
        {
            accepting.push(group);
            continue;
        }
        let Some(reason) = why_invalid(tools, &member).await? else {
            accepting.push(group);
            continue;
        };
        let reason = reason.in_words();
        last_refusal = if member.validator_args == tools.package.blank_test.validator_args {
            format!("the validator rejects {label}: {reason}")
        } else {
            format!("the validator rejects {label} for the group `{group}`: {reason}")
        };
    }
    if accepting.is_empty() {
        return Err(Error::check(last_refusal).help("nothing was added"));
    }
    Ok(accepting)
}

/// Of these groups, takes the one that most partial solutions pass or fail just as they do the new test, so that their
/// scores hold. `caught` names the solutions that fail the new test.
pub async fn choose_group<'a>(
    engine: &CourseEngine,
    prepared: &PreparedProblem,
    groups: &[&'a str],
    caught: &[String],
) -> Result<&'a str> {
    let mut fits = Vec::new();
    for group in groups {
        fits.push(GroupFit {
            group,
            agreeing_solutions: 0,
        });
    }

    for solution in &prepared.package.solutions {
        if solution.expectation.label != "partial" {
            continue;
        }
        let judgement = engine
            .judge_program(prepared, &solution.program, &JobOptions::default())
            .await?;
        let fails_new_test = caught.contains(&solution.name);
        for fit in &mut fits {
            if fails_group(&prepared.problem, &judgement, fit.group) == fails_new_test {
                fit.agreeing_solutions += 1;
            }
        }
    }

    // A tie goes to the default group, or else to the last.
    fits.sort_by_key(|fit| (fit.agreeing_solutions, fit.group == DEFAULT_GROUP));
    let best = fits[fits.len() - 1].group;
    let note = format!("chose the group `{best}`; --group names another");
    engine.events.note(note);
    Ok(best)
}

fn groups_without_samples(problem: &Problem) -> Vec<&str> {
    let mut groups = Vec::new();
    for test in &problem.tests {
        if !test.sample {
            groups.push(group_of(test));
        }
    }
    groups.dedup();
    groups
}

fn fails_group(problem: &Problem, judgement: &Judgement, group: &str) -> bool {
    let mut results = problem.tests.iter().zip(&judgement.tests);
    results.any(|(test, result)| group_of(test) == group && result.verdict != Verdict::Accepted)
}

/// Tells of each group that the added tests have started, and of those among them that earn no points. `before` is
/// the package as it was without them.
pub fn review_groups(
    events: &Events,
    course: &Course,
    before: &ProblemPackage,
    added: &[AddedTest],
) {
    // Only reading the problem again shares out the points as grading will.
    let listing = Listing {
        id: before.problem.id.clone(),
        dir: before.dir.clone(),
    };
    let after = match course.read(&listing) {
        Ok(package) => package.problem,
        Err(error) => {
            events.warning(error);
            return;
        }
    };

    let mut known_groups: Vec<&str> = before.problem.tests.iter().map(group_of).collect();
    known_groups.dedup();
    let mut without_points = Vec::new();
    for (index, points) in after.scoring.tests() {
        let test = &after.tests[index];
        let is_new = added.iter().any(|new| new.name == test.name);
        if test.sample || !is_new {
            continue;
        }
        let group = group_of(test);
        if !known_groups.contains(&group) {
            tell_of_new_group(events, group, &known_groups);
            known_groups.push(group);
        }
        if points <= 0.0 && after.max_score() > 0.0 {
            without_points.push(test.name.as_str());
        }
    }
    warn_of_tests_without_points(events, &without_points);
}

fn tell_of_new_group(events: &Events, group: &str, known_groups: &[&str]) {
    // Tests that lie directly in tests/ are in a group without a name.
    let mut others = known_groups.to_vec();
    others.retain(|name| !name.is_empty());
    if let Some(meant) = nearest(group, others.iter().copied()) {
        events.warning(format!(
            "`{group}` is a new group; did you mean `{meant}`? If so, move the test to tests/{meant}"
        ));
    } else if others.is_empty() {
        events.note(format!("`{group}` is a new group"));
    } else {
        let others = list(others, MOST_GROUPS_LISTED);
        events.note(format!("`{group}` is a new group, beside {others}"));
    }
}

fn warn_of_tests_without_points(events: &Events, names: &[&str]) {
    let verb = match names.len() {
        0 => return,
        1 => "is",
        _ => "are",
    };
    let names = list(names, MOST_TESTS_LISTED);
    events.warning(format!(
        "{names} {verb} worth nothing; use a group that has points, or give this one some under [groups] in problem.toml"
    ));
}
