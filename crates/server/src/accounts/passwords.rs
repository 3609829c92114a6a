//! Hashes passwords with Argon2id.

use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Argon2, Params};

use crate::failure::{Failure, Outcome};

pub const FEWEST_CHARACTERS: usize = 8;
/// OWASP's setting for one pass. The allocator gives a block of this size back at once, where it would keep a smaller
/// one for each thread.
const MEMORY_KIB: u32 = 46 * 1024;

fn hasher() -> Outcome<Argon2<'static>> {
    Ok(Params::new(MEMORY_KIB, 1, 1, None)
        .map_err(Failure::internal)?
        .into())
}

pub fn hash_new(password: &str) -> Outcome<String> {
    if password.chars().count() < FEWEST_CHARACTERS {
        return Err(Failure::bad_request(format!(
            "Choose a password of at least {FEWEST_CHARACTERS} characters."
        )));
    }
    hash(password)
}

fn hash(password: &str) -> Outcome<String> {
    let hash: PasswordHash = hasher()?
        .hash_password(password.as_bytes())
        .map_err(Failure::internal)?;
    Ok(hash.to_string())
}

/// It takes as long without a stored hash, so that its time does not tell who has an account.
pub fn is_right(password: &str, stored: Option<&str>) -> Outcome<bool> {
    let Some(stored) = stored else {
        hash(password)?;
        return Ok(false);
    };
    let stored = PasswordHash::new(stored).map_err(Failure::internal)?;
    Ok(hasher()?
        .verify_password(password.as_bytes(), &stored)
        .is_ok())
}
