# Each folder adds its files, and the libraries that they need, to these lists.
library_sources = []
library_dependencies = [glib, jansson, threads, cc.find_library('m')]
library_parts = []

subdir('base')
subdir('stats')
subdir('graph')
subdir('genome')
subdir('formats')
subdir('scan')
subdir('explain')
subdir('rank')
subdir('plot')
subdir('jobs')

locinet_library = declare_dependency(
  link_with: static_library(
    'locinet',
    library_sources,
    include_directories: includes,
    dependencies: library_dependencies,
    link_whole: library_parts,
  ),
  include_directories: includes,
  dependencies: library_dependencies,
)

subdir('client')
subdir('cli')

# The daemon's layers, which the command line does not need.
server_sources = [migrations_source]

subdir('service')
subdir('store')
subdir('slurm')
subdir('queue')
subdir('http')
subdir('web')
subdir('daemon')

server_dependencies = [
  locinet_library,
  dependency('gnutls', version: '>= 3.7'),
  dependency('libsystemd'),
  dependency('libmicrohttpd', version: '>= 0.9.75'),
  dependency('sqlite3', version: '>= 3.40'),
]
server_library = declare_dependency(
  link_with: static_library('server', server_sources, dependencies: server_dependencies),
  dependencies: server_dependencies,
)
