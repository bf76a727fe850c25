unit_tests += {'result': ['table_format']}
