//! Compile errors are the user interface. With no passing case among them, trybuild runs plain `cargo check`.

#[test]
fn each_mistake_and_each_break_gets_its_compile_error() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("ui/misuse/*.rs");
    cases.compile_fail("ui/locks/*.rs");
    cases.compile_fail("ui/breaks/*/broken.rs");
}
