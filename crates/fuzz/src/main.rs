//! The parsers that we wrote, for libFuzzer; `scripts/fuzz` builds and runs this. Nothing here starts a program.

#![cfg_attr(feature = "libfuzzer", no_main)]

use std::fs;
use std::sync::LazyLock;

use judge_course::class::{ProblemMatcher, Roster, read_class};
use judge_course::{Course, statement};
use judge_engine::compare::compare;
use judge_language::{BuildPlan, Languages};
use judge_model::comparison::{CompareMode, Comparison, LetterCase, Tolerance};
use judge_model::handout::Handout;
use judge_model::handout::markup::without_comments;
use judge_model::lateness::Deadline;
use judge_model::problem::Problem;
use judge_model::settings::ArchiveLimits;
use judge_model::submission::{SourceFile, Submission};
use judge_model::units::{Size, Time};
use judge_report::{page::Page, problems};

const SEPARATOR: u8 = 0x1e;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("JUDGE_FUZZ").unwrap_or_default());
static LANGUAGES: LazyLock<Languages> = LazyLock::new(Languages::built_in);

#[cfg(feature = "libfuzzer")]
libfuzzer_sys::fuzz_target!(|data: &[u8]| try_input(data));

/// Without libFuzzer, tries the files that are named, such as a finding.
#[cfg(not(feature = "libfuzzer"))]
fn main() {
    for path in std::env::args_os().skip(1) {
        try_input(&fs::read(path).unwrap());
    }
}

fn try_input(data: &[u8]) {
    let Some((&choice, rest)) = data.split_first() else {
        return;
    };
    let parts: Vec<&[u8]> = rest.split(|&byte| byte == SEPARATOR).collect();
    match TARGET.as_str() {
        "compare" => comparers(choice.into(), &parts),
        "units" => units(&String::from_utf8_lossy(data)),
        "names" => download_names(&parts),
        "repair" => source_repair(choice.into(), &parts),
        "packages" => package_readers(choice.into(), rest),
        other => panic!("there is no target `{other}`"),
    }
}

fn comparers(choice: usize, parts: &[&[u8]]) {
    use CompareMode::*;
    let layout = [
        Exact,
        ExactLines,
        Lines,
        TrimmedLines,
        LineTokens,
        Tokens,
        UnorderedLines,
        UnorderedTokens,
    ][choice % 8];
    let tolerance = (choice & 8 != 0).then_some(Tolerance {
        absolute: 0.1,
        relative: 0.0,
    });
    let rules = Comparison {
        layout,
        case: [LetterCase::Matters, LetterCase::Ignored][choice >> 4 & 1],
        tolerance,
        skip_bom: false,
    };
    let (expected, actual) = (parts[0], parts[parts.len() - 1]);
    let differs = |one: &[u8], other: &[u8]| compare(&one, &other, &rules).unwrap().is_some();
    assert!(!differs(expected, expected));
    assert_eq!(differs(expected, actual), differs(actual, expected));
    assert!(choice & 0x1f != 0 || differs(expected, actual) == (expected != actual));
}

fn units(text: &str) {
    assert!(
        text.parse::<Time>()
            .ok()
            .is_none_or(|time| time.to_string().parse() == Ok(time))
    );
    assert!(
        text.parse::<Size>()
            .ok()
            .is_none_or(|size| size.to_string().parse() == Ok(size))
    );
    let _ = text.parse::<Deadline>();
}

fn download_names(names: &[&[u8]]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("class.zip");
    let mut zip = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    for name in names {
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        if zip
            .start_file(String::from_utf8_lossy(name), stored)
            .is_ok()
        {
            std::io::Write::write_all(&mut zip, b"main()").unwrap();
        }
    }
    zip.finish().unwrap();
    let problems = ["sum", "knight-game"].map(|id| Problem {
        id: id.into(),
        ..Problem::default()
    });
    for student in read_class(&path, &LANGUAGES, ArchiveLimits::default())
        .into_iter()
        .flat_map(|class| class.students)
    {
        assert!(student.files.iter().all(|file| stays_inside(&file.path)));
        for only in [None, Some(0)] {
            ProblemMatcher::new(&LANGUAGES, &problems, only)
                .sort(student.as_owner(), &student.files);
        }
    }
}

fn stays_inside(path: &str) -> bool {
    path.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

fn source_repair(choice: usize, parts: &[&[u8]]) {
    let extension = ["c", "cpp", "rs", "py", "java", "cs", "js", "go"][choice % 8];
    let file = |pair: &[&[u8]]| {
        SourceFile::new(
            format!("{}.{extension}", String::from_utf8_lossy(pair[0])),
            pair[pair.len() - 1],
        )
    };
    let files: Vec<_> = parts
        .chunks(2)
        .map(file)
        .filter(|file| stays_inside(&file.path))
        .collect();
    if let Ok(BuildPlan {
        sources: source, ..
    }) = BuildPlan::as_handed_in(
        &LANGUAGES,
        &Submission {
            files,
            ..Submission::default()
        },
    ) {
        assert!(source.files.iter().all(|file| stays_inside(&file.path)));
        assert!(source.files.iter().any(|file| file.path == source.main));
    }
}

fn package_readers(choice: usize, content: &[u8]) {
    let names = [
        "problem.yaml",
        "problem.xml",
        "problem.toml",
        "domjudge-problem.ini",
        "data/testdata.yaml",
        "data/secret/test_group.yaml",
        "submissions/submissions.yaml",
        "problem.tex",
        "problem.md",
        "roster.csv",
    ];
    let (folder, name) = (
        tempfile::tempdir().unwrap(),
        names[choice % 16 % names.len()],
    );
    let version = if choice & 16 == 0 {
        "type: scoring"
    } else {
        "type: scoring\nproblem_format_version: 2025-09"
    };
    let fixed = [
        ("problem.yaml", version),
        ("data/secret/1.in", ""),
        ("data/secret/1.ans", ""),
        ("submissions/accepted/a.c", ""),
    ];
    for (name, bytes) in fixed
        .map(|(name, text)| (name, text.as_bytes()))
        .into_iter()
        .chain([(name, content)])
    {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| fs::write(path, bytes))
            .unwrap();
    }
    let course = Course::open(folder.path()).unwrap();
    match name {
        "roster.csv" => drop(Roster::read(&folder.path().join(name), None)),
        "problem.tex" => drop(statement::read(&folder.path().join(name))),
        _ => {
            let Ok(problem) = course.problem(&folder.path().to_string_lossy()) else {
                return;
            };
            assert!(
                problem
                    .problem
                    .scoring
                    .score(&vec![None; problem.problem.tests.len()])
                    .score
                    .0
                    .is_finite()
            );
            if name == "problem.md" {
                let handout = Handout {
                    summary: (&problem).into(),
                    statement: Some(without_comments(&String::from_utf8_lossy(content))),
                    input_file: None,
                    output_file: None,
                    language_limits: Vec::new(),
                    samples: Vec::new(),
                };
                problems::show_handout(&mut Page::for_terminal(40), &handout);
            }
        }
    }
}
