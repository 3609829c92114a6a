//! The arguments of the commands that grade a class and run a term.

use std::path::PathBuf;

use clap::Args;
use judge_model::lateness::WrittenTime;

#[derive(Args)]
pub struct GradeArgs {
    /// A course site's download, or a folder with a folder or file for each student
    pub class: PathBuf,
    /// Grade this assignment of judge.toml, with its problems, deadline and marks
    #[arg(long, value_name = "ID", conflicts_with = "problems")]
    pub assignment: Option<String>,
    /// Grade only this problem; may be repeated. With just one, any file name matches it
    #[arg(long = "problem", value_name = "ID")]
    pub problems: Vec<String>,
    /// The course site's gradebook, to be filled in; or a plain list of ids and names
    #[arg(long, value_name = "CSV")]
    pub roster: Option<PathBuf>,
    /// The roster's column to fill in, if it has several
    #[arg(long, value_name = "NAME", requires = "roster")]
    pub column: Option<String>,
    /// Your own decisions on scores, lateness and file names [default: overrides.toml in the course]
    #[arg(long, value_name = "FILE")]
    pub overrides: Option<PathBuf>,
    /// Work handed in after this time is late, such as "2026-03-14 23:59"
    #[arg(long, value_name = "TIME")]
    pub due: Option<WrittenTime>,
    /// Show hidden tests' inputs and diffs in the students' feedback
    #[arg(long)]
    pub reveal_hidden: bool,
    /// Where the results go [default: results, or an assignment's own folder in the course's results]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Build and run everything again, and leave the cache as it is
    #[arg(long)]
    pub no_cache: bool,
    #[command(flatten)]
    pub nats: super::NatsArgs,
}

#[derive(Args)]
pub struct MarksArgs {
    /// An assignment that has been graded
    #[arg(long, value_name = "ID")]
    pub assignment: String,
    /// Deal the students out to this many sheets, one for each marker
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub split: Option<u16>,
    /// The folder of its results, if you graded it with --out
    #[arg(long, value_name = "DIR")]
    pub results: Option<PathBuf>,
}

#[derive(Args)]
pub struct GradebookArgs {
    /// The folder that holds each assignment's results, and gets term.csv [default: results in the course]
    #[arg(long, value_name = "DIR")]
    pub results: Option<PathBuf>,
    /// The file that says who is who [default: overrides.toml in the course]
    #[arg(long, value_name = "FILE")]
    pub overrides: Option<PathBuf>,
}
