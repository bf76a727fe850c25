library_sources += files(
  'arena.c',
  'byte_factors.c',
  'exact_route.c',
  'kernel_features.c',
  'numerics.c',
  'set_test.c',
  'vector_code.c',
)

# C11 forbids fused multiply-adds, and errno keeps square roots out of vector loops.
vector_arguments = ['-ffp-contract=fast', '-fno-math-errno']
if get_option('b_sanitize') == 'thread'
  # These loops write only their own thread's memory, and watching them is thirty times slower.
  vector_arguments += '-fno-sanitize=thread'
endif
instruction_sets = {
  'portable': [
    files(
      'byte_gram.c',
      'doubt.c',
      'fast_route.c',
      'likelihood.c',
      'reduce.c',
      'sample_gram.c',
      'sample_kernel.c',
      'short_gram.c',
      'variant_gram.c',
      'vector_portable.c',
    ),
    [],
  ],
}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': [files('vector_avx2.c'), ['-mavx2', '-mfma']],
    'avx512_vnni': [
      files('vector_avx512_vnni.c'),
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
