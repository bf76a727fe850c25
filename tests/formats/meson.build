executable('read-input', 'read_input.c', dependencies: locinet_library)
