//! The launcher: the supervisor's thread that starts programs.
//!
//! A root folder, capabilities and seccomp filters belong to a thread, and its children inherit
//! them. So this thread takes on those restrictions once, and the rest of the supervisor stays free
//! to mount, measure and kill.

mod child;
mod failure_slot;
mod launch_plan;
mod spawner;

use std::io;
use std::sync::mpsc::{self, Receiver, SyncSender};

pub use self::launch_plan::{LaunchPlan, LevelSettings, OutputWriters};
pub use self::spawner::RunningProgram;
use self::spawner::Spawner;
use super::core_affinity::CoreAffinity;

/// The main thread's handle on the launcher thread.
pub struct Launcher {
    plans: SyncSender<LaunchPlan>,
    programs: Receiver<io::Result<RunningProgram>>,
}

/// A launcher whose thread may not have restricted itself yet.
pub struct StartingLauncher<T> {
    launcher: Launcher,
    restricted: Receiver<io::Result<T>>,
}

impl Launcher {
    /// Starts the thread, which calls `restrict` on itself before it launches anything.
    pub fn start<T: Send + 'static>(
        affinity: Option<CoreAffinity>,
        restrict: impl FnOnce() -> io::Result<T> + Send + 'static,
    ) -> io::Result<StartingLauncher<T>> {
        let (plans, plan_receiver) = mpsc::sync_channel(1);
        let (program_sender, programs) = mpsc::sync_channel(1);
        let (restricted_sender, restricted) = mpsc::sync_channel(1);
        std::thread::Builder::new().spawn(move || {
            let spawner = match Spawner::new() {
                Ok(spawner) => spawner,
                Err(error) => {
                    let _ = restricted_sender.send(Err(error));
                    return;
                }
            };
            // If `restrict` fails, `wait_until_restricted` drops the launcher, so no plan arrives.
            let _ = restricted_sender.send(restrict());
            launch_each(spawner, affinity.as_ref(), &plan_receiver, &program_sender);
        })?;
        Ok(StartingLauncher {
            launcher: Self { plans, programs },
            restricted,
        })
    }

    /// Has the thread start a program, and waits until it has.
    pub fn launch(&self, plan: LaunchPlan) -> io::Result<RunningProgram> {
        if self.plans.send(plan).is_err() {
            return Err(io::Error::other("the launcher thread has ended"));
        }
        self.programs.recv().map_err(io::Error::other)?
    }
}

impl<T> StartingLauncher<T> {
    /// Returns the launcher, and the value that its `restrict` function returned.
    pub fn wait_until_restricted(self) -> io::Result<(Launcher, T)> {
        let result = self.restricted.recv().map_err(io::Error::other)?;
        Ok((self.launcher, result?))
    }
}

/// The launcher thread's loop. It ends when the `Launcher` is dropped.
fn launch_each(
    mut spawner: Spawner,
    affinity: Option<&CoreAffinity>,
    plans: &Receiver<LaunchPlan>,
    programs: &SyncSender<io::Result<RunningProgram>>,
) {
    for (runs_so_far, plan) in plans.iter().enumerate() {
        if let Some(affinity) = affinity {
            affinity.pin_thread_if_due(runs_so_far);
        }
        let program = spawner.spawn(&plan, affinity);
        // The plan holds our copies of the program's pipes. They must be closed before anyone waits
        // for an end of file.
        drop(plan);
        let _ = programs.send(program);
    }
}
