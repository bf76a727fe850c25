library_sources += files(
  'arena.c',
  'exact_path.c',
  'kernel_features.c',
  'kinship_matrix.c',
  'ld_matrix.c',
  'ld_spectrum.c',
  'leading_eigenvalues.c',
  'moment_bounds.c',
  'numerics.c',
  'rank_update.c',
  'set_test.c',
  'simd.c',
  'test_context.c',
  'tridiagonal.c',
  'variant_rows.c',
  'whitened_variants.c',
)

# In C11 mode the compiler would not fuse multiplications and additions, and it would not vectorize
# a square root that has to set errno.
vector_arguments = ['-ffp-contract=fast', '-fno-math-errno']
if get_option('b_sanitize') == 'thread'
  # These loops write only their own thread's memory, and run thirty times slower when checked.
  vector_arguments += '-fno-sanitize=thread'
endif
instruction_sets = {
  'portable': [
    files(
      'band_quadrature.c',
      'byte_gram.c',
      'byte_weights.c',
      'exceptions.c',
      'error_bound.c',
      'fast_path.c',
      'feature_gram.c',
      'likelihood.c',
      'sample_bytes.c',
      'sample_gram.c',
      'sample_kernel.c',
      'short_gram.c',
      'simd_portable.c',
      'whitener.c',
    ),
    [],
  ],
}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': [files('simd_avx2.c'), ['-mavx2', '-mfma']],
    'avx512_vnni': [
      files('simd_avx512_vnni.c'),
      ['-mavx512vnni', '-mavx512vl', '-mavx512dq', '-mavx512bw', '-mfma'],
    ],
  }
endif
foreach name, part : instruction_sets
  library_parts += static_library(
    name,
    part[0],
    c_args: vector_arguments + part[1],
    include_directories: includes,
    dependencies: library_dependencies,
  )
endforeach
