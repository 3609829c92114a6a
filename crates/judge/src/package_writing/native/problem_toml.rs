//! Writes a native problem's `problem.toml`.

use judge_model::checks::CHECKS_GROUP;
use judge_model::comparison::{Comparison, LetterCase};
use judge_model::exit_codes::ExitCodes;
use judge_model::hand_in::HandInRules;
use judge_model::marks::RubricItem;
use judge_model::problem::{Convention, PartScores, Problem, TestFileMode};
use judge_model::score::{Combine, Group};
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::groups::NativeGroup;
use super::helpers::ArgumentsFor;

/// A whole number below this is exact both as a float and as an integer.
const LARGEST_WHOLE_NUMBER: f64 = 1e15;

/// Keys are written in the order in which they are set.
pub struct ProblemTomlWriter {
    document: DocumentMut,
}

impl ProblemTomlWriter {
    /// Defaults are written too, since the course around the problem may have others.
    pub(super) fn new(problem: &Problem, comparison: Comparison) -> Self {
        let mut writer = Self {
            document: DocumentMut::new(),
        };
        writer.set_names(problem);
        writer.set_limits(problem);
        writer.document["points"] = number(problem.max_score());
        writer.document["raw-tests"] = value(problem.test_file_mode == TestFileMode::Raw);
        writer.set_comparison(comparison);
        writer.set_input_and_output_files(problem);
        writer.set_rules_for_runs(problem);
        for (language, flags) in &problem.flags {
            writer.document["flags"].or_insert(toml_edit::table())[language] = list(&flags.0);
        }
        writer
    }

    fn set_names(&mut self, problem: &Problem) {
        self.document["title"] = value(&problem.title);
        if !problem.aliases.is_empty() {
            self.document["aliases"] = list(&problem.aliases);
        }
    }

    fn set_limits(&mut self, problem: &Problem) {
        let limits = problem.limits;
        self.document["time-limit"] = value(limits.time.to_string());
        self.document["memory-limit"] = value(limits.memory.to_string());
        self.document["output-limit"] = value(limits.output.to_string());
        self.document["source-limit"] = value(limits.source.to_string());
        self.document["helper-time-limit"] = value(problem.helper_time.to_string());
        self.document["allowances"] = value(!problem.limits_as_written);
    }

    fn set_comparison(&mut self, comparison: Comparison) {
        self.document["compare"] = value(comparison.layout.name());
        self.document["ignore-case"] = value(comparison.case == LetterCase::Ignored);
        if comparison.case == LetterCase::IgnoredInAscii {
            self.document["ignore-ascii-case"] = value(true);
        }
        if comparison.skip_bom {
            self.document["skip-bom"] = value(true);
        }
        if let Some(tolerance) = comparison.tolerance {
            self.document["absolute-tolerance"] = value(tolerance.absolute);
            self.document["relative-tolerance"] = value(tolerance.relative);
        }
    }

    fn set_input_and_output_files(&mut self, problem: &Problem) {
        if let Some(name) = &problem.input_file {
            self.document["input-file"] = value(name);
        }
        if let Some(name) = &problem.output_file {
            self.document["output-file"] = value(name);
        }
        if !problem.data_files.is_empty() {
            self.document["files"] = value(Array::from_iter(
                problem.data_files.iter().map(|file| &file.name),
            ));
        }
    }

    fn set_rules_for_runs(&mut self, problem: &Problem) {
        self.document["exit-code"] = match &problem.exit_codes {
            ExitCodes::Listed(codes) if codes.len() == 1 => value(i64::from(codes[0])),
            ExitCodes::Listed(codes) => {
                value(Array::from_iter(codes.iter().copied().map(i64::from)))
            }
            ExitCodes::Nonzero => value("nonzero"),
            ExitCodes::Any => value("any"),
        };
        // A problem that does not say is left to follow the course around it.
        self.document.extend(hand_in_keys(&problem.hand_in));
        if let Some(timeouts) = problem.stop_after_timeouts {
            self.document["stop-after-timeouts"] = value(i64::from(timeouts));
        }
    }

