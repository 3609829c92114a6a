//! Gives each file its path in the build folder, and says which files are named to the compiler.

use std::collections::HashSet;

use judge_model::repair::Repair;
use judge_model::submission::{
    SourceFile, extension, file_name, folder, folders_above, parent_folder, shared_folder, stem,
};

use super::source_text::SourceText;
use super::{BuildSources, Project, RenamedFile, go_module};
use crate::fallbacks::FileSet;
use crate::syntax::{ClassOutline, code_only, haskell_module, kotlin, python};
use crate::{Language, LanguageFamily, Link};

/// No module or class can be called this.
const NEUTRAL_NAME: &str = "judged-source";
/// In characters, without the extension.
const LONGEST_NAME: usize = 60;

/// The name of a Python package that was handed in without its own folder.
const UNNAMED_PACKAGE: &str = "judged_package/";

pub(super) struct BuildLayout<'p, 'a> {
    project: &'p Project<'p, 'a>,
    language: &'a Language,
    /// A folder that holds every file. It becomes the build folder.
    root: &'a str,
    /// Goes before every path in the build folder.
    prefix: &'static str,
    /// The paths of the sources that others find by their names.
    imported: HashSet<&'a str>,
}

impl<'p, 'a> BuildLayout<'p, 'a> {
    pub fn new(project: &'p Project<'p, 'a>) -> Self {
        let selection = &project.selection;
        let all_files = selection.sources.iter().chain(&selection.data);
        let mut layout = Self {
            project,
            language: project.candidate.language,
            root: shared_folder(all_files.map(|file| file.path.as_str())),
            prefix: "",
            imported: HashSet::new(),
        };
        for user in &selection.sources {
            let used = project
                .uses
                .used_directly_by(user, &[Link::Import, Link::Literal]);
            layout.imported.extend(used.map(|file| file.path.as_str()));
        }
        // The work has been put where the teacher's code looks for it.
        if !project.candidate.teachers.paths.is_empty() {
            layout.root = "";
        }
        layout.keep_named_folders();
        if project.family() == LanguageFamily::Python && !project.is_suite() {
            layout.keep_python_package();
        }
        layout
    }

    /// Moves the root above every folder that the sources name, in an import or in the path of a file.
    fn keep_named_folders(&mut self) {
        let selection = &self.project.selection;
        let may_import_folder =
            self.project.family() == LanguageFamily::Python && selection.sources.len() > 1;
        if selection.data.is_empty() && !may_import_folder {
            return;
        }
        let is_named = |folder: &&str| {
            let name = file_name(folder.trim_end_matches('/'));
            !name.is_empty() && selection.sources.iter().any(|file| file.mentions(name))
        };
        if let Some(highest) = folders_above(self.root).filter(is_named).last() {
            self.root = parent_folder(highest);
        }
    }

    /// Moves the root up as far as the main file's relative imports reach.
    fn keep_python_package(&mut self) {
        let main = &self.project.candidate.main;
        let levels = python::deepest_relative_import(self.project.code_of(main));
        while main.path[self.root.len()..].matches('/').count() < levels {
            if self.root.is_empty() {
                self.prefix = UNNAMED_PACKAGE;
                return;
            }
            self.root = parent_folder(self.root);
        }
    }

    /// For a file that keeps its name.
    pub fn path_in_build(&self, file: &SourceFile) -> String {
        let main = &self.project.candidate.main;
        let inside = self.path_from_root(file);
        if self.project.is_teachers(file) || self.project.is_teachers(main) {
            return format!("{}{inside}", self.prefix);
        }
        // What lies in the main file's folders moves with it. Other folders keep the names by which it finds them.
        let shared = shared_folder([inside, self.path_from_root(main)]);
        let rest = &inside[shared.len()..];
        format!("{}{}{rest}", self.prefix, acceptable_folder(shared))
    }

