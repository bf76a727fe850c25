library_sources += files('call_products.c', 'calls.c', 'krylov.c', 'ld.c', 'pca.c')
