page_files += files('page.js')
schema_files += files('schemas.json')

library_sources += files(
  'cohort_tests.c',
  'detail.c',
  'gene_study.c',
  'gene_tests.c',
  'job.c',
  'panel_match.c',
  'panel_study.c',
  'panel_tests.c',
  'plots.c',
  'stretches.c',
  'tables.c',
  'trait_files.c',
  'window.c',
)
