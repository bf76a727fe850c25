library_sources += files(
  'analyses.c',
  'association.c',
  'enrichment.c',
  'epistasis.c',
  'explain.c',
  'focus.c',
  'folds.c',
  'job.c',
  'lasso.c',
  'lasso_fit.c',
  'regression.c',
)
