//! Students' archives that are broken, oversized or oddly named.

use std::ffi::OsStr;
use std::io::{Cursor, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use flate2::write::GzEncoder;
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::{FullFileOptions, SimpleFileOptions};

use crate::downloads::{HALF, RIGHT, grade, notes};
use crate::support::{Course, assert_contains, scores_by_problem, student, text_of, zip};

/// `Сума` in code page 866, as Russian Windows writes it into a zip. The zip crate reads it as `æπ¼á`.
const SUM_IN_CP866: &[u8] = b"\x91\xe3\xac\xa0";
const ZIP_GIVES_NO_ENCODING: &str = "the zip does not say how its names are encoded";

/// Grades Ada's archive beside Bo's sound one, which must come to no harm.
fn grade_beside_another(course: &Course, name: &str, archive: &[u8]) -> Value {
    course.write(&format!("class/ada/{name}"), archive);
    course.write("class/bo/sum.zip", zip(&[("sum.py", RIGHT)]));
    let results = grade(course, "class");
    assert_eq!(student(&results, "bo")["total"], 100);
    results
}

/// Checks that under low caps the archive leaves its student ungraded, with this in the reason.
#[track_caller]
fn assert_refused(name: &str, archive: &[u8], reason: &str) {
    let course = Course::with_sum();
    course.write(
        "judge.toml",
        "archives = { max-size = '1 MiB', max-entries = 20, max-nesting = 2 }",
    );
    let results = grade_beside_another(&course, name, archive);
    assert_eq!(student(&results, "ada")["total"], Value::Null);
    notes(&results, "ada", reason);
}

/// Checks that a problem is ungraded, for a reason that names the cause and a remedy.
#[track_caller]
fn assert_ungraded_for_its_name(results: &Value, id: &str, problem: &str) {
    let grade = &student(results, id)["problems"][problem];
    assert_eq!(grade["status"], "ungraded", "{grade}");
    assert_contains(text_of(&grade["reason"]), ZIP_GIVES_NO_ENCODING);
    assert_contains(text_of(&grade["reason"]), "override");
}

/// Overwrites each occurrence of `old` with `new`, which is as long.
fn replace_bytes(bytes: &mut [u8], old: &[u8], new: &[u8]) {
    for start in 0..bytes.len() {
        if bytes[start..].starts_with(old) {
            bytes[start..start + new.len()].copy_from_slice(new);
        }
    }
}

fn tar_gz(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, content) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, name, *content).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

/// A zip in whose names `*` stands for these bytes, with no mark of their encoding. The writer takes only UTF-8, and
/// marks it, so the bytes are put in afterwards.
fn zip_with_raw_name(raw_name: &[u8], entries: &[(&str, &[u8])]) -> Vec<u8> {
    let stand_in = "Q".repeat(raw_name.len());
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        let name = name.replace('*', &stand_in);
        writer
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(content).unwrap();
    }
    let mut bytes = writer.finish().unwrap().into_inner();
    replace_bytes(&mut bytes, stand_in.as_bytes(), raw_name);
    bytes
}

/// A zip of a right program whose real name is only in Info-ZIP's Unicode path field.
fn zip_with_unicode_path_field(real_name: &str) -> Vec<u8> {
    const PLAIN_NAME: &str = "____.py";
    const FIELD_ID: u16 = 0x7075;
    const FIELD_VERSION: u8 = 1;
    // The writer checks the real field, so it is written under another number.
    const STAND_IN_ID: u16 = 0xbeef;

    let mut checksum = flate2::Crc::new();
    checksum.update(PLAIN_NAME.as_bytes());
    let mut field = vec![FIELD_VERSION];
    field.extend(checksum.sum().to_le_bytes());
    field.extend(real_name.as_bytes());
    let mut options = FullFileOptions::default();
    options.add_extra_field(STAND_IN_ID, field, false).unwrap();

    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file(PLAIN_NAME, options).unwrap();
    writer.write_all(RIGHT).unwrap();
    let mut bytes = writer.finish().unwrap().into_inner();
    replace_bytes(
        &mut bytes,
        &STAND_IN_ID.to_le_bytes(),
        &FIELD_ID.to_le_bytes(),
    );
    bytes
}

