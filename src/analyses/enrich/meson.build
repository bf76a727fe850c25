page_files += files('page.js')
schema_files += files('schemas.json')

library_sources += files(
  'detail.c',
  'enrichment.c',
  'family.c',
  'follow_up.c',
  'gene_plots.c',
  'job.c',
  'loci.c',
  'network_plot.c',
  'plot_rows.c',
  'score_warnings.c',
    'scores.c',
  'set_plots.c',
  'set_tests.c',
  'tables.c',
  'traits.c',
)
