//! Reads an ICPC (Kattis) package, legacy or 2025-09, with DOMjudge's additions. Real packages mix the versions, so
//! each file is taken for what it is, whatever version the package declares.

mod data;
mod flags;
mod submissions;
mod yaml;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use self::yaml::Settings;
use super::package::{contain, optional_program, read_optional, unsupported};
use super::programs::with_scripts;
use super::{Listing, PACKAGE_HELPER_TIME, read_text, statement};
use judge_model::error::{Error, Result};
use judge_model::limits::Limits;
use judge_model::package::{PackageFormat, ProblemPackage, TimeRule};
use judge_model::problem::{Checker, Convention, PartScores, Problem, Program, TestFileMode};
use judge_model::submission::extension;
use judge_model::units::{Size, Time};

const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
/// While a time limit is being derived.
const MEASURING_CAP: Time = Time::millis(60_000);
/// DOMjudge's, for a package that gives nothing to derive one from.
const LAST_RESORT_TIME: Time = Time::millis(10_000);

pub fn is_problem(dir: &Path) -> bool {
    ["problem.yaml", DOMJUDGE_FILE, "data/secret", "data/sample"]
        .iter()
        .any(|name| dir.join(name).exists())
}

/// The format also ignores names that start with a hyphen.
fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut found = super::entries(folder)?;
    found.retain(|(name, _)| !name.starts_with('-'));
    found.sort();
    Ok(found)
}

struct Package<'a> {
    dir: &'a Path,
    settings: Settings,
    ini: HashMap<String, String>,
    is_legacy: bool,
    /// The words of `type` and of `validation`.
    kinds: Vec<String>,
}

pub fn read(listing: &Listing, default_points: f64) -> Result<ProblemPackage> {
    let dir = listing.dir.as_path();
    let settings = Settings::read(dir, dir.join("problem.yaml"))?;
    let is_legacy = match settings.text("problem_format_version").as_deref() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some("2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft") => false,
        Some(other) => {
            return Err(unsupported(
                &settings.file,
                format!("problem_format_version {other}"),
            ));
        }
    };
    let ini = read_optional(dir, &dir.join(DOMJUDGE_FILE))?.unwrap_or_default();
    let pairs = ini.lines().filter_map(|line| line.split_once('='));
    let ini = pairs
        .map(|(key, value)| {
            (
                key.trim().to_owned(),
                value.trim().trim_matches(['"', '\'']).to_owned(),
            )
        })
        .collect();
    let kinds = ["type", "validation"]
        .iter()
        .flat_map(|key| settings.words(key).unwrap_or_default())
        .collect();
    let package = Package {
        dir,
        settings,
        ini,
        is_legacy,
        kinds,
    };
    package.refuse_the_unsupported()?;
    package.problem(listing, default_points)
}

