//! A statement says the same in `show`, in a handout, in an exported package and after an import.

use crate::support::{Course, SUM_PY};

const TEX: &str = "icpc/sum/problem_statement/problem.en.tex";

fn with_statement(statement: &str) -> Course {
    let course = Course::with_sum();
    course
        .write("problems/sum/statement.md", statement)
        .write("problems/sum/solutions/accepted/sum.py", SUM_PY);
    course
}

/// On one line, whatever the wrapping.
fn shown(course: &Course, problem: &str) -> String {
    course
        .judge(&["show", problem])
        .exits(0)
        .stdout
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// Into a folder named after the kind. Returns the notes, one a line.
fn export(course: &Course, kind: &str) -> String {
    let exported = course
        .judge(&[
            "export", "sum", "--as", kind, "--out", kind, "--format", "json",
        ])
        .exits(0)
        .json();
    exported["problems"][0]["notes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|note| note.as_str().unwrap().to_owned() + "\n")
        .collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts
        .iter()
        .for_each(|part| assert!(text.contains(part), "no {part:?} in\n{text}"));
}

#[test]
fn text_in_angle_brackets_is_kept() {
    let lines = [
        "Each line is <name> <age>.",
        "List<Integer> if a<b and b>c.",
        "An edge is <u> <v> at <hh:mm>.",
        "<n>",
    ];
    let course = with_statement(&format!(
        "# Sum\n\n{}\n\n2<sup>k+1</sup> a<sub>i+1</sub> <b>bold</b>\n",
        lines.join("\n\n")
    ));
    let expected = format!("Sum {} 2^(k+1) a_(i+1) bold Limits", lines.join(" "));
    assert_has(&shown(&course, "sum"), &[&expected]);
    export(&course, "student");
    assert_has(
        &course.read("student/problems/sum/statement.html"),
        &["is &lt;u&gt; &lt;v&gt;", "2<sup>k+1</sup>"],
    );
    export(&course, "icpc");
    assert_has(
        &course.read(TEX),
        &[
            r"is \textless{}name\textgreater{} ",
            r"a\textless{}b and b\textgreater{}c",
        ],
    );
    assert_has(&shown(&course, "icpc/sum"), &[&expected]);
}

#[test]
fn maths_keeps_its_groups_and_unknown_tex_stays() {
    let course = with_statement(
        r"$\sqrt{a+b}$; $a_{i+1}$; $\lfloor n/2 \rfloor$; $\binom{n}{k}$; $\frac{a+b}{2}$; $\hat{xy}$",
    );
    assert_has(
        &shown(&course, "sum"),
        &[r"√(a+b); a_(i+1); ⌊n/2⌋; C(n, k); (a+b)/2; \hat{xy}"],
    );
}

#[test]
fn students_are_told_the_names_of_input_and_output_files() {
    let course = with_statement("# Sum\n");
    assert!(!shown(&course, "sum").contains("Files"));
    course.write("problems/sum/problem.toml", "output-file = 'b.txt'");
    assert_has(
        &shown(&course, "sum"),
        &["read from standard input, and write to the file b.txt"],
    );
    course.write(
        "problems/sum/problem.toml",
        "input-file = 'a.txt'\noutput-file = 'b.txt'",
    );
    export(&course, "student");
    for text in [
        shown(&course, "sum"),
        course.read("student/problems/sum/statement.html"),
    ] {
        assert_has(
            &text,
            &["read from the file a.txt, and write to the file b.txt"],
        );
    }
    let json = course.judge(&["show", "sum", "--format", "json"]).json();
    assert_eq!(
        (&json["input_file"], &json["output_file"]),
        (&"a.txt".into(), &"b.txt".into())
    );
}

#[test]
fn comments_reach_no_student_but_survive_an_import() {
    let statement = "<!-- SECRET -->\n# Add Up\n\nOne <!-- SECRET\n\nSECRET [it](key.txt) --> two.\n\n<!-- SECRET --> Three.\n\n\
                     [//]: # (SECRET)\n\n`<!-- span -->`\n\n```html\n<!-- block -->\n```\n\n<!-- SECRET, never closed\n";
    let course = with_statement(statement);
    course.write("problems/sum/key.txt", "");
    export(&course, "student");
    export(&course, "icpc");
    let json = course.judge(&["show", "sum", "--format", "json"]).stdout;
    let files = [
        "student/problems/sum/statement.md",
        "student/problems/sum/statement.html",
        TEX,
    ];
    for text in files
        .map(|file| course.read(file))
        .into_iter()
        .chain([shown(&course, "sum"), json])
    {
        assert!(!text.contains("SECRET"), "{text}");
        assert_has(
            &text,
            &[
                "Add Up",
                "One",
                "two.",
                "Three.",
                "!-- span --",
                "!-- block --",
            ],
        );
    }
    assert!(!course.path("student/problems/sum/key.txt").exists());
    course
        .judge(&["import", "problems/sum", "--id", "copy"])
        .exits(0);
    assert_eq!(course.read("problems/copy/statement.md"), statement);
}

#[test]
fn linked_files_come_along_unless_they_are_private() {
    let private = [
        "tests/hidden/1.out",
        "solutions/accepted/sum.py",
        "validator.py",
        "rules.py",
        "alias.txt",
        "solution.py",
    ];
    let links: String = private.iter().map(|name| format!("[x]({name}) ")).collect();
    let course = with_statement(&format!(
        "[the starter](./starter.py#L2) [words](data/my%20words.txt) [a sample](tests/sample/1.in) ![](plan.png) \
         ![](nope.png) [up](../../judge.toml) [settings](problem.toml) [web](https://example.org/a.py) {links}"
    ));
    for name in ["starter.py", "data/my words.txt", "plan.png"] {
        course.write(&format!("problems/sum/{name}"), name);
    }
    course
        .write("problems/sum/validator.py", "import rules\n")
        .write("problems/sum/rules.py", "");
    course
        .write("problems/sum/solution.py", SUM_PY)
        .write("problems/sum/problem.toml", "# SECRET");
    std::os::unix::fs::symlink("tests/hidden/2.in", course.path("problems/sum/alias.txt")).unwrap();

    let notes = export(&course, "student");
    for name in ["starter.py", "data/my words.txt", "plan.png"] {
        assert_eq!(course.read(&format!("student/problems/sum/{name}")), name);
    }
    for name in private {
        assert!(
            !course
                .path(&format!("student/problems/sum/{name}"))
                .exists(),
            "{name}"
        );
        assert_has(
            &notes,
            &[&format!(
                "left out {name}, which the statement refers to: a link never gives out"
            )],
        );
    }
    let missing = "left out nope.png, which the statement refers to: there is no such file";
    assert_has(
        &notes,
        &[
            missing,
            "left out ../../judge.toml",
            "left out problem.toml",
        ],
    );
    assert_eq!(notes.lines().count(), private.len() + 3, "{notes}");

    assert_has(
        &export(&course, "icpc"),
        &[missing, "as attachments/starter.py"],
    );
    assert_eq!(
        course
            .path("icpc/sum/attachments")
            .read_dir()
            .unwrap()
            .count(),
        2
    );
    assert_eq!(
        course.read("icpc/sum/problem_statement/plan.png"),
        "plan.png"
    );
    let tex = course.read(TEX);
    assert_has(
        &tex,
        &[
            "{plan.png}",
            "[picture: nope.png]",
            r"web (\texttt{https://example.org/a.py})",
        ],
    );
    assert!(!tex.contains("{nope.png}"), "{tex}");
}

#[test]
fn a_tex_statement_is_imported_with_its_tables_code_lists_and_pictures() {
    let body = "| a | b |\n| --- | --- |\n| $x_1$ | `p_q` |\n\n![](plan.png)\n\n1. first\n1. second\n   \n   - nested\n\n\
                ```\n  100% \\item ~\n```\n\n$$\\frac{a}{b}$$\n";
    let course = with_statement(&format!("# Sum\n\n{body}"));
    course.write("problems/sum/plan.png", "picture");
    export(&course, "icpc");
    course.write(
        TEX,
        course.read(TEX) + "\\illustration{0.3}{photo}{A \\emph{cat}}\n\\includegraphics{gone}\n",
    );
    course.write("icpc/sum/problem_statement/photo.jpg", "cat");
    course
        .judge(&["import", "icpc/sum", "--id", "back"])
        .exits(0)
        .says("left out gone");
    let expected = format!("# Sum\n\n{body}\n![A *cat*](photo.jpg)\n\n![](gone)\n");
    assert_eq!(course.read("problems/back/statement.md"), expected);
    assert_eq!(
        [
            course.read("problems/back/plan.png"),
            course.read("problems/back/photo.jpg")
        ],
        ["picture", "cat"]
    );
}
