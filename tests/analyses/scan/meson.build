unit_tests += {'analyses/scan': ['null_bands', 'stopping']}
