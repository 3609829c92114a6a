//! Reads a Polygon package, full or standard.

use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use crate::package::{contain, optional_program, read_optional, unsupported};
use crate::{Listing, PACKAGE_HELPER_TIME};
use judge_model::comparison::{CompareMode, Comparison, LetterCase, Tolerance};
use judge_model::error::{Error, Result};
use judge_model::limits::Limits;
use judge_model::package::{Expectation, ExpectedScore, PackageFormat, ProblemPackage, Solution};
use judge_model::problem::{
    Checker, Convention, GeneratorCall, PartScores, Problem, Program, Test,
};
use judge_model::score::{Combine, Group, Member};
use judge_model::submission::stem;
use judge_model::units::{Size, Time};
use judge_model::verdict::Verdict;

const SETTINGS_FILE: &str = "problem.xml";

pub fn is_problem(dir: &Path) -> bool {
    dir.join(SETTINGS_FILE).exists()
}

fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |found, name| {
        found
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(name))
            .collect()
    })
}

fn one<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).first().copied()
}

/// `testset` is the one that is judged; checkers and validators have their own.
struct Package<'a> {
    dir: &'a Path,
    file: PathBuf,
    root: Node<'a, 'a>,
    testset: Node<'a, 'a>,
    /// Such as `testlib.h`, which every program may use.
    resources: Vec<PathBuf>,
}

pub fn read(listing: &Listing, default_points: f64) -> Result<ProblemPackage> {
    let (dir, file) = (listing.dir.as_path(), listing.dir.join(SETTINGS_FILE));
    let text = read_optional(dir, &file)?.unwrap_or_default();
    let document = Document::parse(&text).map_err(|error| {
        Error::at_line(&file, error.pos().row as usize, error).help("get the package again")
    })?;
    let root = document.root_element();
    let testset = all(root, "judging/testset")
        .into_iter()
        .find(|set| set.attribute("name") == Some("tests"));
    let testset = testset.ok_or_else(|| {
        Error::in_file(&file, "there is no testset called `tests`").help("get the package again")
    })?;
    let listed = all(root, "files/resources/file");
    if listed.iter().any(|resource| {
        all(*resource, "assets/asset")
            .iter()
            .any(|asset| asset.attribute("name") == Some("solution"))
    }) {
        return Err(unsupported(
            &file,
            "a grader that is compiled with the solutions",
        ));
    } else if one(root, "judging")
        .and_then(|judging| judging.attribute("run-count"))
        .is_some_and(|count| count != "1")
    {
        return Err(unsupported(&file, "running a solution twice (run-count)"));
    }
    let resources = listed
        .iter()
        .filter_map(|resource| resource.attribute("path"))
        .chain(["files/testlib.h"])
        .map(|path| dir.join(path));
    let resources = resources
        .filter(|path| contain(dir, path).is_ok())
        .collect();
    Package {
        dir,
        file,
        root,
        testset,
        resources,
    }
    .problem(listing, default_points)
}