    pub(super) fn set_rubric(&mut self, items: &[RubricItem]) {
        for item in items {
            let table = self.table("rubric", &item.name);
            table["points"] = number(item.max_score.0);
            table["description"] = value(&item.description);
        }
    }

    pub(super) fn set_checking(&mut self, convention: Convention, part_scores: PartScores) {
        self.document["convention"] = value(match convention {
            Convention::Icpc => "icpc",
            Convention::Testlib => "testlib",
        });
        self.document["part-scores"] = value(match part_scores {
            PartScores::Fraction => "fraction",
            PartScores::Percent => "percent",
            PartScores::Points => "points",
            PartScores::Unused => "unused",
        });
    }

    pub(super) fn add_group(&mut self, group: &NativeGroup<'_>, full_score: Option<f64>) {
        let table = self.table("groups", &group.name);
        table["points"] = number(group.points);
        if group.all_or_nothing {
            table["scoring"] = value("all");
        } else if group.deducts {
            table["scoring"] = value("deduct");
        }
        if let Some(full_score) = full_score {
            table["full-score"] = number(full_score);
        }
        if !group.requires.is_empty() {
            table["requires"] = list(&group.requires);
        }
    }

    /// In place of what `add_group` wrote. The tests outside any group get what the others leave.
    pub(super) fn set_scoring(&mut self, scoring: &Group) {
        self.document["points"] = number(scoring.max);
        for group in scoring.all() {
            if ["", CHECKS_GROUP].contains(&group.name.as_str()) {
                continue;
            }
            let keys = self.table("groups", &group.name);
            keys["points"] = number(group.max);
            keys["requires"] = list(&group.requires);
            keys["scoring"] = value(match group.combine {
                Combine::All => "all",
                Combine::Deduct => "deduct",
                _ => "each",
            });
        }
    }

    pub(super) fn set_arguments(&mut self, helper: ArgumentsFor, args: &[String]) {
        self.document[helper.key()] = list(args);
    }

    pub(super) fn set_group_arguments(
        &mut self,
        group: &str,
        helper: ArgumentsFor,
        args: &[String],
    ) {
        self.table("groups", group)[helper.key()] = list(args);
    }

    /// `solution` is a path below the `solutions` folder.
    pub fn set_solution_score(&mut self, solution: &str, score: f64) {
        self.table("solutions", solution)["score"] = number(score);
    }

    pub fn set_reference(&mut self, path: &str) {
        self.document["reference"] = value(path);
    }

    pub(super) fn set(&mut self, key: &str, item: Item) {
        self.document[key] = item;
    }

    pub fn has_reference(&self) -> bool {
        self.document.contains_key("reference")
    }

    pub(super) fn text(&self) -> String {
        self.document.to_string()
    }

    /// The table `[parent.name]`, which is made if need be. `[parent]` gets no heading of its own.
    pub(super) fn table(&mut self, parent: &str, name: &str) -> &mut Item {
        let mut without_heading = Table::new();
        without_heading.set_implicit(true);
        let parent = self
            .document
            .entry(parent)
            .or_insert(Item::Table(without_heading));
        parent[name].or_insert(toml_edit::table())
    }
}

/// The amount as a TOML number, without a needless `.0`.
pub(super) fn number(amount: f64) -> Item {
    if amount.fract() == 0.0 && amount.abs() < LARGEST_WHOLE_NUMBER {
        value(amount as i64)
    } else {
        value(amount)
    }
}

pub(super) fn list(words: &[String]) -> Item {
    value(Array::from_iter(words))
}

/// The keys that say these rules. One that says nothing is left out.
pub fn hand_in_keys(rules: &HandInRules) -> Vec<(&'static str, Item)> {
    let mut keys = Vec::new();
    for (key, list) in [("languages", &rules.languages), ("submit", &rules.submit)] {
        if !list.is_empty() {
            keys.push((key, value(Array::from_iter(list))));
        }
    }
    keys.extend(rules.entry.as_ref().map(|entry| ("entry", value(entry))));
    keys.extend(
        rules
            .encoding
            .map(|encoding| ("encoding", value(String::from(encoding)))),
    );
    keys
}
