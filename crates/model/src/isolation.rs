//! How strongly programs are confined. `docs/sandbox.md` says what each level promises.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// A weaker level comes after a stronger one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum IsolationLevel {
    Namespaces,
    Landlock,
    None,
}

impl IsolationLevel {
    /// Strongest first.
    pub const CONFINING: [Self; 2] = [Self::Namespaces, Self::Landlock];

    /// What to do on a machine where this level does not work.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Namespaces => "an administrator can allow unprivileged user namespaces",
            Self::Landlock => {
                "Landlock needs Linux 5.14 or later, with `landlock` among its security modules, \
                 and a kernel.yama.ptrace_scope of 0 or 1 where Yama is one of them"
            }
            Self::None => "check that /proc is mounted and that the temporary folder is writable",
        }
    }
}

impl Display for IsolationLevel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        })
    }
}
