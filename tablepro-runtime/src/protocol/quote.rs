//! Writes JSON as a JSON string: the text copy of a structured result.
//!
//! A general escaper is quick between escapes and slow at each one, and JSON has a quote every few bytes. This one
//! takes no branch at a quote, which makes it about three times as quick on such text.

use crate::Json;

const BLOCK: usize = 64;

/// For each byte, how it is written (padded to two bytes), and how many bytes that is.
static WRITTEN: [([u8; 2], u8); 256] = {
    let mut table = [([0; 2], 1); 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = if needs_escape(byte as u8) { ([b'\\', byte as u8], 2) } else { ([byte as u8, 0], 1) };
        byte += 1;
    }
    table
};

/// A [`Json`] has no control characters, so these are all that need it.
const fn needs_escape(byte: u8) -> bool {
    (byte == b'"') | (byte == b'\\')
}

pub(super) fn quote_into(json: &Json, out: &mut Vec<u8>) {
    let (blocks, rest) = json.as_str().as_bytes().as_chunks::<BLOCK>();
    // Long enough for any `u8` to index, so that the loop has no bounds check.
    let mut staged = [0; 257];
    out.push(b'"');
    for block in blocks {
        if block.iter().fold(false, |any, byte| any | needs_escape(*byte)) {
            out.extend_from_slice(escape(block, &mut staged));
        } else {
            out.extend_from_slice(block);
        }
    }
    out.extend_from_slice(escape(rest, &mut staged));
    out.push(b'"');
}

#[inline]
fn escape<'s>(block: &[u8], staged: &'s mut [u8; 257]) -> &'s [u8] {
    let mut length = 0_u8;
    for byte in block {
        let (pair, used) = WRITTEN[usize::from(*byte)];
        staged[usize::from(length)..][..2].copy_from_slice(&pair);
        length += used;
    }
    &staged[..usize::from(length)]
}
