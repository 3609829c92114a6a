//! Reads `data/`: the tests, and the tree of groups that holds them.

use std::path::{Path, PathBuf};

use super::icpc_package::{IcpcPackage, IcpcVersion};
use super::legacy_scoring::LegacyScoring;
use super::validators::OutputValidators;
use super::yaml_settings::YamlSettings;
use super::{flags, list_folder, newer_scoring};
use crate::files::FolderEntry;
use crate::package::check_inside;
use judge_model::error::{Error, Result};
use judge_model::problem::{IcpcScoreFile, ScoreRule, Test};
use judge_model::score::{Combine, Group, Member};
use judge_model::submission::{extension, stem};

const LEGACY_GROUP_FILE: &str = "testdata.yaml";
pub(super) const NEWER_GROUP_FILE: &str = "test_group.yaml";
const JUDGED_FOLDERS: [&str; 2] = ["sample", "secret"];
/// These hold tests of the package's validators, and not of submissions.
const VALIDATOR_TEST_FOLDERS: [&str; 6] = [
    "invalid_input",
    "invalid_inputs",
    "invalid_answer",
    "invalid_output",
    "valid_output",
    "bad",
];
const INPUT_VALIDATOR_KEYS: [&str; 2] = ["input_validator_args", "input_validator_flags"];

pub(super) struct IcpcTestData {
    pub tests: Vec<Test>,
    /// How a new test would be validated and checked.
    pub blank_test: Test,
    pub scoring: Group,
    /// Whether some test gives each input validator arguments of its own. Our tests hold one list of arguments for
    /// all validators, so the validators are then not run.
    pub has_args_per_validator: bool,
}

struct TestDataReader<'a> {
    package: &'a IcpcPackage<'a>,
    output_validators: &'a OutputValidators,
    /// The version by whose rules groups are scored. It need not be the one that the package declares.
    scoring_version: IcpcVersion,
    /// The tests found so far.
    tests: Vec<Test>,
    has_args_per_validator: bool,
    warnings: &'a mut Vec<String>,
}

/// `points` is what a pass-fail problem is worth.
pub(super) fn read(
    package: &IcpcPackage<'_>,
    output_validators: &OutputValidators,
    points: f64,
    warnings: &mut Vec<String>,
) -> Result<IcpcTestData> {
    let data = package.dir.join("data");
    let folders = judged_folders(package, &data, warnings)?;
    let mut reader = TestDataReader {
        package,
        output_validators,
        scoring_version: scoring_version(package, &data),
        tests: Vec::new(),
        has_args_per_validator: false,
        warnings,
    };
    let settings = reader.read_folder_settings(&data)?;
    let mut scoring = reader.read_group("", folders, &settings)?;
    if !package.is_scoring() {
        scoring.max = points;
        scoring.combine = Combine::All;
    } else if reader.scoring_version == IcpcVersion::Newer {
        newer_scoring::check_requirements(package, &scoring)?;
        newer_scoring::set_score_rules(&scoring, &mut reader.tests);
    }
    if reader.has_args_per_validator {
        let warning = "the input validators are not run, since each has arguments of its own";
        reader.warnings.push(warning.to_owned());
    }
    let blank_test = reader.blank_test(&settings)?;
    Ok(IcpcTestData {
        tests: reader.tests,
        blank_test,
        scoring,
        has_args_per_validator: reader.has_args_per_validator,
    })
}

/// The version by whose rules groups are scored. A `testdata.yaml` in `data` or `data/secret` makes it legacy.
fn scoring_version(package: &IcpcPackage<'_>, data: &Path) -> IcpcVersion {
    let has_legacy_file = data.join(LEGACY_GROUP_FILE).exists()
        || data.join("secret").join(LEGACY_GROUP_FILE).exists();
    if has_legacy_file {
        IcpcVersion::Legacy
    } else {
        package.version
    }
}

