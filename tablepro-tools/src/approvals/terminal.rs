//! Asks the person at this process's terminal, one question at a time.

use std::io::{IsTerminal, stderr, stdin};

use clap::ValueEnum;
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

use super::question::{Decision, Offer, Question};
use crate::access::Scope;
use crate::names::{connection_named, name_or_id};
use crate::text::printable;
use crate::tokens::Terms;

/// A read cannot be cancelled, so one that outlives its question is kept here for the next.
static KEYBOARD: Mutex<Option<JoinHandle<Option<String>>>> = Mutex::const_new(None);

/// Whether a person can be asked here. A pipe is no person, and a server on stdio has no stdin of its own.
pub(crate) fn is_at_hand() -> bool {
    stdin().is_terminal() && stderr().is_terminal() && is_in_foreground()
}

/// A background job that reads its terminal is stopped, server and all.
#[cfg(unix)]
fn is_in_foreground() -> bool {
    rustix::termios::tcgetpgrp(stdin()).map_or(true, |group| group == rustix::process::getpgrp())
}

#[cfg(not(unix))]
fn is_in_foreground() -> bool {
    true
}

/// Shows the question, and waits. Anything but a yes is a no.
pub(super) async fn ask(question: &Question) -> Decision {
    let mut reading = KEYBOARD.lock().await;
    // What was typed for a question that has gone must not answer this one.
    reading.take_if(|read| read.is_finished());
    let mut dialogue = Dialogue { reading: &mut reading, is_waiting: false };

    eprintln!("\n{}", question.title);
    for line in question.sql.iter().flat_map(|sql| sql.lines()) {
        eprintln!("  | {line}");
    }
    question.facts.iter().for_each(|(label, value)| show(label, value));
    let mut offer = question.offer.clone();
    loop {
        offer.iter().for_each(show_terms);
        eprintln!("{}", question.note);
        let prompt = if offer.is_some() { "Approve? [y]es, [N]o, [c]hange" } else { "Approve? [y]es, [N]o" };
        match (dialogue.line(prompt).await.to_lowercase().as_str(), &mut offer) {
            ("y" | "yes", _) => return Decision { approved: true, terms: offer.map(|offer| offer.terms) },
            ("c" | "change", Some(offer)) => dialogue.change(offer).await,
            _ => return Decision::NO,
        }
    }
}

fn show(label: &str, value: &str) {
    eprintln!("  {label:<12} {}", printable(value));
}

fn show_terms(offer: &Offer) {
    let Terms { scope, connections, seconds } = &offer.terms;
    let names = connections.as_ref().map(|ids| ids.iter().map(|id| name_or_id(*id, offer.known())).collect::<Vec<_>>());
    let lifetime = seconds.map(|seconds| humantime::format_duration(std::time::Duration::from_secs(seconds)));
    show("Scope", &scope.to_string());
    show("Connections", &names.map_or("all".into(), |names| names.join(", ")));
    show("Expires", &lifetime.map_or("never".into(), |lifetime| format!("in {lifetime}")));
}

struct Dialogue<'a> {
    reading: &'a mut Option<JoinHandle<Option<String>>>,
    is_waiting: bool,
}

impl Dialogue<'_> {
    /// The next line, trimmed; empty at the end of input.
    async fn line(&mut self, prompt: &str) -> String {
        eprint!("{prompt}: ");
        self.is_waiting = true;
        let line =
            self.reading.get_or_insert_with(|| tokio::task::spawn_blocking(|| stdin().lines().next()?.ok())).await;
        (*self.reading, self.is_waiting) = (None, false);
        line.ok().flatten().unwrap_or_default().trim().to_owned()
    }

    async fn change(&mut self, offer: &mut Offer) {
        eprintln!("Press Enter to keep a value.");
        let scope = |text: &str| Scope::from_str(text, true);
        let connections = |text: &str| match text {
            "all" => Ok(None),
            _ => text
                .split(',')
                .map(|name| connection_named(name.trim(), offer.known()))
                .collect::<Result<_, _>>()
                .map(Some),
        };
        let lifetime = |text: &str| Ok(Terms::parse_lifetime(text)?);
        let mut terms = offer.terms.clone();
        self.edit("Scope (readOnly, readWrite or fullAccess)", &mut terms.scope, scope).await;
        self.edit("Connections (all, or names with commas between)", &mut terms.connections, connections).await;
        self.edit("Expires (never, or a time such as 30d)", &mut terms.seconds, lifetime).await;
        offer.terms = terms;
    }

    async fn edit<T>(&mut self, prompt: &str, value: &mut T, parse: impl Fn(&str) -> Result<T, String>) {
        loop {
            let line = self.line(prompt).await;
            match parse(&line) {
                _ if line.is_empty() => return,
                Ok(parsed) => return *value = parsed,
                Err(fault) => eprintln!("{fault}"),
            }
        }
    }
}

impl Drop for Dialogue<'_> {
    fn drop(&mut self) {
        if self.is_waiting {
            eprintln!("(no longer waiting here)");
        }
    }
}
