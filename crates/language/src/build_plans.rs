//! The ways to build one program: first as it was handed in, then with the fallbacks of `languages.toml`.

use std::collections::HashSet;
use std::rc::Rc;

use judge_model::digest::Digest;
use judge_model::fault::Fault;
use judge_model::judgement::{CompileError, CompileFailure, Judgement};
use judge_model::repair::Repair;
use judge_model::submission::stem;
use judge_model::verdict::Verdict;

use crate::fallbacks::{Change, Fallback, FileSet};
use crate::sources::{SourceChoices, selection_digest};
use crate::{BuildPlan, Candidate, FileUses, LanguageFamily, Languages};

/// Bounds the time that one hopeless submission can take.
const MOST_PLANS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Its tests will show whether a second try is needed.
    Judging,
    /// It is built once, to be run on inputs that are not the problem's tests.
    Running,
    /// A checker or the like, or work that is built only for its errors. No file that breaks the build is left out.
    ProblemProgram,
}

/// For each set of files, each standard is tried. Each of those is a round, in which the fallbacks that fit the
/// compiler's messages are added one after another.
///
/// A plan is worked out only when it is asked for, since most programs build with the first.
pub struct BuildPlans<'a> {
    candidate: &'a Candidate<'a>,
    uses: Rc<FileUses<'a>>,
    purpose: Purpose,
    file_sets: &'a [FileSet],
    /// These hold in every round.
    base_changes: Vec<&'a Change>,
    round: Round<'a>,
    tried: HashSet<Digest>,
    /// Of all the plans that have failed.
    messages: String,
}

#[derive(Clone, Default)]
struct Round<'a> {
    /// An index into `file_sets`.
    files: usize,
    /// An index into the language's other standards.
    standard: Option<usize>,
    changes: Vec<&'a Change>,
}

impl<'a> BuildPlans<'a> {
    pub fn new(
        languages: &'a Languages,
        candidate: &'a Candidate<'a>,
        purpose: Purpose,
    ) -> Result<Self, Fault> {
        candidate.check_is_readable()?;
        let file_sets = match purpose {
            Purpose::Judging | Purpose::Running => &languages.file_sets[..],
            Purpose::ProblemProgram => &[FileSet::Usual],
        };
        // Where no second try follows, the likelier reading comes first.
        let base_changes = match purpose {
            Purpose::Judging => Vec::new(),
            Purpose::Running | Purpose::ProblemProgram => vec![&Change::ConvertToUtf8],
        };
        let sources = languages.sources_of(&candidate.work);
        Ok(Self {
            candidate,
            uses: Rc::new(FileUses::among(languages, sources)),
            purpose,
            file_sets,
            base_changes,
            round: Round::default(),
            tried: HashSet::new(),
            messages: String::new(),
        })
    }

