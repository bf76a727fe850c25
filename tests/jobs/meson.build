unit_tests += {'jobs': ['cache', 'checkpoint', 'job', 'parameters', 'parts', 'pool', 'table_format', 'unit_log']}
unit_test_helpers += {'jobs': files('staged_job.c', 'toy_job.c')}
