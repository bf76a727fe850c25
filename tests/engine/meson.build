unit_tests += {'engine': ['checkpoint', 'job', 'parts', 'pool', 'resources', 'unit_log']}
unit_test_helpers += {'engine': files('staged_job.c', 'toy_job.c')}
