//! `judge backup` and `judge restore`.

use judge_model::error::Result;
use judge_server::backup;
use serde_json::json;

use super::serve::data_folder;
use crate::cli::args::{BackupArgs, Global, RestoreArgs};
use crate::cli::{Exit, output};

pub fn backup_command(global: &Global, args: &BackupArgs) -> Result<Exit> {
    backup::write(&data_folder(&args.data)?, &args.file)?;
    let file = args.file.display().to_string();
    output::print(global, &json!({ "file": file }), |page| {
        page.line(format!("Wrote {file}. It has the people, submissions and results, but not the course's own files."));
    })?;
    Ok(Exit::Success)
}

pub fn restore_command(global: &Global, args: &RestoreArgs) -> Result<Exit> {
    backup::restore(&args.file, &args.data)?;
    let data = args.data.display().to_string();
    output::print(global, &json!({ "data": data }), |page| {
        page.line(format!(
            "Restored into {data}. Give `judge serve` that folder with --data."
        ));
    })?;
    Ok(Exit::Success)
}
