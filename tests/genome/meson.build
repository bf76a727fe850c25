unit_tests += {'genome': ['chromosomes', 'gene_index', 'samples', 'variant_finder']}
