unit_tests += {'genotype': ['calls', 'ld', 'pca']}
