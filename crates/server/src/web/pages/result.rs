//! How a submission is going, or how it went. Events send this part of a page again as it changes.

use askama::Template;
use judge_model::student_view::StudentJudgement;
use judge_model::text::escape_text;
use judge_model::verdict::Verdict;
use judge_report::feedback::describe_group;
use judge_report::wording::{InWords, compile_failure_message};

use super::history::score_in_words;
use super::test_row::TestRow;
use super::words::{Tone, name_of_result, sentence};
use crate::database::submissions::SubmissionKind;
use crate::failure::Outcome;
use crate::web::paths;
use crate::web::request::Request;
use crate::web::seen_submission::{RunningTest, SeenResult, SeenSubmission};

/// So many failed tests are shown unfolded.
const MOST_UNFOLDED: usize = 2;

#[derive(Default, Template)]
#[template(path = "result.html")]
pub struct ResultView {
    id: i64,
    pub is_final: bool,
    receipt: String,
    headline: String,
    tone: Tone,
    score: String,
    notes: Vec<String>,
    compiler_messages: String,
    has_failed_to_compile: bool,
    tests: Vec<TestRow>,
}

impl ResultView {
    pub fn new(request: &Request<'_>, seen: &SeenSubmission) -> Outcome<Self> {
        let stored = &seen.stored;
        let mut view = Self {
            id: stored.id,
            is_final: stored.status.is_final(),
            receipt: receipt(request, seen),
            tone: Tone::Open,
            ..Self::default()
        };
        if stored.result.is_some() && !view.is_final {
            view.notes
                .push("This is being judged again. Until then, this result stands.".to_owned());
        }
        match seen.result(request)? {
            SeenResult::Queued { place: Some(1) } => {
                view.headline = "Queued, and next in line".to_owned()
            }
            SeenResult::Queued { place: Some(place) } => {
                view.headline = format!("Queued, in place {place}")
            }
            SeenResult::Queued { place: None } => view.headline = "Queued".to_owned(),
            SeenResult::Running(tests) => view.show_running(&tests),
            SeenResult::Ungraded { reason, tests } => {
                view.headline = name_of_result(Verdict::JudgeError, seen.policy);
                view.notes.push(escape_text(&sentence(&reason)));
                view.tests = tests.iter().map(TestRow::new).collect();
            }
            SeenResult::Graded(judgement) => view.show_graded(request, seen, &judgement)?,
        }
        let mut with_details = view.tests.iter_mut().filter(|row| row.has_details());
        with_details
            .by_ref()
            .take(MOST_UNFOLDED)
            .for_each(|row| row.is_unfolded = true);
        if request.user()?.is_staff() {
            view.link_to_test_files(request, &stored.problem);
        }
        if let Some(worker) = seen.worker(request)? {
            view.receipt += &format!(" Judged by {worker}.");
        }
        Ok(view)
    }

    fn show_running(&mut self, tests: &[RunningTest]) {
        self.headline = "Running".to_owned();
        if !tests.is_empty() {
            let finished = tests.iter().filter(|running| running.is_finished).count();
            self.score = format!("{finished} of {} done", tests.len());
        }
        for running in tests {
            self.tests.push(if running.is_finished {
                TestRow::new(&running.test)
            } else {
                TestRow::waiting(&running.test)
            });
        }
    }

    fn show_graded(
        &mut self,
        request: &Request<'_>,
        seen: &SeenSubmission,
        judgement: &StudentJudgement,
    ) -> Outcome<()> {
        self.tone = Tone::of_verdict(judgement.verdict);
        self.headline = match (judgement.verdict, seen.stored.kind) {
            (Verdict::Accepted, SubmissionKind::Input) => "Finished".to_owned(),
            (Verdict::Accepted, _) if judgement.tests.is_empty() => "Compiled".to_owned(),
            (verdict, _) => name_of_result(verdict, seen.policy),
        };
        if seen.stored.kind != SubmissionKind::Input {
            self.score = score_in_words(seen);
        }
        self.notes.extend(
            judgement
                .compile_failure
                .as_ref()
                .map(|failure| sentence(&compile_failure_message(failure))),
        );
        self.notes.extend(late_penalty(request, seen, judgement)?);
        if judgement.covers_samples_only && seen.stored.kind == SubmissionKind::Full {
            self.notes.push(
                "This covers the samples alone. The other tests count too, and are shown later."
                    .to_owned(),
            );
        }
        self.notes.extend(
            judgement
                .repairs
                .iter()
                .map(|repair| format!("Repaired: {}", repair.in_words())),
        );
        if judgement.groups.len() > 1 {
            self.notes
                .extend(judgement.groups.iter().map(describe_group));
        }
        self.compiler_messages = escape_text(&judgement.compiler_messages);
        self.has_failed_to_compile = judgement.compile_failure.is_some();
        if !self.has_failed_to_compile {
            self.tests = judgement.tests.iter().map(TestRow::new).collect();
        }
        if let (SubmissionKind::Input, Some(row)) = (seen.stored.kind, self.tests.first_mut()) {
            row.leave_unchecked();
        }
        Ok(())
    }

    fn link_to_test_files(&mut self, request: &Request<'_>, problem: &str) {
        let Some(served) = request.course.problem(problem) else {
            return;
        };
        for row in &mut self.tests {
            if let Some(index) = served
                .problem
                .cases()
                .position(|test| test.name == row.name)
            {
                row.files_path = Some(format!(
                    "/staff/problems/{}/tests/{index}",
                    paths::encode(problem)
                ));
            }
        }
    }
}

fn receipt(request: &Request<'_>, seen: &SeenSubmission) -> String {
    let time = request.time_to_the_second(seen.stored.submitted_at);
    match seen.stored.kind {
        SubmissionKind::Full => format!("Handed in at {time}."),
        SubmissionKind::Samples | SubmissionKind::Input => {
            "This is only a trial. Nothing was handed in.".to_owned()
        }
    }
}

fn late_penalty(
    request: &Request<'_>,
    seen: &SeenSubmission,
    judgement: &StudentJudgement,
) -> Outcome<Option<String>> {
    let Some(gradebook) = seen.gradebook(request)? else {
        return Ok(None);
    };
    let hand_in = gradebook.hand_in_of(&seen.owner, &seen.stored);
    Ok(match seen.score_after_lateness(&gradebook, &hand_in) {
        Some(left) if left != judgement.score => {
            Some(format!("It came late, which leaves {left} points."))
        }
        _ if hand_in.lateness.is_late() => Some("It came late.".to_owned()),
        _ => None,
    })
}
