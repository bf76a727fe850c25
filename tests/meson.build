# Each folder lists its unit tests: tests/FOLDER/test_NAME.c is the program FOLDER-NAME.
unit_tests = {}
# Sources that are linked into each of a folder's tests.
unit_test_helpers = {}
# What a folder's tests need beyond the library.
test_support = {}

subdir('bench')
subdir('fuzz')
subdir('base')
subdir('graph')
subdir('genome')
subdir('stats')
subdir('genotype')
subdir('settest')
subdir('formats')
subdir('result')
subdir('plot')
subdir('request')
subdir('analyses/explain')
subdir('analyses/rank')
subdir('analyses/scan')
subdir('analyses/toy')
subdir('engine')
subdir('client')
subdir('server/service')
subdir('server/store')
subdir('server/queue')

foreach folder, names : unit_tests
  suite = folder.split('/')[-1]
  foreach name : names
    test(
      name,
      executable(
        suite + '-' + name,
        folder / 'test_' + name + '.c',
        unit_test_helpers.get(folder, []),
        dependencies: [locinet_library, test_support.get(folder, [])],
        build_by_default: false,
      ),
      env: {'G_SLICE': 'always-malloc'},  # the sanitizers cannot see into GLib's own allocator
      suite: suite,
      protocol: 'tap',
      timeout: 300,
    )
  endforeach
endforeach
