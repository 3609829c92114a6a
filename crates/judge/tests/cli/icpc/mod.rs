//! ICPC packages, read in place. This file holds the small package that their tests start from.

mod judging;
mod reading;
mod score_files;

use crate::support::Course;

/// The first line of `problem.yaml` in the newer version of the format. Without it, a package is a legacy one.
const NEWER_VERSION: &str = "problem_format_version: 2025-09\n";

/// A course with the package `p`, which has this `problem.yaml`, a time limit of 1 s and one sample of a sum.
fn package(problem_yaml: &str) -> Course {
    let course = Course::empty();
    course.write("problems/p/problem.yaml", problem_yaml);
    course.write("problems/p/.timelimit", "1");
    add_test(&course, "sample/1", "2 3\n", "5\n");
    course
}

fn add_test(course: &Course, name: &str, input: &str, answer: &str) {
    course.write(&format!("problems/p/data/{name}.in"), input);
    course.write(&format!("problems/p/data/{name}.ans"), answer);
}