/// `data/sample` and `data/secret`, where they exist.
fn judged_folders(
    package: &IcpcPackage<'_>,
    data: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<FolderEntry>> {
    let mut folders = Vec::new();
    for entry in list_folder(data)? {
        if !entry.path.is_dir() && !entry.path.is_symlink() {
            continue;
        }
        let name = entry.name.as_str();
        if JUDGED_FOLDERS.contains(&name) {
            check_inside(package.dir, &entry.path)?;
            folders.push(entry);
        } else if !VALIDATOR_TEST_FOLDERS.contains(&name) {
            warnings.push(format!(
                "data/{name} is neither sample nor secret, and is not judged"
            ));
        }
    }
    Ok(folders)
}

impl TestDataReader<'_> {
    fn read_folder_settings(&self, folder: &Path) -> Result<YamlSettings> {
        let mut file = folder.join(NEWER_GROUP_FILE);
        if !file.exists() {
            file = folder.join(LEGACY_GROUP_FILE);
        }
        YamlSettings::read(self.package.dir, file)
    }

    /// `name` is the folder's path under `data/`, and `entries` are its files and folders.
    fn read_group(
        &mut self,
        name: &str,
        mut entries: Vec<FolderEntry>,
        settings: &YamlSettings,
    ) -> Result<Group> {
        let mut group = Group {
            name: name.to_owned(),
            ..Group::default()
        };
        entries.sort_by_cached_key(member_name);
        for entry in entries {
            match extension(&entry.name).as_str() {
                // A test's extra files are read with the test.
                "files" => {}
                _ if entry.path.is_dir() => self.add_subfolder(&mut group, &entry, settings)?,
                "in" => self.add_test(&mut group, entry, settings)?,
                "ans" => check_has_input(&entry.path)?,
                _ => {}
            }
        }
        self.score(&mut group, settings)?;
        Ok(group)
    }

    /// Adds the folder to `parent` as an inner group. If the folder is no group, its members join `parent` directly.
    fn add_subfolder(
        &mut self,
        parent: &mut Group,
        folder: &FolderEntry,
        parent_settings: &YamlSettings,
    ) -> Result<()> {
        let own_settings = self.read_folder_settings(&folder.path)?;
        let settings = own_settings.inheriting(parent_settings);
        let name = name_within(parent, &folder.name);
        let group = self.read_group(&name, list_folder(&folder.path)?, &settings)?;
        if self.only_keeps_tests_tidy(&name, &settings) {
            parent.members.extend(group.members);
        } else if !group.members.is_empty() {
            parent.members.push(Member::Group(group));
        }
        Ok(())
    }

    /// Whether the folder is no group of its own. Under the newer rules, that is true of a folder within `sample` or
    /// `secret` that has no settings file.
    fn only_keeps_tests_tidy(&self, folder_name: &str, settings: &YamlSettings) -> bool {
        self.scoring_version == IcpcVersion::Newer && folder_name.contains('/') && !settings.exists
    }

    fn add_test(
        &mut self,
        group: &mut Group,
        input: FolderEntry,
        group_settings: &YamlSettings,
    ) -> Result<()> {
        let answer = self.answer_of(&input.path)?;
        let own_settings = YamlSettings::read(self.package.dir, input.path.with_extension("yaml"))?;
        let mut test = self.blank_test(&own_settings.inheriting(group_settings))?;
        test.name = name_within(group, stem(&input.name));
        test.sample = test.name.starts_with("sample/");
        test.answer = answer;
        let extra_files = input.path.with_extension("files");
        if extra_files.is_dir() {
            test.files = Some(extra_files);
        }
        test.input = input.path;

        // The points are set when the group is scored.
        group.members.push(Member::Test {
            index: self.tests.len(),
            points: 0.0,
        });
        self.tests.push(test);
        Ok(())
    }

    /// The `.ans` file beside `input`. A missing one is an error, unless the problem is interactive.
    fn answer_of(&self, input: &Path) -> Result<Option<PathBuf>> {
        let answer = input.with_extension("ans");
        if answer.exists() {
            return Ok(Some(answer));
        }
        if self.package.is_interactive() {
            return Ok(None);
        }
        Err(Error::in_file(input, "this input has no answer")
            .help("add its .ans file, or remove the input"))
    }

    /// A test without files that is run, validated and checked as `settings` say. This also sets
    /// `has_args_per_validator` if the settings have such arguments.
    fn blank_test(&mut self, settings: &YamlSettings) -> Result<Test> {
        if INPUT_VALIDATOR_KEYS.iter().any(|key| settings.is_map(key)) {
            self.has_args_per_validator = true;
        }
        let validator_args = INPUT_VALIDATOR_KEYS
            .iter()
            .find_map(|key| settings.words(key));
        let mut test = Test {
            validator_args: validator_args.unwrap_or_default(),
            args: settings.words("args").unwrap_or_default(),
            score_rule: ScoreRule::Icpc(self.usual_score_file()),
            ..Test::default()
        };

        let package_settings = &self.package.settings;
        let mut flags = package_settings
            .words("validator_flags")
            .unwrap_or_default();
        let mut flags_file = &package_settings.file;
        let own_flags = settings
            .words("output_validator_args")
            .or(settings.words("output_validator_flags"));
        if let Some(own_flags) = own_flags {
            flags.extend(own_flags);
            flags_file = &settings.file;
        }
        if self.output_validators.is_empty() {
            test.comparison = flags::comparison(&flags, self.package.version, flags_file)?;
        } else {
            test.checker_args = flags;
        }
        Ok(test)
    }

    /// The newer rules for scoring say more, once the groups are known.
    fn usual_score_file(&self) -> IcpcScoreFile {
        // To ignore the score would give full marks for a part.
        if self.package.is_scoring() && !self.package.lets_validator_score() {
            return IcpcScoreFile::Forbidden;
        }
        IcpcScoreFile::Counts { max: None }
    }

    fn score(&mut self, group: &mut Group, settings: &YamlSettings) -> Result<()> {
        if self.scoring_version == IcpcVersion::Legacy {
            let scoring = LegacyScoring {
                package: self.package,
                has_validator: !self.output_validators.is_empty(),
            };
            return scoring.score(group, settings, self.warnings);
        }
        if self.package.is_scoring() && !self.only_keeps_tests_tidy(&group.name, settings) {
            return newer_scoring::score(self.package, group, self.warnings);
        }
        Ok(())
    }
}

/// A folder's name, or a file's without its extension. Tests and groups run in the order of these names.
fn member_name(entry: &FolderEntry) -> String {
    if entry.path.is_dir() {
        entry.name.clone()
    } else {
        stem(&entry.name).to_owned()
    }
}

/// The full name of one of the group's members.
fn name_within(group: &Group, own_name: &str) -> String {
    if group.name.is_empty() {
        own_name.to_owned()
    } else {
        format!("{}/{own_name}", group.name)
    }
}

/// Fails if the answer has no input. An interactive sample may have a transcript in place of its input.
fn check_has_input(answer: &Path) -> Result<()> {
    if answer.with_extension("in").exists() || answer.with_extension("interaction").exists() {
        return Ok(());
    }
    Err(Error::in_file(answer, "this answer has no input")
        .help("add its .in file, or remove the answer"))
}
