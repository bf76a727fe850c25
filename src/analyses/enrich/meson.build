schema_files += files('schemas.json')

library_sources += files(
  'detail.c',
  'enrichment.c',
  'family.c',
  'job.c',
  'loci.c',
  'scores.c',
  'set_tests.c',
  'tables.c',
  'traits.c',
)