    fn path_from_root<'f>(&self, file: &'f SourceFile) -> &'f str {
        file.path.strip_prefix(self.root).unwrap_or(&file.path)
    }

    pub fn add_source(&self, original: &SourceFile, text: SourceText, sources: &mut BuildSources) {
        let mut path = self.acceptable_path(original);
        if self.language.family == LanguageFamily::Java {
            path = self.name_after_class(path, original, &text, sources);
        }
        if self.gets_neutral_name(original) {
            path = format!("{}{NEUTRAL_NAME}.{}", folder(&path), extension(&path));
            sources.renamed_main = Some(RenamedFile {
                our_name: file_name(&path).to_owned(),
                own_name: original.name().to_owned(),
                cells: text.cells.clone(),
            });
        }
        // Renaming may have given two files one path.
        while sources.files.iter().any(|earlier| earlier.path == path) {
            path = format!("{}again/{}", folder(&path), file_name(&path));
        }
        if self.is_named_to_compiler(original, &path) {
            sources.compiled.push(path.clone());
        }
        if self.is_main(original) {
            sources.main.clone_from(&path);
            sources.class = self.class_to_start(&path, &text);
        }
        sources.files.push(SourceFile::new(path, text.bytes()));
    }

    fn is_main(&self, file: &SourceFile) -> bool {
        self.project.is_main(file)
    }

    fn is_imported(&self, file: &SourceFile) -> bool {
        self.imported.contains(file.path.as_str())
    }

    /// `path` is the main file's in the build folder.
    fn class_to_start(&self, path: &str, main: &SourceText) -> Option<String> {
        let Project {
            candidate,
            selection,
            uses,
            ..
        } = self.project;
        let family = self.language.family;
        let code = || code_only(family, &main.text);
        let first_class = || {
            let mains = ClassOutline::of(family, &code()).mains.into_iter();
            let likeliest = mains.min_by_key(|class| (!class.is_static, !class.is_in_public_type));
            likeliest.map(|class| class.full_name)
        };
        match family {
            LanguageFamily::Java => {
                let class = candidate.class.clone().or_else(first_class);
                Some(class.unwrap_or(stem(path).to_owned()))
            }
            // The compiler finds a `Main` by itself if there is only one.
            LanguageFamily::CSharp => {
                let outlines = selection
                    .sources
                    .iter()
                    .filter_map(|file| uses.outline(file));
                let has_several = outlines.filter(|outline| outline.has_main()).count() > 1;
                candidate
                    .class
                    .clone()
                    .or(has_several.then(first_class).flatten())
            }
            LanguageFamily::Kotlin => Some(kotlin::main_class(&main.text, stem(path))),
            LanguageFamily::Haskell => Some(haskell_module(&code()).unwrap_or("Main").to_owned()),
            LanguageFamily::TypeScript => Some(format!(
                "{}js",
                path.strip_suffix("ts").or(path.strip_suffix("js"))?
            )),
            LanguageFamily::Python if python::deepest_relative_import(&code()) > 0 => {
                Some(folder(path).trim_end_matches('/').replace('/', "."))
            }
            _ => None,
        }
    }

    /// A path that no compiler takes for an option, a list, a pattern or another kind of file.
    fn acceptable_path(&self, file: &SourceFile) -> String {
        let path = self.path_in_build(file);
        if self.project.is_teachers(file) || (!self.is_main(file) && self.is_found_by_name(file)) {
            // Pascal's names have no letter case, and its compiler looks for a unit's file in lower case.
            if self.language.family == LanguageFamily::Pascal && self.language.owns(&path) {
                return format!("{}{}", folder(&path), file_name(&path).to_lowercase());
            }
            return path;
        }
        let Some(extension) = self.extension_for_compiler(file) else {
            return path;
        };
        let folder = acceptable_folder(folder(&path));
        format!("{folder}{}.{extension}", self.acceptable_stem(file))
    }

    /// Whether other files, or the toolchain, find it by its name.
    fn is_found_by_name(&self, file: &SourceFile) -> bool {
        match self.language.family {
            LanguageFamily::Go => {
                go_module::is_built_as_package(self.project) || !self.is_beside_main(file)
            }
            LanguageFamily::Rust | LanguageFamily::JavaScript => true,
            LanguageFamily::Java | LanguageFamily::CSharp | LanguageFamily::Kotlin => false,
            _ if self.language.is_secondary() && !self.language.is_notebook() => true,
            _ => self.is_imported(file),
        }
    }

    fn is_beside_main(&self, file: &SourceFile) -> bool {
        folder(&file.path) == folder(&self.project.candidate.main.path)
    }

    /// The extension that the file is built under, or `None` for a companion such as a header, which keeps its path.
    fn extension_for_compiler(&self, file: &SourceFile) -> Option<String> {
        let has_foreign_extension = self.is_main(file) && !self.language.accepts(&file.path);
        // Python imports nothing but `.py`.
        let is_python = self.language.family == LanguageFamily::Python;
        if self.language.is_notebook() {
            return Some("py".to_owned());
        }
        if has_foreign_extension || is_python {
            return self.language.extensions.first().cloned();
        }
        if self.language.owns(&file.path) {
            return Some(extension(&file.path));
        }
        None
    }

    fn acceptable_stem(&self, file: &SourceFile) -> String {
        // Python may load a module in ways that we do not see, so its letters stay.
        let keeps_letters = self.language.family == LanguageFamily::Python && !self.is_main(file);
        let mut name = String::new();
        for letter in stem(&file.path).chars().take(LONGEST_NAME) {
            if keeps_letters || self.is_safe_in_name(letter) {
                name.push(letter);
            } else {
                name.push('-');
            }
        }
        match name.trim_matches('-') {
            "" => "main".to_owned(),
            name => name.to_owned(),
        }
    }

    fn is_safe_in_name(&self, letter: char) -> bool {
        match letter {
            // Go skips `_a.go`, and builds `a_windows.go` only on Windows.
            '_' => self.language.family != LanguageFamily::Go,
            _ => letter == '-' || letter.is_alphanumeric(),
        }
    }

    /// Returns the path that Java insists on.
    fn name_after_class(
        &self,
        mut path: String,
        original: &SourceFile,
        text: &SourceText,
        sources: &mut BuildSources,
    ) -> String {
        let family = self.language.family;
        let outline = ClassOutline::of(family, &code_only(family, &text.text));
        if let Some(name) = outline.required_file_stem() {
            path = format!("{}{name}.java", folder(&path));
        }
        if file_name(&path) != original.name() {
            sources.repairs.push(Repair::RenamedAfterClass {
                file: original.name().to_owned(),
                new_name: file_name(&path).to_owned(),
            });
        }
        path
    }

    fn gets_neutral_name(&self, file: &SourceFile) -> bool {
        let keeps_name = self.is_imported(file) && !self.language.is_notebook();
        if !self.is_main(file) || keeps_name || self.project.is_teachers(file) {
            return false;
        }
        match self.language.family {
            // A shell script may print its own name, and Kotlin's traces hold its class's.
            LanguageFamily::Java | LanguageFamily::Bash | LanguageFamily::Kotlin => false,
            // Run under its own name, `random.py` would import itself in place of the standard module.
            LanguageFamily::Python => true,
            // Under one name, identical files are built once.
            _ => self.project.selection.sources.len() == 1,
        }
    }

    /// `path` is the file's path in the build folder.
    fn is_named_to_compiler(&self, file: &SourceFile, path: &str) -> bool {
        if self.is_main(file) {
            return true;
        }
        match self.language.family {
            // A source that another one includes would be compiled twice.
            LanguageFamily::C => {
                let is_source = self.language.owns(path) || extension(path) == "c";
                let takes_every_file = self.project.choices.files == FileSet::Every;
                is_source && (takes_every_file || !self.is_imported(file))
            }
            // Other folders are other packages, which `go build` finds by itself.
            LanguageFamily::Go => self.language.owns(path) && self.is_beside_main(file),
            // These find the other files by themselves, in the folders of `{headers}`.
            LanguageFamily::Haskell | LanguageFamily::Pascal => false,
            _ => self.language.owns(path),
        }
    }
}

/// Without the signs that a compiler takes for a list or a pattern.
fn acceptable_folder(folder: &str) -> String {
    folder.replace([',', ';', '"', '*', '?'], "_")
}
