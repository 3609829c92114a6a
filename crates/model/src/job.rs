//! One submission on one problem: the one thing that every command hands to the engine.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::evidence::EvidenceSize;
use crate::hand_in::HandInRules;
use crate::limits::Limits;
use crate::problem::Problem;
use crate::settings::LanguageSettings;
use crate::submission::{SourceFile, Submission};

/// It holds no file's contents, so it stays small enough to store or send. `FileContents` goes beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub problem: Arc<Problem>,
    /// With these, test results are taken from the cache and added to it. A job that is run once, on this machine,
    /// does without, since hashing large tests can take as long as running them.
    pub problem_hashes: Option<Arc<FileHashes>>,
    pub submission: Submission<HashedFile>,
    /// The problem's own solutions need not follow what it asks of students.
    pub hand_in: HandInRules,
    pub languages: Arc<CourseLanguages>,
    pub tests: TestSelection,
    pub after_failure: AfterFailure,
    pub evidence: EvidenceSize,
    /// Replaces the problem's limits, allowance included.
    pub limits: Option<Limits>,
    /// With this, each test's result is also sent as an event, as soon as it is known.
    pub progress_id: Option<i64>,
}

/// The hash of each test's input, answer and folder of further files, by the path that the problem uses.
pub type FileHashes = BTreeMap<PathBuf, Digest>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct HashedFile {
    pub path: String,
    pub hash: Digest,
}

/// What a course changes about the built-in languages, and the languages that it adds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CourseLanguages {
    pub settings: BTreeMap<String, LanguageSettings>,
    /// Where a command's relative path starts.
    pub course_root: PathBuf,
    /// Where the settings were written, for errors.
    pub settings_file: PathBuf,
    /// Each comes after `settings` and the earlier ones.
    pub additions: Vec<LanguageAddition>,
}

/// What a problem or a check adds to one language, for the work on that problem alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LanguageAddition {
    /// Its name, its title or an alias.
    pub language: String,
    pub flags: Vec<String>,
    /// For the C or C++ compiler wherever a shell line starts it, as through a Makefile.
    pub shell_flags: Vec<String>,
    pub env: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum TestSelection {
    #[default]
    All,
    /// Indexes into the problem's tests.
    Only(Vec<usize>),
}

/// What happens to the later tests once one has failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum AfterFailure {
    #[default]
    Continue,
    Stop,
}

/// The bytes behind the hashes that jobs name.
#[derive(Default)]
pub struct FileContents(HashMap<Digest, Arc<[u8]>>);

impl Job {
    /// The indexes of the tests to run.
    pub fn selected_tests(&self) -> Vec<usize> {
        match &self.tests {
            TestSelection::All => (0..self.problem.tests.len()).collect(),
            TestSelection::Only(indexes) => indexes.clone(),
        }
    }
}

impl CourseLanguages {
    /// The languages in which work on this problem is built.
    pub fn for_problem(&self, problem: &Problem) -> Self {
        let mut languages = self.without_additions();
        for (language, flags) in &problem.flags {
            languages.additions.push(LanguageAddition {
                language: language.clone(),
                flags: flags.0.clone(),
                ..LanguageAddition::default()
            });
        }
        languages
    }

    /// The languages in which checkers and other helpers are built.
    pub fn without_additions(&self) -> Self {
        Self {
            additions: Vec::new(),
            ..self.clone()
        }
    }
}

impl FileContents {
    /// Keeps a submission's bytes, and returns it as a job names it.
    pub fn store(&mut self, submission: &Submission) -> Submission<HashedFile> {
        let Ok(hashed) = submission.try_map(|file| {
            let hashed = HashedFile::of(file);
            self.0.insert(hashed.hash, file.bytes.clone());
            Ok::<_, Infallible>(hashed)
        });
        hashed
    }

    /// For bytes that have been checked against their hash.
    pub fn insert(&mut self, hash: Digest, bytes: Arc<[u8]>) {
        self.0.insert(hash, bytes);
    }

    pub fn load(&self, submission: &Submission<HashedFile>) -> Result<Submission> {
        submission.try_map(|file| match self.0.get(&file.hash) {
            Some(bytes) => Ok(SourceFile::new(&file.path, bytes.clone())),
            None => Err(Error::judge(format!(
                "the contents of {} did not come with the job",
                file.path
            ))),
        })
    }
}

impl HashedFile {
    pub fn of(file: &SourceFile) -> Self {
        Self {
            path: file.path.clone(),
            hash: Digest::of_bytes(&file.bytes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Test;
    use crate::score::{Group, Member};
    use crate::settings::Words;

    fn submission() -> Submission {
        Submission {
            name: "ada".to_owned(),
            files: vec![SourceFile::new("sum.py", &b"print(5)"[..])],
            ..Submission::default()
        }
    }

    fn job(contents: &mut FileContents) -> Job {
        let problem = Problem {
            id: "sum".to_owned(),
            tests: vec![Test {
                input: "1.in".into(),
                ..Test::default()
            }],
            scoring: Group {
                members: vec![Member::Test {
                    index: 0,
                    points: 100.0,
                }],
                ..Group::default()
            },
            ..Problem::default()
        };
        let python = LanguageSettings {
            flags: Some(Words(vec!["-O".to_owned()])),
            ..LanguageSettings::default()
        };
        let languages = CourseLanguages {
            settings: [("python".to_owned(), python)].into(),
            ..CourseLanguages::default()
        };
        Job {
            problem: Arc::new(problem),
            problem_hashes: Some(Arc::new([("1.in".into(), Digest::of_bytes(b"2 3"))].into())),
            submission: contents.store(&submission()),
            hand_in: HandInRules::default(),
            languages: Arc::new(languages),
            tests: TestSelection::Only(vec![0]),
            after_failure: AfterFailure::Stop,
            evidence: EvidenceSize::Brief,
            limits: Some(Limits::default()),
            progress_id: None,
        }
    }

    #[test]
    fn a_job_reads_back_from_its_json_and_names_sources_by_hash() {
        let mut contents = FileContents::default();
        let job = job(&mut contents);
        let json = serde_json::to_string(&job).unwrap();
        let read: Job = serde_json::from_str(&json).unwrap();
        assert_eq!(read, job);
        assert!(json.contains(&Digest::of_bytes(b"print(5)").to_string()));
        assert_eq!(contents.load(&read.submission).unwrap(), submission());
    }

    #[test]
    fn a_file_whose_contents_are_absent_is_named() {
        let job = job(&mut FileContents::default());
        let error = FileContents::default().load(&job.submission).unwrap_err();
        assert_eq!(
            error.message,
            "the contents of sum.py did not come with the job"
        );
    }
}
