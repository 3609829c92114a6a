//! Whatever the entries of a class's download are called, no student's file gets a path that leads outside.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use judge_course::class::{ProblemMatcher, Spool, read_class};
use judge_model::problem::Problem;
use judge_model::settings::ArchiveLimits;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::{LANGUAGES, stays_inside};

pub fn try_download(entry_names: &[&[u8]]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("class.zip");
    write_zip(&path, entry_names);
    let spool = Spool::new().unwrap();
    let Ok(class) = read_class(&path, None, &LANGUAGES, ArchiveLimits::default(), &spool) else {
        return;
    };
    let problems = [problem("sum"), problem("knight-game")];
    for student in class.students {
        let files = student.files.load(&spool).unwrap();
        assert!(
            files
                .sources
                .iter()
                .chain(&files.beside)
                .all(|file| stays_inside(&file.path))
        );
        for only_problem in [None, Some(0)] {
            let matcher = ProblemMatcher::new(&LANGUAGES, &problems, only_problem);
            matcher.sort(student.as_owner(), &files, &[]);
        }
    }
}

/// Leaves out the names that the zip crate refuses, such as repeated ones.
fn write_zip(path: &Path, entry_names: &[&[u8]]) {
    let mut zip = ZipWriter::new(File::create(path).unwrap());
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for name in entry_names {
        let name = String::from_utf8_lossy(name);
        if zip.start_file(name, options).is_ok() {
            zip.write_all(b"main()").unwrap();
        }
    }
    zip.finish().unwrap();
}

fn problem(id: &str) -> Problem {
    Problem {
        id: id.into(),
        ..Problem::default()
    }
}
