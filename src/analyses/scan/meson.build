page_files += files('page.js')
schema_files += files('schemas.json')

library_sources += files(
  'batch.c',
  'detail.c',
  'dominant_locus.c',
  'gene_swaps.c',
  'hits_in_ld.c',
  'job.c',
  'manhattan_plot.c',
  'network_plot.c',
  'null_bands.c',
  'null_plot.c',
  'pass_plan.c',
  'plot_rows.c',
  'qq_plot.c',
  'results.c',
  'rounds.c',
  'scan.c',
  'stopping.c',
  'summary.c',
  'swap_strata.c',
  'tables.c',
  'waves.c',
)
