project(
  'locinet',
  'c',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DLOCINET_VERSION="@0@"'.format(meson.project_version()),
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wno-missing-field-initializers',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wvla',
  language: 'c',
)

# Checkpoints and parts know the build that made them by this id.
add_project_link_arguments('-Wl,--build-id', language: 'c')

glib = dependency('glib-2.0', version: '>= 2.74', include_type: 'system')
jansson = dependency('jansson', version: '>= 2.14')
threads = dependency('threads')
includes = include_directories('include', 'src')

subdir('sql')
subdir('src')

# The programs are declared here so that they land at the top of the build folder.
executable('locinet', cli_main, program_sources, dependencies: cli_library, install: true)
executable('locinetd', daemon_sources, program_sources, dependencies: server_library, install: true)

# Making the manual runs a program, and a sanitized one may not start without help.
if get_option('b_sanitize') == 'none'
  subdir('src/manual')
  subdir('docs/man')
endif
subdir('etc')
subdir('systemd')
subdir('tests')
