unit_tests += {'scan': ['null_bands']}
