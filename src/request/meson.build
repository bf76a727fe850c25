library_dependencies += dependency('nettle')
library_sources += files(
  'build_by_content.c',
  'cache.c',
  'checksums.c',
  'compatibility.c',
  'dataset.c',
  'import_job.c',
  'inspection.c',
  'job_type.c',
  'panel_ancestry.c',
  'panel_bins.c',
  'panel_join.c',
  'panel_overlap.c',
  'parameters.c',
  'plotting.c',
  'reference.c',
  'request.c',
)
