//! Workers, servers and NATS that die. `scripts/faults` does most of the harm, and checks every result.

use std::process::Command;

use super::nats::Nats;
use super::stand_in::{Behaviour, StandIn};
use super::worker::RunningWorker;
use crate::server::course_with;
use crate::support::{
    Ran, SUM_PY, assert_contains, assert_outcome, eventually, have, judge_binary, repository,
    require, text_of,
};

fn run_faults(flags: &[&str]) -> Ran {
    let mut script = Command::new(repository().join("scripts/faults"));
    Ran::of(script.arg("--binary").arg(judge_binary()).args(flags)).exits(0)
}

#[test]
fn after_every_kind_of_fault_each_submission_has_one_result_and_it_is_the_local_one() {
    if !Nats::is_installed() {
        return;
    }

    run_faults(&["--seed=1", "--rounds=1"])
        .says("freeze a worker")
        .says("exactly one result");
}

#[test]
fn the_same_holds_across_network_namespaces_with_a_link_cut() {
    let has_namespaces = || {
        Command::new("unshare")
            .args(["--map-root-user", "--net", "true"])
            .status()
            .is_ok_and(|status| status.success())
    };
    if !Nats::is_installed() || !have("ip") || !require("network namespaces", has_namespaces()) {
        return;
    }

    run_faults(&["--seed=2", "--rounds=1", "--namespaces", "--only=cut"])
        .says("cut a worker's link")
        .says("exactly one result");
}

#[test]
fn a_job_that_kills_its_workers_ends_ungraded_and_takes_no_other_with_it() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), course_with(""));
    let served = nats.serve(&course);
    let teacher = served.teacher();
    let [ada, bo, cy] = served.students(["ada", "bo", "cy"]);
    let (poison, neighbour) = (ada.submit("poison = 1"), bo.submit(SUM_PY));

    let _worker = StandIn::that(Behaviour::DiesOnPoison).start(&nats);

    assert_outcome(&bo.result_of(neighbour), "AC", 100.0);
    let result = teacher.result_of(poison);
    assert_eq!(result["status"], "ungraded");
    assert_contains(text_of(&result["message"]), "4 workers died or fell silent");
    assert_outcome(&cy.judged(SUM_PY), "AC", 100.0);
}

#[test]
fn a_grading_ends_though_the_only_worker_for_a_job_has_died() {
    if !Nats::is_installed() {
        return;
    }
    let (nats, course) = (Nats::start(), course_with(""));
    course.write("class/ada/main.py", SUM_PY);
    let _c = RunningWorker::start_with("c", |command| command.args([&nats.flag(), "--language=c"]));
    let python = StandIn::that(Behaviour::Hangs).start(&nats);

    std::thread::scope(|scope| {
        scope.spawn(move || eventually("the job", || python.jobs() > 0));
        course
            .judge(&["grade", "class", &nats.flag()])
            .exits(3)
            .says("no worker has python");
    });
}
