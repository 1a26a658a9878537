//! Decides the class of one statement from its tokens.
//!
//! A keyword counts only where the grammar puts one, so `SELECT replace(…) AS last_update` is a read. Whatever is not
//! known to be a read is a write. The lists of risky functions are in `functions`.

use super::functions::{self, Effect};
use super::lexer::{Kind, Token, group, tokenize};
use super::session::{classify_options, makes_temporary};
use super::{Class, Dialect, Refusal, classify_pragma};

/// How deep statements may stand inside statements, which bounds both the stack and the time.
const MAX_NESTING: usize = 64;

const QUERIES: &[&str] = &["select", "values", "table", "with"];
const CHANGES: &[&str] = &["insert", "update", "delete", "replace", "merge"];

type Verdict = Result<Class, Refusal>;

#[derive(Clone, Copy)]
pub(super) struct Classifier {
    dialect: Dialect,
    nesting: usize,
}

impl Classifier {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, nesting: 0 }
    }

    pub fn classify(self, tokens: &[Token]) -> Verdict {
        let least = if makes_temporary(tokens, self.dialect) { Class::Session } else { Class::Read };
        Ok(self.anywhere(tokens)?.max(self.statement(tokens)?).max(least))
    }

    fn deeper(self) -> Result<Self, Refusal> {
        if self.nesting == MAX_NESTING {
            return Err(Refusal::Unclear("statements nested more than 64 deep"));
        }
        Ok(Self { nesting: self.nesting + 1, ..self })
    }

    /// Judges a statement by the keyword that opens it.
    fn statement(self, tokens: &[Token]) -> Verdict {
        let start = tokens.iter().position(|token| !token.is_symbol("(")).unwrap_or(tokens.len());
        let Some((first, rest)) = tokens[start..].split_first() else { return Ok(Class::Read) };
        let keyword = if first.kind == Kind::Word { first.text.to_ascii_lowercase() } else { String::new() };
        let next_is = |keywords: &[&str]| rest.first().is_some_and(|next| next.is_any(keywords));
        let mysql = self.dialect == Dialect::MySql;
        match keyword.as_str() {
            "select" | "values" | "table" if has_keyword(rest, "into") => Ok(Class::Write),
            "select" | "values" | "table" | "show" => Ok(Class::Read),
            "checksum" | "help" if mysql => Ok(Class::Read),
            "with" => self.deeper()?.with(rest),
            "explain" | "describe" | "desc" => self.deeper()?.explain(rest, false),
            "analyze" if mysql && !next_is(&["table", "tables", "local", "no_write_to_binlog"]) => {
                self.deeper()?.explain(rest, true)
            }
            "pragma" if self.dialect == Dialect::Sqlite => pragma(rest),
            "drop" | "truncate" => Ok(Class::Destructive),
            "delete" if !has_own_where(rest) => Ok(Class::Destructive),
            "alter" if next_is(&["system"]) => Err(Refusal::Settings),
            "create" | "alter" => self.definition(first.is("alter"), rest),
            "do" if !mysql => self.deeper()?.block(rest),
            "execute" if next_is(&["immediate"]) => self.deeper()?.immediate(&rest[1..]),
            "attach" | "detach" | "copy" | "install" | "import" => Err(Refusal::Files),
            "load" if !next_is(&["index"]) => Err(Refusal::Files),
            "vacuum" if has_keyword(rest, "into") => Err(Refusal::Files),
            "set" if mysql && next_is(&["password", "default"]) => Ok(Class::Write),
            "set" => classify_options(rest, false),
            "reset" if self.dialect == Dialect::Postgres => classify_options(rest, false),
            "use" if mysql => Ok(Class::Session),
            "reset" | "use" | "discard" => Err(Refusal::Settings),
            "begin" if next_is(&["not"]) => Err(Refusal::Unclear("a BEGIN NOT ATOMIC block")),
            "begin" => classify_options(rest, true),
            "start" if next_is(&["transaction"]) => classify_options(rest, true),
            "commit" | "rollback" if next_is(&["prepared"]) => Err(Refusal::SpansCalls),
            "commit" | "end" | "rollback" | "abort" | "savepoint" | "release" => Ok(Class::Session),
            "xa" | "lock" | "unlock" | "prepare" | "declare" | "handler" | "listen" => Err(Refusal::SpansCalls),
            _ => Ok(Class::Write),
        }
    }

    /// `name [(columns)] AS [NOT] [MATERIALIZED] (statement) [SEARCH … | CYCLE …], … statement`
    fn with(self, mut tokens: &[Token]) -> Verdict {
        let mut class = Class::Read;
        let mut in_trailer = false;
        while let [token, rest @ ..] = tokens {
            if token.is_any(&["as", "materialized"]) && rest.first().is_some_and(|next| next.is_symbol("(")) {
                let (body, after) = group(rest);
                class = class.max(self.statement(body)?);
                in_trailer = after.first().is_some_and(|next| next.is_any(&["search", "cycle"]));
                tokens = after;
                if !in_trailer && !after.first().is_some_and(|next| next.is_symbol(",")) {
                    break;
                }
            } else if in_trailer && (token.is_any(QUERIES) || token.is_any(CHANGES)) {
                break;
            } else {
                tokens = rest;
            }
        }
        Ok(class.max(self.statement(tokens)?))
    }

    /// What follows `EXPLAIN`. The statement is carried out if `ANALYZE` is among the options.
    fn explain(self, all: &[Token], analyzes: bool) -> Verdict {
        const OPTIONS: &[&str] = &["analyze", "analyse", "verbose", "query", "plan", "extended", "partitions"];
        let mut tokens = all;
        loop {
            tokens = match tokens {
                [option, rest @ ..] if option.is_any(OPTIONS) => rest,
                [format, equals, _, rest @ ..] if format.is("format") && equals.is_symbol("=") => rest,
                [open, next, ..] if open.is_symbol("(") && !next.is_symbol("(") && !next.is_any(QUERIES) => {
                    group(tokens).1
                }
                _ => break,
            };
        }
        let options = &all[..all.len() - tokens.len()];
        let runs = analyzes || options.iter().any(|option| option.text.to_ascii_lowercase().starts_with("analy"));
        let is_statement = |first: &Token| first.is_any(QUERIES) || first.is_any(CHANGES) || first.is_symbol("(");
        if self.dialect == Dialect::MySql && !runs && !tokens.first().is_some_and(is_statement) {
            return Ok(Class::Read); // `DESCRIBE a_table`
        }
        let class = self.statement(tokens)?;
        Ok(if runs { class } else { class.min(Class::Write) })
    }

    /// What follows `CREATE` or `ALTER`.
    fn definition(self, alters: bool, tokens: &[Token]) -> Verdict {
        const MODIFIERS: &[&str] = &["or", "replace", "global", "local"];
        let object = tokens.iter().find(|token| !token.is_any(MODIFIERS));
        let object_is = |keywords: &[&str]| object.is_some_and(|object| object.is_any(keywords));
        let has_option = |names: &[&str]| tokens.windows(2).any(|pair| pair[0].is_any(names) && pair[1].is_text());
        let sets_read_only = |token: &Token| token.text.to_ascii_lowercase().ends_with("transaction_read_only");

        if has_option(&["soname"]) || (object_is(&["foreign"]) && has_option(&["filename", "program"])) {
            return Err(Refusal::Files);
        }
        if tokens.iter().any(sets_read_only) {
            return Err(Refusal::Settings);
        }
        if self.dialect == Dialect::Postgres && object_is(&["function", "procedure"]) {
            // Defining a routine runs nothing, but it must not become a way to reach files.
            for body in tokens.iter().filter_map(Token::plain_text) {
                self.deeper()?.anywhere(&tokenize(&body, self.dialect)?)?;
            }
        }
        // The query of PostgreSQL's `CREATE TABLE … AS` may delete.
        if self.dialect == Dialect::Postgres
            && !alters
            && let Some(query) = with_after_as(tokens)
        {
            return Ok(self.deeper()?.with(query)?.max(Class::Write));
        }
        let drops = alters && (has_keyword(tokens, "drop") || has_keyword(tokens, "truncate"));
        let replaces_data = tokens.first().is_some_and(|or| or.is("or")) && object_is(&["table", "database", "schema"]);
        Ok(if drops || replaces_data { Class::Destructive } else { Class::Write })
    }

    /// PostgreSQL's `DO 'code'`.
    fn block(self, tokens: &[Token]) -> Verdict {
        let mut texts = tokens.iter().filter(|token| token.is_text());
        let (Some(code), None) = (texts.next().and_then(Token::plain_text), texts.next()) else {
            return Ok(Class::Destructive);
        };
        let code = tokenize(&code, self.dialect)?;
        let mut class = self.anywhere(&code)?.max(Class::Write);
        for step in code.split(|token| token.is_symbol(";")) {
            if has_keyword(step, "copy") {
                return Err(Refusal::Files);
            }
            let delete = step.windows(2).position(|pair| pair[0].is("delete") && pair[1].is("from"));
            if delete.is_some_and(|at| !has_own_where(&step[at..]))
                || ["drop", "truncate", "execute"].iter().any(|keyword| has_keyword(step, keyword))
            {
                class = Class::Destructive;
            }
        }
        Ok(class)
    }

    /// MariaDB's `EXECUTE IMMEDIATE 'statement' [USING …]`.
    fn immediate(self, tokens: &[Token]) -> Verdict {
        let source = tokens.split(|token| token.is("using")).next().unwrap_or_default();
        let [literal] = source else { return Ok(Class::Destructive) };
        let Some(sql) = literal.plain_text().filter(|sql| !sql.contains("/*")) else { return Ok(Class::Destructive) };
        self.script(&tokenize(&sql, self.dialect)?)
    }

    /// Statements that the engine is handed as text. Even reads among them count as writes.
    fn script(self, tokens: &[Token]) -> Verdict {
        let mut statements = tokens.split(|token| token.is_symbol(";"));
        statements.try_fold(Class::Write, |class, statement| Ok(class.max(self.classify(statement)?)))
    }

    /// Judges what counts wherever it stands: calls of functions, and MySQL's `INTO OUTFILE`.
    fn anywhere(self, tokens: &[Token]) -> Verdict {
        let mut class = Class::Read;
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (tokens[..at].last(), &tokens[at + 1..]);
            // `\NINTO` is `NULL INTO` to MySQL, hence the ending rather than the word.
            if token.is_any(&["outfile", "dumpfile"])
                && before.is_some_and(|into| into.text.to_ascii_lowercase().ends_with("into"))
                && after.first().is_some_and(Token::is_text)
            {
                return Err(Refusal::Files);
            }
            let called = after.first().is_some_and(|next| next.is_symbol("(")) && !before.is_some_and(|b| b.is("as"));
            let selected = before.is_some_and(|dot| dot.is_symbol("."));
            if token.kind == Kind::Other || !(called || selected) {
                continue;
            }
            class = class.max(match functions::effect(self.dialect, token.text, called) {
                None => Class::Read,
                Some(Effect::Refused(refusal)) => return Err(refusal),
                Some(Effect::Writes) => Class::Write,
                Some(Effect::RunsSql) => (self.deeper()?.sql_arguments(after, Self::anywhere)?)
                    .ok_or(Refusal::Unclear("a query that is put together at run time"))?,
                Some(Effect::SendsSql) => {
                    self.deeper()?.sql_arguments(after, Self::script)?.unwrap_or(Class::Destructive)
                }
            });
        }
        Ok(class)
    }

    /// The arguments of a function that runs them as queries. `None` unless all are plain constants.
    fn sql_arguments(self, call: &[Token], judge: fn(Self, &[Token]) -> Verdict) -> Result<Option<Class>, Refusal> {
        let Some((_, arguments)) = call.split_first().filter(|(open, _)| open.is_symbol("(")) else { return Ok(None) };
        let mut class = Class::Read;
        for pair in arguments.chunks(2) {
            let [argument, separator] = pair else { break };
            match argument.plain_text() {
                Some(sql) => class = class.max(judge(self, &tokenize(&sql, self.dialect)?)?),
                None if argument.kind == Kind::Other || argument.is_any(&["true", "false", "null"]) => {}
                None => break,
            }
            match separator.text {
                ")" if separator.kind == Kind::Other => return Ok(Some(class)),
                "," if separator.kind == Kind::Other => {}
                _ => break,
            }
        }
        Ok(None)
    }
}

