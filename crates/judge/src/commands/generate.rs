//! Makes the tests that a problem lists as generator calls, and notices when they are out of date.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use futures_util::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

use crate::authoring_tools::{AuthoringTools, Draft, content_hash};
use crate::cli::args::Global;
use crate::cli::{Exit, output};
use crate::files::write_atomically;
use crate::session::Session;
use judge_engine::read_program;
use judge_model::authoring::GeneratedTest;
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::package::PackageFormat;
use judge_model::problem::TestFileMode;
use judge_model::problem::{GeneratorCall, Program, Test};
use serde_json::json;

/// Lies beside a generated test, and says what made it. A file that it does not describe is a person's.
#[derive(Serialize, Deserialize)]
struct Stamp {
    generator: Digest,
    reference: Option<Digest>,
    files: Vec<Digest>,
}

pub async fn command(global: &Global, problems: &[String]) -> Result<Exit> {
    let session = Session::open(global, problems.first())?;
    let tests = generate(&session, problems).await?;
    session.close();
    output::print(global, &json!({ "tests": tests }), |page| {
        judge_report::authoring::show_generated_tests(page, &tests)
    })?;
    Ok(Exit::Success)
}

fn stamp_path(test: &Test) -> PathBuf {
    test.input.with_file_name(format!(
        ".{}.generated",
        test.input.file_stem().unwrap_or_default().to_string_lossy()
    ))
}

fn files_of(test: &Test) -> impl Iterator<Item = &Path> {
    [&test.input]
        .into_iter()
        .chain(&test.answer)
        .map(PathBuf::as_path)
}

fn read_stamp(test: &Test) -> Option<Stamp> {
    serde_json::from_slice(&fs::read(stamp_path(test)).ok()?).ok()
}

async fn generate(session: &Session, names: &[String]) -> Result<Vec<GeneratedTest>> {
    let mut problems = session.problems(names)?;
    problems.retain(|problem| problem.format == PackageFormat::Native && problem.zip.is_none());
    let engine = &session.start_engine(&problems, Vec::new()).await?;
    let (mut listed, mut due) = (Vec::new(), Vec::new());
    for package in &problems {
        let problem = &package.problem;
        let (tools, due_before) = (AuthoringTools::new(engine, package), due.len());
        for (test, generator_call) in problem
            .tests
            .iter()
            .filter_map(|test| Some((test, test.generator_call.as_ref()?)))
        {
            let is_intact = |stamp: Stamp| {
                files_of(test)
                    .map(|path| content_hash(path, problem.test_file_mode).ok())
                    .eq(stamp.files.into_iter().map(Some))
            };
            let made = tools.outdated(test)?.is_some() || !read_stamp(test).is_some_and(is_intact);
            due.extend(made.then_some((tools, test, generator_call)));
            listed.push(GeneratedTest {
                problem: problem.id.clone(),
                name: test.name.clone(),
                made,
            });
        }
        if due.len() > due_before {
            tools.check_reference(is_written_by_hand).await?;
        }
    }
    let refresh = stream::iter(due).map(|(tools, test, generator_call)| async move {
        tools.install(
            test,
            generator_call,
            &tools.make(test, generator_call).await?,
        )
    });
    refresh
        .buffered(engine.jobs())
        .try_collect::<()>()
        .await
        .map(|()| listed)
}

/// Only these can tell against a reference that is about to replace the generated answers.
fn is_written_by_hand(test: &Test) -> bool {
    test.generator_call.is_none()
}

