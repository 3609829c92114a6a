//! A job's share of a pool of workers.

use judge_model::workers::Toolset;

use super::Dispatcher;

/// It is free again when this is dropped.
pub struct Place<'a> {
    dispatcher: &'a Dispatcher,
    pool: String,
}

impl<'a> Place<'a> {
    pub(super) fn take(dispatcher: &'a Dispatcher, pool: String) -> Self {
        dispatcher.roster.borrow_mut().load_of(&pool).taken += 1;
        Self { dispatcher, pool }
    }

    pub(super) fn pool(&self) -> &str {
        &self.pool
    }

    pub(super) fn is_in_open_pool(&self) -> bool {
        self.dispatcher
            .roster
            .borrow_mut()
            .load_of(&self.pool)
            .places
            > 0
    }

    /// A job whose workers have all gone moves to another pool, even a full one. Returns whether it is in an open one now.
    pub(super) fn move_if_closed(&mut self, needs: &Toolset) -> bool {
        if self.is_in_open_pool() {
            return true;
        }
        let Some((pool, _)) = self.dispatcher.emptiest_pool(needs) else {
            return false;
        };
        *self = Self::take(self.dispatcher, pool);
        true
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.dispatcher
            .roster
            .borrow_mut()
            .load_of(&self.pool)
            .taken -= 1;
        self.dispatcher.more_room.notify_waiters();
    }
}