    /// The program as it was handed in.
    pub fn first(&self) -> BuildPlan<'a> {
        self.plan_of(&Round::default())
    }

    /// What to try now that the last plan has failed in this way, if anything is left.
    pub fn next_after(&mut self, failure: &CompileError) -> Option<BuildPlan<'a>> {
        if self.tried.is_empty() {
            self.tried.insert(self.first().identity());
        }
        if self.tried.len() >= MOST_PLANS {
            return None;
        }
        self.messages.push_str(&failure.messages);
        let mut rounds = Vec::new();
        if failure.cause == CompileFailure::Rejected {
            rounds.extend(self.with_another_fallback(&failure.messages));
            rounds.extend(self.with_later_standards(&failure.messages));
        }
        rounds.extend(self.with_later_file_sets());
        for round in rounds {
            if round.files != self.round.files && self.repeats_earlier_files(round.files) {
                continue;
            }
            let plan = self.plan_of(&round);
            let is_hopeless =
                round.files != self.round.files && self.keeps_what_broke(&plan, failure);
            if !is_hopeless && self.tried.insert(plan.identity()) {
                self.round = round;
                return Some(plan);
            }
        }
        None
    }

    /// Whether the last plan's messages would help its author more than the earlier ones'. They do if it differs from
    /// the first only by repairs that hide no fault of the author's.
    pub fn has_helpful_messages(&self) -> bool {
        let is_sound = |change: &&Change| {
            matches!(
                change,
                Change::CorrectWindowsIncludes | Change::DropImplicitUsings
            )
        };
        self.round.files == 0
            && self.round.standard.is_none()
            && self.round.changes.iter().all(is_sound)
    }

    /// The plans to go through afresh, now that these have ended short of full marks.
    pub fn second_tries(&self, languages: &'a Languages, judgement: &Judgement) -> Vec<Self> {
        let cause = judgement.compile_error().map(|error| &error.cause);
        if cause.is_some_and(|cause| *cause != CompileFailure::Rejected) {
            return Vec::new();
        }
        let identity = |plans: &Self| match judgement.verdict {
            Verdict::CompileError => plans.first().build_identity(),
            _ => plans.first().identity(),
        };
        let mut known = HashSet::from([identity(self)]);
        let rows = self.candidate.language.second_tries.iter();
        let mut tries = Vec::new();
        for row in rows.chain(&languages.second_tries) {
            if !self.fits(row, judgement.compiler_messages()) {
                continue;
            }
            let plans = Self {
                base_changes: vec![&row.change],
                uses: self.uses.clone(),
                round: Round::default(),
                tried: HashSet::new(),
                messages: String::new(),
                ..*self
            };
            if known.insert(identity(&plans)) {
                tries.push(plans);
            }
        }
        tries
    }

    fn plan_of(&self, round: &Round<'a>) -> BuildPlan<'a> {
        let standards = self.candidate.language.standards.as_ref();
        let standard = standards.zip(round.standard);
        let standard = standard.map(|(standards, index)| standards.others[index].as_str());
        let changes = [&self.base_changes[..], &round.changes].concat();
        let files = self.file_sets[round.files];
        let mut plan = BuildPlan::new(self.candidate, &self.uses, files, standard, changes);
        plan.sources.runs_among_its_files &= self.purpose != Purpose::ProblemProgram;
        plan
    }

    fn with_another_fallback(&self, messages: &str) -> Vec<Round<'a>> {
        let mut rounds = Vec::new();
        for row in &self.candidate.language.fallbacks {
            if !self.round.changes.contains(&&row.change) && self.fits(row, messages) {
                let mut round = self.round.clone();
                round.changes.push(&row.change);
                rounds.push(round);
            }
        }
        rounds
    }

    fn with_later_standards(&self, messages: &str) -> Vec<Round<'a>> {
        let Some(standards) = &self.candidate.language.standards else {
            return Vec::new();
        };
        let not_after = standards.not_after.as_ref();
        if not_after.is_some_and(|pattern| pattern.is_match(messages)) {
            return Vec::new();
        }
        let next = self.round.standard.map_or(0, |index| index + 1);
        let later = (next..standards.others.len()).map(|index| Round {
            files: self.round.files,
            standard: Some(index),
            changes: Vec::new(),
        });
        later.collect()
    }

    fn with_later_file_sets(&self) -> impl Iterator<Item = Round<'a>> + use<'a> {
        (self.round.files + 1..self.file_sets.len()).map(|files| Round {
            files,
            ..Round::default()
        })
    }

    /// `index` is into `file_sets`.
    fn repeats_earlier_files(&self, index: usize) -> bool {
        let digest = |files: FileSet| {
            let changes = &self.base_changes;
            selection_digest(self.candidate, &self.uses, SourceChoices { files, changes })
        };
        let own = digest(self.file_sets[index]);
        self.file_sets[..index]
            .iter()
            .any(|&earlier| digest(earlier) == own)
    }

    /// C and C++ compile each file alone, so leaving out others cannot mend an error in one. This spares a large project
    /// many slow builds.
    fn keeps_what_broke(&self, plan: &BuildPlan<'_>, failure: &CompileError) -> bool {
        let has_error_in_source = failure.messages.lines().any(is_error_in_source);
        let mut left_out = plan.sources.repairs.iter().flat_map(Repair::left_out);
        plan.language.family == LanguageFamily::C
            && has_error_in_source
            && !left_out.any(|path| self.may_have_blamed(path))
    }

    /// A file with an odd name is built under another, which the messages then give.
    fn may_have_blamed(&self, path: &str) -> bool {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        !stem(path).chars().all(is_plain) || self.messages.contains(stem(path))
    }

    fn fits(&self, row: &Fallback, messages: &str) -> bool {
        if row
            .when
            .as_ref()
            .is_some_and(|when| !when.is_match(messages))
        {
            return false;
        }
        let Some(pattern) = &row.source else {
            return true;
        };
        let mut sources = self.uses.outlines().iter();
        sources.any(|source| pattern.is_match(&source.code))
    }
}

