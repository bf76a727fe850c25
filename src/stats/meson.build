library_sources += files('numerics.c', 'pvalues.c', 'random.c')
library_dependencies += [
  dependency('openblas', include_type: 'system'),
  dependency('lapacke', include_type: 'system'),
]
