page_files += files('page.js')

library_sources += files(
  'association.c',
  'enrichment.c',
  'epistasis.c',
  'explain.c',
  'focus.c',
  'folds.c',
  'follow_up.c',
  'job.c',
  'lasso.c',
  'lasso_fit.c',
  'regression.c',
  'tables.c',
)
