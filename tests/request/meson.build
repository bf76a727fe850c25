unit_tests += {'request': ['cache', 'parameters']}
