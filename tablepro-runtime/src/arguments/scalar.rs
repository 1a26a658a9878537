//! JSON values with nothing inside them, and what it takes for two values to be equal.

use std::borrow::Cow;
use std::collections::{BinaryHeap, HashMap};

use super::cursor::{Broken, Cursor};

/// From 2^53 up, neighbouring integers share a float, so the client may already have rounded one into another.
pub(super) const MAX_SAFE_INTEGER: f64 = ((1_u64 << 53) - 1) as f64;

pub(super) enum Scalar<'a> {
    Null,
    Bool(bool),
    Number(Number<'a>),
    Text(Cow<'a, str>),
}

/// A number as it was spelt.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    pub text: &'a str,
    /// Its value, if it is a short run of digits.
    short: Option<i64>,
}

impl<'a> Scalar<'a> {
    /// The number or boolean that is spelt exactly `text`.
    pub fn spelt(text: &'a str) -> Option<Self> {
        let mut cursor = Cursor::new(text, 0);
        let unpadded = cursor.peek() != b'"' && cursor.offset() == 0;
        cursor.scalar().ok().filter(|scalar| unpadded && cursor.offset() == text.len() && !matches!(scalar, Self::Null))
    }
}

impl<'a> Number<'a> {
    /// `magnitude` is that of an integer of at most 18 digits.
    #[inline]
    pub fn new(text: &'a str, negative: bool, magnitude: Option<u64>) -> Self {
        let short = match magnitude {
            Some(0) if negative => None,
            Some(magnitude) if negative => Some(-(magnitude as i64)),
            magnitude => magnitude.map(|magnitude| magnitude as i64),
        };
        Self { text, short }
    }

    /// Its value, if it is spelt as an integer. One past the ends of `i128`, which stand for no bound, saturates.
    #[inline]
    pub fn integer(self) -> Option<i128> {
        self.short.map(i128::from).or_else(|| self.long_integer())
    }

    /// The nearest float, which is infinite if the number is too large for one.
    #[inline]
    pub fn float(self) -> f64 {
        self.short.map_or_else(|| self.text.parse().unwrap_or(f64::NAN), |short| short as f64)
    }

    /// The integer that a spelling such as `5.0` or `1e3` stands for, if that is beyond doubt.
    pub fn whole(self) -> Option<i64> {
        let (mantissa, exponent) = self.text.split_once(['e', 'E']).unwrap_or((self.text, "0"));
        let (before, after) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let before = before.trim_start_matches('-');
        // The digits decide, since a float would round 5.0000000000000000001 to 5.
        let point = before.len().saturating_add_signed(exponent.parse().ok()?);
        let exact = before.bytes().chain(after.bytes()).skip(point).all(|digit| digit == b'0');
        (exact && self.float().abs() <= MAX_SAFE_INTEGER).then(|| self.float() as i64)
    }

    fn long_integer(self) -> Option<i128> {
        let digits = self.text.trim_start_matches('-');
        let end = if digits.len() < self.text.len() { i128::MIN } else { i128::MAX };
        (digits.bytes().all(|byte| byte.is_ascii_digit()) && self.text != "-0")
            .then(|| self.text.parse().unwrap_or(end))
    }
}

/// Reads a value into a text that two values share exactly when they are equal as JSON.
pub(super) fn identity(cursor: &mut Cursor<'_>) -> Result<String, Broken> {
    let mut parts = Vec::new();
    Ok(match cursor.peek() {
        b'[' => {
            cursor.open()?;
            while cursor.next_element(parts.is_empty())? {
                parts.push(identity(cursor)?);
            }
            format!("[{}]", parts.join(","))
        }
        b'{' => {
            cursor.open()?;
            while let Some(key) = cursor.next_key(parts.is_empty())? {
                parts.push(format!("{}'{key}{}", key.len(), identity(cursor)?));
            }
            // A heap sort is far less code than the standard sorts, and every server links this.
            let parts = BinaryHeap::from(parts).into_sorted_vec();
            format!("{{{}}}", parts.join(","))
        }
        _ => match cursor.scalar()? {
            Scalar::Null => "null".to_owned(),
            Scalar::Bool(value) => value.to_string(),
            Scalar::Text(text) => format!("{}'{text}", text.len()),
            Scalar::Number(number) if number.integer().is_some() => number.text.to_owned(),
            Scalar::Number(number) => {
                number.whole().map_or_else(|| format!("{:e}", number.float()), |whole| whole.to_string())
            }
        },
    })
}

/// The indices of the first two equal elements of the array here.
pub(super) fn first_repeat(mut cursor: Cursor<'_>) -> Result<Option<(usize, usize)>, Broken> {
    let mut seen = HashMap::new();
    cursor.peek();
    cursor.open()?;
    while cursor.next_element(seen.is_empty())? {
        let index = seen.len();
        if let Some(earlier) = seen.insert(identity(&mut cursor)?, index) {
            return Ok(Some((earlier, index)));
        }
    }
    Ok(None)
}
