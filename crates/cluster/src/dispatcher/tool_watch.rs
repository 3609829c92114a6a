//! Says when a job has waited long enough for a worker that has its tools.

use std::time::{Duration, Instant};

use judge_model::error::{Error, Result};
use judge_model::text::list;
use judge_model::workers::{Toolset, WorkerState};

use super::Dispatcher;
use super::roster::{KnownWorker, Roster};

/// The only worker that has a language may be starting again.
const TIME_FOR_TOOLS_TO_COME: Duration = Duration::from_secs(15);
const MOST_TOOLS_NAMED: usize = 6;

#[derive(Default)]
pub struct ToolWatch {
    lacking_since: Option<Instant>,
}

impl ToolWatch {
    /// It never fails while there is no worker at all.
    pub fn check(&mut self, dispatcher: &Dispatcher, needs: &Toolset) -> Result<()> {
        if !lacks_tools(&dispatcher.roster.borrow(), needs) {
            self.lacking_since = None;
            return Ok(());
        }
        if self
            .lacking_since
            .get_or_insert_with(Instant::now)
            .elapsed()
            < TIME_FOR_TOOLS_TO_COME
        {
            return Ok(());
        }
        Err(
            Error::judge(format!("no worker has {}", list(needs, MOST_TOOLS_NAMED)))
                .help("install what is missing on a worker, start it again, and judge this again"),
        )
    }
}

fn lacks_tools(roster: &Roster, needs: &Toolset) -> bool {
    let may_have = |worker: &KnownWorker| {
        worker.status.state == WorkerState::SelfTesting || needs.is_subset(&worker.status.tools)
    };
    roster.total_load().places > 0 && !roster.workers().any(may_have)
}