/// `[schema.]name [= value | (value)]`
fn pragma(tokens: &[Token]) -> Verdict {
    match tokens {
        [_, dot, name, value @ ..] if dot.is_symbol(".") => classify_pragma(name.text, !value.is_empty()),
        [name, value @ ..] => classify_pragma(name.text, !value.is_empty()),
        [] => Ok(Class::Read),
    }
}

/// What follows the first `AS WITH`, which may have parentheses in between.
fn with_after_as<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let follows_as = |at: usize| tokens[..at].iter().rfind(|it| !it.is_symbol("(")).is_some_and(|it| it.is("as"));
    (0..tokens.len()).find(|at| tokens[*at].is("with") && follows_as(*at)).map(|at| &tokens[at + 1..])
}

/// Whether the word appears other than as a name: after `AS` or a dot, even a reserved word is one.
fn has_keyword(tokens: &[Token], keyword: &str) -> bool {
    (0..tokens.len()).any(|at| is_keyword_at(tokens, at, keyword))
}

fn is_keyword_at(tokens: &[Token], at: usize, keyword: &str) -> bool {
    tokens[at].is(keyword) && !tokens[..at].last().is_some_and(|before| before.is("as") || before.is_symbol("."))
}

/// Whether a `DELETE` has a `WHERE` outside any subquery.
fn has_own_where(tokens: &[Token]) -> bool {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.is_symbol("(")) - i32::from(token.is_symbol(")"));
        if depth < 0 || (depth == 0 && token.is("returning")) {
            break;
        }
        if depth == 0 && is_keyword_at(tokens, at, "where") {
            return true;
        }
    }
    false
}
