//! Takes work from the server's queue, and gives it to workers. It takes only what they have room for, so that the rest
//! keeps its fair order.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::{Rc, Weak};

use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use judge_cluster::{Dispatcher, Load, Place};
use judge_model::workers::Toolset;
use judge_server::{Claim, Queue, WorkChoice};

use super::claimed_work::ClaimedWork;
use super::course_watch::CourseWatch;
use super::loaded_course::LoadedCourse;

/// One place in this many is kept for students who have nothing running.
const RESERVED_PART: usize = 4;

struct RemoteJudge<'a> {
    queue: &'a Queue,
    courses: &'a CourseWatch<'a>,
    dispatcher: &'a Dispatcher,
    /// Those with which any work has been set aside, under this version of the course.
    known_needs: RefCell<BTreeSet<Toolset>>,
    course_of_needs: RefCell<Weak<LoadedCourse>>,
}

struct PlacedWork<'a> {
    work: ClaimedWork,
    needs: Toolset,
    place: Place<'a>,
}

pub async fn dispatch_forever<'a>(
    queue: &'a Queue,
    courses: &'a CourseWatch<'a>,
    dispatcher: &'a Dispatcher,
) {
    let judge = RemoteJudge {
        queue,
        courses,
        dispatcher,
        known_needs: RefCell::default(),
        course_of_needs: RefCell::default(),
    };
    let placed = stream::repeat(()).then(|()| Box::pin(judge.next_work()));
    placed
        .for_each_concurrent(None, |placed| judge.settle(placed))
        .await;
}

/// Nothing while all places are taken.
fn choice_under(Load { places, taken }: Load) -> Option<WorkChoice> {
    if taken >= places {
        return None;
    }
    if taken >= places - places.div_ceil(RESERVED_PART) {
        return Some(WorkChoice::OfNewcomer);
    }
    Some(WorkChoice::Any)
}

impl<'a> RemoteJudge<'a> {
    async fn next_work(&self) -> PlacedWork<'a> {
        loop {
            let (more_room, more_work) = (self.dispatcher.more_room(), self.queue.more_work());
            let Some(claim) = self.try_to_claim().await else {
                tokio::select! {
                    () = more_room => continue,
                    () = more_work => continue,
                }
            };
            if let Some(placed) = self.place(claim).await {
                return placed;
            }
        }
    }

    async fn try_to_claim(&self) -> Option<Claim> {
        self.forget_needs_after_edit().await;
        let choice = choice_under(self.dispatcher.load())?;
        let mut unmet = Vec::from_iter(self.known_needs.borrow().iter().cloned());
        unmet.retain(|needs| !self.dispatcher.has_room_for(needs));
        self.queue.try_to_claim(choice, &unmet).await
    }

    /// An edit may change what a problem needs, so all that was set aside gets another look.
    async fn forget_needs_after_edit(&self) {
        let course = Rc::downgrade(&self.courses.as_of(Timestamp::MIN).await);
        if !self.course_of_needs.replace(course.clone()).ptr_eq(&course) {
            self.known_needs.borrow_mut().clear();
        }
    }

    /// Nothing if the work has been set aside or given up.
    async fn place(&self, claim: Claim) -> Option<PlacedWork<'a>> {
        let work = ClaimedWork::new(self.queue, self.courses, claim).await?;
        let engine = &work.course.engine;
        // A problem that cannot be packed is reported when the work is settled.
        let needs = match work.course_problem().packed(engine).await {
            Ok(packed) => packed.needs_with(engine, &work.claim.submission),
            Err(_) => Toolset::new(),
        };
        if let Some(place) = self.dispatcher.reserve(&needs) {
            return Some(PlacedWork { work, needs, place });
        }
        self.known_needs.borrow_mut().insert(needs.clone());
        self.queue.set_aside(work.claim.ticket, needs).await;
        None
    }

    async fn settle(&self, PlacedWork { work, needs, place }: PlacedWork<'a>) {
        let (engine, claim) = (&work.course.engine, &work.claim);
        let options = work.begin(self.queue);
        let on_test = |index, result| {
            self.queue
                .finish_test(claim.ticket.submission, index, result)
        };
        let judging = async {
            let packed = work.course_problem().packed(engine).await?;
            let shipment = packed.shipment(&claim.submission, needs, &options, work.own_input());
            self.dispatcher.judge(place, &shipment, &on_test).await
        };
        let judgement = tokio::select! {
            judgement = Box::pin(judging) => judgement,
            never = self.queue.keep_claimed(claim.ticket) => match never {},
        };
        let judgement = judgement.unwrap_or_else(|fault| {
            engine.give_up(work.judged_problem(), &claim.submission, &options, fault)
        });
        work.deliver(self.queue, judgement).await;
    }
}
