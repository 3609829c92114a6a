//! Programs that wait until the test lets them go on.

use std::fs;

use tempfile::TempDir;

use super::course_with;
use crate::support::Course;

pub struct Gate(TempDir);

impl Gate {
    pub fn course(settings: &str) -> (Self, Course) {
        let gate = Self(tempfile::tempdir().unwrap());
        fs::set_permissions(
            gate.0.path(),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )
        .unwrap();
        let course = course_with(&format!(
            "{settings}[languages.python]\nexpose = [{:?}]\n",
            gate.0.path()
        ));
        course.write("problems/sum/problem.toml", "time-limit = '40s'\n");
        (gate, course)
    }

    /// A right program that waits on each hidden test, for two minutes at most.
    pub fn program(&self, number: u32) -> String {
        let wait = format!(
            "for _ in range(6000):\n    if a == 2 or os.path.exists({:?}):\n        break\n    time.sleep(0.02)\n",
            self.0.path().join("open")
        );
        format!(
            "import os, time  # {number}\na, b = map(int, input().split())\n{wait}print(a + b)\n"
        )
    }

    pub fn open(&self) {
        fs::write(self.0.path().join("open"), "").unwrap();
    }

    pub fn close(&self) {
        fs::remove_file(self.0.path().join("open")).unwrap();
    }
}
