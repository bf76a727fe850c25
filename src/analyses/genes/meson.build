page_files += files('page.js')
schema_files += files('schemas.json')

library_sources += files(
  'detail.c',
  'gene_tests.c',
  'job.c',
  'loci.c',
  'panel_match.c',
  'panel_study.c',
  'plots.c',
  'tables.c',
  'trait_files.c',
  'window.c',
)
