library_sources += files(
  'binary_score.c',
  'chi_square_sum.c',
  'design.c',
  'normal.c',
  'null_pool.c',
  'pvalues.c',
  'saddlepoint.c',
  'size_bins.c',
  'size_trend.c',
)
library_dependencies += [
  dependency('openblas', include_type: 'system'),
  dependency('lapacke', include_type: 'system'),
]