impl Package<'_> {
    fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|word| word == kind)
    }

    fn refuse_the_unsupported(&self) -> Result<()> {
        let (settings, known) = (
            &self.settings,
            [
                "pass-fail",
                "scoring",
                "interactive",
                "default",
                "custom",
                "score",
            ],
        );
        let refuse = |feature: String| Err(unsupported(&settings.file, feature));
        if let Some(kind) = self
            .kinds
            .iter()
            .find(|kind| !known.contains(&kind.as_str()))
        {
            return refuse(format!("a {kind} problem"));
        } else if settings
            .text("grading.objective")
            .or(settings.text("scoring.objective"))
            .is_some_and(|objective| objective != "max")
        {
            return refuse("a score that is minimised (objective: min)".to_owned());
        } else if settings
            .words("languages")
            .is_some_and(|languages| languages != ["all"])
        {
            return refuse("a limit on `languages`".to_owned());
        } else if !entries(&self.dir.join("static_validator"))?.is_empty() {
            return Err(unsupported(self.dir, "a static_validator"));
        } else if let Some(key) = ["special_run", "special_compare"]
            .iter()
            .find(|key| self.ini.get(**key).is_some_and(|id| !id.is_empty()))
        {
            return Err(unsupported(
                &self.dir.join(DOMJUDGE_FILE),
                format!("{key}, which names a program on a DOMjudge server,"),
            ));
        }
        let names = settings
            .get("constants")
            .and_then(|all| all.as_hash())
            .into_iter()
            .flat_map(|all| all.keys().filter_map(|name| name.as_str()));
        let marks: Vec<String> = names.map(|name| format!("{{{{{name}")).collect();
        let folders = [
            "output_validator",
            "input_validators",
            "include",
            "submissions",
            "data",
        ]
        .into_iter()
        .filter(|_| !marks.is_empty());
        for file in folders
            .flat_map(|folder| WalkDir::new(self.dir.join(folder)).follow_root_links(false))
            .flatten()
        {
            let is_test = matches!(
                extension(&file.file_name().to_string_lossy()).as_str(),
                "in" | "ans"
            );
            if file.file_type().is_file()
                && !is_test
                && read_text(file.path())
                    .is_ok_and(|text| marks.iter().any(|mark| text.contains(mark)))
            {
                return Err(unsupported(file.path(), "the expansion of `constants`"));
            }
        }
        Ok(())
    }

    fn problem(&self, listing: &Listing, default_points: f64) -> Result<ProblemPackage> {
        let (settings, mut warnings) = (&self.settings, Vec::new());
        let mut referees = self.output_validators(&mut warnings)?;
        let interactor = match (self.is("interactive"), referees.len()) {
            (false, _) => None,
            (true, 1) => referees.pop(),
            (true, count) => {
                return Err(unsupported(
                    self.dir,
                    format!("an interactive problem with {count} output validators"),
                ));
            }
        };
        let points = self
            .ini
            .get("points")
            .and_then(|points| points.parse().ok())
            .filter(|points| (1e-9..1e9).contains(points));
        let data = data::read(
            self,
            referees.is_empty() && interactor.is_none(),
            points.unwrap_or(default_points),
            &mut warnings,
        )?;
        let solutions = submissions::read(self, &mut warnings)?;
        let stated_time = self.stated_time(&mut warnings)?;
        let can_derive = solutions
            .iter()
            .any(|solution| solution.expectation.is_accepted());
        if stated_time.is_none() && !can_derive {
            warnings.push(format!(
                "there is no time limit and no accepted solution to derive one from, so it is {LAST_RESORT_TIME}"
            ));
        }
        let size = |key: &str, usual: f64, unit: f64| {
            Size::from_mib(settings.number(key)?.unwrap_or(usual) * unit)
                .map_err(|_| settings.wrong(key, "smaller"))
        };
        let statement = self.statement()?;
        let name = settings
            .text("name")
            .or(settings.text("name.en"))
            .or_else(|| {
                settings
                    .get("name")?
                    .as_hash()?
                    .values()
                    .next()?
                    .as_str()
                    .map(str::to_owned)
            });
        let title = name
            .or(self.ini.get("name").cloned())
            .or_else(|| statement::title(statement.as_deref()?));
        Ok(ProblemPackage {
            problem: Problem {
                id: listing.id.clone(),
                title: title.unwrap_or_else(|| listing.id.clone()),
                limits: Limits {
                    time: stated_time.unwrap_or(if can_derive {
                        MEASURING_CAP
                    } else {
                        LAST_RESORT_TIME
                    }),
                    memory: size("limits.memory", 2048.0, 1.0)?,
                    output: size("limits.output", 8.0, 1.0)?,
                    source: size("limits.code", 128.0, 1.0 / 1024.0)?,
                },
                included: self.included()?,
                helper_time: self
                    .seconds("limits.validation_time")?
                    .unwrap_or(PACKAGE_HELPER_TIME),
                limits_as_written: true,
                test_file_mode: TestFileMode::Raw,
                tests: data.tests,
                scoring: data.scoring,
                checkers: referees,
                interactor,
                ..Problem::default()
            },
            dir: self.dir.to_owned(),
            format: PackageFormat::Icpc,
            statement,
            time_rule: (stated_time.is_none() && can_derive)
                .then(|| self.time_rule())
                .transpose()?,
            blank_test: data.blank,
            validators: if data.validates {
                self.input_validators(&mut warnings)?
            } else {
                Vec::new()
            },
            validators_exit_42: true,
            reference: solutions
                .iter()
                .find(|solution| solution.expectation.is_accepted())
                .map(|first| first.program.clone()),
            solutions,
            warnings,
            ..ProblemPackage::default()
        })
    }

    fn seconds(&self, key: &str) -> Result<Option<Time>> {
        let time = |seconds| {
            Time::from_seconds(seconds)
                .ok()
                .filter(|time| !time.0.is_zero())
                .ok_or_else(|| self.settings.wrong(key, "a number of seconds"))
        };
        self.settings.number(key)?.map(time).transpose()
    }

    fn stated_time(&self, warnings: &mut Vec<String>) -> Result<Option<Time>> {
        let parse = |text: Option<&String>, file: &str| {
            let time = text.map(|text| {
                text.parse::<Time>()
                    .map_err(|why| Error::in_file(&self.dir.join(file), why).help("correct it"))
            });
            time.transpose()
        };
        let dotfile = parse(
            read_optional(self.dir, &self.dir.join(".timelimit"))?.as_ref(),
            ".timelimit",
        )?;
        let stated = self
            .seconds("limits.time_limit")?
            .or(parse(self.ini.get("timelimit"), DOMJUDGE_FILE)?);
        if let Some((used, other)) = stated.zip(dotfile).filter(|(used, other)| used != other) {
            warnings.push(format!(
                ".timelimit says {other}, but the time limit is {used}"
            ));
        }
        Ok(stated.or(dotfile))
    }

    fn time_rule(&self) -> Result<TimeRule> {
        let stated = self
            .settings
            .number("limits.time_multipliers.ac_to_time_limit")?
            .or(self.settings.number("limits.time_multiplier")?);
        Ok(TimeRule {
            multiplier: stated
                .unwrap_or(if self.is_legacy { 5.0 } else { 2.0 })
                .min(1000.0),
            resolution: self
                .seconds("limits.time_resolution")?
                .unwrap_or(Time::millis(1000)),
            counts_wrong_solutions: !self.is_legacy,
        })
    }

    fn statement(&self) -> Result<Option<PathBuf>> {
        let folders =
            ["statement", "problem_statement", ""].map(|folder| entries(&self.dir.join(folder)));
        let mut found: Vec<(String, PathBuf)> =
            folders.into_iter().collect::<Result<Vec<_>>>()?.concat();
        let rank = |name: &str| {
            ["md", "tex", "txt", "html", "pdf"]
                .iter()
                .position(|kind| *kind == extension(name))
        };
        found.retain(|(name, path)| {
            name.starts_with("problem.") && rank(name).is_some() && contain(self.dir, path).is_ok()
        });
        found.sort_by_key(|(name, _)| {
            (
                name.matches('.').count() > 1 && !name.contains(".en."),
                rank(name),
            )
        });
        Ok(found.into_iter().next().map(|(_, path)| path))
    }

    fn output_validators(&self, warnings: &mut Vec<String>) -> Result<Vec<Checker>> {
        let (single, several) = (
            self.dir.join("output_validator"),
            self.dir.join("output_validators"),
        );
        [&single, &several]
            .into_iter()
            .filter(|folder| folder.is_symlink() || folder.exists())
            .try_for_each(|folder| contain(self.dir, folder))?;
        let mut paths = match &entries(&single)?[..] {
            [] => entries(&several)?
                .into_iter()
                .map(|(_, path)| path)
                .filter(|path| !is_companion(path))
                .collect(),
            [(_, nested)] if nested.is_dir() => vec![nested.clone()],
            _ => vec![single],
        };
        if self.is_legacy && !self.is("custom") && !self.is("interactive") && !paths.is_empty() {
            warnings.push(
                "the output validator is not used, since problem.yaml does not say `validation: custom`".to_owned(),
            );
            paths.clear();
        } else if paths.is_empty() && self.is("custom") {
            return Err(Error::in_file(
                &several,
                "validation is custom, but there is no output validator",
            )
            .help("add it to the package"));
        }
        let part_scores = if self.is("scoring") && (self.is("score") || !self.is_legacy) {
            PartScores::Points
        } else {
            PartScores::Unused
        };
        let beside: Vec<PathBuf> = entries(&several)?
            .into_iter()
            .map(|(_, path)| path)
            .filter(|path| is_companion(path))
            .collect();
        let program = |path| {
            with_scripts(Program {
                beside: beside.clone(),
                ..Program::at(path)
            })
        };
        Ok(paths
            .into_iter()
            .map(|path| Checker {
                program: program(path),
                convention: Convention::Icpc,
                part_scores,
            })
            .collect())
    }

    fn input_validators(&self, warnings: &mut Vec<String>) -> Result<Vec<Program>> {
        let found = [
            entries(&self.dir.join("input_validators"))?,
            entries(&self.dir.join("input_format_validators"))?,
        ]
        .concat();
        let (beside, programs): (Vec<PathBuf>, Vec<PathBuf>) = found
            .into_iter()
            .map(|(_, path)| path)
            .partition(|path| is_companion(path));
        let beside: Vec<PathBuf> = beside
            .into_iter()
            .filter(|path| contain(self.dir, path).is_ok())
            .collect();
        let programs = programs
            .iter()
            .filter_map(|path| optional_program(self.dir, path, warnings));
        Ok(programs
            .map(|program| {
                with_scripts(Program {
                    beside: beside.clone(),
                    ..program
                })
            })
            .collect())
    }

    fn included(&self) -> Result<Vec<(String, PathBuf)>> {
        let mut included = Vec::new();
        for (name, folder) in entries(&self.dir.join("include"))?
            .into_iter()
            .filter(|(_, path)| path.is_dir())
        {
            contain(self.dir, &folder)?;
            let is_data = |name: &str| {
                [
                    "txt", "dat", "in", "csv", "json", "bin", "a", "o", "so", "jar",
                ]
                .contains(&extension(name).as_str())
            };
            if let Some((_, file)) = entries(&folder)?.iter().find(|(name, _)| is_data(name)) {
                return Err(unsupported(
                    file,
                    "an included file that is not source code",
                ));
            }
            included.push((submissions::our_language(&name), folder));
        }
        Ok(included)
    }
}

fn is_companion(path: &Path) -> bool {
    matches!(
        extension(&path.to_string_lossy()).as_str(),
        "h" | "hpp" | "md" | "txt"
    ) || path.ends_with("README")
}
