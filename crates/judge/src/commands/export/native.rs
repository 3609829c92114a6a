//! Writes any problem in the native format, up to its solutions.

use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::flatten::{Flat, Flattened, SAMPLE, flatten};
use super::programs::{copy_whole, name_of, private_programs, telling_name, used_neighbours};
use super::tree::Tree;
use super::{has_referee, inexpressible, naming, refuse_test_extras, shared, statement};
use crate::course_engine::CourseEngine;
use judge_model::comparison::{Comparison, LetterCase};
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_model::problem::TestFileMode;
use judge_model::problem::{Checker, Convention, PartScores, Program, Test};
use judge_model::submission::{extension, stem};

const FORMAT: &str = "the native format";
pub const ROLES: [&str; 4] = ["checker", "interactor", "validator", "generator"];

/// All that judging needs, and no more.
pub struct Native {
    pub tree: Tree,
    pub settings: DocumentMut,
    pub comparison: Comparison,
    /// Notes on how a score may differ from the original's.
    pub differences: Vec<String>,
    groups: Vec<(String, Flat)>,
}

pub fn number(amount: f64) -> Item {
    if amount.fract() == 0.0 && amount.abs() < 1e15 {
        value(amount as i64)
    } else {
        value(amount)
    }
}

fn words(words: &[String]) -> Item {
    value(Array::from_iter(words))
}

pub fn section<'a>(settings: &'a mut DocumentMut, kind: &str, name: &str) -> &'a mut Item {
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    settings.entry(kind).or_insert(Item::Table(implicit))[name].or_insert(toml_edit::table())
}

impl Native {
    /// `for_students` keeps the problem's other programs out, even if a checker uses them.
    pub fn new(
        engine: &CourseEngine,
        package: &ProblemPackage,
        for_students: bool,
    ) -> Result<Self> {
        refuse_test_extras(package, FORMAT)?;
        let comparison = match !has_referee(package) && !package.problem.tests.is_empty() {
            true => shared(package.problem.tests.iter().map(|test| test.comparison)).ok_or_else(
                || inexpressible(package, FORMAT, "tests that are compared in different ways"),
            )?,
            false => package.blank_test.comparison,
        };
        let flat = flatten(package);
        let mut native = Self {
            tree: Tree::default(),
            settings: DocumentMut::new(),
            comparison,
            groups: named_groups(&flat),
            differences: flat.differences.clone(),
        };
        native.add_rules(package);
        native.add_referees(engine, package, for_students)?;
        native.add_tests(package, &flat)?;
        if has_referee(package)
            && !native.add_arguments(package, "checker-args", |test| &test.checker_args)
        {
            return Err(inexpressible(
                package,
                FORMAT,
                "checker arguments that differ within a group",
            ));
        }
        for (language, folder) in &package.problem.included {
            native
                .tree
                .copy(&format!("include/{language}"), folder, &package.dir)?;
        }
        Ok(native)
    }

    /// With its `problem.toml`.
    pub fn finished(&self) -> Tree {
        let mut tree = self.tree.clone();
        tree.add("problem.toml", self.settings.to_string());
        tree
    }

    pub fn add_statement(&mut self, statement: &statement::Statement, notes: &mut Vec<String>) {
        notes.extend(statement.notes(|name| self.tree.has(name)));
        statement
            .files
            .iter()
            .for_each(|(name, bytes)| self.tree.add(name, bytes.clone()));
        statement
            .markdown
            .iter()
            .for_each(|markdown| self.tree.add("statement.md", markdown.as_str()));
    }

    /// Defaults are written too, since the course around it may have others.
    fn add_rules(&mut self, package: &ProblemPackage) {
        let (settings, limits, comparison) =
            (&mut self.settings, package.problem.limits, self.comparison);
        settings["title"] = value(&package.problem.title);
        if !package.problem.aliases.is_empty() {
            settings["aliases"] = words(&package.problem.aliases);
        }
        settings["time-limit"] = value(limits.time.to_string());
        settings["memory-limit"] = value(limits.memory.to_string());
        settings["output-limit"] = value(limits.output.to_string());
        settings["source-limit"] = value(limits.source.to_string());
        settings["helper-time-limit"] = value(package.problem.helper_time.to_string());
        settings["allowances"] = value(!package.problem.limits_as_written);
        settings["points"] = number(package.problem.max_score());
        settings["raw-tests"] = value(package.problem.test_file_mode == TestFileMode::Raw);
        settings["compare"] = value(comparison.layout.name());
        settings["ignore-case"] = value(comparison.case == LetterCase::Ignored);
        for (key, is_set) in [
            (
                "ignore-ascii-case",
                comparison.case == LetterCase::IgnoredInAscii,
            ),
            ("skip-bom", comparison.skip_bom),
        ] {
            if is_set {
                settings[key] = value(true);
            }
        }
        if let Some(tolerance) = comparison.tolerance {
            settings["absolute-tolerance"] = value(tolerance.absolute);
            settings["relative-tolerance"] = value(tolerance.relative);
        }
        for (key, name) in [
            ("input-file", &package.problem.input_file),
            ("output-file", &package.problem.output_file),
        ] {
            name.iter().for_each(|name| settings[key] = value(name));
        }
    }

