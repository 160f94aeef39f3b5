//! `bindgen INPUT.wasm OUTPUT_FOLDER`: writes `engine.js`, `engine.d.ts` and `engine_bg.wasm`.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, output] = &arguments[..] else { bail!("usage: bindgen INPUT.wasm OUTPUT_FOLDER") };
    Bindgen::new()
        .input_path(input)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate(output)
}
