unit_tests += {'stats': ['chi_square_sum', 'null_pool', 'pvalues']}
