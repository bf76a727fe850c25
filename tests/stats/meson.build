unit_tests += {'stats': ['chi_square_sum', 'normal', 'null_pool', 'pvalues', 'saddlepoint']}
