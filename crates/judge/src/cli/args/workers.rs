//! The arguments for judging on many machines.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Workers")]
pub struct NatsArgs {
    /// The NATS server through which jobs reach workers; a password can come from $JUDGE_NATS_PASSWORD
    #[arg(long, value_name = "URL")]
    pub nats: Option<String>,
    /// Trust this authority for NATS's certificate, in place of the machine's
    #[arg(long, value_name = "FILE", requires = "nats")]
    pub nats_ca: Option<PathBuf>,
    /// Show NATS this certificate
    #[arg(long, value_name = "FILE", requires_all = ["nats", "nats_key"])]
    pub nats_cert: Option<PathBuf>,
    /// That certificate's private key
    #[arg(long, value_name = "FILE", requires = "nats_cert")]
    pub nats_key: Option<PathBuf>,
}

#[derive(Args)]
#[command(mut_arg("nats", |nats| nats.required(true)))]
pub struct WorkerArgs {
    /// What results and the staff's page call it [default: the host's name and the process's id]
    #[arg(long)]
    pub name: Option<String>,
    /// Take only work in this language; may be repeated [default: all that work here]
    #[arg(long = "language", value_name = "L")]
    pub languages: Vec<String>,
    #[command(flatten)]
    pub nats: NatsArgs,
}