impl Package<'_> {
    fn number(&self, text: Option<&str>, what: &str) -> Result<Option<f64>> {
        let parse = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|number| (0.0..1e13).contains(number))
        };
        text.map(|text| {
            parse(text).ok_or_else(|| {
                Error::in_file(&self.file, format!("{what} is \"{text}\"")).help("make it a number")
            })
        })
        .transpose()
    }

    fn setting(&self, name: &str) -> Result<&str> {
        one(self.testset, name)
            .and_then(|node| node.text())
            .ok_or_else(|| {
                Error::in_file(&self.file, format!("<{name}> is missing"))
                    .help("get the package again")
            })
    }

    fn source(&self, owner: Node<'_, '_>) -> Option<(PathBuf, Option<String>)> {
        let source = owner
            .children()
            .find(|child| child.has_tag_name("source"))?;
        let is_python_2 = source
            .attribute("type")
            .is_some_and(|kind| kind == "python.2" || kind.starts_with("python.pypy2"));
        Some((
            self.dir.join(source.attribute("path")?),
            is_python_2.then(|| "python2".to_owned()),
        ))
    }

    fn helper(&self, owner: Node<'_, '_>) -> Result<Program> {
        let (path, language) = self.source(owner).ok_or_else(|| {
            unsupported(
                &self.file,
                format!("a {} without its source", owner.tag_name().name()),
            )
        })?;
        contain(self.dir, &path)?;
        Ok(Program {
            language,
            beside: self.resources.clone(),
            ..Program::at(path)
        })
    }

    fn problem(&self, listing: &Listing, default_points: f64) -> Result<ProblemPackage> {
        let judging = |name| {
            one(self.root, "judging")
                .and_then(|node| node.attribute(name))
                .filter(|value| !value.is_empty())
        };
        let file_name =
            |name| match judging(name).filter(|value| !["stdin", "stdout"].contains(value)) {
                Some(value) if value.contains('/') || value.starts_with('.') => {
                    Err(unsupported(&self.file, format!("the {name} \"{value}\"")))
                }
                value => Ok(value.map(str::to_owned)),
            };
        let as_percent = judging("treat-points-from-checker-as-percent") == Some("true");
        let part_scores = if as_percent {
            PartScores::Percent
        } else {
            PartScores::Points
        };
        let referee = |node| {
            Ok(Checker {
                program: self.helper(node)?,
                convention: Convention::Testlib,
                part_scores,
            })
        };
        let checker = one(self.root, "assets/checker")
            .ok_or_else(|| unsupported(&self.file, "a problem without a checker"))?;
        let interactor = one(self.root, "assets/interactor")
            .map(referee)
            .transpose()?;
        let standard = checker
            .attribute("name")
            .and_then(standard_checker)
            .filter(|_| interactor.is_none());
        let blank_test = Test {
            comparison: standard.unwrap_or_default(),
            ..Test::default()
        };

        let mut warnings = Vec::new();
        let solutions = self.solutions(&mut warnings);
        let validators = all(self.root, "assets/validators/validator")
            .into_iter()
            .filter_map(|node| {
                self.helper(node)
                    .map_err(|error| warnings.push(format!("{}, so it is left out", error.message)))
                    .ok()
            });
        let validators = validators.collect();
        let (tests, scoring) = self.tests(&blank_test, default_points)?;
        let in_english = |nodes: Vec<Node<'_, '_>>, attribute| {
            let chosen = nodes
                .iter()
                .find(|node| node.attribute("language") == Some("english"))
                .or(nodes.first());
            chosen?.attribute(attribute).map(str::to_owned)
        };
        let mut statements = all(self.root, "statements/statement");
        statements.retain(|node| node.attribute("type") == Some("application/x-tex"));
        let limit = |name| {
            self.number(Some(self.setting(name)?), name)
                .map(Option::unwrap_or_default)
        };
        let time = Time::from_seconds(limit("time-limit")? / 1000.0)
            .map_err(|why| Error::in_file(&self.file, why))?;
        Ok(ProblemPackage {
            problem: Problem {
                id: listing.id.clone(),
                title: in_english(all(self.root, "names/name"), "value")
                    .unwrap_or_else(|| listing.id.clone()),
                aliases: self
                    .root
                    .attribute("short-name")
                    .map(str::to_owned)
                    .into_iter()
                    .collect(),
                limits: Limits {
                    time,
                    memory: Size(limit("memory-limit")? as u64),
                    // Polygon states no limit on output.
                    output: Size::mib(256),
                    ..Limits::default()
                },
                input_file: file_name("input-file")?,
                output_file: file_name("output-file")?,
                helper_time: PACKAGE_HELPER_TIME,
                limits_as_written: true,
                checkers: if standard.is_some() {
                    Vec::new()
                } else {
                    vec![referee(checker)?]
                },
                tests,
                scoring,
                interactor,
                ..Problem::default()
            },
            dir: self.dir.to_owned(),
            format: PackageFormat::Polygon,
            statement: in_english(statements, "path")
                .map(|path| self.dir.join(path))
                .filter(|path| contain(self.dir, path).is_ok()),
            reference: solutions
                .iter()
                .find(|solution| solution.expectation.label == "main")
                .map(|main| main.program.clone()),
            blank_test,
            validators,
            solutions,
            warnings,
            ..ProblemPackage::default()
        })
    }

    fn solutions(&self, warnings: &mut Vec<String>) -> Vec<Solution> {
        let mut found = Vec::new();
        for node in all(self.root, "assets/solutions/solution") {
            let (tag, Some((path, language))) =
                (node.attribute("tag").unwrap_or_default(), self.source(node))
            else {
                continue;
            };
            let Some(mut expectation) = expectation(tag) else {
                warnings.extend((tag != "do-not-run").then(|| {
                    format!("{} has the tag `{tag}`, and is not checked", path.display())
                }));
                continue;
            };
            if one(node, "extra-tags/extra-tag").is_some() && !expectation.is_accepted() {
                warnings.push(format!(
                    "the tags that {} has for single groups are not checked",
                    path.display()
                ));
                expectation.permitted = Expectation::ANY_RUN.to_vec();
            }
            if let Some(program) = optional_program(self.dir, &path, warnings) {
                let language = language.or(program.language.clone());
                found.push(Solution {
                    name: format!("{tag}/{}", program.name()),
                    program: Program {
                        language,
                        ..program
                    },
                    expectation,
                });
            }
        }
        found.sort_by_key(|solution| {
            (
                solution.expectation.label != "main",
                !solution.expectation.is_accepted(),
            )
        });
        found
    }

    /// Fills in a pattern such as `tests/%02d.a`.
    fn test_path(&self, pattern: &str, number: usize) -> Result<PathBuf> {
        let text = self.setting(pattern)?;
        let parts = text
            .split_once('%')
            .and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
        let (before, (digits, after)) =
            parts.ok_or_else(|| unsupported(&self.file, format!("the {pattern} \"{text}\"")))?;
        let path = self.dir.join(format!(
            "{before}{number:0width$}{after}",
            width = digits.parse().unwrap_or(0).min(20)
        ));
        if path.symlink_metadata().is_ok() {
            contain(self.dir, &path).map(|()| path)
        } else {
            Ok(path)
        }
    }

    fn generator_call(&self, node: Node<'_, '_>, input: &Path) -> Result<GeneratorCall> {
        let missing = || {
            Error::in_file(input, "this test is missing, and no command generates it")
                .help("download the full package")
        };
        let mut words = node
            .attribute("cmd")
            .ok_or_else(missing)?
            .split_whitespace()
            .map(str::to_owned);
        let name = words.next().ok_or_else(missing)?;
        if node.has_attribute("from-file") {
            return Err(unsupported(
                &self.file,
                "a generator that writes several tests (from-file)",
            )
            .help("download the full package"));
        }
        let is_it = |node: &Node<'_, '_>| {
            self.source(*node)
                .is_some_and(|(path, _)| stem(&path.to_string_lossy()) == stem(&name))
        };
        let generator = all(self.root, "files/executables/executable")
            .into_iter()
            .find(is_it)
            .ok_or_else(missing)?;
        Ok(GeneratorCall {
            generator: self.helper(generator)?,
            args: words.collect(),
        })
    }

    fn tests(&self, blank: &Test, default_points: f64) -> Result<(Vec<Test>, Group)> {
        let (mut tests, mut groups) = (Vec::new(), Vec::<Group>::new());
        for (index, node) in all(self.testset, "tests/test").into_iter().enumerate() {
            let (input, group) = (
                self.test_path("input-path-pattern", index + 1)?,
                node.attribute("group").unwrap_or_default(),
            );
            let points = self
                .number(node.attribute("points"), "a test's points")?
                .unwrap_or(0.0);
            let in_group = ["--group", group].into_iter().filter(|_| !group.is_empty());
            tests.push(Test {
                name: format!(
                    "{group}{}{:02}",
                    if group.is_empty() { "" } else { "/" },
                    index + 1
                ),
                generator_call: (!input.exists())
                    .then(|| self.generator_call(node, &input))
                    .transpose()?,
                answer: Some(self.test_path("answer-path-pattern", index + 1)?),
                sample: node.attribute("sample") == Some("true"),
                validator_args: ["--testset", "tests"]
                    .into_iter()
                    .chain(in_group)
                    .map(str::to_owned)
                    .collect(),
                full_score: Some(points).filter(|&points| points > 0.0),
                input,
                ..blank.clone()
            });
            let position = groups
                .iter()
                .position(|known| known.name == group)
                .unwrap_or(groups.len());
            groups.resize_with(groups.len().max(position + 1), || Group {
                name: group.to_owned(),
                ..Group::default()
            });
            groups[position]
                .members
                .push(Member::Test { index, points });
            groups[position].max += points;
        }
        for node in all(self.testset, "groups/group") {
            let Some(group) = groups
                .iter_mut()
                .find(|group| node.attribute("name") == Some(&group.name))
            else {
                continue;
            };
            group.requires = all(node, "dependencies/dependency")
                .iter()
                .filter_map(|one| one.attribute("group"))
                .map(str::to_owned)
                .collect();
            match node.attribute("points-policy") {
                Some("complete-group") => {
                    let stated = self.number(node.attribute("points"), "a group's points")?;
                    (group.combine, group.max) = (
                        Combine::All,
                        stated.filter(|&points| points > 0.0).unwrap_or(group.max),
                    );
                }
                Some("each-test") | None => {}
                Some(other) => {
                    return Err(unsupported(
                        &self.file,
                        format!("the points-policy `{other}`"),
                    ));
                }
            }
        }
        let total: f64 = groups.iter().map(|group| group.max).sum();
        let (max, combine) = if total > 0.0 {
            (total, Combine::Sum)
        } else {
            (default_points, Combine::All)
        };
        Ok((
            tests,
            Group {
                max,
                combine,
                members: groups.into_iter().map(Member::Group).collect(),
                ..Group::default()
            },
        ))
    }
}

