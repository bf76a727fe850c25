library_sources += files('error.c', 'memory.c', 'names.c', 'phase.c', 'report.c', 'spelling.c', 'table.c')
