use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

#[derive(Debug, thiserror::Error, ToolError)]
enum Mistakes {
    #[error("a")]
    #[contract(rpc_code = "bad")]
    Carrier,
    #[error("b")]
    #[contract(flatten)]
    Empty,
    #[error("c")]
    #[contract(code = "BUSY", rpc_code = 1)]
    Locked,
    #[error("d")]
    Busy,
}

fn main() {}
