//! Remembers what is costly to work out, but never a failure.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use judge_model::fault::Fault;
use tokio::sync::OnceCell;

type Slot<Value> = Rc<OnceCell<Result<Value, Fault>>>;

/// Works out each key's value once, however many tasks ask at the same time.
///
/// A failure goes to the tasks that were waiting for it, and is then forgotten. A full disk or a lost supervisor may
/// well have passed when the next job comes.
pub struct Memo<Key, Value> {
    slots: RefCell<HashMap<Key, Slot<Value>>>,
}

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self {
            slots: RefCell::default(),
        }
    }
}

impl<Key: Clone + Eq + Hash, Value: Clone> Memo<Key, Value> {
    /// The key's value. `work_out` runs only if the value is neither known nor being worked out.
    pub async fn get(
        &self,
        key: Key,
        work_out: impl Future<Output = Result<Value, Fault>>,
    ) -> Result<Value, Fault> {
        let slot = self.slot(key.clone());
        let work_out_once = async {
            let result = work_out.await;
            if result.is_err() {
                self.forget(&key);
            }
            result
        };
        slot.get_or_init(|| work_out_once).await.clone()
    }

    pub fn forget(&self, key: &Key) {
        self.slots.borrow_mut().remove(key);
    }

    fn slot(&self, key: Key) -> Slot<Value> {
        self.slots.borrow_mut().entry(key).or_default().clone()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use judge_model::error::Error;

    use super::*;

    #[test]
    fn a_failure_is_shared_and_then_forgotten_and_a_success_is_kept() {
        let (memo, tries) = (Memo::default(), Cell::new(0));
        let fails_at_first = async || {
            tries.set(tries.get() + 1);
            tokio::task::yield_now().await;
            match tries.get() {
                1 => Err(Error::judge("the disk is full").into()),
                tries => Ok(tries),
            }
        };
        let runtime = tokio::runtime::Builder::new_current_thread().build();
        runtime.unwrap().block_on(async {
            let (first, second) =
                tokio::join!(memo.get(1, fails_at_first()), memo.get(1, fails_at_first()));
            assert!(first.is_err() && second.is_err());
            assert_eq!(memo.get(1, fails_at_first()).await, Ok(2));
            assert_eq!(memo.get(1, fails_at_first()).await, Ok(2));
        });
    }
}
