//! The arguments of the commands that look for similar work and for weak tests.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
pub struct SimilarArgs {
    /// A course site's download, or a folder with a folder or a file for each student
    pub class: PathBuf,
    /// Compare only the work on this problem; may be repeated
    #[arg(long = "problem", value_name = "ID")]
    pub problems: Vec<String>,
    /// Compare with these too, such as a past year or published solutions; may be repeated
    #[arg(long, value_name = "DIR")]
    pub against: Vec<PathBuf>,
    /// List every pair, and not only those that stand out
    #[arg(long)]
    pub all: bool,
    /// Where to write similarity.html and similarity.json [default: results]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// Ids or folders [default: every problem]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    #[command(flatten)]
    pub mutants: MutantArgs,
}

#[derive(Args)]
pub struct MutantArgs {
    /// Make small changes to the reference, and list those that every test lets through
    #[arg(long = "mutants", id = "mutants")]
    pub are_wanted: bool,
    /// Try no more than this many for each problem
    #[arg(long, requires = "mutants", value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    pub max_mutants: u32,
    /// How many generated inputs to try on those that survive
    #[arg(long, requires = "mutants", value_name = "N", default_value_t = 300)]
    pub runs: u64,
    /// Picks the mutants where there are too many, and is the generator's first seed
    #[arg(long, requires = "mutants", value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Add the inputs that catch survivors as tests
    #[arg(long, requires = "mutants")]
    pub save: bool,
}
