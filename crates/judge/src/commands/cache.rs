//! `judge cache`: says where the cache is, or clears it.

use judge_engine::Cache;
use judge_model::error::Result;
use serde_json::json;

use crate::cli::args::{CacheAction, Global};
use crate::cli::{Exit, output};

pub fn command(global: &Global, action: CacheAction) -> Result<Exit> {
    let dir = Cache::default_dir().unwrap_or_default();
    let line = match action {
        CacheAction::Path => dir.display().to_string(),
        CacheAction::Clear => {
            Cache::clear(&dir)?;
            format!("Cleared {}", dir.display())
        }
    };
    let json = json!({ "path": dir.to_string_lossy(), "cleared": action == CacheAction::Clear });
    output::print(global, &json, |page| page.line(line))?;
    Ok(Exit::Success)
}
