//! Real programs on published crates. The sources are in `crates/`.

use crate::differential::Case;

macro_rules! crates {
    ($($(#[$attribute:meta])* $name:ident: $notice:literal,)*) => {$(
        #[test]
        $(#[$attribute])*
        fn $name() {
            let bundle = Case::new(include_str!(concat!("crates/", stringify!($name), ".txt"))).check();
            assert!(bundle.contains($notice), "{bundle}");
        }
    )*};
}

crates! {
    #[ignore = "takes 10 s or more"]
    ac_library: "// ac-library-rs 0.2.0, changed to fit this file. Licence: CC0-1.0\n#[",
    #[ignore = "takes 10 s or more"]
    ahash: "// getrandom 0.",
    fastout: "// proconio 0.6.0",
    fixedbitset: "// Permission is hereby granted",
    #[ignore = "takes 10 s or more"]
    indexmap: "// indexmap 2.11.4,",
    itertools: "// either 1.",
    maplit: "// maplit 1.0.2, changed to fit this file. Licence: MIT/Apache-2.0\n// Copyright",
    #[ignore = "takes 10 s or more"]
    num_bigint: "// num-traits 0.2.",
    #[ignore = "takes 10 s or more"]
    num_integer: "// Permission is hereby granted",
    proconio: "// Used under the Apache License 2.0",
    #[ignore = "takes 10 s or more"]
    rand_0_8: "// rand 0.8.",
    #[ignore = "takes 10 s or more"]
    rand_0_9: "// rand 0.9.",
    #[ignore = "takes 10 s or more"]
    rand_0_10: "// rand 0.10.",
    rustc_hash: "// Permission is hereby granted",
    smallvec: "// Permission is hereby granted",
    superslice: "// Used under the Apache License 2.0",
}
