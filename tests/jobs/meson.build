unit_tests += {'jobs': ['cache', 'job', 'parameters', 'pool', 'table_format']}
unit_test_helpers += {'jobs': files('toy_job.c')}
