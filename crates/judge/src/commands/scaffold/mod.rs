//! `judge init` and `judge new`: write a starter course or a new problem, from the files in `assets/starter`.

mod kinds;

use std::path::{Path, PathBuf};

use judge_language::Languages;
use judge_model::error::Result;
use judge_model::submission::file_name;
use serde_json::json;

use super::schema::schema_text;
use crate::cli::args::{Global, NewArgs, ProblemKind, SchemaKind};
use crate::cli::{Exit, output};
use crate::files::create_all;
use crate::session::Session;

/// Builds the named files of a starter folder into the binary, as pairs of a name and a text.
macro_rules! embed {
    ($folder:literal: $($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../../../assets/starter/", $folder, "/", $name)))),+]
    };
}

const STARTER_PROBLEM: &[(&str, &str)] = embed!("problem":
    "problem.toml", "statement.md", "validator.py", "generator.py",
    "solutions/accepted/sum.py", "solutions/wrong-answer/skips-negatives.py",
    "tests/sample/1.in", "tests/sample/1.out", "tests/hidden/1.in", "tests/hidden/1.out",
    "tests/hidden/2.in", "tests/hidden/2.out", "tests/hidden/3.in", "tests/hidden/3.out",
);
const STARTER_COURSE: &[(&str, &str)] = embed!("course":
    "judge.toml", "class/ada-example/sum.py", "class/bo-sample/Sum (1).py", "class/cy-placeholder/01.Sum/main.py",
);
const STARTER_ID: &str = "sum";
/// The title in the starter problem's files, which a new problem's own title replaces.
const STARTER_TITLE: &str = "Sum";

const USUAL_LANGUAGE: &str = "python";

const SCHEMA_FOLDER: &str = ".schemas";
const COURSE_SCHEMA: &str = "judge.schema.json";
const PROBLEM_SCHEMA: &str = "problem.schema.json";

/// Each file's path and content.
type StarterFiles = Vec<(PathBuf, Vec<u8>)>;

pub fn init_command(global: &Global, dir: Option<&Path>) -> Result<Exit> {
    let files = course_files(dir.unwrap_or(Path::new("")));
    create_all(&files)?;
    print_created(global, files, &command_to_grade(dir))?;
    Ok(Exit::Success)
}

pub fn new_command(global: &Global, args: &NewArgs) -> Result<Exit> {
    let name = &args.id;
    let session = Session::open(global, None)?;
    let id = file_name(name);
    let dir = session.course.place_for(name)?;
    let mut first_line = String::new();
    if session.course.root.join(SCHEMA_FOLDER).is_dir() {
        first_line = schema_directive(name);
    }
    let title = title_from_id(id);
    let files = if args.kind.is_none() && args.language.is_none() {
        problem_files(&dir, &title, &first_line)
    } else {
        let languages = Languages::new(&session.languages())?;
        let language = languages.named(args.language.as_deref().unwrap_or(USUAL_LANGUAGE))?;
        let files = kinds::files_of(args.kind.unwrap_or(ProblemKind::Io), &language.name, &title)?;
        placed_in(&dir, files, &first_line)
    };
    create_all(&files)?;
    session.close();
    print_created(global, files, &format!("judge verify {id}"))?;
    Ok(Exit::Success)
}

fn course_files(dir: &Path) -> StarterFiles {
    let mut files = StarterFiles::new();
    for &(name, text) in STARTER_COURSE {
        files.push((dir.join(name), text.into()));
    }
    let problem_dir = dir.join("problems").join(STARTER_ID);
    let first_line = schema_directive(STARTER_ID);
    files.extend(problem_files(&problem_dir, STARTER_TITLE, &first_line));
    for (name, kind) in [
        (COURSE_SCHEMA, SchemaKind::Judge),
        (PROBLEM_SCHEMA, SchemaKind::Problem),
    ] {
        let path = dir.join(SCHEMA_FOLDER).join(name);
        files.push((path, schema_text(kind).into_bytes()));
    }
    files
}

/// `first_line` goes at the top of problem.toml, and may be empty.
fn problem_files(dir: &Path, title: &str, first_line: &str) -> StarterFiles {
    let mut files = StarterFiles::new();
    for &(name, text) in STARTER_PROBLEM {
        let text = match name {
            "problem.toml" => {
                let settings = text.replace(&toml_string(STARTER_TITLE), &toml_string(title));
                format!("{first_line}{settings}")
            }
            "statement.md" => text.replacen(STARTER_TITLE, title, 1),
            _ => text.to_owned(),
        };
        files.push((dir.join(name), text.into_bytes()));
    }
    files
}

fn placed_in(dir: &Path, files: kinds::TemplateFiles, first_line: &str) -> StarterFiles {
    let mut placed = StarterFiles::new();
    for (name, mut text) in files {
        if name == "problem.toml" {
            text.insert_str(0, first_line);
        }
        placed.push((dir.join(name), text.into_bytes()));
    }
    placed
}

fn toml_string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// The line that leads an editor from `problems/NAME/problem.toml` to its schema.
fn schema_directive(name: &str) -> String {
    let folders_below_course = 1 + name.split('/').count();
    let up_to_course = "../".repeat(folders_below_course);
    format!("#:schema {up_to_course}{SCHEMA_FOLDER}/{PROBLEM_SCHEMA}\n")
}

/// `two-sum` gives `Two Sum`.
fn title_from_id(id: &str) -> String {
    let words: Vec<String> = id.split(['-', '_']).map(capitalise).collect();
    words.join(" ")
}

fn capitalise(word: &str) -> String {
    let mut letters = word.chars();
    match letters.next() {
        Some(first) => format!("{}{}", first.to_uppercase(), letters.as_str()),
        None => String::new(),
    }
}

/// What to type to grade the starter's class.
fn command_to_grade(dir: Option<&Path>) -> String {
    let Some(dir) = dir else {
        return "judge grade class".to_owned();
    };
    let dir = dir.to_string_lossy();
    let quoted = shlex::try_quote(&dir).unwrap_or_default();
    format!("cd {quoted} && judge grade class")
}

fn print_created(global: &Global, files: StarterFiles, next_command: &str) -> Result<()> {
    let paths: Vec<PathBuf> = files.into_iter().map(|(path, _)| path).collect();
    let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    output::print(global, &json!({ "created": names }), |page| {
        judge_report::authoring::show_created_files(page, &paths, next_command)
    })
}
