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

subdir('cli')
