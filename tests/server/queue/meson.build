# For the black-box tests. A sanitizer would take its crashes for findings.
if get_option('b_sanitize') == 'none'
  shared_module('fatal_files', 'fatal_files.c', name_prefix: '')
endif
