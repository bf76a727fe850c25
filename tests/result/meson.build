unit_tests += {'result': ['digits', 'table_format']}
