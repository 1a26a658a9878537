//! What a person is asked and what they answer, in one wording for the terminal and the console.

use serde::{Deserialize, Serialize};

use crate::connection::Connection;
use crate::id::Id;
use crate::text::{printable, printable_lines};
use crate::tokens::Terms;

/// Something that needs a person's yes. All of its text is safe to print.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Question {
    pub title: String,
    /// Labelled values to judge it by.
    pub facts: Vec<(String, String)>,
    pub sql: Option<String>,
    /// What follows from a yes.
    pub note: String,
    pub offer: Option<Offer>,
}

/// The token that a client asks for. The person may give another.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Offer {
    pub terms: Terms,
    /// The connections to choose from, with their names.
    pub known: Vec<(Id, String)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Decision {
    pub approved: bool,
    /// In place of those in the offer.
    pub terms: Option<Terms>,
}

impl Question {
    pub fn new(title: &str, note: &str) -> Self {
        Self { title: printable(title), note: printable(note), ..Self::default() }
    }

    pub fn fact(mut self, label: &str, value: impl ToString) -> Self {
        self.facts.push((label.to_owned(), printable(&value.to_string())));
        self
    }

    pub fn on(self, connection: &Connection) -> Self {
        self.fact("Connection", &connection.name).fact("Database", &connection.target)
    }

    pub fn sql(self, sql: &str) -> Self {
        Self { sql: Some(printable_lines(sql)), ..self }
    }
}

impl Offer {
    pub fn known(&self) -> impl Iterator<Item = (Id, &str)> {
        self.known.iter().map(|(id, name)| (*id, name.as_str()))
    }
}

impl Decision {
    pub const YES: Self = Self { approved: true, terms: None };
    pub const NO: Self = Self { approved: false, terms: None };
}
