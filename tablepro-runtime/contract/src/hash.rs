//! A hash for names and shapes. Locks hold its values, so it must not change.

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// A hash that is the same in every build.
pub const fn hash(mut bytes: &[u8]) -> u64 {
    let mut state = mix(1, bytes.len() as u64);
    while let Some((word, rest)) = bytes.split_first_chunk() {
        (state, bytes) = (mix(state, u64::from_le_bytes(*word)), rest);
    }
    while let [byte, rest @ ..] = bytes {
        (state, bytes) = (mix(state, *byte as u64), rest);
    }
    state
}

pub(crate) const fn mix(state: u64, word: u64) -> u64 {
    // Operators, unlike `wrapping_mul` and its kin, cost the const interpreter no call.
    let product = (state ^ word ^ 0x2545_F491_4F6C_DD1D) as u128 * MULTIPLIER as u128;
    product as u64 ^ (product >> 64) as u64
}