    fn add_referees(
        &mut self,
        engine: &CourseEngine,
        package: &ProblemPackage,
        for_students: bool,
    ) -> Result<()> {
        if package.problem.checkers.len() > 1 {
            return Err(inexpressible(
                package,
                FORMAT,
                "several checkers that must all accept",
            ));
        }
        let roles = [
            ("checker", package.problem.checkers.first()),
            ("interactor", package.problem.interactor.as_ref()),
        ];
        let referees: Vec<(&str, &Checker)> = roles
            .into_iter()
            .filter_map(|(role, one)| Some((role, one?)))
            .collect();
        let Some((_, last_word)) = referees.first() else {
            return Ok(());
        };
        let convention = shared(referees.iter().map(|(_, referee)| referee.convention))
            .ok_or_else(|| {
                inexpressible(
                    package,
                    FORMAT,
                    "a checker and an interactor of different conventions",
                )
            })?;
        self.settings["convention"] = value(match convention {
            Convention::Icpc => "icpc",
            Convention::Testlib => "testlib",
        });
        self.settings["part-scores"] = value(match last_word.part_scores {
            PartScores::Fraction => "fraction",
            PartScores::Percent => "percent",
            PartScores::Points => "points",
            PartScores::Unused => "unused",
        });
        for (role, referee) in referees {
            let used = used_neighbours(&referee.program)?;
            let is_used = |secret: &&Program| {
                used.iter()
                    .any(|path| path.canonicalize().ok() == secret.path.canonicalize().ok())
            };
            if let Some(secret) = private_programs(package)
                .find(is_used)
                .filter(|_| for_students)
            {
                return Err(Error::in_file(
                    &referee.program.path,
                    format!("it uses {}, which students must not get", secret.name()),
                )
                .help("move what the two share into a module of its own"));
            }
            self.add_helper(engine, package, role, &referee.program)?;
        }
        Ok(())
    }

    /// As `role.ext` with its neighbours beside it where they would be found there, and else as a folder.
    pub fn add_helper(
        &mut self,
        engine: &CourseEngine,
        package: &ProblemPackage,
        role: &str,
        program: &Program,
    ) -> Result<()> {
        let (kind, used) = (
            extension(&telling_name(engine, program)),
            used_neighbours(program)?,
        );
        let fits_beside = |path: &std::path::PathBuf| {
            let name = name_of(path);
            let is_found = matches!(
                (kind.as_str(), extension(&name).as_str()),
                ("py", "py") | ("c" | "cc" | "cpp" | "cxx", "h" | "hpp")
            );
            is_found
                && !ROLES.contains(&stem(&name))
                && (!self.tree.has(&name) || self.tree.is_copy(&name, path))
        };
        if program.path.is_dir() || kind.is_empty() || !used.iter().all(fits_beside) {
            return copy_whole(&mut self.tree, role, engine, package, program);
        }
        used.iter()
            .try_for_each(|path| self.tree.copy(&name_of(path), path, &package.dir))?;
        self.tree
            .copy(&format!("{role}.{kind}"), &program.path, &package.dir)
    }

    fn add_tests(&mut self, package: &ProblemPackage, flat: &Flattened) -> Result<()> {
        let places: Vec<usize> = flat.filled().map(|(place, _)| place).collect();
        for (name, group) in &self.groups {
            let tests: Vec<&Test> = group
                .tests
                .iter()
                .map(|&index| &package.problem.tests[index])
                .collect();
            let names = naming::native_tests(
                &tests
                    .iter()
                    .map(|test| test.name.as_str())
                    .collect::<Vec<_>>(),
            );
            for (test, file) in tests.iter().zip(names) {
                self.tree.add_test_file(
                    format!("tests/{name}/{file}.in"),
                    &test.input,
                    package.problem.test_file_mode,
                );
                match &test.answer {
                    Some(answer) => self.tree.add_test_file(
                        format!("tests/{name}/{file}.out"),
                        answer,
                        package.problem.test_file_mode,
                    ),
                    None if package.problem.interactor.is_none() => {
                        self.tree.add(format!("tests/{name}/{file}.out"), "")
                    }
                    None => {}
                }
            }
            let rules = section(&mut self.settings, "groups", name);
            rules["points"] = number(group.points);
            if group.all_or_nothing {
                rules["scoring"] = value("all");
            }
            let full_score = shared(tests.iter().map(|test| {
                test.full_score
                    .filter(|_| package.problem.checkers_give_points())
            }))
            .ok_or_else(|| {
                inexpressible(
                    package,
                    FORMAT,
                    "tests of one group with different full scores",
                )
            })?;
            full_score
                .iter()
                .for_each(|&full| rules["full-score"] = number(full));
            let required = places
                .iter()
                .zip(&self.groups)
                .filter(|(place, _)| group.requires.contains(place));
            let required: Vec<String> = required.map(|(_, (name, _))| name.clone()).collect();
            if !required.is_empty() {
                rules["requires"] = words(&required);
            }
        }
        Ok(())
    }

    /// For the whole problem, or else for each group. Returns false if they differ within one.
    pub fn add_arguments(
        &mut self,
        package: &ProblemPackage,
        key: &str,
        of: impl Fn(&Test) -> &Vec<String>,
    ) -> bool {
        if let Some(args) = shared(package.problem.tests.iter().map(&of)) {
            self.settings[key] = words(args);
            return true;
        }
        let of_group = |(_, group): &(String, Flat)| {
            shared(
                group
                    .tests
                    .iter()
                    .map(|&index| of(&package.problem.tests[index])),
            )
        };
        let Some(each) = self.groups.iter().map(of_group).collect::<Option<Vec<_>>>() else {
            return false;
        };
        for ((name, _), args) in self.groups.iter().zip(each) {
            section(&mut self.settings, "groups", name)[key] = words(args);
        }
        true
    }
}

fn named_groups(flat: &Flattened) -> Vec<(String, Flat)> {
    let sample = (!flat.groups[0].tests.is_empty()).then(|| SAMPLE.to_owned());
    sample
        .into_iter()
        .chain(naming::native_groups(&flat.hidden_names()))
        .zip(flat.filled().map(|(_, group)| group.clone()))
        .collect()
}
