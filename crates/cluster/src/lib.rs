//! Carries jobs to workers and judgements back, through NATS JetStream. It runs no program, and reads no course.
//!
//! 1. A `Worker` says every few seconds what it has and how fast it is. Workers with the same tools are a *pool*, which
//!    shares one consumer of the work queue.
//! 2. A `Dispatcher` publishes a job to a pool that can take it, and only while that pool has a free place. NATS serves
//!    jobs in order, so whose turn it is has to be settled before.
//! 3. The worker that pulls the job asks the dispatcher whether it is still wanted. So a job that is delivered twice, or
//!    whose dispatcher has gone, costs nothing.
//! 4. It asks for the files that its cache lacks. The dispatcher puts those in the object store, until the job ends.
//! 5. It sends the judgement, and acknowledges the job.
//!
//! Nothing has to last in NATS. A dispatcher publishes a job again whenever it may have been lost.
//!
//! This API is private to the judge workspace and may change in any release.

mod bucket;
mod dispatcher;
mod link;
mod order;
mod protocol;
mod worker;

pub use self::dispatcher::{Dispatcher, FileSource, FileSources, Load, Place, Shipment};
pub use self::link::{IfUnreachable, Link, NatsOptions};
pub use self::order::{Bundle, BundlePart, Order};
pub use self::worker::{ProgressSender, TakenJob, Worker, time_fixed_work};
