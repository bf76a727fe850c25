unit_tests += {'plot': ['text']}
