//! Polygon packages, SoftUni archives and plain folders, read in place.

use std::fs;

use crate::support::{ABSOLUTE, Course, Ran, SUM_PY, assert_outcome, assert_verdict, zip};

/// A sample and three generated tests. `ABSOLUTE` fails the third test, which group 2 depends on.
/// The tests fill in `{judging_attributes}` and `{checker}`.
const PROBLEM_XML: &str = r#"<problem short-name="add">
  <names><name language="english" value="Add"/></names>
  <judging {judging_attributes}>
    <testset name="tests">
      <time-limit>1500</time-limit>
      <memory-limit>67108864</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="0"/>
        <test method="generated" cmd="gen 4 5" group="1" points="10"/>
        <test method="generated" cmd="gen -4 1" group="1" points="20"/>
        <test method="generated" cmd="gen 6 6" group="2" points="70"/>
      </tests>
      <groups>
        <group name="1" points-policy="each-test"/>
        <group name="2" points-policy="complete-group" points="70">
          <dependencies><dependency group="1"/></dependencies>
        </group>
      </groups>
    </testset>
  </judging>
  <files>
    <executables><executable><source path="files/gen.py" type="python.3"/></executable></executables>
  </files>
  <assets>
    {checker}
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/abs.py" type="python.3"/></solution>
      <solution tag="main"><source path="solutions/main.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>"#;

/// A course with the package `p`. Like the packages that Polygon calls standard, it holds only the input
/// that was typed in, and no answers.
fn package(judging_attributes: &str, checker: &str) -> Course {
    let xml = PROBLEM_XML
        .replace("{judging_attributes}", judging_attributes)
        .replace("{checker}", checker);
    let prints_its_arguments = "import sys\nprint(*sys.argv[1:])";
    let course = Course::empty();
    course.write("problems/p/problem.xml", xml);
    course.write("problems/p/tests/01", "2 3\r\n");
    course.write("problems/p/files/gen.py", prints_its_arguments);
    course.write("problems/p/solutions/main.py", SUM_PY);
    course.write("problems/p/solutions/abs.py", ABSOLUTE);
    course
}

fn package_with_checker(checker: &str) -> Course {
    package("", checker)
}

fn package_with_judging(attributes: &str) -> Course {
    package(attributes, &standard_checker("ncmp"))
}

