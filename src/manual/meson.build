make_manual = executable(
  'make-manual',
  files('command_sections.c', 'daemon_sections.c', 'main.c', 'roff.c', '../daemon/settings.c'),
  dependencies: [cli_library, server_library],
  build_by_default: false,
)