impl AuthoringTools<'_> {
    /// Line endings do not count, since git may change them.
    pub fn fingerprint(&self, program: &Program, args: &[String]) -> Result<Digest> {
        let files = read_program(program)?.files;
        let texts: Vec<String> = files
            .iter()
            .map(|file| String::from_utf8_lossy(&file.bytes).replace('\r', ""))
            .collect();
        Ok(Digest::of(&(texts, args)))
    }

    fn stamp(&self, generator_call: &GeneratorCall, files: Vec<Digest>) -> Result<Stamp> {
        let reference = self
            .package
            .reference
            .as_ref()
            .map(|program| self.fingerprint(program, &[]))
            .transpose()?;
        Ok(Stamp {
            generator: self.fingerprint(&generator_call.generator, &generator_call.args)?,
            reference,
            files,
        })
    }

    /// What has changed since a generated test was made.
    pub fn outdated(&self, test: &Test) -> Result<Option<String>> {
        let (Some(generator_call), Some(then)) = (&test.generator_call, read_stamp(test)) else {
            return Ok(None);
        };
        let now = self.stamp(generator_call, Vec::new())?;
        let what = match (
            now.generator == then.generator,
            now.reference == then.reference,
        ) {
            (true, true) => return Ok(None),
            (true, false) => "the reference has",
            (false, _) => "the generator or its arguments have",
        };
        Ok(Some(format!(
            "{what} changed since the test {} was made; run `judge gen {}`",
            test.name, self.problem.id
        )))
    }

    pub async fn make_missing(&self) -> Result<()> {
        let missing = self
            .problem
            .tests
            .iter()
            .filter(|test| !files_of(test).all(Path::exists));
        let missing: Vec<_> = missing
            .filter_map(|test| Some((test, test.generator_call.as_ref()?)))
            .collect();
        if !missing.is_empty() {
            self.check_reference(is_written_by_hand).await?;
        }
        let made = stream::iter(missing).map(|(test, generator_call)| async move {
            self.engine.events.note(format!(
                "generating {}'s test {}",
                self.problem.id, test.name
            ));
            self.install(
                test,
                generator_call,
                &self.make(test, generator_call).await?,
            )
        });
        made.buffered(self.engine.jobs()).try_collect().await
    }

    /// The generator runs twice: a test that differs from one machine to the next cannot be defended.
    pub async fn generate_steadily(
        &self,
        like: &Test,
        generator_call: &GeneratorCall,
    ) -> Result<Draft> {
        let once = || self.generate(&generator_call.generator, &generator_call.args);
        let (first, second) = tokio::try_join!(once(), once())?;
        let (draft, again) = (self.draft(first, like)?, self.draft(second, like)?);
        if content_hash(&draft.test.input, TestFileMode::Raw)?
            != content_hash(&again.test.input, TestFileMode::Raw)?
        {
            let message = format!(
                "{} prints something else each time it is given `{}`",
                generator_call.generator.path.display(),
                generator_call.args.join(" ")
            );
            return Err(
                Error::check(message).help("seed its random numbers with its first argument")
            );
        }
        Ok(draft)
    }

    async fn make(&self, test: &Test, generator_call: &GeneratorCall) -> Result<Draft> {
        let mut draft = self.generate_steadily(test, generator_call).await?;
        if let Some(reason) = self.objection(&draft.test).await? {
            return Err(Error::check(format!(
                "the validator rejects {}'s generated test {}: {reason}",
                self.problem.id, test.name
            ))
            .help("correct the generator, or its arguments in problem.toml"));
        }
        self.answer(&mut draft).await?;
        self.warn_of_empty_answer(
            &draft,
            &format!("{}'s generated test {}", self.problem.id, test.name),
        )?;
        Ok(draft)
    }

    pub fn install(
        &self,
        test: &Test,
        generator_call: &GeneratorCall,
        draft: &Draft,
    ) -> Result<()> {
        let hash = |path| content_hash(path, self.problem.test_file_mode);
        let new: Vec<Digest> = files_of(&draft.test).map(hash).collect::<Result<_>>()?;
        let ours = [
            read_stamp(test)
                .map(|stamp| stamp.files)
                .unwrap_or_default(),
            new.clone(),
        ]
        .concat();
        for path in files_of(test).filter(|path| path.exists()) {
            if !ours.contains(&hash(path)?) {
                return Err(Error::in_file(path, "this file was written or edited by hand, so it is left as it is")
                    .help("delete it to have it generated, or take its test out of [generated] in problem.toml"));
            }
        }
        // With a changed input gone until the very end, a test that is interrupted here is simply missing. An equal
        // one stays: another judge may have just made it, and be using it.
        if hash(&test.input).ok().as_ref() != new.first() {
            let _ = fs::remove_file(&test.input);
        }
        let stamp = self.stamp(generator_call, new)?;
        for (from, to) in files_of(&draft.test)
            .zip(files_of(test))
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            let mut content = File::open(from).reading(from)?;
            write_atomically(to, |out| io::copy(&mut content, out).map(drop))?;
        }
        write_atomically(&stamp_path(test), |out| {
            Ok(serde_json::to_writer(out, &stamp)?)
        })
    }
}
