unit_tests += {'server/store': ['intake', 'records', 'result']}
unit_test_helpers += {'server/store': files('fixture.c')}
test_support += {'server/store': server_library}
