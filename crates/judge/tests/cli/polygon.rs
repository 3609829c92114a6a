//! Polygon packages, SoftUni archives and plain folders, read in place.

use crate::support::{Course, SUM_PY, zip};

const ABSOLUTE: &str = "a, b = map(int, input().split())\nprint(abs(a + b))\n";
const TESTS: &str = r#"<tests>
    <test method="manual" sample="true" group="0"/><test method="generated" cmd="gen 4 5" group="1" points="10"/>
    <test method="generated" cmd="gen -4 1" group="1" points="20"/><test method="generated" cmd="gen 6 6" group="2" points="70"/>
  </tests><groups>
    <group name="1" points-policy="each-test"/>
    <group name="2" points-policy="complete-group" points="70"><dependencies><dependency group="1"/></dependencies></group>
  </groups>"#;

/// A standard package: one input, and no answers.
fn package(judging: &str, assets: &str) -> Course {
    let xml = format!(
        r#"<problem short-name="add"><names><name language="english" value="Add"/></names><judging {judging}><testset name="tests">
        <time-limit>1500</time-limit><memory-limit>67108864</memory-limit><input-path-pattern>tests/%02d</input-path-pattern>
        <answer-path-pattern>tests/%02d.a</answer-path-pattern>{TESTS}</testset></judging>
        <files><executables><executable><source path="files/gen.py" type="python.3"/></executable></executables></files>
        <assets>{assets}<solutions><solution tag="wrong-answer"><source path="solutions/abs.py" type="python.3"/></solution>
        <solution tag="main"><source path="solutions/main.py" type="python.3"/></solution></solutions></assets></problem>"#
    );
    let course = Course::empty();
    course
        .write("problems/p/problem.xml", xml)
        .write("problems/p/tests/01", "2 3\r\n")
        .write(
            "problems/p/files/gen.py",
            "import sys\nprint(*sys.argv[1:])",
        );
    course
        .write("problems/p/solutions/main.py", SUM_PY)
        .write("problems/p/solutions/abs.py", ABSOLUTE);
    course
}

fn standard(name: &str) -> String {
    format!(r#"<checker name="std::{name}.cpp" type="testlib"/>"#)
}

#[test]
fn a_standard_package_is_completed_without_being_written_to() {
    let course = package("", &standard("ncmp"));
    course.judge(&["verify"]).exits(0).says("main/main.py");
    let result = course.submit("p", "a.py", ABSOLUTE);
    assert_eq!(
        [
            &result["score"],
            &result["max_score"],
            &result["limits"]["time_ms"]
        ],
        [10, 100, 1500]
    );
    assert_eq!(
        (&result["tests"][3]["name"], &result["tests"][3]["verdict"]),
        (&"2/04".into(), &"SKIPPED".into())
    );
    assert_eq!(
        std::fs::read_dir(course.path("problems/p/tests"))
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn standard_checkers_are_built_in() {
    let table = [
        ("wcmp", "a b\n", "\u{feff}a\nb", 0),
        ("lcmp", "a b\n", "a\nb", 1),
        ("fcmp", "a b\n", "a b \n", 1),
        ("ncmp", "5\n", "+5", 1),
        ("uncmp", "1 2\n", "2 1", 0),
        ("nyesno", "YES NO\n", "yes\nNo", 0),
        ("rcmp6", "1000000\n", "1000000.9", 0),
        ("rcmp", "1000000\n", "1000000.9", 1),
    ];
    for (name, answer, printed, code) in table {
        let course = package("", &standard(name));
        course.write("problems/p/tests/01.a", answer).write(
            "a.py",
            format!("print({printed:?}, end='')").replace("\\u{feff}", "\\ufeff"),
        );
        course.judge(&["run", "p", "a.py", "--samples"]).exits(code);
    }
}

#[test]
fn a_checkers_points_are_measured_against_the_tests_own() {
    let course = package(
        "",
        r#"<checker type="testlib"><source path="files/check.py" type="python.3"/></checker>"#,
    );
    course.write("problems/p/files/check.py", "import sys\nif open(sys.argv[1]).read() == '-4 1\\n':\n    print('points 5', file=sys.stderr)\n    sys.exit(7)");
    let result = course.submit("p", "a.py", SUM_PY);
    assert_eq!(
        (&result["verdict"], &result["score"]),
        (&"PARTIAL".into(), &15.into())
    );
}

#[test]
fn programs_may_use_named_files() {
    let course = package(
        r#"input-file="add.in" output-file="add.out""#,
        &standard("ncmp"),
    );
    let with_files = "print('debug')\nprint(sum(map(int, open('add.in').read().split())), file=open('add.out', 'w'))";
    course.write("problems/p/solutions/main.py", with_files);
    assert_eq!(
        [
            &course.submit("p", "a.py", with_files)["verdict"],
            &course.submit("p", "a.py", SUM_PY)["verdict"]
        ],
        ["AC", "WA"]
    );
}

#[test]
fn paths_do_not_lead_outside() {
    let course = package(
        "",
        r#"<checker type="testlib"><source path="../../judge.toml"/></checker>"#,
    );
    course
        .judge(&["show", "p"])
        .exits(2)
        .says("leads outside the package");
    package(r#"run-count="2""#, &standard("ncmp"))
        .judge(&["list"])
        .exits(2)
        .says("run-count");
}

#[test]
fn a_softuni_archive_has_unscored_zero_tests_and_trims_lines() {
    let tests = [
        ("000.001", "2 3", "5"),
        ("001", "1 1", "2"),
        ("002", "-7 1", "-6"),
    ];
    let files = tests.iter().flat_map(|(name, input, answer)| {
        [
            (format!("Tests/test.{name}.in.txt"), input),
            (format!("Tests/test.{name}.out.txt"), answer),
        ]
    });
    let files: Vec<_> = files.collect();
    let course = Course::empty();
    course.write(
        "problems/sum.zip",
        zip(&files
            .iter()
            .map(|(name, text)| (name.as_str(), text.as_bytes()))
            .collect::<Vec<_>>()),
    );
    let result = course.submit("sum", "a.py", ABSOLUTE.replace("print(", "print('\\n ', "));
    assert_eq!(
        (&result["score"], &result["tests"][0]["sample"]),
        (&50.into(), &true.into())
    );
}

#[test]
fn a_plain_folder_of_tests_is_a_problem() {
    let course = Course::empty();
    course
        .write("old/input/input00.txt", "2 3")
        .write("old/output/output00.txt", "5")
        .write("a.py", SUM_PY);
    course
        .judge(&["run", "old", "a.py"])
        .exits(0)
        .says("100 / 100");
}
