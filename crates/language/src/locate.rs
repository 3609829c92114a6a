//! Finds the real programs behind the names in a recipe, and the folders that they need.

use std::collections::BTreeMap;
use std::env;
use std::fs;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::template::Values;
use crate::{Language, Languages, Pattern, ToolchainRecipe, probe};
use judge_model::digest::Digest;
use judge_model::names::natural_order;
use judge_model::settings::Words;
use judge_model::text::escape_to_width;

/// These stand in for compilers on `PATH`, and would write to a cache outside the sandbox.
const WRAPPERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];
/// What decides where a version manager's shim leads.
const SELECTOR_PREFIXES: [&str; 10] = [
    "PYENV_",
    "RUSTUP_",
    "ASDF_",
    "MISE_",
    "JENV_",
    "NODENV_",
    "JAVA_HOME",
    "DOTNET_ROOT",
    "GOROOT",
    "GOTOOLCHAIN",
];
const SELECTOR_FILES: [&str; 8] = [
    ".pyenv/version",
    ".rustup/settings.toml",
    ".tool-versions",
    ".config/mise/config.toml",
    ".jenv/version",
    ".nodenv/version",
    ".goenv/version",
    ".volta/tools/user/platform.json",
];

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shim {
    names: Pattern,
    /// Ask even a program that is not a script.
    #[serde(default)]
    always: bool,
    ask: Words,
    answer: Pattern,
    program: String,
}

/// A recipe as installed on this machine.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Toolchain {
    /// Which of the language's recipes this is.
    pub recipe: usize,
    pub version: String,
    /// The compiler, or else the interpreter.
    pub path: String,
    /// Real paths, by the word that names them in a command.
    pub programs: BTreeMap<String, String>,
    pub values: BTreeMap<String, Vec<String>>,
    /// Canonical folders and files that must be readable.
    pub roots: Vec<String>,
    /// The files that all this rests on, so that an upgrade is noticed.
    stamps: Vec<(String, Stamp)>,
}

type Stamp = Option<(u64, u64, i64, i64)>;

