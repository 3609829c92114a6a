//! Rules that choose an action from one argument of a system call.

use super::FilterAction;

/// An argument of a system call, by its position from 0.
///
/// Rules see only its low 32 bits. The kernel ignores the high bits of the numbers that we test. It does not
/// ignore those of a pointer, so a test for a null pointer must never guard anything.
#[derive(Clone, Copy)]
pub struct CallArgument(pub u32);

/// Takes `action` when `argument & mask == value`.
#[derive(Clone, Copy)]
pub struct ArgumentRule {
    pub argument: CallArgument,
    pub mask: u32,
    pub value: u32,
    pub action: FilterAction,
}

impl ArgumentRule {
    pub fn if_equal(argument: CallArgument, value: i32, action: FilterAction) -> Self {
        Self::if_masked_equal(argument, !0, value, action)
    }

    pub fn if_all_set(argument: CallArgument, bits: i32, action: FilterAction) -> Self {
        Self::if_masked_equal(argument, bits, bits, action)
    }

    pub fn if_none_set(argument: CallArgument, bits: i32, action: FilterAction) -> Self {
        Self::if_masked_equal(argument, bits, 0, action)
    }

    pub fn if_masked_equal(
        argument: CallArgument,
        mask: i32,
        value: i32,
        action: FilterAction,
    ) -> Self {
        Self {
            argument,
            mask: mask as u32,
            value: value as u32,
            action,
        }
    }
}
