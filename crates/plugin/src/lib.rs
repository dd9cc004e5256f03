//! The PJRT plugin as a shared library. It is a crate of its own so that programs which use the Rust library do not
//! export this symbol.

/// What a framework looks up in a plugin.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn GetPjrtApi() -> &'static pjrt::Api {
    pjrt::api()
}
