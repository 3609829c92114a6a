//! `judge doctor`: says what this machine can run, and how steadily.

use judge_engine::diagnose;
use judge_model::diagnosis::Diagnosis;
use judge_model::error::Result;
use judge_report::{doctor, json};

use crate::cli::args::Global;
use crate::cli::{Exit, output};
use crate::session::Session;

pub async fn command(global: &Global) -> Result<Exit> {
    let session = Session::open(global, None)?;
    let diagnosis = examine_machine(&session).await?;
    session.close();
    output::print(global, &json::diagnosis(&diagnosis), |page| {
        doctor::show_diagnosis(page, &diagnosis);
    })?;
    Ok(Exit::Success)
}

async fn examine_machine(session: &Session) -> Result<Diagnosis> {
    let engine = session.start_engine(&[], Vec::new()).await?;
    Ok(diagnose(&engine.inner, &engine.language_set).await)
}
