//! The arguments of the commands that run a server, and that talk to one.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use judge_server::accounts::DEFAULT_LISTEN;

#[derive(Args)]
pub struct DataArgs {
    /// The folder of the server's data [default: .judge-data in the course]
    #[arg(long, value_name = "DIR", global = true)]
    pub data: Option<PathBuf>,
}

#[derive(Args)]
pub struct ServeArgs {
    /// The address and the port; port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", default_value = DEFAULT_LISTEN)]
    pub listen: String,
    #[command(flatten)]
    pub data: DataArgs,
    #[command(flatten)]
    pub nats: super::NatsArgs,
}

#[derive(Args)]
pub struct UserArgs {
    #[command(subcommand)]
    pub action: UserAction,
    #[command(flatten)]
    pub data: DataArgs,
}

#[derive(Subcommand)]
pub enum UserAction {
    /// Add somebody, and print a link that sets their password
    Add {
        login: String,
        /// What the pages call them [default: their login]
        #[arg(long)]
        name: Option<String>,
        #[arg(long, value_enum, default_value_t = RoleChoice::Student)]
        role: RoleChoice,
    },
    /// Add the students on a roster, and print a link for each who is new
    Import {
        /// Canvas's gradebook, Moodle's worksheet, or a plain list of ids and names
        roster: PathBuf,
    },
    /// List everyone
    List,
    /// Take away somebody's password and tokens, and print a new link; it also undoes `disable`
    Reset { login: String },
    /// Keep somebody out; their work stays, and still counts
    Disable { login: String },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum RoleChoice {
    Student,
    /// Looks at all work, and marks it
    Assistant,
    Teacher,
}

#[derive(Args)]
pub struct BackupArgs {
    /// The file to write; an earlier backup there is replaced
    pub file: PathBuf,
    #[command(flatten)]
    pub data: DataArgs,
}

#[derive(Args)]
pub struct RestoreArgs {
    /// A file that `judge backup` wrote
    pub file: PathBuf,
    /// A folder that holds no server's data yet
    #[arg(long, value_name = "DIR")]
    pub data: PathBuf,
}

#[derive(Args)]
pub struct SubmitArgs {
    /// The problem's id on the server
    pub problem: String,
    /// A source file, a folder or a zip
    pub submission: PathBuf,
    /// The server's address
    #[arg(long, value_name = "URL")]
    pub server: String,
    /// The assignment, if several open ones hold the problem
    #[arg(long, value_name = "ID")]
    pub assignment: Option<String>,
    /// Only try the samples; nothing is handed in
    #[arg(long, conflicts_with_all = ["assignment", "input"])]
    pub samples: bool,
    /// Only try the input in this file; nothing is handed in
    #[arg(long, value_name = "FILE", conflicts_with = "assignment")]
    pub input: Option<PathBuf>,
    /// Only try the program with this argument; repeat it for several
    #[arg(long = "arg", value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = ["assignment", "samples"])]
    pub arguments: Vec<String>,
}
