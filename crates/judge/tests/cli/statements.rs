//! A statement says the same in `show`, in a handout, in an exported package and after an import.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Course, SUM_PY, assert_contains, assert_lacks, items_of, text_of};

const HANDOUT_PAGE: &str = "student/problems/sum/statement.html";
const HANDOUT_MARKDOWN: &str = "student/problems/sum/statement.md";
const PACKAGE_TEX: &str = "icpc/sum/problem_statement/problem.en.tex";
const PROBLEM_SETTINGS: &str = "problems/sum/problem.toml";

fn course_with_statement(statement: &str) -> Course {
    let course = Course::with_sum();
    course.write("problems/sum/statement.md", statement);
    course.write("problems/sum/solutions/accepted/sum.py", SUM_PY);
    course
}

/// What `show` prints, joined into one line so that its wrapping does not matter.
fn shown(course: &Course, problem: &str) -> String {
    let printed = course.judge(&["show", problem]).exits(0).stdout;
    let words: Vec<&str> = printed.split_whitespace().collect();
    words.join(" ")
}

/// Exports `sum` into a folder that is named after the kind of export. Returns the notes, one on each line.
fn export(course: &Course, kind: &str) -> String {
    let exported = course
        .judge(&[
            "export",
            "sum",
            "--as",
            kind,
            "--out",
            kind,
            "--format=json",
        ])
        .exits(0)
        .json();
    let notes = items_of(&exported["problems"][0]["notes"]);
    let lines: Vec<&str> = notes.iter().map(text_of).collect();
    lines.join("\n")
}

#[test]
fn text_in_angle_brackets_is_kept() {
    let course = course_with_statement(
        "# Sum

Each line is <name> <age>.

List<Integer> if a<b and b>c.

An edge is <u> <v> at <hh:mm>.

<n>

2<sup>k+1</sup> a<sub>i+1</sub> <b>bold</b>
",
    );
    let in_terminal = "Sum Each line is <name> <age>. List<Integer> if a<b and b>c. \
                       An edge is <u> <v> at <hh:mm>. <n> 2^(k+1) a_(i+1) bold Limits";
    assert_contains(&shown(&course, "sum"), in_terminal);

    export(&course, "student");
    let page = course.read(HANDOUT_PAGE);
    assert_contains(&page, "is &lt;u&gt; &lt;v&gt;");
    assert_contains(&page, "2<sup>k+1</sup>");

    export(&course, "icpc");
    let tex = course.read(PACKAGE_TEX);
    assert_contains(&tex, r"is \textless{}name\textgreater{} ");
    assert_contains(&tex, r"a\textless{}b and b\textgreater{}c");
    assert_contains(&shown(&course, "icpc/sum"), in_terminal);
}

#[test]
fn maths_keeps_its_groups_and_unknown_tex_stays() {
    let course = course_with_statement(
        r"$\sqrt{a+b}$; $a_{i+1}$; $\lfloor n/2 \rfloor$; $\binom{n}{k}$; $\frac{a+b}{2}$; $\hat{xy}$",
    );

    assert_contains(
        &shown(&course, "sum"),
        r"√(a+b); a_(i+1); ⌊n/2⌋; C(n, k); (a+b)/2; \hat{xy}",
    );
}

#[test]
fn students_are_told_the_names_of_input_and_output_files() {
    let course = course_with_statement("# Sum\n");
    assert_lacks(&shown(&course, "sum"), "Files");

    course.write(PROBLEM_SETTINGS, "output-file = 'b.txt'");
    let one_file = "read from standard input, and write to the file b.txt";
    assert_contains(&shown(&course, "sum"), one_file);

    course.write(
        PROBLEM_SETTINGS,
        "input-file = 'a.txt'\noutput-file = 'b.txt'",
    );
    export(&course, "student");
    let two_files = "read from the file a.txt, and write to the file b.txt";
    assert_contains(&shown(&course, "sum"), two_files);
    assert_contains(&course.read(HANDOUT_PAGE), two_files);
    let problem = course.judge(&["show", "sum", "--format", "json"]).json();
    assert_eq!(problem["input_file"], "a.txt");
    assert_eq!(problem["output_file"], "b.txt");
}

/// The word SECRET is in every kind of comment. What looks like a comment inside code is not one.
const STATEMENT_WITH_COMMENTS: &str = "<!-- SECRET -->
# Add Up

One <!-- SECRET

SECRET [it](key.txt) --> two.

<!-- SECRET --> Three.

