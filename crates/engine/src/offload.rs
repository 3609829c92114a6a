//! Moves heavy work off the engine's thread, so that other runs keep being served.

/// Work on fewer bytes than this is not worth the hand-over.
const HEAVY_BYTES: u64 = 256 * 1024;

pub async fn offload<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(value) => value,
        Err(error) => std::panic::resume_unwind(error.into_panic()),
    }
}

/// `bytes` is how much the work reads.
pub async fn offload_if_large<T: Send + 'static>(
    bytes: u64,
    work: impl FnOnce() -> T + Send + 'static,
) -> T {
    if bytes <= HEAVY_BYTES {
        return work();
    }
    offload(work).await
}
