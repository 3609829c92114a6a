//! Puts a student's Java classes into the package in which the teacher's code looks for them. An IDE often picks
//! another.

use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, Submission, extension};
use regex_lite::Regex;

use super::edit_text;
use crate::LanguageFamily;
use crate::syntax::{ClassOutline, code_only, words};

struct JavaFile {
    code: String,
    /// Empty for the default package.
    package: String,
    types: Vec<String>,
}

impl JavaFile {
    fn all_in<'a>(files: impl Iterator<Item = &'a SourceFile>) -> Vec<Self> {
        files.filter(|file| is_java(file)).map(Self::read).collect()
    }

    fn read(file: &SourceFile) -> Self {
        let code = code_only(LanguageFamily::Java, &file.text());
        let package = names_after("package", &code).next().unwrap_or_default();
        Self {
            package,
            types: ClassOutline::of(LanguageFamily::Java, &code).types,
            code,
        }
    }

    /// The package in which this file expects a class, unless it would find it in `package`.
    fn other_package_for(&self, class: &str, package: &str) -> Option<String> {
        for import in names_after("import", &self.code) {
            let import = import.strip_prefix("static.").unwrap_or(&import);
            if let Some((imported_from, _)) = format!("{import}.").split_once(&format!(".{class}."))
            {
                let is_standard = ["java.", "javax.", "org.junit"]
                    .iter()
                    .any(|start| import.starts_with(start));
                return (imported_from != package && !is_standard)
                    .then(|| imported_from.to_owned());
            }
        }
        let names_package = !package.is_empty() && self.code.contains(&format!("{package}."));
        (self.package != package && !names_package).then(|| self.package.clone())
    }
}

fn is_java(file: &SourceFile) -> bool {
    extension(&file.path) == "java"
}

/// The dotted names in the statements that start with this keyword.
fn names_after<'a>(keyword: &'a str, code: &'a str) -> impl Iterator<Item = String> {
    code.split(';').filter_map(move |statement| {
        let mut parts = words(statement);
        (parts.next()? == keyword).then(|| parts.collect::<Vec<_>>().join("."))
    })
}

/// Does nothing if the teacher's code would find any of the classes where they are.
pub fn move_to_teachers_package(work: &mut Submission, teachers: &[SourceFile]) {
    let Some((from, to)) = needed_move(work, teachers) else {
        return;
    };
    let declaration = format!(r"\bpackage\s+{}\s*;", regex_lite::escape(&from));
    let Ok(declaration) = Regex::new(&declaration) else {
        return;
    };
    let new_declaration = if to.is_empty() {
        String::new()
    } else {
        format!("package {to}; ")
    };
    for file in work.files.iter_mut().chain(&mut work.beside) {
        if !is_java(file) || JavaFile::read(file).package != from {
            continue;
        }
        edit_text(file, |text| match from.as_str() {
            "" => format!("{new_declaration}{text}"),
            _ => declaration
                .replace_all(text, regex_lite::NoExpand(&new_declaration))
                .into_owned(),
        });
    }
    work.repairs.push(Repair::MovedToPackage { package: to });
}

fn needed_move(work: &Submission, teachers: &[SourceFile]) -> Option<(String, String)> {
    let teachers = JavaFile::all_in(teachers.iter());
    let mut needed = None;
    for own in JavaFile::all_in(work.all_files()) {
        // The others are nested in it, or are its helpers.
        let Some(class) = own.types.first() else {
            continue;
        };
        if teachers.iter().any(|file| file.types.contains(class)) {
            continue;
        }
        for user in teachers
            .iter()
            .filter(|file| words(&file.code).any(|word| word == class))
        {
            let package = user.other_package_for(class, &own.package)?;
            needed = needed.or(Some((own.package.clone(), package)));
        }
    }
    needed
}
