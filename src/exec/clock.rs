//! Time, for reports and for pausing. No result may depend on it.

/// Seconds on a clock that all threads share.
#[cfg(target_arch = "wasm32")]
pub fn now() -> f64 {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = performance, js_name = now)]
        fn performance_now() -> f64;
        #[wasm_bindgen(thread_local_v2, js_namespace = performance, js_name = timeOrigin)]
        static TIME_ORIGIN: f64;
    }
    (TIME_ORIGIN.with(|origin| *origin) + performance_now()) / 1000.0
}

/// Seconds on a clock that all threads share.
#[cfg(not(target_arch = "wasm32"))]
pub fn now() -> f64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0.0, |time| time.as_secs_f64())
}
