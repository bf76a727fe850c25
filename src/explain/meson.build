library_sources += files(
  'association.c',
  'epistasis.c',
  'folds.c',
  'lasso.c',
  'lasso_fit.c',
  'regression.c',
)
