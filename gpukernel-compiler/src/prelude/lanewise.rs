//! The items of `prelude/lanewise/`, each written once for a thread and for a vector of threads.

use super::signatures::is_built_in;

/// Ends the name of a function that stands for a built-in on doubles.
pub const OF_DOUBLES: &str = "_f64";

/// What such an item says, and what that becomes for a thread and for a vector.
const SPELLINGS: [(&str, &str, &str); 6] = [
    ("gk_lane_", "gk_cpu_", "gk_simd_"),
    ("GK_LANE_", "GK_SCALAR_", "GK_SIMD_"),
    ("floatN", "float", "float16"),
    ("doubleN", "double", "double16"),
    ("intN", "int", "int16"),
    ("longN", "long", "long16"),
];

/// The built-in that a function stands for. The others only serve those, and the IR cannot name them.
pub fn built_in(name: &str) -> Option<&str> {
    let stem = name.strip_prefix("gk_lane_")?.trim_end_matches(OF_DOUBLES);
    is_built_in(stem).then_some(stem)
}

/// Where the CPU does not suit these functions, one that stands for a built-in is that built-in.
pub fn both_forms(item: &str, name: &str) -> [String; 2] {
    let (mut scalar, mut vector) = (item.to_owned(), item.to_owned());
    for (written, for_thread, for_vector) in SPELLINGS {
        scalar = scalar.replace(written, for_thread);
        vector = vector.replace(written, for_vector);
    }
    if let Some(built_in) = built_in(name) {
        scalar += &format!("#else\n#define {} {built_in}\n", name.replace("gk_lane_", "gk_cpu_"));
    }
    [format!("#if GK_OWN_MATHS\n{scalar}#endif\n"), format!("#if GK_LANES\n{vector}#endif\n")]
}
