//! A submission as one caller may see it. Pages, events and the API all start here, and so go through `student_view`.

use judge_model::grades::Grade;
use judge_model::judgement::{Judgement, TestResult};
use judge_model::lateness::HandIn;
use judge_model::score::Number;
use judge_model::student_view::{
    FeedbackPolicy, StudentJudgement, StudentTest, StudentView, student_tests, student_view,
};
use judge_report::wording::{InWords, judgement_message};

use super::request::Request;
use crate::course::ServedAssignment;
use crate::database::submissions::{
    self, Filter, Status, StoredSubmission, SubmissionKind, Summary,
};
use crate::database::users::{self, User};
use crate::database::{queue, results};
use crate::failure::{Failure, Outcome};
use crate::gradebook::{Gradebook, policy_on};

const OUR_FAULT: &str = "The judge could not settle a result. That is not your fault: it costs you no points and no \
    attempt, and your teacher has been told.";
const OUR_FAULT_IN_TRIAL: &str =
    "The judge could not run this. That is not your fault. Try again, or tell your teacher.";

pub struct SeenSubmission {
    /// Its summaries are for `summary` to choose from.
    pub stored: StoredSubmission,
    pub owner: User,
    pub policy: FeedbackPolicy,
}

pub enum SeenResult {
    Queued {
        place: Option<u32>,
    },
    Running(Vec<RunningTest>),
    Graded(StudentJudgement),
    /// Only staff get the tests.
    Ungraded {
        reason: String,
        tests: Vec<StudentTest>,
    },
}

pub struct RunningTest {
    pub test: StudentTest,
    pub is_finished: bool,
}

pub struct SeenList {
    pub submissions: Vec<SeenSubmission>,
    /// What to give as `before` for the next page, if there is one.
    pub next_before: Option<i64>,
}

impl SeenSubmission {
    /// A classmate's is not found.
    pub fn with_id(request: &Request<'_>, id: i64) -> Outcome<Self> {
        Self::new(
            request,
            submissions::with_id(&request.db, id)?.ok_or_else(Failure::not_found)?,
        )
    }

    pub fn each(request: &Request<'_>, stored: Vec<StoredSubmission>) -> Outcome<Vec<Self>> {
        stored
            .into_iter()
            .map(|one| Self::new(request, one))
            .collect()
    }

    fn new(request: &Request<'_>, stored: StoredSubmission) -> Outcome<Self> {
        let viewer = request.user()?;
        let owner = match stored.user == viewer.id {
            true => viewer.clone(),
            false if viewer.is_staff() => users::with_id(&request.db, stored.user)?,
            false => return Err(Failure::not_found()),
        };
        Ok(Self {
            policy: policy_on(&request.db, &request.course, &stored, viewer, request.now)?,
            stored,
            owner,
        })
    }

    /// One page of those that the query's `user`, `problem`, `assignment`, `status` and `before` ask for.
    pub fn list(request: &Request<'_>, length: u32) -> Outcome<SeenList> {
        let (viewer, query) = (request.user()?, &request.head.query);
        let mut filter = Filter {
            user: (!viewer.is_staff()).then_some(viewer.id),
            problem: query.get("problem"),
            assignment: query.get("assignment").map(|id| {
                let served = request.course.assignment(id);
                served.map_or(Some(id), ServedAssignment::stored_id)
            }),
            only_ungraded: asks_for_ungraded(request)?,
            before: query.positive_number("before")?,
            limit: Some(length + 1),
        };
        let mut stored = Vec::new();
        let named = query
            .get("user")
            .map(|login| users::with_login(&request.db, login))
            .transpose()?;
        match named {
            None => stored = submissions::list(&request.db, &filter)?,
            Some(Some(user)) if viewer.is_staff() || user.id == viewer.id => {
                filter.user = Some(user.id);
                stored = submissions::list(&request.db, &filter)?;
            }
            Some(_) => {}
        }
        let mut next_before = None;
        if stored.len() > length as usize {
            stored.pop();
            next_before = stored.last().map(|last| last.id);
        }
        Ok(SeenList {
            next_before,
            submissions: Self::each(request, stored)?,
        })
    }

    pub fn summary(&self) -> Option<Summary> {
        self.stored.summary(self.policy)
    }

