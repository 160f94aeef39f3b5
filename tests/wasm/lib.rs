//! Makes `#[test]` mean `#[wasm_bindgen_test]` in the crate that imports it with `#[macro_use]`.
//!
//! So every unit test also runs as wasm, where the kernels use SIMD128 and `usize` has 32 bits.

pub use wasm_bindgen_test::wasm_bindgen_test as test;
