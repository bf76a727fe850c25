unit_tests += {'store': ['intake', 'records', 'result']}
unit_test_helpers += {'store': files('fixture.c')}
test_support += {'store': server_library}
