//! Checksums that are stored or compared as text.

use sha2::{Digest, Sha256};

/// 64 hexadecimal digits, of which a caller may keep the first few.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
