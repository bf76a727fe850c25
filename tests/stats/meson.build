unit_tests += {
  'stats': ['binary_score', 'chi_square_sum', 'normal', 'null_pool', 'pvalues', 'saddlepoint'],
}
