//! `judge cache`: says where the cache is and how full, or clears it.

use judge_engine::{CacheSettings, cache_size, clear_cache};
use judge_model::error::Result;
use judge_report::progress::Progress;
use serde_json::json;

use crate::cli::args::{CacheAction, Format, Global};
use crate::cli::{Exit, output};

pub fn command(global: &Global, action: CacheAction) -> Result<Exit> {
    let CacheSettings { dir, max_size } = CacheSettings::from_environment()?;
    let dir = dir.unwrap_or_default();
    let mut line = dir.display().to_string();
    let mut in_use = 0;
    if action == CacheAction::Clear {
        in_use = clear_cache(&dir)?;
        line = format!("Cleared {line}");
    }
    if in_use > 0 {
        line += ", apart from what a running judge is using";
    }
    let size = cache_size(&dir);
    let json = json!({
        "path": dir.to_string_lossy(),
        "cleared": action == CacheAction::Clear,
        "size_bytes": size.0,
        "max_size_bytes": max_size.0,
    });
    output::print(global, &json, |page| page.line(line))?;
    if action == CacheAction::Path && global.format == Format::Text {
        // Scripts take standard output for the path.
        Progress::start().events().note(format!(
            "it holds {}, and its cap is {max_size}; JUDGE_CACHE_MAX_SIZE sets another",
            size.rounded()
        ));
    }
    Ok(Exit::Success)
}
