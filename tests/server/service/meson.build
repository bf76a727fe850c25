unit_tests += {'server/service': ['alarms', 'executor', 'meters']}
test_support += {'server/service': server_library}