/// A course of `sum` and `other`, in which a file needs a problem's name to count.
fn two_problems() -> Course {
    let course = Course::with_sum();
    course.test("other", "1", "1 1\n", "2\n");
    course
}

/// Like `two_problems`, where `sum` also has names that are not ASCII.
fn two_problems_with_aliases() -> Course {
    let course = two_problems();
    course.write("problems/sum/problem.toml", "aliases = ['Сума', 'Größe']");
    course
}

#[test]
fn caps_refuse_one_student_alone() {
    const PADDING_SIZE: u32 = 2_000_003;
    let padding = vec![b' '; PADDING_SIZE as usize];
    let large = zip(&[("sum.py", RIGHT), ("padding.py", &padding)]);
    assert_refused("work.zip", &large, "max-size");

    let large_junk = tar_gz(&[("sum.py", RIGHT), (".hidden", &padding)]);
    assert_refused("work.tgz", &large_junk, "max-size");

    let names: Vec<String> = (0..30).map(|number| format!("{number}.txt")).collect();
    let many: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), RIGHT)).collect();
    assert_refused("work.zip", &zip(&many), "max-entries");

    let nested = zip(&[("b.zip", &zip(&[("c.zip", &zip(&[("sum.py", RIGHT)]))]))]);
    assert_refused("a.zip", &nested, "max-nesting");

    let mut understated = large;
    replace_bytes(
        &mut understated,
        &PADDING_SIZE.to_le_bytes(),
        &9u32.to_le_bytes(),
    );
    assert_refused("work.zip", &understated, "work.zip");
}

#[test]
fn a_broken_archive_is_ungraded() {
    let whole_zip = zip(&[("sum.py", RIGHT)]);
    assert_refused("work.zip", &whole_zip[..60], "not a readable zip");
    assert_refused("work.zip", b"", "not a readable zip");
    let tar = tar_gz(&[("sum.py", RIGHT)]);
    assert_refused("work.tar.gz", &tar[..tar.len() - 9], "ask for it again");
}

#[test]
fn links_are_not_followed() {
    let course = Course::with_sum();
    course.write("answer.py", RIGHT);
    let answer = course.path("answer.py");
    course.write("class/cy/README.md", "");
    symlink(&answer, course.path("class/cy/sum.py")).unwrap();
    symlink("bo", course.path("class/di")).unwrap();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer
        .add_symlink(
            "sum.py",
            answer.to_str().unwrap(),
            SimpleFileOptions::default(),
        )
        .unwrap();
    let archive = writer.finish().unwrap().into_inner();

    let results = grade_beside_another(&course, "work.zip", &archive);
    for id in ["ada", "cy", "di"] {
        assert_eq!(student(&results, id)["total"], Value::Null);
        notes(&results, id, "is a link");
    }
}

#[test]
fn odd_paths_stay_inside_and_do_no_harm() {
    let course = Course::with_sum();
    let long = format!("{}/x.h", "я".repeat(300));
    let entries = [
        ("../../sum.py", RIGHT),
        ("/sum.py", RIGHT),
        ("a.h", b""),
        ("a.h/b.h", b""),
        ("c\\d.h", b""),
        (&long, b""),
    ];
    let results = grade_beside_another(&course, "work.zip", &zip(&entries));
    let ada = student(&results, "ada");
    assert_eq!(ada["total"], 100);
    assert_eq!(ada["problems"]["sum"]["files"][0], "work/sum.py");
    assert!(!course.path("sum.py").exists());
}

