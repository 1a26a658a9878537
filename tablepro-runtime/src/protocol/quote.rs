//! Writes JSON as a JSON string: the text copy of a structured result.
//!
//! A general escaper is quick between escapes and slow at each one, and JSON has a quote every few bytes. Where the
//! processor can shuffle bytes, eight are escaped at a time with no branch, at a fraction of the cost.

use crate::Json;

pub(super) fn quote_into(json: &Json, out: &mut Vec<u8>) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("ssse3") {
        // SAFETY: the processor has the one feature that the function needs.
        return unsafe { shuffling::quote_into(json.as_str().as_bytes(), out) };
    }
    json_escape_simd::escape_into(json.as_str(), out);
}

/// A [`Json`] has no control characters, so only quotes and backslashes need escaping.
#[cfg(target_arch = "x86_64")]
mod shuffling {
    use std::arch::x86_64::{
        __m128i, _mm_cmpeq_epi8, _mm_movemask_epi8, _mm_or_si128, _mm_set_epi64x, _mm_set1_epi8, _mm_shuffle_epi8,
    };

    /// Input is escaped into a buffer on the stack in blocks of this many bytes, and appended once for each.
    const BLOCK: usize = 120;

    /// For each set of positions to escape among eight bytes: where each output byte comes from (8 is a backslash),
    /// and how many there are.
    static EXPANSIONS: [([u8; 16], u8); 256] = {
        let mut table = [([8; 16], 0); 256];
        let mut step = 0;
        while step < 256 * 8 {
            let (escaped, position) = (step / 8, step % 8);
            let (sources, length) = &mut table[escaped];
            *length += (escaped >> position) as u8 & 1;
            sources[*length as usize] = position as u8;
            *length += 1;
            step += 1;
        }
        table
    };

    #[target_feature(enable = "ssse3")]
    pub(super) fn quote_into(json: &[u8], out: &mut Vec<u8>) {
        let (words, rest) = json.as_chunks::<8>();
        // Long enough for any `u8` to index, so that the inner loop has no bounds check.
        let mut staged = [0; 256 + 16];
        out.push(b'"');
        for block in words.chunks(BLOCK / 8) {
            let mut filled = 0_u8;
            for word in block {
                let (escaped, length) = escape(*word);
                staged[usize::from(filled)..][..16].copy_from_slice(&escaped);
                filled += length;
            }
            out.extend_from_slice(&staged[..usize::from(filled)]);
        }
        for byte in rest {
            if matches!(byte, b'"' | b'\\') {
                out.push(b'\\');
            }
            out.push(*byte);
        }
        out.push(b'"');
    }

    #[inline]
    #[target_feature(enable = "ssse3")]
    fn escape(word: [u8; 8]) -> ([u8; 16], u8) {
        let bytes = _mm_set_epi64x(b'\\'.into(), i64::from_le_bytes(word));
        let equal = |byte: u8| _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte.cast_signed()));
        let (sources, length) = EXPANSIONS[_mm_movemask_epi8(_mm_or_si128(equal(b'"'), equal(b'\\'))) as usize & 0xff];
        // SAFETY: sixteen bytes and a vector of them are the same size, and any bits are valid as either.
        let escaped = unsafe {
            let sources = std::mem::transmute::<[u8; 16], __m128i>(sources);
            std::mem::transmute::<__m128i, [u8; 16]>(_mm_shuffle_epi8(bytes, sources))
        };
        (escaped, length)
    }
}
