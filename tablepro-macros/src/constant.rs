//! What a macro can tell of an expression from its tokens alone.

use syn::{Expr, ExprLit, ExprUnary, Lit, UnOp};
use tablepro_contract::{Literal, intern};

/// The value of a literal expression.
pub fn written_value(expression: &Expr) -> Option<Literal> {
    match expression {
        Expr::Group(group) => written_value(&group.expr),
        Expr::Lit(ExprLit { lit, .. }) => match lit {
            Lit::Str(text) => Some(Literal::Text(intern(&text.value()))),
            Lit::Char(character) => Some(Literal::Text(intern(&character.value().to_string()))),
            Lit::Bool(value) => Some(Literal::Bool(value.value)),
            Lit::Int(value) => value.base10_parse().ok().map(Literal::Integer),
            Lit::Float(value) => value.base10_parse().ok().filter(|value: &f64| value.is_finite()).map(Literal::number),
            _ => None,
        },
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => match written_value(expr)? {
            Literal::Integer(value) => Some(Literal::Integer(-value)),
            Literal::Number(value) => Some(Literal::Number(-value)),
            _ => None,
        },
        // `"asc".to_owned()` is as plain as `"asc"`.
        Expr::MethodCall(call) if ["into", "to_owned", "to_string"].iter().any(|name| call.method == name) => {
            written_value(&call.receiver).filter(|value| matches!(value, Literal::Text(_)))
        }
        _ => None,
    }
}

/// The `value` of `Some(value)`.
pub fn inside_some(expression: &Expr) -> Option<&Expr> {
    let Expr::Call(call) = expression else { return None };
    call.args.first().filter(|_| matches!(&*call.func, Expr::Path(path) if path.path.is_ident("Some")))
}

/// Whether const evaluation can work it out: it calls nothing.
pub fn is_constant(expression: &Expr) -> bool {
    match expression {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Binary(binary) => is_constant(&binary.left) && is_constant(&binary.right),
        Expr::Unary(unary) => !matches!(unary.op, UnOp::Deref(_)) && is_constant(&unary.expr),
        Expr::Cast(syn::ExprCast { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. }) => is_constant(expr),
        _ => false,
    }
}
