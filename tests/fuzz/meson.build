unit_tests += {'fuzz': ['replay']}
unit_test_helpers += {'fuzz': files('targets.c')}
test_support += {
  'fuzz': declare_dependency(
    compile_args: '-DSEEDS_FOLDER="@0@"'.format(meson.current_source_dir() / 'seeds'),
  ),
}

# Only clang can link it; see fuzz.sh.
executable(
  'fuzzer',
  'fuzzer.c',
  'targets.c',
  dependencies: locinet_library,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
