# Each folder lists its unit tests: tests/FOLDER/test_NAME.c is the program FOLDER-NAME.
unit_tests = {}

subdir('base')
subdir('formats')

foreach folder, names : unit_tests
  foreach name : names
    test(
      name,
      executable(
        folder + '-' + name,
        folder / 'test_' + name + '.c',
        dependencies: locinet_library,
        build_by_default: false,
      ),
      suite: folder,
      protocol: 'tap',
      timeout: 300,
    )
  endforeach
endforeach