/// The XML that names one of testlib's own checkers.
fn standard_checker(name: &str) -> String {
    format!(r#"<checker name="std::{name}.cpp" type="testlib"/>"#)
}

#[test]
fn a_standard_package_is_completed_without_being_written_to() {
    let course = package_with_checker(&standard_checker("ncmp"));

    course.judge(&["verify"]).exits(0).says("main/main.py");
    let judgement = course.submit("p", "a.py", ABSOLUTE);

    assert_eq!(judgement["score"], 10);
    assert_eq!(judgement["max_score"], 100);
    assert_eq!(judgement["limits"]["time_ms"], 1500);
    assert_eq!(judgement["tests"][3]["name"], "2/04");
    assert_eq!(judgement["tests"][3]["verdict"], "SKIPPED");
    let test_files = fs::read_dir(course.path("problems/p/tests")).unwrap();
    assert_eq!(test_files.count(), 1);
}

/// Has a standard checker compare what a program printed with the sample's answer.
fn check_with(checker: &str, answer: &str, printed: &str) -> Ran {
    let course = package_with_checker(&standard_checker(checker));
    course.write("problems/p/tests/01.a", answer);
    let bytes = printed.as_bytes();
    let program = format!("import sys\nsys.stdout.buffer.write(bytes({bytes:?}))");
    course.write("a.py", program);
    course.judge(&["run", "p", "a.py", "--samples"])
}

#[test]
fn standard_checkers_accept_what_testlib_accepts() {
    check_with("wcmp", "a b\n", "\u{feff}a\nb").exits(0);
    check_with("uncmp", "1 2\n", "2 1").exits(0);
    check_with("nyesno", "YES NO\n", "yes\nNo").exits(0);
    check_with("rcmp6", "1000000\n", "1000000.9").exits(0);
}

#[test]
fn standard_checkers_reject_what_testlib_rejects() {
    let wrong = "WA wrong answer";
    check_with("lcmp", "a b\n", "a\nb").exits(1).says(wrong);
    check_with("fcmp", "a b\n", "a b \n").exits(1).says(wrong);
    check_with("ncmp", "5\n", "+5").exits(1).says(wrong);
    check_with("rcmp", "1000000\n", "1000000.9")
        .exits(1)
        .says(wrong);
}

#[test]
fn a_checkers_points_are_measured_against_the_tests_own() {
    let course = package_with_checker(OWN_CHECKER);
    let gives_the_third_test_5_points = r"import sys
if open(sys.argv[1]).read() == '-4 1\n':
    print('points 5', file=sys.stderr)
    sys.exit(7)";
    course.write("problems/p/files/check.py", gives_the_third_test_5_points);

    let judgement = course.submit("p", "a.py", SUM_PY);

    assert_verdict(&judgement, "PARTIAL");
    assert_eq!(judgement["score"], 15);
}

const OWN_CHECKER: &str =
    r#"<checker type="testlib"><source path="files/check.py" type="python.3"/></checker>"#;

/// A package whose checker ends as testlib's `quitp` does, on every test.
fn package_giving_points(points: &str) -> Course {
    let course = package_with_checker(OWN_CHECKER);
    let checker = format!("import sys\nprint('points {points}', file=sys.stderr)\nsys.exit(7)");
    course.write("problems/p/files/check.py", checker);
    course
}

/// Leaves a problem that is passed or failed as a whole.
fn remove_points(course: &Course) {
    let mut xml = course.read("problems/p/problem.xml");
    for points in [10, 20, 70] {
        xml = xml.replace(&format!(r#" points="{points}""#), "");
    }
    course.write("problems/p/problem.xml", xml);
}

#[test]
fn no_points_from_a_checker_earn_nothing() {
    let course = package_giving_points("0");
    assert_outcome(&course.submit("p", "a.py", SUM_PY), "WA", 0.0);

    remove_points(&course);
    assert_outcome(&course.submit("p", "a.py", SUM_PY), "WA", 0.0);
}

#[test]
fn a_checkers_points_on_a_sample_that_is_worth_nothing_do_not_count() {
    let judgement = package_giving_points("5").submit("p", "a.py", SUM_PY);

    assert_outcome(&judgement, "PARTIAL", 10.0);
}

#[test]
fn points_that_a_test_cannot_earn_leave_the_work_ungraded() {
    let course = package_giving_points("15");
    course.write("a.py", SUM_PY);
    let run = || course.judge(&["run", "p", "a.py"]).exits(3);

    run().says("a score of 15, where the most is 10");

    remove_points(&course);
    run().says("nothing says how many pass the test");
}

#[test]
fn a_checker_that_asks_for_the_group_is_told() {
    let course = package_with_checker(OWN_CHECKER);
    let rejects_group_2 = "import sys  # checker.group()
sys.exit(sys.argv[4:] == ['--testset', 'tests', '--group', '2'])";
    course.write("problems/p/files/check.py", rejects_group_2);

    assert_outcome(&course.submit("p", "a.py", SUM_PY), "WA", 30.0);
}

#[test]
fn programs_may_use_named_files() {
    let course = package_with_judging(r#"input-file="add.in" output-file="add.out""#);
    let uses_the_files = "print('debug')
print(sum(map(int, open('add.in').read().split())), file=open('add.out', 'w'))";
    course.write("problems/p/solutions/main.py", uses_the_files);

    assert_verdict(&course.submit("p", "a.py", uses_the_files), "AC");
    assert_verdict(&course.submit("p", "a.py", SUM_PY), "WA");
}

#[test]
fn paths_do_not_lead_outside() {
    let checker = r#"<checker type="testlib"><source path="../../judge.toml"/></checker>"#;

    package_with_checker(checker)
        .judge(&["show", "p"])
        .exits(2)
        .says("leads outside the package");
}

#[test]
fn a_package_that_runs_each_program_twice_is_refused() {
    package_with_judging(r#"run-count="2""#)
        .judge(&["list"])
        .exits(2)
        .says("run-count");
}

#[test]
fn a_softuni_archive_has_unscored_zero_tests_and_trims_lines() {
    let archive = zip(&[
        ("Tests/test.000.001.in.txt", b"2 3"),
        ("Tests/test.000.001.out.txt", b"5"),
        ("Tests/test.001.in.txt", b"1 1"),
        ("Tests/test.001.out.txt", b"2"),
        ("Tests/test.002.in.txt", b"-7 1"),
        ("Tests/test.002.out.txt", b"-6"),
    ]);
    let course = Course::empty();
    course.write("problems/sum.zip", archive);
    let with_leading_blanks = ABSOLUTE.replace("print(", r"print('\n ', ");

    let judgement = course.submit("sum", "a.py", with_leading_blanks);

    assert_eq!(judgement["score"], 50);
    assert_eq!(judgement["tests"][0]["sample"], true);
}

#[test]
fn a_plain_folder_of_tests_is_a_problem() {
    let course = Course::empty();
    course.write("old/input/input00.txt", "2 3");
    course.write("old/output/output00.txt", "5");
    course.write("a.py", SUM_PY);

    course
        .judge(&["run", "old", "a.py"])
        .exits(0)
        .says("100 / 100");
}

#[test]
fn a_plain_folder_that_needs_another_judges_checker_is_refused() {
    let course = Course::empty();
    course.write("old/1.in", "2 3");
    course.write("old/1.out", "5");
    course.write("a.py", SUM_PY);
    let run = || course.judge(&["run", "old", "a.py"]);

    course.write("old/init.yml", "checker: standard");
    run().exits(0);

    course.write("old/init.yml", "points: 5\nchecker: floats");
    run().exits(2).says("init.yml:2");

    course.write("old/init.yml", "");
    course.write("old/info.toml", "timelimit = 5");
    course.write("old/checker.cpp", "");
    run().exits(2).says("checker.cpp");
}
