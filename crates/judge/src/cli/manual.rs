//! Shell completions and manual pages, made from the command line's own definition.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::Cli;
use super::{Exit, output};
use judge_model::error::{FileContext, Result};

pub fn completions(shell: Shell) -> Result<Exit> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
    output::raw(|out| out.write_all(&script)).map(|()| Exit::Success)
}

pub fn man_pages(dir: &Path) -> Result<Exit> {
    std::fs::create_dir_all(dir)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), dir))
        .writing(dir)?;
    Ok(Exit::Success)
}
