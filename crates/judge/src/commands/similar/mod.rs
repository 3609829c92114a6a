//! `judge similar`: finds the submissions in a class that are similar. It needs no course, and runs no program.

mod authors;

use std::path::Path;

use judge_course::assignment::RESULTS_FOLDER;
use judge_course::class::{ProblemMatcher, Spool};
use judge_language::{Languages, code_of};
use judge_model::error::{Error, Result};
use judge_model::package::ProblemPackage;
use judge_model::problem::Problem;
use judge_model::settings::{LanguageSettings, Words};
use judge_model::similarity::ProblemSimilarity;
use judge_report::html::{self, ReportSources};
use judge_report::{json, write_json};
use judge_similarity::{PairChoice, WorkComparer};

use self::authors::{Author, AuthorReader};
use crate::cli::args::{Global, SimilarArgs};
use crate::cli::{Exit, output};
use crate::files::{OutputFolder, Writer};
use crate::session::{Session, problems_of};

const PAGE: &str = "similarity.html";
const DATA: &str = "similarity.json";
/// Sources in languages that we cannot run, and compare as plain tokens.
const OTHER_EXTENSIONS: &str = "adb asm clj cob d dart elm erl ex exs f f90 f95 fs groovy jl lisp lua m ml nim pl \
    rkt s scala scm sml sv swift v vb vhd vhdl zig";

pub fn command(global: &Global, args: &SimilarArgs) -> Result<Exit> {
    let session = Session::open(global, args.problems.first())?;
    let out = args.out.as_deref().unwrap_or(Path::new(RESULTS_FOLDER));
    OutputFolder::check(out, Writer::Similarity, [PAGE, DATA])?;
    let spool = Spool::new()?;
    let found = compare_class(&session, args, &spool)?;

    let mut folder = OutputFolder::begin(out, Writer::Similarity)?;
    let sources = ReportSources {
        class: &args.class,
        load_file: &|file| spool.load(file).map(code_of),
        load_input: &|_, _| None,
    };
    folder.add(PAGE, |out| html::write_similarity(out, &found, &sources))?;
    folder.add(DATA, |out| write_json(out, &json::similarity(&found)))?;
    for kept in folder.commit()? {
        let warning = format!("a file that had been edited is now {}", kept.display());
        session.events.warning(warning);
    }
    session.close();
    output::print(global, &json::similarity(&found), |page| {
        judge_report::similarity::show_similarity(page, &found, &out.join(PAGE))
    })?;
    Ok(Exit::Success)
}

fn compare_class(
    session: &Session,
    args: &SimilarArgs,
    spool: &Spool,
) -> Result<Vec<ProblemSimilarity>> {
    let languages = languages_to_read(session)?;
    let (chosen, known) = problems_to_compare(session, &args.problems)?;
    let problems = problems_of(&known);
    let reader = AuthorReader {
        session,
        languages: &languages,
        // With one problem, a file of any name is meant for it.
        matcher: ProblemMatcher::new(&languages, &problems, (chosen == 1).then_some(0)),
        spool,
    };
    let mut authors = reader.read_class(&args.class)?;
    for path in &args.against {
        authors.extend(reader.read_against(path)?);
    }

    let comparer = WorkComparer {
        languages: &languages,
        load: &|file| spool.load(file),
        choice: if args.all {
            PairChoice::All
        } else {
            PairChoice::StandingOut
        },
    };
    let mut found = Vec::new();
    for package in &known[..chosen] {
        let works = Author::works_on(&authors, &package.problem.id);
        found.push(comparer.compare(Some(package), works)?);
    }
    if args.problems.is_empty() {
        found.push(comparer.compare(None, Author::unmatched_works(&authors))?);
    }
    found.retain(|one| one.class_size() > 0);
    if found.is_empty() && authors.iter().any(Author::has_unmatched_sources) {
        let message = format!(
            "no source here is named after {}",
            args.problems.join(" or ")
        );
        let help = "leave out --problem to compare them all";
        return Err(Error::in_file(&args.class, message).help(help));
    }
    if found.is_empty() {
        let help = "for a language that is not built in, give its `extensions` and `run` under [languages] in judge.toml";
        return Err(Error::in_file(&args.class, "there are no sources to compare here").help(help));
    }
    Ok(found)
}

/// How many are compared, and all that are known with those first.
fn problems_to_compare(
    session: &Session,
    names: &[String],
) -> Result<(usize, Vec<ProblemPackage>)> {
    let is_path = |name: &String| name.contains('/') || name.starts_with('.');
    if session.course.is_set_up() || names.iter().any(is_path) {
        let chosen = session.course.problems(names)?;
        return Ok((chosen.len(), session.with_other_problems(&chosen)));
    }
    let by_name_alone = |id: &String| ProblemPackage {
        problem: Problem {
            id: id.clone(),
            ..Problem::default()
        },
        ..ProblemPackage::default()
    };
    Ok((names.len(), names.iter().map(by_name_alone).collect()))
}

/// The course's, and one more that owns the sources which none of them does.
fn languages_to_read(session: &Session) -> Result<Languages> {
    let mut settings = session.languages();
    let known = Languages::new(&settings)?;
    let mut extensions: Vec<String> = OTHER_EXTENSIONS
        .split_whitespace()
        .map(str::to_owned)
        .collect();
    extensions.retain(|extension| known.of_file(&format!("a.{extension}")).is_none());
    let other = LanguageSettings {
        extensions: Some(extensions),
        run: Some(Words(vec!["{main}".to_owned()])),
        ..LanguageSettings::default()
    };
    settings.settings.insert("plain tokens".to_owned(), other);
    Languages::new(&settings)
}
