//! Host names and users in a provider that is linked statically with glibc.

/// A static glibc would load the modules that `/etc/nsswitch.conf` names, which were built for
/// another glibc and may crash it. It holds the two that matter itself.
pub fn keep_to_built_ins() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::ffi::{c_char, c_int, c_ulong};

        unsafe extern "C" {
            safe fn getauxval(entry: c_ulong) -> c_ulong;
            fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
        }
        /// Where the dynamic loader is, or 0 without one.
        const AT_BASE: c_ulong = 7;

        if getauxval(AT_BASE) == 0 {
            for (database, services) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
                // SAFETY: both are C strings that live for ever, and no other thread has started.
                unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
            }
        }
    }
}