[//]: # (SECRET)

`<!-- span -->`

```html
<!-- block -->
```

<!-- SECRET, never closed
";

#[test]
fn comments_reach_no_student() {
    let course = course_with_statement(STATEMENT_WITH_COMMENTS);
    course.write("problems/sum/key.txt", "");

    export(&course, "student");
    export(&course, "icpc");

    let every_form = [
        course.read(HANDOUT_MARKDOWN),
        course.read(HANDOUT_PAGE),
        course.read(PACKAGE_TEX),
        shown(&course, "sum"),
        course.judge(&["show", "sum", "--format", "json"]).stdout,
    ];
    for text in every_form {
        assert_lacks(&text, "SECRET");
        for prose in ["Add Up", "One", "two.", "Three."] {
            assert_contains(&text, prose);
        }
        assert_contains(&text, "!-- span --");
        assert_contains(&text, "!-- block --");
    }
    assert!(!course.path("student/problems/sum/key.txt").exists());
}

#[test]
fn comments_survive_an_import() {
    let course = course_with_statement(STATEMENT_WITH_COMMENTS);
    course.write("problems/sum/key.txt", "");

    course
        .judge(&["import", "problems/sum", "--id", "copy"])
        .exits(0);

    let copied = course.read("problems/copy/statement.md");
    assert_eq!(copied, STATEMENT_WITH_COMMENTS);
}

/// Linked files that students may have. Each holds its own name.
const PUBLIC_FILES: [&str; 3] = ["starter.py", "data/my words.txt", "plan.png"];
const PRIVATE_FILES: [&str; 6] = [
    "tests/hidden/1.out",
    "solutions/accepted/sum.py",
    "validator.py",
    "rules.py",
    "alias.txt",
    "solution.py",
];
const NOTE_ON_MISSING_PICTURE: &str =
    "left out nope.png, which the statement refers to: there is no such file";

/// A statement that links to all of those files, and to other things that cannot be copied.
fn course_with_links() -> Course {
    let mut statement = String::from(
        "[the starter](./starter.py#L2) [words](data/my%20words.txt) [a sample](tests/sample/1.in) ![](plan.png) \
         ![](nope.png) [up](../../judge.toml) [settings](problem.toml) [web](https://example.org/a.py) ",
    );
    for name in PRIVATE_FILES {
        statement.push_str(&format!("[x]({name}) "));
    }
    let course = course_with_statement(&statement);
    for name in PUBLIC_FILES {
        course.write(&format!("problems/sum/{name}"), name);
    }
    course.write("problems/sum/validator.py", "import rules\n");
    course.write("problems/sum/rules.py", "");
    course.write("problems/sum/solution.py", SUM_PY);
    course.write(PROBLEM_SETTINGS, "# SECRET");
    symlink("tests/hidden/2.in", course.path("problems/sum/alias.txt")).unwrap();
    course
}

#[test]
fn linked_files_come_along_in_a_handout_unless_they_are_private() {
    let course = course_with_links();

    let notes = export(&course, "student");

    let handout = "student/problems/sum";
    for name in PUBLIC_FILES {
        assert_eq!(course.read(&format!("{handout}/{name}")), name);
    }
    for name in PRIVATE_FILES {
        assert!(!course.path(handout).join(name).exists(), "{name}");
        let note =
            format!("left out {name}, which the statement refers to: a link never gives out");
        assert_contains(&notes, &note);
    }
    let other_notes = [
        NOTE_ON_MISSING_PICTURE,
        "left out ../../judge.toml",
        "left out problem.toml",
    ];
    for note in other_notes {
        assert_contains(&notes, note);
    }
    let expected_count = PRIVATE_FILES.len() + other_notes.len();
    assert_eq!(notes.lines().count(), expected_count, "{notes}");
}

#[test]
fn linked_files_come_along_in_a_package_unless_they_are_private() {
    let course = course_with_links();

    let notes = export(&course, "icpc");

    assert_contains(&notes, NOTE_ON_MISSING_PICTURE);
    assert_contains(&notes, "as attachments/starter.py");
    let attachments = fs::read_dir(course.path("icpc/sum/attachments")).unwrap();
    assert_eq!(attachments.count(), 2);
    let picture = course.read("icpc/sum/problem_statement/plan.png");
    assert_eq!(picture, "plan.png");
    let tex = course.read(PACKAGE_TEX);
    assert_contains(&tex, "{plan.png}");
    assert_contains(&tex, "[picture: nope.png]");
    assert_contains(&tex, r"web (\texttt{https://example.org/a.py})");
    assert_lacks(&tex, "{nope.png}");
}

#[test]
fn a_tex_statement_is_imported_with_its_tables_code_lists_and_pictures() {
    let statement = concat!(
        "# Sum\n\n",
        "| a | b |\n| --- | --- |\n| $x_1$ | `p_q` |\n\n",
        "![](plan.png)\n\n",
        "1. first\n1. second\n   \n   - nested\n\n",
        "```\n  100% \\item ~\n```\n\n",
        "$$\\frac{a}{b}$$\n",
    );
    let course = course_with_statement(statement);
    course.write("problems/sum/plan.png", "picture");
    export(&course, "icpc");
    let more_pictures = "\\illustration{0.3}{photo}{A \\emph{cat}}\n\\includegraphics{gone}\n";
    course.write(PACKAGE_TEX, course.read(PACKAGE_TEX) + more_pictures);
    course.write("icpc/sum/problem_statement/photo.jpg", "cat");

    course
        .judge(&["import", "icpc/sum", "--id", "back"])
        .exits(0)
        .says("left out gone");

    let expected = format!("{statement}\n![A *cat*](photo.jpg)\n\n![](gone)\n");
    assert_eq!(course.read("problems/back/statement.md"), expected);
    assert_eq!(course.read("problems/back/plan.png"), "picture");
    assert_eq!(course.read("problems/back/photo.jpg"), "cat");
}
