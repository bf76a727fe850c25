unit_tests += {'server/store': ['records', 'result', 'root_copy']}
unit_test_helpers += {'server/store': files('fixture.c')}
test_support += {'server/store': server_library}
