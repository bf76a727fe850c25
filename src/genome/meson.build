library_sources += files(
  'builds.c',
  'chromosomes.c',
  'gene_index.c',
  'gene_scores.c',
  'gene_windows.c',
  'genes.c',
  'genotypes.c',
  'links.c',
  'network.c',
  'pathways.c',
  'samples.c',
  'variants.c',
)
