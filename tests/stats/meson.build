unit_tests += {'stats': ['null_pool', 'pvalues']}
