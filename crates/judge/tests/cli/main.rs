//! Tests through the real binary, with real compilers. One test program, so that it is linked once.

mod archives;
mod authoring;
mod bad_input;
mod bundled;
mod commands;
mod confinement_caps;
mod confinement_choice;
mod confinement_files;
mod confinement_neighbours;
mod confinement_ordinary;
mod confinement_site;
mod downloads;
mod fairness;
mod faults;
mod grading;
mod html;
mod languages;
mod layers;
mod referees;
mod regrading;
mod reports;
mod rosters;
mod stress;
mod support;
mod verdicts;
mod verifying;
