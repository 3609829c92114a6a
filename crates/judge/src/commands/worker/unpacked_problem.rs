//! A problem whose files lie in the worker's cache.

use std::collections::HashMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use judge_cluster::{Bundle, BundlePart, Order, TakenJob};
use judge_engine::{Engine, ProblemSnapshot};
use judge_model::digest::Digest;
use judge_model::error::{Error, FileContext, Result};
use judge_model::job::{AfterFailure, CourseLanguages, HashedFile, Job};
use judge_model::judgement::Judgement;

const EXECUTABLE_MODE: u32 = 0o755;
const FETCHES_AT_ONCE: usize = 8;

pub struct UnpackedProblem {
    snapshot: ProblemSnapshot,
    languages: Arc<CourseLanguages>,
    /// Where each piece of code lies here, and where the teacher has it.
    origins: Vec<(PathBuf, PathBuf)>,
}

impl UnpackedProblem {
    /// Only what the cache lacks is asked for.
    pub async fn fetch(
        engine: &Engine,
        taken: &TakenJob<'_>,
        bundle: Digest,
        course_root: &Path,
    ) -> Result<Self> {
        let Bundle {
            mut problem,
            parts,
            mut languages,
        } = serde_json::from_slice(&taken.read(bundle).await?).map_err(Error::judge)?;
        let places = fetch_parts(engine, taken, &parts).await?;
        let mut origins = Vec::new();
        for ((path, _), part) in problem.paths_mut().into_iter().zip(&parts) {
            *path = places[&key_of(part)].join(&part.name);
            origins.extend(part.origin.clone().map(|origin| (path.clone(), origin)));
        }
        course_root.clone_into(&mut languages.course_root);
        Ok(Self {
            snapshot: engine.snapshots.take(&problem).await?,
            languages: Arc::new(languages),
            origins,
        })
    }

    pub fn job(&self, order: Order, progress_id: i64) -> Job {
        let problem = match &order.own_input {
            Some(input) => Arc::new(self.snapshot.problem.with_own_input(input)),
            None => self.snapshot.problem.clone(),
        };
        Job {
            hand_in: problem.hand_in.clone(),
            problem,
            problem_hashes: order
                .uses_cached_results
                .then(|| self.snapshot.hashes.clone()),
            submission: order.submission,
            languages: self.languages.clone(),
            tests: order.tests,
            after_failure: AfterFailure::Continue,
            evidence: order.evidence,
            limits: None,
            progress_id: order.sends_progress.then_some(progress_id),
        }
    }

    /// A fault may name a checker by its path, which in our cache would tell the teacher nothing.
    pub fn with_teachers_paths(&self, judgement: Judgement) -> Judgement {
        let (Some(_), Ok(mut json)) = (judgement.fault(), serde_json::to_string(&judgement)) else {
            return judgement;
        };
        for (here, origin) in &self.origins {
            json = json.replace(&*here.to_string_lossy(), &origin.to_string_lossy());
        }
        serde_json::from_str(&json).unwrap_or(judgement)
    }
}

fn key_of(part: &BundlePart) -> Digest {
    Digest::of(&("part of a bundle", &part.files, &part.executables))
}

/// Returns the cache's folders, by the parts' keys.
async fn fetch_parts(
    engine: &Engine,
    taken: &TakenJob<'_>,
    parts: &[BundlePart],
) -> Result<HashMap<Digest, PathBuf>> {
    let distinct: HashMap<Digest, &BundlePart> =
        parts.iter().map(|part| (key_of(part), part)).collect();
    let fetch = async |(key, part): (Digest, &BundlePart)| {
        let fill = async |folder: &Path| {
            for file in &part.files {
                save(taken, file, folder).await?;
                if part.executables.contains(&file.path) {
                    let path = folder.join(&file.path);
                    fs::set_permissions(&path, Permissions::from_mode(EXECUTABLE_MODE))
                        .writing(&path)?;
                }
            }
            Ok(())
        };
        Ok::<_, Error>((key, engine.cache.files(key, fill).await?))
    };
    stream::iter(distinct)
        .map(fetch)
        .buffer_unordered(FETCHES_AT_ONCE)
        .try_collect()
        .await
}

async fn save(taken: &TakenJob<'_>, file: &HashedFile, top: &Path) -> Result<()> {
    if !Path::new(&file.path)
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
    {
        return Err(Error::judge(format!(
            "the problem's file {} would lie outside its folder",
            file.path
        )));
    }
    let path = top.join(&file.path);
    if file.path.ends_with('/') {
        return fs::create_dir_all(&path).writing(&path);
    }
    fs::create_dir_all(path.parent().unwrap_or(top)).writing(&path)?;
    taken.save(file.hash, &path).await
}
