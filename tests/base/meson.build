unit_tests += {'base': ['sorting']}
