library_sources += files(
  'call_products.c',
  'calls.c',
  'dosages.c',
  'identical.c',
  'krylov.c',
  'ld.c',
  'loci.c',
  'pca.c',
)
