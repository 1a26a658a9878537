//! The statements that act on their session: which of them may run, and what each leaves there.

use super::lexer::{Kind, Token};
use super::{Class, Dialect, Refusal};

/// The words of a `SET` that reach past the session, or name a setting that this server makes before each statement.
const RESERVED: &str = "global persist persist_only statement resource all names charset character autocommit sql_mode \
                        sql_select_limit max_statement_time max_execution_time statement_timeout client_encoding \
                        standard_conforming_strings bytea_output collation_connection";

/// What a statement does to its session.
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
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.is_symbol("(")) - i32::from(token.is_symbol(")"));
        let follows = |back, symbol| at.checked_sub(back).is_some_and(|before| tokens[before].is_symbol(symbol));
        let is_users_variable = follows(1, "@") && !follows(2, "@");
        // MySQL takes a string for a variable's name.
        let is_value = depth > 0 || (token.is_text() && !follows(1, "@") && !follows(1, "."));
        if is_users_variable || is_value {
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

/// Whether a statement makes something that goes with its session: a temporary table, or the variable of an `INTO`.
pub(super) fn makes_temporary(tokens: &[Token], dialect: Dialect) -> bool {
    const TEMPORARY: &[&str] = &["temp", "temporary"];
    const SCOPES: &[&str] = &["or", "replace", "global", "local"];
    const BEFORE_NAME: &[&str] = &["table", "view", "trigger", "virtual", "sequence", "if", "not", "exists"];
    let schema = if dialect == Dialect::Postgres { "pg_temp" } else { "temp" };
    let names_temporary = |tokens: &[Token]| {
        let start = tokens.iter().take_while(|token| token.is_any(SCOPES)).count();
        let name = start + tokens[start..].iter().take_while(|token| token.is_any(BEFORE_NAME)).count();
        match &tokens[name..] {
            [qualifier, dot, ..] if dot.is_symbol(".") => {
                dialect != Dialect::MySql && qualifier.text.eq_ignore_ascii_case(schema)
            }
            // A table may be called `temp`.
            [keyword, next, ..] => name == start && keyword.is_any(TEMPORARY) && !next.is("from"),
            _ => false,
        }
    };
    let selects_into_one = |at: usize| {
        let target = &tokens[at + 1..];
        match dialect {
            Dialect::Postgres => !tokens[at - 1].is_any(&["insert", "merge"]) && names_temporary(target),
            Dialect::MySql => target.first().is_some_and(|first| first.is_symbol("@")),
            Dialect::Sqlite => false,
        }
    };
    match tokens {
        [first, rest @ ..] if first.is("create") => names_temporary(rest),
        [first, ..] if first.is_any(&["select", "with"]) || first.is_symbol("(") => {
            (1..tokens.len()).any(|at| tokens[at].is("into") && selects_into_one(at))
        }
        _ => false,
    }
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
