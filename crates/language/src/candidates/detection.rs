//! Tells the language of a program from its main file and the files around it.

use judge_model::fault::BuildError;
use judge_model::hand_in::HandInRules;
use judge_model::submission::{SourceFile, Submission};

use crate::{FileUses, Language, LanguageFamily, Languages};

/// Text that C++ programs have and C programs do not.
const CPP_MARKS: [&str; 3] = ["iostream", "namespace", "bits/"];

/// The languages that a submission may be in.
pub struct LanguageChoice<'a> {
    languages: &'a Languages,
    /// The one that the user has named.
    pub chosen: Option<&'a Language>,
    /// Those that the problem takes. Without any, it takes all.
    allowed: Vec<&'a Language>,
}

impl<'a> LanguageChoice<'a> {
    pub fn new(
        languages: &'a Languages,
        submission: &Submission,
        rules: &HandInRules,
    ) -> Result<Self, BuildError> {
        let chosen = submission.language.as_ref();
        let allowed = rules.languages.iter().map(|name| languages.named(name));
        Ok(Self {
            languages,
            chosen: chosen.map(|name| languages.named(name)).transpose()?,
            allowed: allowed.collect::<Result<_, _>>()?,
        })
    }

    fn is_allowed(&self, language: &Language) -> bool {
        self.allowed.is_empty() || self.allowed.iter().any(|own| own.name == language.name)
    }

    fn of_file(&self, file: &SourceFile) -> Option<&'a Language> {
        let language = self
            .chosen
            .or_else(|| detect_language(self.languages, file))?;
        self.is_allowed(language).then_some(language)
    }

    /// Whether a program that starts in this file would be in a language that may be used.
    pub fn allows(&self, file: &SourceFile) -> bool {
        self.of_file(file).is_some()
    }

    /// Among several files, only a name or being an executable marks one as the start.
    pub fn fits_by_name(&self, file: &SourceFile) -> bool {
        match self.chosen {
            Some(chosen) if !chosen.extensions.is_empty() => chosen.owns(&file.path),
            _ => self.languages.of_file(&file.path).is_some() || file.is_native_executable(),
        }
    }

    pub fn of_program(
        &self,
        main: &SourceFile,
        work: &Submission,
        uses: &FileUses<'_>,
    ) -> Option<&'a Language> {
        let language = self.of_file(main)?;
        if self.chosen.is_none()
            && language.family == LanguageFamily::C
            && let Some(cpp) = cpp_among(self.languages, &work.files, uses)
            && self.is_allowed(cpp)
        {
            return Some(cpp);
        }
        Some(language)
    }
}

/// A file's language, by its contents where they tell more than its extension.
pub fn detect_language<'a>(languages: &'a Languages, file: &SourceFile) -> Option<&'a Language> {
    if file.is_native_executable() {
        return languages.named("executable").ok();
    }
    // `.C` is C++ by Unix tradition, and C from a Windows keyboard.
    if file.path.ends_with(".C") && looks_like_cpp(&file.text()) {
        return languages.named("cpp").ok();
    }
    if let Some(language) = languages.of_file(&file.path)
        && !(language.family == LanguageFamily::Bash && is_for_no_shell(file))
    {
        return Some(language);
    }
    languages.named(language_of_shebang(file)?).ok()
}

/// C++, if one of these files is a part of a C++ program. A `main.c` beside it then belongs to that program.
fn cpp_among<'a>(
    languages: &'a Languages,
    files: &[SourceFile],
    uses: &FileUses<'_>,
) -> Option<&'a Language> {
    let mut outlines = files.iter().filter_map(|file| uses.outline(file));
    let has_part = outlines.any(|outline| {
        let is_cpp = outline.language.is_some_and(|own| own.name == "cpp");
        is_cpp && !outline.has_main() && !outline.is_unit_test
    });
    if !has_part {
        return None;
    }
    languages.named("cpp").ok()
}

fn looks_like_cpp(text: &str) -> bool {
    CPP_MARKS.iter().any(|mark| text.contains(mark))
}

/// Whether the system could start the file as it is. A carriage return would become part of its interpreter's name.
pub fn can_be_executed(file: &SourceFile) -> bool {
    file.bytes.starts_with(b"#!") && !file.bytes.contains(&b'\r')
}

/// Whether its `#!` line names something else, such as `awk`.
fn is_for_no_shell(file: &SourceFile) -> bool {
    let text = file.text();
    let first_line = text.lines().next().unwrap_or_default();
    file.bytes.starts_with(b"#!") && !first_line.contains("sh")
}

/// Our name for the language of a file that starts with `#!`.
fn language_of_shebang(file: &SourceFile) -> Option<&'static str> {
    if !file.bytes.starts_with(b"#!") {
        return None;
    }
    let text = file.text();
    let first_line = text.lines().next()?;
    if first_line.contains("python") {
        Some("python")
    } else if first_line.contains("node") {
        Some("javascript")
    } else {
        Some("executable")
    }
}
