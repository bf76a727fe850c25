unit_tests += {'explain': ['lasso']}
