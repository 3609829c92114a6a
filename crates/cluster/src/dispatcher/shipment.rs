//! A job as it leaves a dispatcher.

use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use judge_model::digest::Digest;
use judge_model::workers::Toolset;

use super::{FileSource, FileSources};
use crate::order::Order;
use crate::protocol::{JobMessage, to_json};

/// Most submissions are smaller, and so never pass through the object store.
const MOST_ENCLOSED_BYTES: usize = 64 << 10;
/// What JSON adds to each enclosed file, rounded up.
const FRAMING_BYTES: usize = 8;

pub struct Shipment {
    pub(super) needs: Toolset,
    order: Digest,
    /// The order, and the submission's files.
    own_files: FileSources,
    problem_files: Rc<FileSources>,
}

impl Shipment {
    /// `problem_files` hold the bundle, and all that it names.
    pub fn new(
        order: &Order,
        needs: Toolset,
        mut own_files: FileSources,
        problem_files: Rc<FileSources>,
    ) -> Self {
        let json = to_json(order);
        let order = Digest::of_bytes(&json);
        own_files.insert(order, FileSource::Held(json.into()));
        Self {
            needs,
            order,
            own_files,
            problem_files,
        }
    }

    pub(super) fn source_of(&self, hash: Digest) -> Option<&FileSource> {
        self.own_files.get(&hash).or(self.problem_files.get(&hash))
    }

    pub(super) fn as_message(&self, dispatcher: &str, job: u64) -> JobMessage {
        let mut enclosed = Vec::new();
        let mut room = MOST_ENCLOSED_BYTES;
        for source in self.own_files.values() {
            if let FileSource::Held(bytes) = source
                && let Some(left) = room.checked_sub(bytes.len() + FRAMING_BYTES)
            {
                enclosed.push(BASE64_STANDARD.encode(bytes));
                room = left;
            }
        }
        JobMessage {
            dispatcher: dispatcher.to_owned(),
            job,
            order: self.order,
            enclosed,
        }
    }
}
