//! Procedural macros of tablepro. Use them through `tablepro-runtime`.
