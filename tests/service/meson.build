unit_tests += {'service': ['alarms', 'executor']}
test_support += {'service': server_library}
