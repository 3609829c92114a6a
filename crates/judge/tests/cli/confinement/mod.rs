//! What a submission can and cannot do, at each isolation level, for root and for an ordinary user.
//!
//! Most tests submit `programs/attempt.c`. It reads one action, such as `read PATH`, tries it, and prints "done" or
//! "refused". The right answer is always "done", so AC means that the action was done and WA that it was refused.
//!
//! A refusal proves little if the action could never work. So each has a control: most often the same action, which
//! must succeed without isolation.

mod account;
mod caps;
mod changes;
mod choice;
mod limited_machines;
mod neighbours;
mod node_output;
mod ordinary;
mod own_resources;
mod secrets;
mod sockets;
mod yama;

pub use self::account::{TeacherAccount, run_arguments};
