//! Tries a package's solutions on the imported problem, and files each under the label that it earns.

use judge_engine::read_program;
use judge_model::error::{Error, Result};
use judge_model::judgement::Judgement;
use judge_model::package::Solution;
use judge_model::verdict::Verdict;
use judge_report::wording::test_message;

use super::labels::{EarnedLabel, NoEarnedLabel, confirmed_score, earned_label};
use crate::course_engine::CourseEngine;
use crate::package_writing::{
    NativePackage, SolutionCopier, has_checker_or_interactor, judge_solution,
};
use crate::prepared_problem::PreparedProblem;

const VERIFY_FIRST: &str = "`judge verify` on the package shows whether the fault is its own";

/// Adds the solutions to `native`, and returns notes. It fails if the accepted solutions show that the `converted`
/// problem would grade wrongly.
pub async fn add(
    native: &mut NativePackage<'_>,
    converted: &PreparedProblem,
) -> Result<Vec<String>> {
    let programs = native.programs;
    let mut importer = SolutionImporter {
        native,
        copier: SolutionCopier::new(programs),
        notes: Vec::new(),
        first_excusable_failure: None,
    };
    for solution in programs.package.reference_and_solutions() {
        importer.import(&solution, converted).await?;
    }
    importer.finish()
}

struct SolutionImporter<'a, 'package> {
    native: &'a mut NativePackage<'package>,
    copier: SolutionCopier<'package>,
    notes: Vec<String>,
    /// An accepted solution crashed or broke a limit. A slower machine or another runtime explains that, so long as
    /// some other accepted solution passes.
    first_excusable_failure: Option<Error>,
}

impl SolutionImporter<'_, '_> {
    async fn import(&mut self, solution: &Solution, converted: &PreparedProblem) -> Result<()> {
        let engine = self.native.programs.engine;
        if !is_in_a_known_language(engine, solution) {
            self.leave_out(solution, &NoEarnedLabel::UnknownLanguage);
            return Ok(());
        }
        let judgement = judge_solution(engine, converted, solution).await?;
        if solution.expectation.is_accepted() {
            self.check_accepted(solution, &judgement)?;
        }
        match earned_label(&judgement, &solution.expectation) {
            Ok(label) => self.copy(solution, label, &judgement)?,
            Err(reason) => self.leave_out(solution, &reason),
        }
        Ok(())
    }

    /// Fails if a solution that should be accepted gets a wrong answer or a judge error. A crash or a broken limit may
    /// be the machine's doing, so it is only remembered for `finish`.
    fn check_accepted(&mut self, solution: &Solution, judgement: &Judgement) -> Result<()> {
        let Some(test) = judgement.first_failure() else {
            return Ok(());
        };
        let message = format!(
            "the solution {} gets {} on {}: {}",
            solution.name,
            test.verdict,
            test.name,
            test_message(test)
        );
        if test.verdict == Verdict::JudgeError {
            return Err(Error::judge(message).help(VERIFY_FIRST));
        }
        let failure = Error::check(message).help(VERIFY_FIRST);
        if matches!(test.verdict, Verdict::WrongAnswer | Verdict::Partial) {
            return Err(failure);
        }
        self.first_excusable_failure.get_or_insert(failure);
        Ok(())
    }

    fn copy(
        &mut self,
        solution: &Solution,
        label: EarnedLabel,
        judgement: &Judgement,
    ) -> Result<()> {
        if label == EarnedLabel::Rejected && solution.expectation.label != label.folder() {
            self.notes.push(format!(
                "the solution {} is now labelled rejected, the nearest that it earns",
                solution.name
            ));
        }
        let programs = self.native.programs;
        let program = &solution.program;
        let folder = format!("solutions/{}", label.folder());
        let name = programs.name_for_copy(program);
        let files = &mut self.native.files;
        let path = self.copier.copy(files, &folder, &name, program)?;

        let settings = &mut self.native.settings;
        if let Some(score) = confirmed_score(judgement, &solution.expectation) {
            settings.set_solution_score(path.trim_start_matches("solutions/"), score);
        }
        // The package's own reference stays the reference if it passes. Otherwise the first that passes stands in.
        let was_reference = programs.package.reference.as_ref() == Some(program);
        if label == EarnedLabel::Accepted && (was_reference || !settings.has_reference()) {
            settings.set_reference(&path);
        }
        Ok(())
    }

    fn leave_out(&mut self, solution: &Solution, reason: &NoEarnedLabel<'_>) {
        self.notes.push(format!(
            "left out the solution {}: {}",
            solution.name,
            reason.in_words()
        ));
    }

    /// Returns the notes. It fails if an accepted solution failed and none passed.
    fn finish(mut self) -> Result<Vec<String>> {
        if self.native.settings.has_reference() {
            return Ok(self.notes);
        }
        if let Some(failure) = self.first_excusable_failure {
            return Err(failure);
        }
        if has_checker_or_interactor(&self.native.programs.package.problem) {
            self.notes.push(
                "no accepted solution runs here, so nothing shows that the problem judges rightly"
                    .to_owned(),
            );
        }
        Ok(self.notes)
    }
}

fn is_in_a_known_language(engine: &CourseEngine, solution: &Solution) -> bool {
    let Ok(submission) = read_program(&solution.program) else {
        return false;
    };
    engine.check_is_one_program(&submission).is_ok()
}
