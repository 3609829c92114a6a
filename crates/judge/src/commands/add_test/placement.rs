//! Where a new test goes: its group and its name.

use crate::authoring_tools::AuthoringTools;
use crate::cli::args::PlacementArgs;
use crate::course_engine::JobOptions;
use crate::prepared_problem::PreparedProblem;
use judge_course::{Course, Listing, group_of};
use judge_engine::read_program;
use judge_model::authoring::AddedTest;
use judge_model::error::{Error, Result};
use judge_model::names::{is_junk, nearest};
use judge_model::package::PackageFormat;
use judge_model::package::ProblemPackage;
use judge_model::submission::file_name;
use judge_model::text::list;
use judge_model::verdict::Verdict;

#[derive(Default)]
pub struct Placement {
    pub name: Option<String>,
    pub group: Option<String>,
}

impl From<&PlacementArgs> for Placement {
    fn from(args: &PlacementArgs) -> Self {
        Self {
            name: args.name.clone(),
            group: args
                .group
                .clone()
                .or(args.sample.then(|| "sample".to_owned())),
        }
    }
}

pub fn check_writable(problem: &ProblemPackage, placement: &Placement) -> Result<()> {
    if let Some(zip) = &problem.zip {
        return Err(Error::in_file(zip, "a zip is never written to")
            .help("`judge import` turns it into a problem that can be"));
    } else if problem.format != PackageFormat::Native {
        return Err(Error::in_file(
            &problem.dir,
            format!("a package in {} format is never written to", problem.format),
        )
        .help("`judge import` turns it into a problem that can be"));
    }
    let is_plain = |part: &str| {
        !part.is_empty()
            && !is_junk(part)
            && !part.contains(|letter: char| letter.is_control() || letter == '\\')
    };
    let names = placement
        .group
        .iter()
        .map(|group| (group, true))
        .chain(placement.name.iter().map(|name| (name, false)));
    match names.into_iter().find(|(name, may_nest)| {
        !name.split('/').all(is_plain) || (!may_nest && name.contains('/'))
    }) {
        Some((name, _)) => Err(
            Error::input(format!("`{name}` cannot name a test or a group"))
                .help("use letters, digits and hyphens"),
        ),
        None => Ok(()),
    }
}

/// Of several groups, the one whose tests treat the partial solutions as the new test does, so their scores hold.
pub async fn usual_group(
    tools: AuthoringTools<'_>,
    exam: &PreparedProblem,
    catches: &[String],
) -> Result<String> {
    let mut groups: Vec<&str> = tools
        .problem
        .tests
        .iter()
        .filter(|test| !test.sample)
        .map(group_of)
        .collect();
    groups.dedup();
    if groups.len() < 2 {
        return Ok(groups.first().copied().unwrap_or("hidden").to_owned());
    }
    let mut fits = vec![0; groups.len()];
    for solution in tools
        .package
        .solutions
        .iter()
        .filter(|solution| solution.expectation.label == "partial")
    {
        let judgement = tools
            .engine
            .judge(
                exam,
                &read_program(&solution.program)?,
                &JobOptions::default(),
            )
            .await;
        for (group, fitness) in groups.iter().zip(&mut fits) {
            let mut results = tools
                .problem
                .tests
                .iter()
                .zip(&judgement.tests)
                .filter(|(test, _)| group_of(test) == *group);
            *fitness += usize::from(
                results.any(|(_, result)| result.verdict != Verdict::Accepted)
                    == catches.contains(&solution.name),
            );
        }
    }
    let best = groups
        .iter()
        .zip(fits)
        .max_by_key(|(group, fitness)| (*fitness, **group == "hidden"))
        .map_or("", |(group, _)| group);
    tools
        .engine
        .events
        .note(format!("chose the group `{best}`; --group names another"));
    Ok(best.to_owned())
}

pub fn free_name<T>(group: &str, wanted: Option<&str>, known: &[(T, String)]) -> Result<String> {
    let prefix = if group.is_empty() {
        String::new()
    } else {
        format!("{group}/")
    };
    let neighbours = known
        .iter()
        .filter_map(|(_, name)| name.strip_prefix(&prefix))
        .filter(|name| file_name(name) == *name);
    let Some(wanted) = wanted else {
        let number = |name: &str| {
            name.split(|letter: char| !letter.is_ascii_digit())
                .next()?
                .parse::<u32>()
                .ok()
        };
        return Ok(format!(
            "{prefix}{}",
            u64::from(neighbours.filter_map(number).max().unwrap_or(0)) + 1
        ));
    };
    match neighbours
        .into_iter()
        .find(|name| name.eq_ignore_ascii_case(wanted))
    {
        Some(taken) => Err(
            Error::input(format!("there is already a test {prefix}{taken}"))
                .help("choose another --name"),
        ),
        None => Ok(format!("{prefix}{wanted}")),
    }
}

/// Tells of a group that the tests have just started, and of those among them that earn no points.
pub fn review(tools: AuthoringTools<'_>, course: &Course, added: &[AddedTest]) {
    let (before, say) = (tools.problem, &tools.engine.events);
    // Only reading it again shares out the points as grading will.
    let after = match course.read(&Listing {
        id: before.id.clone(),
        dir: tools.package.dir.clone(),
    }) {
        Ok(after) => after.problem,
        Err(error) => return say.warning(error),
    };
    let mut groups: Vec<&str> = before.tests.iter().map(group_of).collect();
    groups.dedup();
    let mut worthless = Vec::new();
    for (index, points) in after.scoring.tests() {
        let (test, group) = (&after.tests[index], group_of(&after.tests[index]));
        if test.sample || added.iter().all(|new| new.name != test.name) {
            continue;
        }
        if !groups.contains(&group) {
            let named = || groups.iter().copied().filter(|name| !name.is_empty());
            match nearest(group, named()) {
                Some(meant) => say.warning(format!("`{group}` is a new group; did you mean `{meant}`? If so, move the test to tests/{meant}"
                )),
                None if named().count() == 0 => say.note(format!("`{group}` is a new group")),
                None => say.note(format!(
                    "`{group}` is a new group, beside {}",
                    list(named(), 8)
                )), }
            groups.push(group);
        }
        worthless.extend((points <= 0.0 && after.max_score() > 0.0).then_some(&test.name));
    }
    if !worthless.is_empty() {
        say.warning(format!(
            "{} {} worth nothing; use a group that has points, or give this one some under [groups] in problem.toml",
            list(&worthless, 4),
            if worthless.len() == 1 { "is" } else { "are" }));
    }
}