#[test]
fn names_in_unicode_or_code_page_437_find_their_problem() {
    let course = two_problems_with_aliases();
    let raw_names: [(&str, &[u8]); 3] = [
        ("cp437", b"Gr\x94\xe1e"),
        ("unflagged", "Сума".as_bytes()),
        ("mac", "Gro\u{308}ße".as_bytes()),
    ];
    for (id, raw_name) in raw_names {
        let archive = zip_with_raw_name(raw_name, &[("*.py", RIGHT)]);
        course.write(&format!("class/{id}.zip"), archive);
    }
    let tar = tar_gz(&[("Сума.py", RIGHT), ("._Сума.py", HALF)]);
    course.write("class/tar.tar.gz", tar);
    course.write("class/field.zip", zip_with_unicode_path_field("Сума.py"));

    let results = grade(&course, "class");
    for (id, file) in [
        ("cp437", "Größe.py"),
        ("unflagged", "Сума.py"),
        ("mac", "Größe.py"),
        ("tar", "Сума.py"),
        ("field", "Сума.py"),
    ] {
        let files = &student(&results, id)["problems"]["sum"]["files"];
        assert_eq!(*files, json!([file]), "{id}");
        assert_eq!(scores_by_problem(&results, id)["other"], 0, "{id}");
    }
}

#[test]
fn work_with_a_garbled_name_is_ungraded_until_it_is_assigned() {
    let course = two_problems_with_aliases();
    course.write(
        "class/ada.zip",
        zip_with_raw_name(SUM_IN_CP866, &[("*.py", RIGHT)]),
    );
    let results = grade(&course, "class");
    assert_ungraded_for_its_name(&results, "ada", "sum");
    assert_ungraded_for_its_name(&results, "ada", "other");
    let unmatched = &student(&results, "ada")["unmatched"][0];
    assert_contains(text_of(&unmatched["reason"]), ZIP_GIVES_NO_ENCODING);

    course.write(
        "overrides.toml",
        "[[assign]]\nstudent = 'ada'\nfile = 'æπ¼á.py'\nproblem = 'sum'\n",
    );
    let scores = scores_by_problem(&grade(&course, "class"), "ada");
    assert_eq!(scores, json!({"sum": 100, "other": 0}));
}

#[test]
fn a_garbled_name_that_is_not_needed_does_no_harm() {
    let course = two_problems();
    let in_folder = [("*/sum.py", HALF), ("*/shot.png", b"")];
    course.write("class/ada.zip", zip_with_raw_name(SUM_IN_CP866, &in_folder));
    course.write(
        "class/bo.zip",
        zip_with_raw_name(SUM_IN_CP866, &[("sum/*.py", HALF)]),
    );
    let results = grade(&course, "class");
    for id in ["ada", "bo"] {
        assert_eq!(
            scores_by_problem(&results, id),
            json!({"sum": 50, "other": 0})
        );
    }

    let course = two_problems_with_aliases();
    course.write(
        "class/cy.zip",
        zip_with_raw_name(SUM_IN_CP866, &[("*.py", HALF)]),
    );
    let ran = course.judge(&["grade", "class", "--problem=sum", "--format=json"]);
    assert_eq!(student(&ran.json(), "cy")["total"], 50);
}

#[test]
fn a_garbled_name_never_leads_to_the_wrong_problem() {
    let course = two_problems_with_aliases();
    course.test("c", "1", "1 1\n", "2\n");
    // A Cyrillic `А` comes out as `Ç`, and the Chinese for "harder" as lines, which matching ignores.
    course.write(
        "class/ada.zip",
        zip_with_raw_name(b"\x80.py", &[("*", RIGHT)]),
    );
    course.write(
        "class/bo.zip",
        zip_with_raw_name(b"\xb8\xd1\xc4\xd1", &[("other *.py", RIGHT)]),
    );
    course.write(
        "class/cy.zip",
        zip_with_raw_name(SUM_IN_CP866, &[("other/*/main.py", RIGHT)]),
    );
    let results = grade(&course, "class");
    for id in ["ada", "bo", "cy"] {
        for problem in ["c", "other", "sum"] {
            assert_ungraded_for_its_name(&results, id, problem);
        }
    }
}

