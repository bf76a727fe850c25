unit_tests += {'client': ['address']}
test_support += {'client': client_library}
