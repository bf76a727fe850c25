library_sources += files('digits.c', 'memory_source.c', 'source.c', 'table_format.c')
