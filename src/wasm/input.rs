//! Reads the input of an operation. Deserialising with serde would add a tenth to the binary.
//!
//! Our own JavaScript makes every input and has checked its ranges, so a missing field is a bug, and panics.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A plain object. Each getter gives `None` for a field that is `undefined` or `null`.
    pub type Input;

    #[wasm_bindgen(method, indexing_getter)]
    pub fn object(this: &Input, name: &str) -> Option<Input>;
    #[wasm_bindgen(method, indexing_getter)]
    pub fn number(this: &Input, name: &str) -> Option<f64>;
    #[wasm_bindgen(method, indexing_getter)]
    pub fn boolean(this: &Input, name: &str) -> Option<bool>;
    #[wasm_bindgen(method, indexing_getter)]
    pub fn text(this: &Input, name: &str) -> Option<String>;

    // These copy an array, typed or plain.
    #[wasm_bindgen(method, indexing_getter)]
    pub fn bytes(this: &Input, name: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, indexing_getter)]
    pub fn i8s(this: &Input, name: &str) -> Option<Vec<i8>>;
    #[wasm_bindgen(method, indexing_getter)]
    pub fn u32s(this: &Input, name: &str) -> Option<Vec<u32>>;
    #[wasm_bindgen(method, indexing_getter)]
    pub fn f32s(this: &Input, name: &str) -> Option<Vec<f32>>;
    #[wasm_bindgen(method, indexing_getter)]
    pub fn f64s(this: &Input, name: &str) -> Option<Vec<f64>>;

    #[wasm_bindgen(method, indexing_getter)]
    fn item(this: &Input, index: usize) -> Input;
}

#[track_caller]
pub fn required<T>(field: Option<T>) -> T {
    field.expect("the operation's input has this field")
}

impl Input {
    pub fn count(&self, name: &str) -> Option<usize> {
        self.number(name).map(|number| number as usize)
    }

    /// False if absent.
    pub fn flag(&self, name: &str) -> bool {
        self.boolean(name) == Some(true)
    }

    pub fn seed(&self) -> u64 {
        required(self.number("seed")) as i64 as u64
    }

    /// The value that goes with the field's text.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> T {
        let given = required(self.text(name));
        choices.iter().find(|(text, _)| *text == given).expect("the engine knows this choice").1
    }

    /// Of an input that is an array.
    pub fn length(&self) -> usize {
        required(self.count("length"))
    }

    /// Of an input that is an array of objects or arrays.
    pub fn items(&self) -> impl Iterator<Item = Input> {
        (0..self.length()).map(|index| self.item(index))
    }
}
