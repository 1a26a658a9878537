//! The statements that act on their session: which of them may run, and what each leaves there.

use super::lexer::{Kind, Token};
use super::{Class, Dialect, Refusal};

/// The words of a `SET` that reach past the session, or name a setting that this server makes before each statement.
const RESERVED: &str = "global persist persist_only statement resource all names charset character autocommit sql_mode \
                        sql_select_limit max_statement_time max_execution_time statement_timeout client_encoding \
                        standard_conforming_strings bytea_output";

/// What a statement of [`Class::Session`] does there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Change {
    Begins,
    /// Acts on a transaction that stays open, as a savepoint does.
    Continues,
    Commits,
    RollsBack,
    /// Moves to this database.
    Uses(String),
    /// Leaves a setting or a temporary table.
    Lasts,
}

/// Judges a `SET`, a `RESET` or a `BEGIN` by what follows that keyword.
pub(super) fn classify_options(tokens: &[Token], begins: bool) -> Result<Class, Refusal> {
    for (at, token) in tokens.iter().enumerate() {
        // MySQL takes a string for a variable's name.
        if token.is_text() && !tokens[..at].last().is_some_and(|before| before.is_symbol("@") || before.is_symbol("."))
        {
            continue;
        }
        let word = token.text.to_ascii_lowercase();
        let next_is = |keyword| tokens.get(at + 1).is_some_and(|next| next.is(keyword));
        let sets_access =
            word.contains("read_only") || (word == "read" && (next_is("write") || (!begins && next_is("only"))));
        let is_all_constraints = word == "all" && tokens[0].is("constraints");
        if sets_access
            || word.starts_with("character_set")
            || (RESERVED.split(' ').any(|it| it == word) && !is_all_constraints)
        {
            return Err(Refusal::Settings);
        }
    }
    Ok(Class::Session)
}

/// What the statement `sql`, made of `tokens`, does to its session.
pub(super) fn change(sql: &str, tokens: &[Token], dialect: Dialect) -> Change {
    let [first, rest @ ..] = tokens else { return Change::Lasts };
    let has = |keyword| rest.iter().any(|token| token.is(keyword));
    let chains = rest.windows(2).any(|pair| pair[0].is("and") && pair[1].is("chain"));
    match (first.text.to_ascii_lowercase().as_str(), rest) {
        ("begin" | "start", _) => Change::Begins,
        ("savepoint" | "release", _) => Change::Continues,
        ("commit" | "end" | "rollback" | "abort", _) if has("to") || chains => Change::Continues,
        ("commit" | "end", _) => Change::Commits,
        ("rollback" | "abort", _) => Change::RollsBack,
        ("set", [scope, ..])
            if dialect == Dialect::Postgres && scope.is_any(&["local", "transaction", "constraints"]) =>
        {
            Change::Continues
        }
        ("use", [name]) if name.kind != Kind::Word => Change::Uses(name.text.replace("``", "`")),
        // A name may start with digits, which are a token of their own.
        ("use", [start, ..]) => Change::Uses(sql[start.span.start..tokens[rest.len()].span.end].to_owned()),
        _ => Change::Lasts,
    }
}