fn stamp(path: impl AsRef<Path>) -> Stamp {
    fs::metadata(path)
        .ok()
        .map(|facts| (facts.ino(), facts.len(), facts.mtime(), facts.mtime_nsec()))
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The words of a recipe that name programs to look up.
fn program_words(recipe: &ToolchainRecipe) -> impl Iterator<Item = &String> {
    recipe
        .compile
        .0
        .first()
        .into_iter()
        .chain(recipe.run.0.first())
        .chain(&recipe.needs)
        .filter(|word| !word.starts_with('{'))
}

impl Toolchain {
    pub fn is_current(&self) -> bool {
        self.stamps
            .iter()
            .all(|(path, known)| stamp(path) == *known)
    }

    pub fn values(&self) -> Values {
        let mut values = Values::default();
        values.set("site", "");
        for (name, list) in &self.values {
            values.set_list(name, list.clone());
        }
        values
    }

    fn add_root(&mut self, path: impl AsRef<Path>) {
        let real = path.as_ref().canonicalize().ok().map(|real| text(&real));
        self.roots
            .extend(real.filter(|real| !self.roots.contains(real)));
    }

    /// Exposes the installation around a program, and around every link on the way to it.
    fn add_program(&mut self, program: &Path) {
        self.stamps.push((text(program), stamp(program)));
        for hop in link_chain(program) {
            let Some(folder) = hop.parent() else { continue };
            let prefix = if folder.ends_with("bin") {
                folder.parent().unwrap_or(folder)
            } else {
                folder
            };
            // Conda and Homebrew packages load libraries from their neighbours.
            let shared = hop
                .ancestors()
                .find(|above| above.join("conda-meta").is_dir() || above.join("Cellar").is_dir());
            self.add_root(shared.unwrap_or(prefix));
        }
    }
}

impl Languages {
    /// Changes whenever `locate` might find something else, and costs no process to compute.
    pub fn search_key(&self, language: &Language, course: &Path) -> Digest {
        let found = language.toolchains.iter().flat_map(|recipe| {
            program_words(recipe).map(move |word| {
                search(word, recipe, None, course).map(|path| (text(&path), stamp(path)))
            })
        });
        let variables =
            env::vars_os().map(|(name, value)| (text(name.as_ref()), text(value.as_ref())));
        let selectors: BTreeMap<_, _> = variables
            .filter(|(name, _)| {
                SELECTOR_PREFIXES
                    .iter()
                    .any(|start| name.starts_with(start))
            })
            .collect();
        let home = env::home_dir().unwrap_or_default();
        let moved = [("PYENV_ROOT", "version"), ("RUSTUP_HOME", "settings.toml")];
        let moved = moved.map(|(root, file)| stamp(Path::new(selectors.get(root)?).join(file)));
        let files = SELECTOR_FILES.map(|file| stamp(home.join(file)));
        Digest::of(&(
            &language.toolchains,
            found.collect::<Vec<_>>(),
            &selectors,
            files,
            moved,
        ))
    }

    /// The first of the language's toolchains that is installed; otherwise what is missing and what to install.
    pub fn locate(&self, language: &Language, course: &Path) -> Result<Toolchain, String> {
        let mut reasons = Vec::new();
        for (index, recipe) in language.toolchains.iter().enumerate() {
            match self.locate_recipe(recipe, course) {
                Ok(toolchain) => {
                    return Ok(Toolchain {
                        recipe: index,
                        ..toolchain
                    });
                }
                Err(reason) => reasons.push(reason),
            }
        }
        let mut remedies: Vec<&str> = language
            .toolchains
            .iter()
            .map(|recipe| recipe.install.as_str())
            .collect();
        reasons.dedup();
        remedies.dedup();
        let remedy = remedies.join(", or ");
        Err(format!(
            "{} is not available: {}; {remedy}",
            language.title,
            reasons.join(", and ")
        ))
    }

    fn locate_recipe(&self, recipe: &ToolchainRecipe, course: &Path) -> Result<Toolchain, String> {
        let mut toolchain = Toolchain::default();
        for word in program_words(recipe) {
            if toolchain.programs.contains_key(word) {
                continue;
            }
            // `java` must be the one that came with `javac`.
            let beside = Path::new(&toolchain.path).parent().map(Path::to_owned);
            let found = search(word, recipe, beside.as_deref(), course).ok_or_else(|| {
                format!("`{}` was not found", word.split('|').next().unwrap_or(word))
            })?;
            let program = self.see_through(&found, &mut toolchain)?;
            toolchain.add_program(&program);
            toolchain.programs.insert(word.clone(), text(&program));
            if toolchain.path.is_empty() {
                toolchain.path = text(&program);
            }
        }
        let main = PathBuf::from(&toolchain.path);
        for (name, pattern) in &recipe.find {
            let home = main.parent().unwrap_or(&main);
            let found = glob(home, pattern);
            let first = found
                .first()
                .ok_or_else(|| format!("{} has no {pattern}", home.display()))?;
            let versions = home.join(pattern.split('*').next().unwrap_or_default());
            toolchain
                .stamps
                .extend([first.clone(), text(&versions)].map(|path| (path.clone(), stamp(path))));
            toolchain.values.insert(name.clone(), found);
        }
        for entry in fs::read_dir("/etc").into_iter().flatten().flatten() {
            if recipe
                .etc
                .iter()
                .any(|start| entry.file_name().to_string_lossy().starts_with(start))
            {
                toolchain.add_root(entry.path());
            }
        }
        recipe
            .expose
            .iter()
            .for_each(|path| toolchain.add_root(path));
        if !toolchain.path.is_empty() {
            let asked = probe::ask(&main, &toolchain.values().fill_all(&recipe.version.0));
            let printed = asked
                .or_else(|_| probe::ask(&main, &["-version".to_owned()]))
                .unwrap_or_default();
            let line = printed
                .lines()
                .find(|line| line.contains(char::is_numeric) && !line.starts_with("Picked up"));
            toolchain.version = escape_to_width(line.unwrap_or("unknown version").trim(), 100);
        }
        Ok(toolchain)
    }

    /// A shim needs the teacher's home folder and costs time on every run, so we ask it once what it would start.
    fn see_through(&self, found: &Path, toolchain: &mut Toolchain) -> Result<PathBuf, String> {
        let name = found.file_name().unwrap_or_default().to_string_lossy();
        let script = script_text(found);
        let shim = self
            .shims
            .iter()
            .find(|shim| shim.names.regex().is_match(&name) && (shim.always || script.is_some()));
        if let Some(shim) = shim {
            let printed = probe::ask(found, &shim.ask.0)?;
            if let Some(answer) = shim.answer.regex().captures(&printed) {
                for group in shim.answer.regex().capture_names().flatten() {
                    toolchain
                        .values
                        .insert(group.to_owned(), vec![answer[group].to_owned()]);
                    if group.starts_with("root") {
                        toolchain.add_root(&answer[group]);
                    }
                }
                let program = PathBuf::from(toolchain.values().fill(&shim.program).concat());
                if let Some(program) = link_chain(&program)
                    .next()
                    .filter(|program| is_executable(program))
                {
                    return Ok(program);
                }
            }
        }
        // Any other script: expose the programs that it names.
        let words = script.iter().flat_map(|script| {
            script.split(|letter: char| letter.is_whitespace() || "\"'!=".contains(letter))
        });
        for named in words
            .map(Path::new)
            .filter(|path| path.is_absolute() && is_executable(path))
        {
            toolchain.add_program(named);
        }
        // The name stays, since `clang++` and `clang` are one file that looks at what it is called.
        Ok(link_chain(found)
            .filter(|hop| hop.file_name() == found.file_name())
            .last()
            .unwrap_or(found.to_owned()))
    }
}

fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|facts| facts.is_file() && facts.mode() & 0o111 != 0)
}

