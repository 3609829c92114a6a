//! Takes in a request's body, within limits on its size and its pace.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use judge_model::units::Size;
use tempfile::SpooledTempFile;
use tokio::time::{Instant, timeout_at};

use crate::failure::{Failure, Outcome};
use crate::intake::{LARGEST_OWN_INPUT, too_large};

/// A longer body waits in a file without a name.
const HELD_IN_MEMORY: usize = 32 << 10;
/// For the parts' headers, and the fields beside the files.
const ROOM_FOR_FRAMING: u64 = LARGEST_OWN_INPUT.0 + (256 << 10);
const LONGEST_SILENCE: Duration = Duration::from_secs(15);
/// After as long as `LONGEST_SILENCE`, a body must keep up with this.
const SLOWEST_BYTES_PER_SECOND: u64 = 2048;

#[derive(Clone, Copy)]
pub enum BodyLimit {
    /// For the files of a submission or a trial. Their own size is checked once they have been read.
    Work(Size),
    /// For the whole body.
    Form(Size),
}

impl BodyLimit {
    fn most_bytes(self) -> u64 {
        match self {
            Self::Work(size) => size.0 + ROOM_FOR_FRAMING,
            Self::Form(size) => size.0,
        }
    }

    fn refusal(self) -> Failure {
        match self {
            Self::Work(size) => too_large(size),
            Self::Form(size) => Failure::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("This was not taken: it is larger than {size}."),
            ),
        }
    }
}

pub struct ReceivedBody(SpooledTempFile);

impl ReceivedBody {
    pub async fn receive(mut body: Body, limit: BodyLimit, folder: &Path) -> Outcome<Self> {
        let most_bytes = limit.most_bytes();
        if body.size_hint().lower() > most_bytes {
            return Err(limit.refusal());
        }
        let mut file = tempfile::spooled_tempfile_in(HELD_IN_MEMORY, folder);
        let start = Instant::now();
        let mut received = 0;
        loop {
            let earned = start + Duration::from_secs(received / SLOWEST_BYTES_PER_SECOND);
            let deadline = earned.min(Instant::now()) + LONGEST_SILENCE;
            let frame = match timeout_at(deadline, body.frame()).await {
                Ok(None) => return Ok(Self(file)),
                Ok(Some(Ok(frame))) => frame,
                Ok(Some(Err(_))) => {
                    return Err(Failure::bad_request(
                        "This was not taken: it broke off before its end.",
                    ));
                }
                Err(_) => {
                    let message = "This was not taken: it came too slowly. Check your connection, and try again.";
                    return Err(Failure::new(StatusCode::REQUEST_TIMEOUT, message));
                }
            };
            let bytes = frame.into_data().unwrap_or_default();
            received += bytes.len() as u64;
            if received > most_bytes {
                return Err(limit.refusal());
            }
            file.write_all(&bytes)?;
        }
    }

    pub fn into_bytes(mut self) -> Outcome<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.0.stream_position()? as usize);
        self.0.rewind()?;
        self.0.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
