//! `judge check-toolchains`: tries each toolchain on an autograder's image, and compares it with the teacher's own.

use std::collections::BTreeMap;
use std::path::Path;

use judge_course::read_text;
use judge_engine::diagnose;
use judge_model::error::{Error, Result};
use judge_report::doctor;

use crate::cli::args::Global;
use crate::cli::{Exit, output};
use crate::session::Session;

/// `versions_file` was written by `judge export`.
pub async fn command(global: &Global, versions_file: &Path) -> Result<Exit> {
    let teachers_versions = read_versions(versions_file)?;
    let session = Session::open(global, None)?;
    let engine = session.start_engine(&[], Vec::new()).await?;
    let diagnosis = diagnose(&engine.inner, &engine.language_set).await;
    session.close();
    output::text(|page| {
        doctor::show_diagnosis(page, &diagnosis);
        doctor::show_toolchain_warnings(page, &diagnosis, &teachers_versions);
    })?;
    Ok(Exit::Success)
}

fn read_versions(file: &Path) -> Result<BTreeMap<String, String>> {
    serde_json::from_str(&read_text(file)?)
        .map_err(|error| Error::in_file(file, error).help("export the autograder again"))
}