fn expectation(tag: &str) -> Option<Expectation> {
    use Verdict::{MemoryLimit, Partial, TimeLimit, WrongAnswer};
    let failing = |verdicts: &[Verdict]| Some(Expectation::failing_with(tag, verdicts));
    match tag {
        "main" | "accepted" => failing(&[]),
        "wrong-answer" | "presentation-error" => failing(&[WrongAnswer, Partial]),
        "time-limit-exceeded" => failing(&[TimeLimit]),
        "memory-limit-exceeded" => failing(&[MemoryLimit]),
        "time-limit-exceeded-or-memory-limit-exceeded" => failing(&[TimeLimit, MemoryLimit]),
        "time-limit-exceeded-or-accepted" => Some(Expectation {
            required: Vec::new(),
            score: ExpectedScore::Any,
            ..failing(&[TimeLimit])?
        }),
        "rejected" => failing(&Expectation::ANY_RUN[1..]),
        _ => None,
    }
}

/// Answers are in canonical form, so comparing integers as text is what these checkers do.
fn standard_checker(name: &str) -> Option<Comparison> {
    let within = |absolute, relative| Some(Tolerance { absolute, relative });
    let (layout, case, tolerance) = match name.strip_prefix("std::")?.trim_end_matches(".cpp") {
        "wcmp" | "ncmp" | "icmp" | "hcmp" | "caseicmp" | "casencmp" | "casewcmp" => {
            (CompareMode::Tokens, LetterCase::Matters, None)
        }
        "lcmp" => (CompareMode::LineTokens, LetterCase::Matters, None),
        "fcmp" => (CompareMode::ExactLines, LetterCase::Matters, None),
        "uncmp" => (CompareMode::UnorderedTokens, LetterCase::Matters, None),
        "yesno" | "nyesno" => (CompareMode::Tokens, LetterCase::IgnoredInAscii, None),
        "rcmp4" => (CompareMode::Tokens, LetterCase::Matters, within(1e-4, 1e-4)),
        "rcmp6" | "dcmp" => (CompareMode::Tokens, LetterCase::Matters, within(1e-6, 1e-6)),
        "rcmp9" => (CompareMode::Tokens, LetterCase::Matters, within(1e-9, 1e-9)),
        "rcmp" | "acmp" => (
            CompareMode::Tokens,
            LetterCase::Matters,
            within(1.5e-6, 0.0),
        ),
        "rncmp" => (
            CompareMode::Tokens,
            LetterCase::Matters,
            within(1.5e-5, 0.0),
        ),
        _ => return None,
    };
    Some(Comparison {
        layout,
        case,
        tolerance,
        skip_bom: true,
    })
}
