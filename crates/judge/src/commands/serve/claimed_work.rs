//! Work from the server's queue, with the version of the course that it is judged on.

use std::rc::Rc;

use judge_model::error::Error;
use judge_model::evidence::EvidenceSize;
use judge_model::job::TestSelection;
use judge_model::judgement::Judgement;
use judge_model::problem::OwnInput;
use judge_server::{Claim, Queue, Task};

use super::course_watch::CourseWatch;
use super::loaded_course::LoadedCourse;
use crate::course_engine::JobOptions;
use crate::prepared_problem::PreparedProblem;

pub struct ClaimedWork {
    pub claim: Claim,
    pub course: Rc<LoadedCourse>,
    /// The problem with the sender's input in place of its tests.
    with_own_input: Option<PreparedProblem>,
}

impl ClaimedWork {
    /// Work on a problem that is gone is given up.
    pub async fn new(queue: &Queue, courses: &CourseWatch<'_>, claim: Claim) -> Option<Self> {
        let course = courses.as_of(claim.ticket.queued_at).await;
        let Some(prepared) = course.problems.get(&claim.problem) else {
            let error = Error::judge(format!(
                "the course no longer has the problem {}",
                claim.problem
            ));
            queue
                .give_up(claim, error.help("put it back, and rejudge"))
                .await;
            return None;
        };
        let with_own_input = own_input_of(&claim).map(|input| prepared.with_own_input(input));
        Some(Self {
            claim,
            course,
            with_own_input,
        })
    }

    pub fn own_input(&self) -> Option<&OwnInput> {
        own_input_of(&self.claim)
    }

    pub fn course_problem(&self) -> &PreparedProblem {
        &self.course.problems[&self.claim.problem]
    }

    pub fn judged_problem(&self) -> &PreparedProblem {
        self.with_own_input
            .as_ref()
            .unwrap_or(self.course_problem())
    }

    /// Tells those who watch which tests will be run, and returns the options that run them.
    pub fn begin(&self, queue: &Queue) -> JobOptions {
        let problem = &self.judged_problem().problem;
        let mut tests: Vec<usize> = (0..problem.tests.len()).collect();
        if matches!(self.claim.task, Task::Samples) {
            tests.retain(|&index| problem.tests[index].sample);
        }
        queue.begin(self.claim.ticket, problem, &tests);
        let options = match self.claim.task {
            Task::AllTests | Task::Samples => JobOptions::cached(),
            Task::OwnInput(_) => JobOptions {
                evidence: EvidenceSize::WithOutput,
                ..JobOptions::default()
            },
        };
        JobOptions {
            tests: TestSelection::Only(tests),
            progress_id: Some(self.claim.ticket.submission),
            ..options
        }
    }

    pub async fn deliver(&self, queue: &Queue, judgement: Judgement) {
        let version = self
            .course
            .served
            .problem(&self.claim.problem)
            .map(|served| served.version);
        queue.deliver(self.claim.ticket, judgement, version).await;
    }
}

fn own_input_of(claim: &Claim) -> Option<&OwnInput> {
    match &claim.task {
        Task::OwnInput(input) => Some(input),
        Task::AllTests | Task::Samples => None,
    }
}
