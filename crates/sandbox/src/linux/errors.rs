//! Turns failed system calls into errors that a person can read.

use std::fmt::Display;
use std::io;

/// Says what we were trying to do, since an errno alone explains little.
pub trait IoContext<T> {
    /// Words an error as "cannot `action`: cause".
    fn context(self, action: impl Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> IoContext<T> for Result<T, E> {
    fn context(self, action: impl Display) -> io::Result<T> {
        self.map_err(|error| {
            let cause: io::Error = error.into();
            io::Error::new(cause.kind(), format!("cannot {action}: {cause}"))
        })
    }
}

/// Turns the C convention of -1 and `errno` into a result. Make no other system call in between.
pub fn check_errno(returned: impl Into<i64>) -> io::Result<i64> {
    match returned.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}
