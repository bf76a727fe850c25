# Each folder adds its files, and the libraries that they need, to these lists.
library_sources = []
library_dependencies = [glib, jansson, threads, cc.find_library('m')]
library_parts = []
page_files = []
schema_files = []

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
subdir('study')
subdir('model')
subdir('analyses')
subdir('engine')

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
subdir('references')
subdir('cli')

# The daemon's layers, which the command line does not need.
server_sources = [migrations_source]

subdir('server/service')
subdir('server/store')
subdir('server/slurm')
subdir('server/queue')
subdir('server/http')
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
