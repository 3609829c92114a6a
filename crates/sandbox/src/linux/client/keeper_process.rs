//! The judge's child, which must be reaped however its supervisor ends.

use std::process::Child;
use std::time::Duration;

use wait_timeout::ChildExt;

/// How long a supervisor gets to end its program before we kill its keeper.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(5);

/// It ends by itself once its socket is closed. It holds nothing once it has been reaped.
pub struct KeeperProcess(Option<Child>);

impl KeeperProcess {
    pub fn new(child: Child) -> Self {
        Self(Some(child))
    }

    pub fn wait_or_kill(&mut self) {
        let Some(mut child) = self.0.take() else {
            return;
        };
        let has_exited = matches!(child.wait_timeout(SHUTDOWN_TIMEOUT), Ok(Some(_)));
        if !has_exited {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

impl Drop for KeeperProcess {
    /// The kernel takes milliseconds to remove the namespaces, so another thread waits for that. A server would
    /// otherwise gather zombies until it could start no process.
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = std::thread::Builder::new().spawn(move || child.wait());
        }
    }
}
