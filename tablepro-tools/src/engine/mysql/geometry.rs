//! Writes MySQL's stored geometry (an SRID, then little-endian WKB) as well-known text.

const MAX_NESTING: usize = 32;
const NAMES: [&str; 7] =
    ["POINT", "LINESTRING", "POLYGON", "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON", "GEOMETRYCOLLECTION"];

/// `None` if the bytes are not a geometry.
pub(super) fn to_text(stored: &[u8]) -> Option<String> {
    let mut reader = Reader(stored.get(4..)?);
    reader.named(0).filter(|_| reader.0.is_empty())
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn named(&mut self, nesting: usize) -> Option<String> {
        let (name, body) = self.geometry(nesting)?;
        Some(if body.is_empty() { format!("{name} EMPTY") } else { format!("{name}({body})") })
    }

    /// The name of the next geometry, and what goes between its parentheses.
    fn geometry(&mut self, nesting: usize) -> Option<(&'static str, String)> {
        self.take().filter(|byte_order| *byte_order == [1] && nesting < MAX_NESTING)?;
        let name = *NAMES.get(self.count()?.checked_sub(1)? as usize)?;
        let body = match name {
            "POINT" => self.point(),
            "LINESTRING" => self.list(Self::point),
            "POLYGON" => self.list(|rings| Some(format!("({})", rings.list(Self::point)?))),
            "MULTIPOINT" => self.list(|points| Some(points.geometry(nesting + 1)?.1)),
            "GEOMETRYCOLLECTION" => self.list(|members| members.named(nesting + 1)),
            _ => self.list(|members| Some(format!("({})", members.geometry(nesting + 1)?.1))),
        };
        Some((name, body?))
    }

    fn list(&mut self, item: impl Fn(&mut Self) -> Option<String>) -> Option<String> {
        Some((0..self.count()?).map(|_| item(self)).collect::<Option<Vec<_>>>()?.join(","))
    }

    fn point(&mut self) -> Option<String> {
        Some(format!("{} {}", f64::from_le_bytes(self.take()?), f64::from_le_bytes(self.take()?)))
    }

    fn count(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (taken, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*taken)
    }
}
