unit_tests += {'service': ['alarms', 'executor', 'meters']}
test_support += {'service': server_library}