    /// That of the assignment which it counts for. A trial has none.
    pub fn gradebook<'a>(&self, request: &'a Request<'_>) -> Outcome<Option<Gradebook<'a>>> {
        let assignment = request
            .course
            .assignment_for(self.stored.assignment.as_deref(), &self.stored.problem);
        match assignment {
            Some(assignment) if self.stored.kind == SubmissionKind::Full => {
                Gradebook::open(&request.db, &request.course, assignment).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The tests' score less any late penalty, if the caller may know it.
    pub fn score_after_lateness(
        &self,
        gradebook: &Gradebook<'_>,
        hand_in: &HandIn,
    ) -> Option<Number> {
        if self.policy == FeedbackPolicy::Samples {
            return None;
        }
        let mut grade = Grade::missing(&Default::default());
        grade.score = self.summary()?.score;
        grade.apply_lateness(&hand_in.lateness, gradebook.assignment.late_rules.penalty);
        grade.score
    }

    /// Who judged it. Only staff are told.
    pub fn worker(&self, request: &Request<'_>) -> Outcome<Option<String>> {
        match self.stored.result {
            Some(result) if request.user()?.is_staff() => {
                Ok(results::worker_of(&request.db, result)?)
            }
            _ => Ok(None),
        }
    }

    /// While it waits for a rejudge, this is still its earlier result.
    pub fn result(&self, request: &Request<'_>) -> Outcome<SeenResult> {
        if let Some(judgement) = results::judgement_of(&request.db, &self.stored)? {
            return Ok(self.seen(&judgement, request.user()?));
        }
        if self.stored.status == Status::Queued {
            let place = queue::place_of(&request.db, self.stored.id)?;
            return Ok(SeenResult::Queued { place });
        }
        let mut progress = request.site.live.progress_of(self.stored.id);
        progress.retain(|test| self.policy.lists(&test.result));
        let results: Vec<TestResult> = progress.iter().map(|test| test.result.clone()).collect();
        let holds_back_hidden = self.has_limited_attempts(request)? && !request.user()?.is_staff();
        let mut tests = Vec::new();
        for (mut test, progress) in student_tests(&results, self.policy)
            .into_iter()
            .zip(progress)
        {
            // They come with the result. That of a judge error is the teacher's business.
            test.details = None;
            let is_finished = progress.is_finished && (test.sample || !holds_back_hidden);
            tests.push(RunningTest { test, is_finished });
        }
        Ok(SeenResult::Running(tests))
    }

    /// Work that ends in a judge error uses no attempt, and so must tell nothing of the hidden tests on its way there.
    fn has_limited_attempts(&self, request: &Request<'_>) -> Outcome<bool> {
        let gradebook = self.gradebook(request)?;
        Ok(gradebook.is_some_and(|gradebook| gradebook.assignment.max_submissions().is_some()))
    }

    fn seen(&self, judgement: &Judgement, viewer: &User) -> SeenResult {
        let reason = match student_view(judgement, self.policy) {
            StudentView::Graded(view) => return SeenResult::Graded(view),
            StudentView::Ungraded { .. } if viewer.is_staff() => {
                return SeenResult::Ungraded {
                    reason: judgement_message(judgement),
                    tests: student_tests(&judgement.tests, self.policy),
                };
            }
            StudentView::Ungraded {
                unclear_program: Some(unclear),
            } => format!(
                "The judge cannot tell what to run: {}. This used no attempt. Put it right and submit again, or ask your teacher.",
                unclear.in_words()
            ),
            StudentView::Ungraded { .. } if self.stored.kind == SubmissionKind::Full => {
                OUR_FAULT.to_owned()
            }
            StudentView::Ungraded { .. } => OUR_FAULT_IN_TRIAL.to_owned(),
        };
        SeenResult::Ungraded {
            reason,
            tests: Vec::new(),
        }
    }
}

/// A page's query may hold a field that was left blank.
fn asks_for_ungraded(request: &Request<'_>) -> Outcome<bool> {
    let values: Vec<&str> = request.head.query.all("status").collect();
    match values[..] {
        [] => Ok(false),
        [""] if !request.head.is_for_api() => Ok(false),
        ["ungraded"] => Ok(true),
        _ => Err(Failure::bad_request("`status` can only be `ungraded`.")),
    }
}
