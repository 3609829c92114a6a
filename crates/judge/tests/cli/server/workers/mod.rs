//! `judge worker`, and `--nats`. Each test starts a NATS server of its own.

mod credentials;
mod faults;
mod grading;
mod nats;
mod serving;
mod stand_in;
mod worker;
