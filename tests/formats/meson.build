unit_tests += {'formats': ['fields', 'lines', 'index']}

# For the black-box tests of the readers.
executable('read-input', 'read_input.c', dependencies: locinet_library)
