library_sources += files('list.c')

subdir('scan')
subdir('explain')
subdir('rank')