/// As in `main.c:3:5: error: ...`, and not from the linker.
fn is_error_in_source(line: &str) -> bool {
    let place = line.split_once(": error: ").map_or("", |(place, _)| place);
    place.ends_with(|letter: char| letter.is_ascii_digit()) && place.contains(':')
}

#[cfg(test)]
mod tests {
    use judge_model::job::CourseLanguages;
    use judge_model::settings::{LanguageSettings, Words};
    use judge_model::submission::{SourceFile, Submission};

    use super::*;

    const LINK_ERROR: &str =
        "multiple definition of `total'\ncollect2: error: ld returned 1 exit status";

    /// Each plan's flags for the standard and for common symbols, and its number of files, if every build fails
    /// with these messages.
    fn outline(
        settings: LanguageSettings,
        extension: &str,
        purpose: Purpose,
        messages: &str,
    ) -> Vec<String> {
        let course = CourseLanguages {
            settings: [(extension.to_owned(), settings)].into(),
            ..CourseLanguages::default()
        };
        let languages = Languages::new(&course).unwrap();
        let submission = Submission {
            files: vec![
                SourceFile::new(format!("main.{extension}"), &b"int main() {}"[..]),
                SourceFile::new(format!("scratch.{extension}"), &b"not yet"[..]),
            ],
            ..Submission::default()
        };
        let candidate = Candidate::only_one_in(&languages, &submission).unwrap();
        let mut plans = BuildPlans::new(&languages, &candidate, purpose).unwrap();
        let failure = CompileError {
            cause: CompileFailure::Rejected,
            messages: messages.to_owned(),
        };
        let mut outline = Vec::new();
        let mut next = Some(plans.first());
        while let Some(plan) = next {
            let mut words = plan.compile_commands(&plan.language.toolchains[0]).concat();
            words.retain(|word| word.starts_with("-std=") || word == "-fcommon");
            outline.push(format!("{} {}", words.join(" "), plan.sources.files.len()));
            next = plans.next_after(&failure);
        }
        outline
    }

    fn words(text: &str) -> Option<Words> {
        Some(Words(text.split(' ').map(String::from).collect()))
    }

    #[test]
    fn the_first_plan_is_the_work_as_handed_in_and_fallbacks_follow() {
        let usual = LanguageSettings::default;
        assert_eq!(
            outline(usual(), "c", Purpose::Judging, "expected `;`"),
            [
                "-std=gnu17 2",
                "-std=c11 2",
                "-std=gnu89 2",
                "-std=gnu2x 2",
                "-std=gnu17 1",
                "-std=c11 1",
                "-std=gnu89 1",
                "-std=gnu2x 1",
            ]
        );
        assert_eq!(
            outline(usual(), "c", Purpose::Judging, LINK_ERROR)[..2],
            ["-std=gnu17 2", "-std=gnu17 -fcommon 2"]
        );
        assert_eq!(
            outline(usual(), "cpp", Purpose::Judging, LINK_ERROR),
            ["-std=gnu++2a 2", "-std=gnu++2a 1"]
        );
        assert_eq!(
            outline(usual(), "cpp", Purpose::ProblemProgram, LINK_ERROR),
            ["-std=gnu++2a 2"]
        );
    }

    #[test]
    fn no_file_is_left_out_for_an_error_in_another() {
        let plans_after =
            |messages| outline(LanguageSettings::default(), "c", Purpose::Judging, messages).len();
        assert_eq!(plans_after("main.c:1:5: error: expected `;`"), 4);
        assert_eq!(plans_after("scratch.c:1:5: error: expected `;`"), 8);
    }

    #[test]
    fn the_teachers_own_compile_command_is_never_changed() {
        let settings = LanguageSettings {
            compile: words("gcc -std=gnu17 {flags} {sources}"),
            ..LanguageSettings::default()
        };
        assert_eq!(
            outline(settings, "c", Purpose::Judging, LINK_ERROR),
            ["-std=gnu17 2", "-std=gnu17 1"]
        );
    }

    #[test]
    fn no_fallback_goes_against_the_teachers_flags() {
        let settings = LanguageSettings {
            flags: words("-std=c99 -fno-common"),
            ..LanguageSettings::default()
        };
        assert_eq!(
            outline(settings, "c", Purpose::Judging, LINK_ERROR),
            ["-std=gnu17 2", "-std=gnu17 1"]
        );
    }
}