#[test]
fn a_garbled_name_never_lowers_a_score() {
    let course = two_problems_with_aliases();
    let importer = "from Сума import add\nprint(add(*map(int, input().split())))\n";
    let with_helper: [(&str, &[u8]); 2] = [
        ("other/other.py", importer.as_bytes()),
        ("other/*.py", b"def add(a, b): return a + b\n"),
    ];
    course.write(
        "class/helper.zip",
        zip_with_raw_name(SUM_IN_CP866, &with_helper),
    );
    let with_draft = [("sum.py", HALF), ("*.py", RIGHT)];
    course.write(
        "class/draft.zip",
        zip_with_raw_name(SUM_IN_CP866, &with_draft),
    );
    let with_document = [("other.py", RIGHT), ("*.docx", b"")];
    course.write(
        "class/document.zip",
        zip_with_raw_name(SUM_IN_CP866, &with_document),
    );
    // In Shift JIS, the second byte of `表` is that of a backslash.
    course.write(
        "class/japanese.zip",
        zip_with_raw_name(b"\x95\\.py", &[("*", RIGHT)]),
    );

    let results = grade(&course, "class");
    assert_ungraded_for_its_name(&results, "helper", "other");
    for id in ["draft", "document", "japanese"] {
        assert_ungraded_for_its_name(&results, id, "sum");
    }
}

#[test]
fn one_problem_is_not_given_a_program_that_may_be_named_after_another() {
    let course = two_problems_with_aliases();
    let entries = [("*.py", RIGHT), ("main.py", HALF)];
    course.write("class/ada.zip", zip_with_raw_name(SUM_IN_CP866, &entries));
    let ran = course.judge(&["grade", "class", "--problem=other", "--format=json"]);
    assert_ungraded_for_its_name(&ran.json(), "ada", "other");
}

#[test]
fn nobody_gets_zero_because_their_own_name_is_garbled() {
    const IVAN_IN_CP866: &[u8] = b"\x88\xa2\xa0\xad";
    let course = Course::with_sum();
    let entries = [("*/sum.py", RIGHT), ("Bo/sum.py", HALF)];
    course.write("class.zip", zip_with_raw_name(IVAN_IN_CP866, &entries));
    // The name comes out as `êóá¡`, which without its accents is Eoa's.
    course.write("roster.csv", "id,name\n1,Иван\n2,Bo\n3,Eoa\n");
    let results = course
        .judge(&["grade", "class.zip", "--roster=roster.csv", "--format=json"])
        .says("êóá¡ may be garbled")
        .json();
    assert_ungraded_for_its_name(&results, "1", "sum");
    assert_ungraded_for_its_name(&results, "3", "sum");
    assert_eq!(student(&results, "2")["total"], 50);
}

#[test]
fn legacy_names_on_disk_are_read_or_left_ungraded() {
    let course = two_problems_with_aliases();
    let raw_names: [(&str, &[u8]); 2] =
        [("cp1252", b"Gr\xf6\xdfe.py"), ("cp437", b"Gr\x94\xe1e.py")];
    for (id, raw_name) in raw_names {
        course.write(&format!("class/{id}/README.md"), "");
        let folder = course.path(&format!("class/{id}"));
        std::fs::write(folder.join(OsStr::from_bytes(raw_name)), RIGHT).unwrap();
    }
    let results = grade(&course, "class");
    assert_eq!(
        scores_by_problem(&results, "cp1252"),
        json!({"sum": 100, "other": 0})
    );
    assert_eq!(
        scores_by_problem(&results, "cp437"),
        json!({"sum": null, "other": null})
    );
    notes(
        &results,
        "cp437",
        "the folder does not say how its names are encoded",
    );
}
