library_sources += files(
  'checkpoint.c',
  'identity_difference.c',
  'job.c',
  'job_spec.c',
  'part_files.c',
  'parts.c',
  'phase_run.c',
  'pool.c',
  'pool_memory.c',
  'program.c',
  'resources.c',
  'single_run.c',
  'unit_log.c',
  'unit_store.c',
)
program_sources = files('no_blas_threads.c')
