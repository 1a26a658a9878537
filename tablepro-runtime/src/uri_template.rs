//! Matches a URI against a template, in the subset `{x}`, `{+x}` and `{?a,b}` of RFC 6570.
//!
//! Matching takes time in step with the URI's length, whatever the template. Turning what was captured into arguments
//! is the job of `routes`.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

/// The longest URI, query aside, that can match a template.
const PATH_BYTES: usize = 8192;

pub(crate) struct UriTemplate {
    pieces: Vec<Piece>,
    /// Whether a query is part of what `pieces` match, as it is for `search://find?q={q}`.
    spells_query: bool,
}

enum Piece {
    Literal(&'static str),
    /// `{x}`: up to the next delimiter.
    Segment(&'static str),
    /// `{+x}`: slashes too.
    Path(&'static str),
}

/// The variables of a URI, decoded.
pub(crate) struct Captures<'u> {
    pub(crate) path: Vec<(&'static str, Cow<'u, str>)>,
    pub(crate) query: Vec<(Cow<'u, str>, Cow<'u, str>)>,
}

impl UriTemplate {
    /// Reads a template that the macro has validated.
    pub(crate) fn new(template: &'static str) -> Self {
        let mut pieces = Vec::new();
        let mut rest = template.split_once("{?").map_or(template, |(path, _)| path);
        let spells_query = rest.contains(['?', '#']);
        while let Some((literal, after)) = rest.split_once('{')
            && let Some((expression, after)) = after.split_once('}')
        {
            pieces.push(Piece::Literal(literal));
            pieces.push(expression.strip_prefix('+').map_or(Piece::Segment(expression), Piece::Path));
            rest = after;
        }
        pieces.push(Piece::Literal(rest));
        Self { pieces, spells_query }
    }

    /// Of two templates that match one URI, the one with the greater value is meant.
    pub(crate) fn specificity(&self) -> impl Ord + use<> {
        let literal = |piece: &Piece| if let Piece::Literal(text) = piece { text.len() } else { 0 };
        let paths = self.pieces.iter().filter(|piece| matches!(piece, Piece::Path(_))).count();
        (self.pieces.len() == 1, self.pieces.iter().map(literal).sum::<usize>(), std::cmp::Reverse(paths))
    }

    /// `None` if `uri` does not match, or a variable is not UTF-8.
    pub(crate) fn capture<'u>(&self, uri: &'u str) -> Option<Captures<'u>> {
        let (path, query) = if self.spells_query {
            (uri, "")
        } else {
            let uri = uri.split_once('#').map_or(uri, |(before, _)| before);
            uri.split_once('?').unwrap_or((uri, ""))
        };
        let path = self.capture_path(path)?;
        let pairs =
            query.split('&').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        let query = pairs.map(|(key, value)| decode(key).zip(decode(value))).collect::<Option<_>>()?;
        Some(Captures { path, query })
    }

    fn capture_path<'u>(&self, path: &'u str) -> Option<Vec<(&'static str, Cow<'u, str>)>> {
        let Some((Piece::Literal(prefix), pieces)) = self.pieces.split_first() else { return None };
        let path = strip_prefix(path, prefix).filter(|_| path.len() <= PATH_BYTES)?;
        let bytes = path.as_bytes();

        // fits[i][at]: whether pieces[i..] match all of bytes[at..].
        let mut fits = vec![vec![false; bytes.len() + 1]; pieces.len() + 1];
        fits[pieces.len()][bytes.len()] = true;
        for (i, piece) in pieces.iter().enumerate().rev() {
            for at in (0..=bytes.len()).rev() {
                fits[i][at] = match piece {
                    Piece::Literal(text) => bytes[at..].starts_with(text.as_bytes()) && fits[i + 1][at + text.len()],
                    _ => {
                        bytes.get(at).is_some_and(|byte| piece.takes(*byte)) && (fits[i + 1][at + 1] || fits[i][at + 1])
                    }
                };
            }
        }
        if !fits[0][0] {
            return None;
        }

        let (mut variables, mut at) = (Vec::new(), 0);
        for (i, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Literal(text) => at += text.len(),
                Piece::Segment(name) | Piece::Path(name) => {
                    // A variable takes as much as it can, so `{name}.{extension}` splits at the last dot.
                    let end = (at + 1..=bytes.len()).find(|&end| !fits[i][end])?;
                    variables.push((*name, decode(path.get(at..end)?)?));
                    at = end;
                }
            }
        }
        Some(variables)
    }
}

impl Piece {
    fn takes(&self, byte: u8) -> bool {
        matches!(self, Self::Path(_)) || !matches!(byte, b'/' | b'?' | b'#')
    }
}

/// A URI's scheme means the same in any letter case; the rest of it does not.
fn strip_prefix<'u>(uri: &'u str, prefix: &str) -> Option<&'u str> {
    let (scheme, after_scheme) = prefix.split_at(prefix.find(':').unwrap_or(0));
    let (sent, rest) = uri.split_at_checked(scheme.len())?;
    rest.strip_prefix(after_scheme).filter(|_| sent.eq_ignore_ascii_case(scheme))
}

/// A `+` stays a plus sign: reading it as a space is a rule of HTML forms, not of URIs.
fn decode(text: &str) -> Option<Cow<'_, str>> {
    percent_decode_str(text).decode_utf8().ok()
}
