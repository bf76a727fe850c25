# Each folder lists its unit tests: tests/FOLDER/test_NAME.c is the program FOLDER-NAME.
unit_tests = {}
# Sources that are linked into each of a folder's tests.
unit_test_helpers = {}
# What a folder's tests need beyond the library.
test_support = {}

subdir('bench')
subdir('stats')
subdir('graph')
subdir('genome')
subdir('formats')
subdir('explain')
subdir('fuzz')
subdir('rank')
subdir('scan')
subdir('plot')
subdir('jobs')
subdir('client')
subdir('service')
subdir('store')
subdir('queue')

foreach folder, names : unit_tests
  foreach name : names
    test(
      name,
      executable(
        folder + '-' + name,
        folder / 'test_' + name + '.c',
        unit_test_helpers.get(folder, []),
        dependencies: [locinet_library, test_support.get(folder, [])],
        build_by_default: false,
      ),
      env: {'G_SLICE': 'always-malloc'},  # the sanitizers cannot see into GLib's own allocator
      suite: folder,
      protocol: 'tap',
      timeout: 300,
    )
  endforeach
endforeach