fn script_text(path: &Path) -> Option<String> {
    let mut start = Vec::new();
    fs::File::open(path)
        .ok()?
        .take(8192)
        .read_to_end(&mut start)
        .ok()?;
    start
        .starts_with(b"#!")
        .then(|| String::from_utf8_lossy(&start).into_owned())
}

/// A path and each link that follows from it, all in canonical folders.
fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let tidy = |path: &Path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    std::iter::successors(tidy(path), move |hop| {
        tidy(&hop.parent()?.join(fs::read_link(hop).ok()?))
    })
    .take(40)
}

/// `word` is a path, or names separated by `|` in order of preference.
fn search(
    word: &str,
    recipe: &ToolchainRecipe,
    first: Option<&Path>,
    course: &Path,
) -> Option<PathBuf> {
    if word.contains('/') {
        return Some(course.join(word)).filter(|path| is_executable(path));
    }
    let on_path: Vec<PathBuf> = env::split_paths(&env::var_os("PATH")?)
        .filter(|folder| folder.is_absolute())
        .collect();
    let mut folders: Vec<PathBuf> = first
        .map(Path::to_owned)
        .into_iter()
        .chain(on_path.clone())
        .collect();
    for place in &recipe.also_in {
        match place
            .strip_prefix('$')
            .map(|rest| rest.split_once('/').unwrap_or((rest, "")))
        {
            Some((variable, rest)) => {
                folders.extend(env::var_os(variable).map(|value| Path::new(&value).join(rest)))
            }
            None => folders.extend(on_path.iter().map(|folder| folder.join(place))),
        }
    }
    let is_wrapper = |path: &Path| {
        path.canonicalize()
            .is_ok_and(|real| WRAPPERS.iter().any(|name| real.ends_with(name)))
    };
    let mut candidates = word
        .split('|')
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    candidates.find(|path| is_executable(path) && !is_wrapper(path))
}

fn glob(folder: &Path, pattern: &str) -> Vec<String> {
    let (first, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
    let mut matches = vec![text(&folder.join(first))];
    if let Some(ending) = first.strip_prefix('*') {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        matches = entries
            .map(|entry| text(&entry.path()))
            .filter(|path| path.ends_with(ending))
            .collect();
        matches.sort_by(|left, right| natural_order(left, right));
    }
    matches.retain(|path| Path::new(path).exists());
    if rest.is_empty() {
        return matches;
    }
    matches
        .iter()
        .rev()
        .map(|inner| glob(inner.as_ref(), rest))
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}
