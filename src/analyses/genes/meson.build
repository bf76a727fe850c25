schema_files += files('schemas.json')

library_sources += files(
  'gene_tests.c',
  'job.c',
  'loci.c',
  'panel_match.c',
  'panel_study.c',
  'tables.c',
  'trait_files.c',
  'window.c',
)
