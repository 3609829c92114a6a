//! `judge export`. Each kind of export is used as its recipient would use it.

mod destination;
mod gradescope;
mod handout;
mod icpc;
