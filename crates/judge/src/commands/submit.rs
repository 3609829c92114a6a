//! `judge submit`: hands work in to a server, and follows it to its verdict.

use std::io::{self, Cursor, Write};
use std::path::Path;
use std::time::Duration;

use judge_course::read_text;
use judge_language::read_files;
use judge_model::error::{Error, FileContext, Result};
use judge_model::event::Events;
use judge_model::names::name_of;
use judge_model::problem::OwnInput;
use judge_model::submission::SourceFile;
use judge_model::text::{count, escape_text};
use judge_report::page::Page;
use judge_report::progress::Progress;
use judge_server::client::{Client, Purpose};
use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::cli::args::{Global, SubmitArgs};
use crate::cli::{Exit, output};

const TOKEN_VARIABLE: &str = "JUDGE_TOKEN";
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

pub async fn command(global: &Global, args: &SubmitArgs) -> Result<Exit> {
    let token = std::env::var(TOKEN_VARIABLE).unwrap_or_default();
    if token.trim().is_empty() {
        return Err(Error::input(format!("${TOKEN_VARIABLE} is not set"))
            .help("make a token on your account's page, and export it"));
    }
    let client = Client::new(&args.server, &token)?;
    let purpose = purpose_of(args)?;
    let is_trial = !matches!(purpose, Purpose::HandIn { .. });
    let id = client
        .send(&args.problem, &file_to_send(&args.submission)?, purpose)
        .await?;

    let progress = Progress::start();
    progress.events().note(match is_trial {
        true => "this is only a trial; nothing is handed in".to_owned(),
        false => format!("handed in as submission {id}"),
    });
    let mut submission = final_result(&client, id, &progress.events()).await?;
    drop(progress);
    // Printing adds ours.
    submission
        .as_object_mut()
        .map(|fields| fields.shift_remove("schema"));
    output::print(global, &submission, |page| show(page, &submission))?;
    Ok(match submission["verdict"].as_str() {
        Some("AC") => Exit::Success,
        Some("JE") | None => Exit::Ungraded,
        Some(_) => Exit::Failure,
    })
}

fn purpose_of(args: &SubmitArgs) -> Result<Purpose<'_>> {
    if args.samples {
        return Ok(Purpose::TrySamples);
    }
    if args.input.is_none() && args.arguments.is_empty() {
        return Ok(Purpose::HandIn {
            assignment: args.assignment.as_deref(),
        });
    }
    Ok(Purpose::TryInput(OwnInput {
        stdin: args
            .input
            .as_deref()
            .map(read_text)
            .transpose()?
            .unwrap_or_default(),
        arguments: args.arguments.clone(),
    }))
}

/// A folder is sent as a zip, without its hidden files, backups and Python environments.
fn file_to_send(path: &Path) -> Result<SourceFile> {
    if !path.is_dir() {
        return Ok(SourceFile::new(
            name_of(path),
            std::fs::read(path).reading(path)?,
        ));
    }
    let zip = zipped(&read_files(path)?).map_err(Error::judge)?;
    Ok(SourceFile::new("submission.zip", zip))
}

fn zipped(files: &[SourceFile]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        zip.start_file(&file.path, SimpleFileOptions::default())?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

async fn final_result(client: &Client, id: i64, events: &Events) -> Result<Value> {
    let mut pause = FIRST_PAUSE;
    loop {
        let submission = client.submission(id).await.map_err(|error| {
            error.help(format!(
                "the server has it as number {id}; look there for its result"
            ))
        })?;
        match (
            submission["status"].as_str(),
            submission["queue_position"].as_u64(),
        ) {
            (Some("queued"), Some(place)) => events.activity(format!("queued, in place {place}")),
            (Some("queued" | "running"), _) => {
                let done = submission["tests"].as_array().map_or(0, Vec::len);
                events.activity(format!("running, {} done", count(done, "test")));
            }
            _ => return Ok(submission),
        }
        tokio::time::sleep(pause).await;
        pause = LONGEST_PAUSE.min(pause * 3 / 2);
    }
}

/// The server's text is escaped like any other that is not ours.
fn show(page: &mut Page, submission: &Value) {
    page.line(escape_text(
        submission["report"].as_str().unwrap_or_default(),
    ));
    let (score, max_score) = (&submission["score"], &submission["max_score"]);
    if !score.is_number() || !max_score.is_number() || submission["kind"] == "input" {
        return;
    }
    page.line("");
    if submission["samples_only"] == true {
        page.line(format!("Samples passed: {score} of {max_score}"));
        if submission["kind"] == "full" {
            page.line("The other tests count too, and are shown later.");
        }
        return;
    }
    page.line(format!("Score: {score} / {max_score}"));
    let left = &submission["score_after_lateness"];
    if left.is_number() && left != score {
        page.line(format!("It came late, which leaves {left} points."));
    }
}
