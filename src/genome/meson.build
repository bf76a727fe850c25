library_sources += files(
  'builds.c',
  'chromosomes.c',
  'gene_index.c',
  'genes.c',
  'genotypes.c',
  'network.c',
  'samples.c',
)
