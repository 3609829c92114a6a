//! What workflows say while they work. Results are returned, not sent.

use std::rc::Rc;

pub enum Event {
    /// More steps have become known.
    Planned(usize),
    Finished(usize),
    /// What is going on, for as long as it is.
    Activity(String),
    Note(String),
    Warning(String),
}

pub type Events = Rc<dyn Fn(Event)>;
