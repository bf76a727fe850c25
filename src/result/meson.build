library_sources += files('memory_source.c', 'source.c', 'table_format.c')
