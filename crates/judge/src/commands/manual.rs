//! `judge completions` and `judge man`. Both are made from the command line's own definition.

use std::fs;
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use judge_model::error::{FileContext, Result};

use crate::cli::args::Cli;
use crate::cli::{Exit, output};

pub fn completions_command(shell: Shell) -> Result<Exit> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
    output::raw(|out| out.write_all(&script))?;
    Ok(Exit::Success)
}

pub fn man_command(dir: &Path) -> Result<Exit> {
    fs::create_dir_all(dir).writing(dir)?;
    clap_mangen::generate_to(Cli::command(), dir).writing(dir)?;
    Ok(Exit::Success)
}
