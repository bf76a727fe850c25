unit_tests += {'analyses/explain': ['lasso']}
