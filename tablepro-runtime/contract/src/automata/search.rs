//! Searches the product of several automata for the shortest string that some accept and others refuse.

use std::collections::{BTreeSet, HashSet};

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::Count;

/// Limits on one automaton's memory, and on the transitions that one search takes.
const MOST_BYTES: usize = 16 << 20;
const MOST_TRANSITIONS: usize = 2_000_000;
/// Tried first, so that a string reads well; the last few stand for the word boundary's classes too.
const READABLE: &str = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.:/@ ";

/// The search could not be finished.
pub(super) struct GaveUp;

/// The strings in which a pattern matches somewhere.
pub(super) struct Automaton {
    dfa: DFA,
    /// The characters at which the pattern may begin to behave differently.
    boundaries: BTreeSet<char>,
}

/// The strings of some length that all of some automata accept.
pub(super) struct Strings<'a> {
    pub length: Count,
    pub automata: Vec<&'a Automaton>,
}

/// An automaton under way.
struct Run<'a> {
    dfa: &'a DFA,
    cache: Cache,
}

impl Automaton {
    pub fn new(pattern: &str) -> Option<Self> {
        let parse = |pattern: &str| regex_syntax::parse(pattern).ok();
        let hir = Hir::concat(vec![parse("(?s:.)*")?, parse(pattern)?, parse("(?s:.)*")?]);
        let nfa =
            thompson::Config::new().which_captures(thompson::WhichCaptures::None).nfa_size_limit(Some(MOST_BYTES));
        let nfa = thompson::Compiler::new().configure(nfa).build_from_hir(&hir).ok()?;
        // A cleared cache would give old state ids new meanings.
        let config =
            DFA::config().match_kind(MatchKind::All).cache_capacity(MOST_BYTES).minimum_cache_clear_count(Some(0));
        Some(Self { dfa: DFA::builder().configure(config).build_from_nfa(nfa).ok()?, boundaries: boundaries(&hir) })
    }

    pub fn accepts(&self, text: &str) -> Result<bool, GaveUp> {
        let mut run = Run::new(self);
        let start = run.start()?;
        let end = run.advance(start, text)?;
        run.accepts(end)
    }
}

impl<'a> Run<'a> {
    fn new(automaton: &'a Automaton) -> Self {
        Self { dfa: &automaton.dfa, cache: automaton.dfa.create_cache() }
    }

    fn start(&mut self) -> Result<LazyStateID, GaveUp> {
        self.dfa.start_state(&mut self.cache, &start::Config::new().anchored(Anchored::Yes)).map_err(|_| GaveUp)
    }

    fn advance(&mut self, state: LazyStateID, text: &str) -> Result<LazyStateID, GaveUp> {
        text.bytes()
            .try_fold(state, |state, byte| self.dfa.next_state(&mut self.cache, state, byte).map_err(|_| GaveUp))
    }

    fn accepts(&mut self, state: LazyStateID) -> Result<bool, GaveUp> {
        self.dfa.next_eoi_state(&mut self.cache, state).map(|state| state.is_match()).map_err(|_| GaveUp)
    }
}

/// The shortest string that is in `inside` and in none of `outside`.
pub(super) fn difference(inside: &Strings<'_>, outside: &[Strings<'_>]) -> Result<Option<String>, GaveUp> {
    let sets = || std::iter::once(inside).chain(outside);
    let automata: Vec<_> = sets().flat_map(|set| &set.automata).copied().collect();
    let alphabet = alphabet(&automata);
    let mut runs: Vec<_> = automata.into_iter().map(Run::new).collect();
    // Beyond the last bound all lengths are alike.
    let bounds = sets().flat_map(|set| [set.length.min, set.length.max.wrapping_add(1)]);
    let horizon = bounds.max().unwrap_or(0);

    let start = runs.iter_mut().map(Run::start).collect::<Result<Vec<_>, _>>()?;
    let mut seen = HashSet::from([(start.clone(), 0)]);
    let (mut found, mut next) = (vec![(start, 0, None::<(usize, char)>)], 0);
    while let Some((states, length, _)) = found.get(next).cloned() {
        let accepted = runs.iter_mut().zip(&states).map(|(run, state)| run.accepts(*state));
        let mut accepted = accepted.collect::<Result<Vec<_>, _>>()?.into_iter();
        let mut holds = |set: &Strings<'_>| {
            let refusals = accepted.by_ref().take(set.automata.len()).filter(|accepted| !accepted).count();
            refusals == 0 && (set.length.min..=set.length.max).contains(&length)
        };
        if holds(inside) && !outside.iter().any(holds) {
            let trail = std::iter::successors(found[next].2, |(from, _)| found[*from].2);
            return Ok(Some(Vec::from_iter(trail).into_iter().rev().map(|(_, character)| character).collect()));
        }
        if next * alphabet.len() * runs.len().max(1) > MOST_TRANSITIONS {
            return Err(GaveUp);
        }
        for &character in alphabet.iter().filter(|_| length < inside.length.max) {
            let mut bytes = [0; 4];
            let text = &*character.encode_utf8(&mut bytes);
            let states = runs.iter_mut().zip(&states).map(|(run, state)| run.advance(*state, text));
            let key = (states.collect::<Result<Vec<_>, _>>()?, horizon.min(length + 1));
            if !seen.contains(&key) {
                found.push((key.0.clone(), key.1, Some((next, character))));
                seen.insert(key);
            }
        }
        next += 1;
    }
    Ok(None)
}

/// One character for each run of characters that no automaton tells apart.
fn alphabet(automata: &[&Automaton]) -> Vec<char> {
    let starts: BTreeSet<char> =
        automata.iter().flat_map(|automaton| &automaton.boundaries).copied().chain(['\0']).collect();
    let mut covered = HashSet::new();
    let is_first_of_run = |character: &char| covered.insert(starts.range(..=character).next_back().copied());
    let (visible, control): (Vec<char>, Vec<char>) = starts.iter().partition(|character| !character.is_control());
    READABLE.chars().chain(visible).chain(control).filter(is_first_of_run).collect()
}

fn boundaries(hir: &Hir) -> BTreeSet<char> {
    let (mut ranges, mut rest) = (Vec::new(), vec![hir]);
    while let Some(hir) = rest.pop() {
        match hir.kind() {
            HirKind::Literal(literal) => {
                ranges.extend(String::from_utf8_lossy(&literal.0).chars().map(|only| (only, only)))
            }
            HirKind::Class(Class::Unicode(class)) => {
                ranges.extend(class.iter().map(|range| (range.start(), range.end())))
            }
            HirKind::Class(Class::Bytes(class)) => {
                ranges.extend(class.iter().map(|range| (range.start().into(), range.end().into())));
            }
            HirKind::Look(_) if hir.properties().look_set().contains_anchor_haystack() => {}
            HirKind::Look(_) => {
                ranges.extend([('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z'), ('\n', '\n'), ('\r', '\r')])
            }
            kind => rest.extend(kind.subs()),
        }
    }
    ranges.into_iter().flat_map(|(start, end)| [Some(start), (end..=char::MAX).nth(1)]).flatten().collect()
}
