//! The command line. Scripts rely on these names, so they are added to and never changed.

mod add_test_spellings;
mod review;
mod server;
mod term;
mod workers;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

pub use self::review::{MutantArgs, SimilarArgs, VerifyArgs};
pub use self::server::{
    BackupArgs, DataArgs, RestoreArgs, RoleChoice, ServeArgs, SubmitArgs, UserAction, UserArgs,
};
pub use self::term::{GradeArgs, GradebookArgs, MarksArgs};
pub use self::workers::{NatsArgs, WorkerArgs};

/// Runs students' programs on tests, in a sandbox, and grades them
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    max_term_width = 100,
    after_help = "Example:\n  judge init demo && cd demo && judge grade class"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// How many programs run at once [default: one for each core]
    #[arg(long, short, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// How programs are confined; auto takes the strongest level that works, and never none
    #[arg(long, global = true, value_enum, default_value_t = IsolationChoice::Auto)]
    pub isolation: IsolationChoice,
    /// When to use colour; a bare --color means always
    #[arg(long, global = true, value_enum, value_name = "WHEN", default_value_t = Color::Auto, overrides_with = "color")]
    pub color: Color,
    /// Act as if started in this folder
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub directory: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Junit,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum IsolationChoice {
    Auto,
    Namespaces,
    Landlock,
    None,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Color {
    Auto,
    Always,
    Never,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a starter course, with one problem and a class of three
    #[command(after_help = "Example:\n  judge init demo && cd demo && judge grade class")]
    Init {
        /// Where to write it [default: the current folder]
        dir: Option<PathBuf>,
    },
    /// List the course's problems
    #[command(after_help = "Example:\n  judge list --format json")]
    List,
    /// Show a problem's statement, limits and samples
    #[command(after_help = "Example:\n  judge show knight-game")]
    Show {
        /// An id, or a problem's folder
        problem: String,
    },
    /// Check this machine: its isolation level, its toolchains and how steady its timing is
    #[command(after_help = "Example:\n  judge doctor --isolation landlock")]
    Doctor,
    /// Judge one submission
    #[command(
        after_help = "Examples:\n  judge run knight-game knights.py\n  judge run knight-game project.zip --test 'exact/*' --fail-fast"
    )]
    Run(RunArgs),
    /// Grade a class
    #[command(
        after_help = "Examples:\n  judge grade class\n  judge grade submissions.zip --problem miner --roster grades.csv\n  judge grade submissions.zip --assignment week-1"
    )]
    Grade(GradeArgs),
    /// Find submissions that are similar to each other, or to earlier work
    #[command(
        after_help = "Examples:\n  judge similar class\n  judge similar submissions.zip --problem miner --against last-year.zip"
    )]
    Similar(SimilarArgs),
    /// Write the sheets in which markers give points and comments
    #[command(after_help = "Example:\n  judge marks --assignment week-1 --split 3")]
    Marks(MarksArgs),
    /// Join the assignments' results into one table for the term
    #[command(after_help = "Example:\n  judge gradebook")]
    Gradebook(GradebookArgs),
    /// Serve the course to students and staff in their browsers, and judge what they hand in
    #[command(
        after_help = "Examples:\n  judge serve\n  judge serve --listen 127.0.0.1:9000 --data /srv/judge/data"
    )]
    Serve(ServeArgs),
    /// Judge what a server or a grading sends through NATS; it needs no course
    #[command(after_help = "Example:\n  judge worker --nats nats://127.0.0.1:4222")]
    Worker(WorkerArgs),
    /// Add and list the server's users, or take away their access
    #[command(
        after_help = "Examples:\n  judge user add ada --name 'Ada Example' --role teacher\n  judge user import roster.csv"
    )]
    User(UserArgs),
    /// Copy the server's data to one file, even while it serves
    #[command(after_help = "Example:\n  judge backup monday.sqlite")]
    Backup(BackupArgs),
    /// Make a server's data folder from a backup
    #[command(after_help = "Example:\n  judge restore monday.sqlite --data .judge-data")]
    Restore(RestoreArgs),
    /// Hand in work to a server, and wait for its verdict; the token comes from $JUDGE_TOKEN
    #[command(
        after_help = "Example:\n  judge submit knight-game knights.py --server https://judge.example.edu"
    )]
    Submit(SubmitArgs),
    /// Check that problems are sound, and that each labelled solution earns its label
    #[command(
        after_help = "Examples:\n  judge verify\n  judge verify miner --format junit > verify.xml\n  judge verify miner --mutants"
    )]
    Verify(VerifyArgs),
    /// Write a commented problem that already verifies
    #[command(
        after_help = "Examples:\n  judge new week-1/two-sum\n  judge new adder --kind suite --language java"
    )]
    New(NewArgs),
    /// Make the tests that problem.toml lists as generator calls
    #[command(after_help = "Example:\n  judge gen bombs")]
    Gen {
        /// Ids or folders [default: every problem]
        #[arg(value_name = "PROBLEM")]
        problems: Vec<String>,
    },
    /// Add a test, once the validator and every accepted solution agree on it
    #[command(
        after_help = "Examples:\n  echo '2 3' | judge add-test sum --sample\n  judge add-test sum --input a.txt b.txt --group large\n  judge add-test sum --generate 7 1000\n  judge add-test tally --arg poem.txt --file poem.txt=long-poem.txt"
    )]
    AddTest(AddTestArgs),
    /// Look for an input on which a submission, or any full-score student, is wrong
    #[command(
        after_help = "Examples:\n  judge stress knight-game greedy.py\n  judge stress knight-game submissions.zip --save"
    )]
    Stress(StressArgs),
    /// Turn an ICPC, Polygon, SoftUni or plain package, or a Classroom or VPL assignment, into a problem
    #[command(
        after_help = "Examples:\n  judge import ~/contest/different\n  judge import tests.zip --id week-1/two-sum\n  judge import vpl_evaluate.cases --id change"
    )]
    Import {
        /// A package's folder or zip, an assignment's folder or file of tests, or a folder of those
        source: PathBuf,
        /// The new problem's id, with any folders above it [default: the package's name]
        #[arg(long)]
        id: Option<String>,
    },
    /// Write problems for students, as ICPC packages, or as a Gradescope autograder
    #[command(
        after_help = "Examples:\n  judge export --as student --out handout\n  judge export miner bombs --as gradescope --out autograder.zip"
    )]
    Export(ExportArgs),
    /// Grade one upload; an exported autograder's run_autograder calls this
    #[command(hide = true)]
    Autograde {
        /// The folder that holds submission/ and results/
        root: PathBuf,
    },
    /// Try each toolchain and compare its version; an exported autograder's setup.sh calls this
    #[command(hide = true)]
    CheckToolchains {
        /// The versions on the machine that exported the autograder
        versions: PathBuf,
    },
    /// Print the JSON Schema of judge.toml, problem.toml or cases.toml, for an editor
    #[command(after_help = "Example:\n  judge schema problem > problem.schema.json")]
    Schema {
        #[arg(value_enum)]
        file: SchemaKind,
    },
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  judge completions bash > ~/.local/share/bash-completion/completions/judge"
    )]
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    #[command(
        hide = true,
        after_help = "Example:\n  judge man ~/.local/share/man/man1"
    )]
    Man { dir: PathBuf },
    /// Show where builds and test results are cached and how much room they take, or clear them
    #[command(after_help = "Example:\n  judge cache clear")]
    Cache {
        #[arg(value_enum, default_value_t = CacheAction::Path)]
        action: CacheAction,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum CacheAction {
    Path,
    Clear,
}

#[derive(Args)]
pub struct RunArgs {
    /// An id, or a problem's folder
    pub problem: String,
    /// A source file, a folder, a zip or an executable
    pub submission: PathBuf,
    /// Run only the tests whose name or group matches; may be repeated
    #[arg(long = "test", value_name = "GLOB")]
    pub tests: Vec<String>,
    /// Run only the samples
    #[arg(long)]
    pub samples: bool,
    /// Stop at the first test that fails
    #[arg(long)]
    pub fail_fast: bool,
    /// The submission's language, if its extension does not tell
    #[arg(long, value_name = "L")]
    pub language: Option<String>,
    /// Run again whenever the submission or the problem is saved
    #[arg(long)]
    pub watch: bool,
    /// Take SUBMISSION for a class, as for `grade`, and run this student's work in it
    #[arg(long, value_name = "ID")]
    pub student: Option<String>,
    /// Run that student's git clone as of this commit
    #[arg(long, value_name = "ID", requires = "student")]
    pub commit: Option<String>,
    /// Show a failed test's input, answer, output and standard error whole, up to 1 MiB of each
    #[arg(long)]
    pub whole: bool,
    /// List every test, every kind of failure and the compiler's warnings
    #[arg(long, short)]
    pub verbose: bool,
}

#[derive(Args)]
pub struct NewArgs {
    /// The new problem's id, with any folders above it
    pub id: String,
    /// How the work is tested [default: io]
    #[arg(long)]
    pub kind: Option<ProblemKind>,
    /// The language of its solution and its starter, and the only one that it takes [default: python]
    #[arg(long)]
    pub language: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProblemKind {
    /// Pairs of an input and an output
    Io,
    /// Cases with arguments and exit codes
    Cli,
    /// Unit tests
    Suite,
}

#[derive(Args)]
pub struct ExportArgs {
    /// Ids or folders [default: every problem]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// What to write
    #[arg(long = "as", value_enum, value_name = "KIND")]
    pub kind: ExportFormat,
    /// A new or empty folder, or a new .zip; an autograder is always a zip
    #[arg(long, value_name = "PATH")]
    pub out: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ExportFormat {
    /// Statements, samples and limits, on which `judge run` works
    Student,
    /// A package for each problem, for problemtools, Kattis or DOMjudge
    Icpc,
    /// An autograder zip
    Gradescope,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SchemaKind {
    Judge,
    Problem,
    Cases,
}

#[derive(Args)]
pub struct PlacementArgs {
    /// The new test's name [default: the next free number]
    #[arg(long, value_name = "N")]
    pub name: Option<String>,
    /// Make it a sample, which students see
    #[arg(long, conflicts_with = "group")]
    pub sample: bool,
    /// Its group [default: the one that it fits best]
    #[arg(long, value_name = "G")]
    pub group: Option<String>,
}

#[derive(Args)]
pub struct AddTestArgs {
    /// An id, or a problem's folder
    pub problem: String,
    /// One test for each file [default: standard input, or $EDITOR on a terminal]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub input: Vec<PathBuf>,
    /// The answer that you expect, to be checked against the reference's
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub expected: Vec<PathBuf>,
    /// Take the input from the generator, and list the call in problem.toml
    #[arg(long, value_name = "SEED SIZE", conflicts_with_all = ["input", "args", "files"])]
    pub generate: Option<String>,
    /// An argument for the program; may be repeated. The test becomes a case in cases.toml
    #[arg(long = "arg", value_name = "WORD", allow_hyphen_values = true)]
    pub args: Vec<String>,
    /// A file for the working folder; may be repeated. The test becomes a case in cases.toml
    #[arg(long = "file", value_name = "[NAME=]PATH")]
    pub files: Vec<String>,
    #[command(flatten)]
    pub placement: PlacementArgs,
}

#[derive(Args)]
pub struct StressArgs {
    /// An id, or a problem's folder
    pub problem: String,
    /// A submission, or a class as for `grade`
    pub submission: PathBuf,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..))]
    pub runs: u64,
    /// The generator's first seed; each run takes the next
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Take SUBMISSION for a class, even if it looks like one project
    #[arg(long)]
    pub class: bool,
    /// Add what is found as tests
    #[arg(long)]
    pub save: bool,
    #[command(flatten)]
    pub placement: PlacementArgs,
}

impl Cli {
    /// Reads the process's arguments. If they are wrong or ask for help, it prints that and exits.
    pub fn from_env() -> Self {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        spell_out_bare_color(&mut words);
        let parsed = match Self::try_parse_from(&words) {
            Ok(cli) => Ok(cli),
            // It may be a spelling that clap refuses and we accept, such as `add-test sum --generate 7 100`.
            Err(error) => add_test_spellings::parse_rewritten(&words, error),
        };
        parsed.unwrap_or_else(|error| error.exit())
    }
}

/// `--color` without a value means `always`, as it does for `ls`, and must not take the next word for its value.
fn spell_out_bare_color(words: &mut [OsString]) {
    for index in 0..words.len() {
        if words[index] == "--" {
            return;
        }
        let next_word = words.get(index + 1).and_then(|word| word.to_str());
        let has_value = matches!(next_word, Some("auto" | "always" | "never"));
        let is_for_the_program = index > 0 && words[index - 1] == "--arg";
        if words[index] == "--color" && !has_value && !is_for_the_program {
            words[index] = "--color=always".into();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::OsString;

    use super::spell_out_bare_color;

    #[test]
    fn a_programs_argument_is_not_taken_for_our_color_flag() {
        let mut words = ["judge", "--arg", "--color", "--color"].map(OsString::from);

        spell_out_bare_color(&mut words);

        assert_eq!(words, ["judge", "--arg", "--color", "--color=always"]);
    }
}
