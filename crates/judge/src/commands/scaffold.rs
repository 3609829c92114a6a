//! Writes a starter course, or a new problem.

use std::path::{Path, PathBuf};

use crate::cli::args::{Global, SchemaKind};
use crate::cli::{Exit, output};
use crate::files::create_all;
use crate::session::Session;
use judge_course::Course;
use judge_model::error::Result;
use judge_model::settings::{CourseSettings, ProblemSettings};
use judge_model::submission::file_name;
use serde_json::json;

macro_rules! embed {
    ($folder:literal: $($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../../assets/starter/", $folder, "/", $name)))),+]
    };
}

const PROBLEM: &[(&str, &str)] = embed!("problem":
    "problem.toml", "statement.md", "validator.py", "generator.py",
    "solutions/accepted/sum.py", "solutions/wrong-answer/skips-negatives.py",
    "tests/sample/1.in", "tests/sample/1.out", "tests/hidden/1.in", "tests/hidden/1.out",
    "tests/hidden/2.in", "tests/hidden/2.out", "tests/hidden/3.in", "tests/hidden/3.out",
);
const COURSE: &[(&str, &str)] = embed!("course":
    "judge.toml", "class/ada-example/sum.py", "class/bo-sample/Sum (1).py", "class/cy-placeholder/01.Sum/main.py",
);
const SCHEMAS: &str = ".schemas";

pub fn init_command(global: &Global, dir: Option<&Path>) -> Result<Exit> {
    let enter = dir.map(|dir| {
        format!(
            "cd {} && ",
            shlex::try_quote(&dir.to_string_lossy()).unwrap_or_default()
        )
    });
    print_created(
        global,
        &init(dir.unwrap_or("".as_ref()))?,
        &format!("{}judge grade class", enter.unwrap_or_default()),
    )
}

pub fn new_command(global: &Global, name: &str) -> Result<Exit> {
    let files = new_problem(&Session::open(global, None)?.course, name)?;
    print_created(
        global,
        &files,
        &format!("judge verify {}", judge_model::submission::file_name(name)),
    )
}

pub fn schema_command(kind: SchemaKind) -> Result<Exit> {
    let text = match kind {
        SchemaKind::Judge => course_schema(),
        SchemaKind::Problem => problem_schema(),
    };
    output::raw(|out| out.write_all(text.as_bytes())).map(|()| Exit::Success)
}

fn print_created(global: &Global, files: &[PathBuf], next: &str) -> Result<Exit> {
    let names: Vec<_> = files.iter().map(|path| path.to_string_lossy()).collect();
    output::print(global, &json!({ "created": names }), |page| {
        judge_report::authoring::show_created_files(page, files, next)
    })?;
    Ok(Exit::Success)
}

pub fn course_schema() -> String {
    format!("{:#}\n", schemars::schema_for!(CourseSettings).as_value())
}

pub fn problem_schema() -> String {
    format!("{:#}\n", schemars::schema_for!(ProblemSettings).as_value())
}

/// `schemas` is the way from the problem's folder to the course's schemas, if it has them.
fn problem_files(dir: &Path, title: &str, schemas: Option<String>) -> Vec<(PathBuf, Vec<u8>)> {
    let directive = schemas
        .map(|folder| format!("#:schema {folder}/problem.schema.json\n"))
        .unwrap_or_default();
    let file = |&(name, text): &(&str, &str)| {
        let text = match name {
            "problem.toml" => {
                directive.clone() + &text.replace("\"Sum\"", &toml::Value::from(title).to_string())
            }
            "statement.md" => text.replacen("Sum", title, 1),
            _ => text.to_owned(),
        };
        (dir.join(name), text.into_bytes())
    };
    PROBLEM.iter().map(file).collect()
}

/// Returns the files written.
pub fn init(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut files: Vec<_> = COURSE
        .iter()
        .map(|(name, text)| (dir.join(name), text.as_bytes().to_vec()))
        .collect();
    files.extend(problem_files(
        &dir.join("problems/sum"),
        "Sum",
        Some(format!("../../{SCHEMAS}")),
    ));
    for (name, schema) in [
        ("judge.schema.json", course_schema()),
        ("problem.schema.json", problem_schema()),
    ] {
        files.push((dir.join(SCHEMAS).join(name), schema.into_bytes()));
    }
    create_all(&files)?;
    Ok(files.into_iter().map(|(path, _)| path).collect())
}

/// `name` is an id, or a path under `problems/` that ends in one. Returns the files written.
pub fn new_problem(course: &Course, name: &str) -> Result<Vec<PathBuf>> {
    let (id, dir) = (file_name(name), course.place_for(name)?);
    let capitalised = |word: &str| {
        word.chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(word.chars().skip(1))
            .collect::<String>()
    };
    let title = id
        .split(['-', '_'])
        .map(capitalised)
        .collect::<Vec<_>>()
        .join(" ");
    let schemas = course
        .root
        .join(SCHEMAS)
        .is_dir()
        .then(|| "../".repeat(name.split('/').count() + 1) + SCHEMAS);
    let files = problem_files(&dir, &title, schemas);
    create_all(&files)?;
    Ok(files.into_iter().map(|(path, _)| path).collect())
}
