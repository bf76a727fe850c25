library_dependencies += dependency('nettle')
library_sources += files(
  'cache.c',
  'checksums.c',
  'dataset.c',
  'fit.c',
  'import_job.c',
  'inspection.c',
  'job.c',
  'job_type.c',
  'parameters.c',
  'phase_run.c',
  'pool.c',
  'rank_detail.c',
  'rank_inputs.c',
  'rank_job.c',
  'request.c',
  'resources.c',
  'scan_detail.c',
  'scan_job.c',
  'study_request.c',
  'table_format.c',
)
program_sources = files('no_blas_threads.c')
