library_sources += files(
  'carriers.c',
  'fixed_effects.c',
  'from_request.c',
  'gene_map.c',
  'kinship_variants.c',
  'neighborhood.c',
  'regions.c',
  'study.c',
  'tested_genes.c',
  'traits.c',
  'variant_filters.c',
  'verdicts.c',
)
