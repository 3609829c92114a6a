//! Gives each file its path in the build folder, and says which files are named to the compiler.

use judge_model::repair::Repair;
use judge_model::submission::{SourceFile, extension, file_name, folder, stem};

use super::{BuildSources, RenamedFile, RepairedFile};
use crate::syntax::{Imports, JavaOutline, is_es_module};
use crate::{EntryPoint, Language, LanguageFamily};

/// No module or class can be called this.
const NEUTRAL_NAME: &str = "judged-source";
/// In characters, without the extension.
const LONGEST_NAME: usize = 60;

struct BuildLayout<'a> {
    language: &'a Language,
    main: &'a SourceFile,
    /// The folder that holds every file. It becomes the build folder.
    root: &'a str,
    imports: Vec<Imports<'a>>,
    file_count: usize,
}

/// Adds the files to `sources`.
pub fn lay_out(main: EntryPoint<'_, '_>, files: &[RepairedFile<'_>], sources: &mut BuildSources) {
    let family = main.language.family;
    let layout = BuildLayout {
        language: main.language,
        main: main.file,
        root: common_folder(files),
        imports: files
            .iter()
            .map(|file| Imports::new(family, &file.original.path, &file.text))
            .collect(),
        file_count: files.len(),
    };
    for file in files {
        layout.add(file, sources);
    }
    if family == LanguageFamily::JavaScript {
        sources.files.push(package_json(files));
    }
}

impl BuildLayout<'_> {
    fn add(&self, file: &RepairedFile<'_>, sources: &mut BuildSources) {
        let original = file.original;
        let mut path = self.acceptable_path(original);
        if self.language.family == LanguageFamily::Java {
            path = self.name_after_class(path, file, sources);
        }
        if self.gets_neutral_name(original) {
            path = format!("{}{NEUTRAL_NAME}.{}", folder(&path), extension(&path));
            sources.renamed_main = Some(RenamedFile {
                our_name: file_name(&path).to_owned(),
                own_name: original.name().to_owned(),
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
        }
        sources
            .files
            .push(SourceFile::new(path, file.text.as_bytes()));
    }

    fn is_main(&self, file: &SourceFile) -> bool {
        file.path == self.main.path
    }

    fn is_imported(&self, file: &SourceFile) -> bool {
        self.imports
            .iter()
            .any(|imports| imports.contains(&file.path))
    }

    /// A path that no compiler takes for an option, a list, a pattern or another kind of file.
    fn acceptable_path(&self, file: &SourceFile) -> String {
        let path = &file.path[self.root.len()..];
        // Other files find it by its name.
        if !self.is_main(file) && self.is_imported(file) {
            return path.to_owned();
        }
        let Some(extension) = self.extension_for_compiler(file) else {
            return path.to_owned();
        };
        let folder = folder(path).replace([',', ';', '"', '*', '?'], "_");
        format!("{folder}{}.{extension}", self.acceptable_stem(file))
    }

    /// The extension that the file is built under, or `None` for a companion such as a header, which keeps its path.
    fn extension_for_compiler(&self, file: &SourceFile) -> Option<String> {
        let has_foreign_extension = self.is_main(file) && !self.language.accepts(&file.path);
        // Python imports nothing but `.py`.
        let is_python = self.language.family == LanguageFamily::Python;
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

    /// Returns the path that Java insists on. For the main file, it also notes the class to start.
    fn name_after_class(
        &self,
        mut path: String,
        file: &RepairedFile<'_>,
        sources: &mut BuildSources,
    ) -> String {
        let outline = JavaOutline::of(&file.text);
        if let Some(name) = outline.required_file_stem() {
            path = format!("{}{name}.java", folder(&path));
        }
        if self.is_main(file.original) {
            sources.class = outline.main_class.unwrap_or(stem(&path).to_owned());
        }
        if file_name(&path) != file.original.name() {
            sources.repairs.push(Repair::RenamedAfterClass {
                file: file.original.name().to_owned(),
                new_name: file_name(&path).to_owned(),
            });
        }
        path
    }

    fn gets_neutral_name(&self, file: &SourceFile) -> bool {
        if !self.is_main(file) || self.is_imported(file) {
            return false;
        }
        match self.language.family {
            LanguageFamily::Java => false,
            // Run under its own name, `random.py` would import itself in place of the standard module.
            LanguageFamily::Python => true,
            // Under one name, identical files are built once.
            _ => self.file_count == 1,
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
                is_source && !self.is_imported(file)
            }
            // Other folders are other packages, which `go build` finds by itself.
            LanguageFamily::Go => {
                self.language.owns(path) && folder(&file.path) == folder(&self.main.path)
            }
            _ => self.language.owns(path),
        }
    }
}

/// The deepest folder that holds all the files, with its last `/`. It is empty if they share none.
fn common_folder<'a>(files: &[RepairedFile<'a>]) -> &'a str {
    let Some(first) = files.first() else {
        return "";
    };
    let mut common = folder(&first.original.path);
    for file in files {
        while !file.original.path.starts_with(common) {
            common = folder(&common[..common.len() - 1]);
        }
    }
    common
}

/// Tells Node which kind of modules these are. It also keeps Node from obeying some `package.json` above the program.
fn package_json(files: &[RepairedFile<'_>]) -> SourceFile {
    let kind = if files.iter().any(|file| is_es_module(&file.text)) {
        "module"
    } else {
        "commonjs"
    };
    let json = format!("{{\"type\": \"{kind}\"}}");
    SourceFile::new("package.json", json.as_bytes())
}
