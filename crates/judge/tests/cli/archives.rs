//! Students' archives that are broken, oversized or oddly named.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::{FullFileOptions, SimpleFileOptions};

use crate::downloads::{HALF, RIGHT, grade, notes};
use crate::support::{Course, student, zip};

/// Grades an archive beside a sound one, which must come to no harm.
fn beside_another(course: &Course, name: &str, archive: &[u8]) -> Value {
    course
        .write(&format!("class/ada/{name}"), archive)
        .write("class/bo/sum.zip", zip(&[("sum.py", RIGHT)]));
    let results = grade(course, "class");
    assert_eq!(student(&results, "bo")["total"], 100);
    results
}

#[track_caller]
fn is_refused(name: &str, archive: &[u8], reason: &str) {
    let course = Course::with_sum();
    course.write(
        "judge.toml",
        "archives = { max-size = '1 MiB', max-entries = 20, max-nesting = 2 }",
    );
    let results = beside_another(&course, name, archive);
    assert_eq!(student(&results, "ada")["total"], Value::Null);
    notes(&results, "ada", reason);
}

fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[at..at + new.len()].copy_from_slice(new);
    }
    bytes
}

fn tar_gz(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(
        Vec::new(),
        flate2::Compression::fast(),
    ));
    for (name, content) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, name, *content).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

#[test]
fn caps_refuse_one_student_alone() {
    let padding = vec![b' '; 2_000_003];
    let large = zip(&[("sum.py", RIGHT), ("padding.py", &padding)]);
    is_refused("work.zip", &large, "max-size");
    is_refused(
        "work.tgz",
        &tar_gz(&[("sum.py", RIGHT), (".hidden", &padding)]),
        "max-size",
    );
    let names: Vec<String> = (0..30).map(|number| format!("{number}.txt")).collect();
    is_refused(
        "work.zip",
        &zip(&names
            .iter()
            .map(|name| (&**name, RIGHT))
            .collect::<Vec<_>>()),
        "max-entries",
    );
    is_refused(
        "a.zip",
        &zip(&[("b.zip", &zip(&[("c.zip", &zip(&[("sum.py", RIGHT)]))]))]),
        "max-nesting",
    );
    is_refused(
        "work.zip",
        &replaced(large, &2_000_003u32.to_le_bytes(), &9u32.to_le_bytes()),
        "work.zip",
    );
}

#[test]
fn a_broken_archive_is_ungraded() {
    is_refused(
        "work.zip",
        &zip(&[("sum.py", RIGHT)])[..60],
        "not a readable zip",
    );
    is_refused("work.zip", b"", "not a readable zip");
    let tar = tar_gz(&[("sum.py", RIGHT)]);
    is_refused("work.tar.gz", &tar[..tar.len() - 9], "ask for it again");
}

#[test]
fn links_are_not_followed() {
    let course = Course::with_sum();
    course
        .write("answer.py", RIGHT)
        .write("class/cy/README.md", "");
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer
        .add_symlink(
            "sum.py",
            course.path("answer.py").to_str().unwrap(),
            SimpleFileOptions::default(),
        )
        .unwrap();
    std::os::unix::fs::symlink(course.path("answer.py"), course.path("class/cy/sum.py")).unwrap();
    std::os::unix::fs::symlink("bo", course.path("class/di")).unwrap();
    let results = beside_another(&course, "work.zip", &writer.finish().unwrap().into_inner());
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
    let results = beside_another(&course, "work.zip", &zip(&entries));
    assert_eq!(student(&results, "ada")["total"], 100);
    assert_eq!(
        student(&results, "ada")["problems"]["sum"]["files"][0],
        "work/sum.py"
    );
    assert!(!course.path("sum.py").exists());
}

#[test]
fn names_in_any_encoding_find_their_problem() {
    let course = Course::with_sum();
    course
        .test("other", "1", "1\n", "1\n")
        .write("problems/sum/problem.toml", "aliases = ['Сума', 'Größe']");
    let named = |name: &[u8]| {
        let stand_in = "Q".repeat(name.len());
        replaced(
            zip(&[(&format!("{stand_in}.py"), RIGHT)]),
            stand_in.as_bytes(),
            name,
        )
    };
    course
        .write("class/cp866.zip", named(b"\x91\xe3\xac\xa0"))
        .write("class/cp437.zip", named(b"Gr\x94\xe1e"));
    course
        .write("class/unflagged.zip", named("Сума".as_bytes()))
        .write("class/mac.zip", named("Gro\u{308}ße".as_bytes()));
    course.write(
        "class/tar.tar.gz",
        tar_gz(&[("Сума.py", RIGHT), ("._Сума.py", HALF)]),
    );

    // The writer checks the real field, so it is written under another number.
    let mut checksum = flate2::Crc::new();
    checksum.update(b"____.py");
    let mut options = FullFileOptions::default();
    options
        .add_extra_field(
            0xbeef,
            [
                &[1][..],
                &checksum.sum().to_le_bytes(),
                "Сума.py".as_bytes(),
            ]
            .concat(),
            false,
        )
        .unwrap();
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file("____.py", options).unwrap();
    writer.write_all(RIGHT).unwrap();
    course.write(
        "class/field.zip",
        replaced(
            writer.finish().unwrap().into_inner(),
            b"\xef\xbe",
            b"\x75\x70",
        ),
    );

    let results = grade(&course, "class");
    for (id, name) in [
        ("cp866", "Сума"),
        ("cp437", "Größe"),
        ("unflagged", "Сума"),
        ("mac", "Größe"),
        ("tar", "Сума"),
        ("field", "Сума"),
    ] {
        assert_eq!(
            student(&results, id)["problems"]["sum"]["files"],
            json!([format!("{name}.py")]),
            "{id}"
        );
    }
}
