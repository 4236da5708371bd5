  Add: [-xcuda]
Diagnostics:
  UnusedIncludes: None
  # nvcc and gpukernel accept what clang reports under these names.
  Suppress: [asm_invalid_escape, asm_qualifier_ignored, attributes_not_allowed,
    bad_reinterpret_cast_small_int, c99_array_usage_cxx, cuda_ovl_target,
    explicit_instantiation_inline, found_in_dependent_base, member_extra_qualification,
    missing_dependent_template_keyword, not_found_by_two_phase_lookup,
    param_default_argument_references_param, pragma_loop_compatibility,
    pragma_loop_precedes_nonloop, shared_var_init, static_non_static,
    switch_into_protected_scope, template_kw_missing, template_param_shadow, typename_missing]
