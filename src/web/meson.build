# The page, the example and the API's schemas are compiled into the daemon as they are.
page_files += files(
  'address.js',
  'analysis.js',
  'api.js',
  'base.css',
  'columns.js',
  'controls.js',
  'datasets_view.js',
  'dialogs.js',
  'dom.js',
  'download.js',
  'estimate.js',
  'format.js',
  'forms.css',
  'home_view.js',
  'icon.svg',
  'index.html',
  'input_field.js',
  'job_form.js',
  'job_progress.js',
  'job_tables.js',
  'job_view.js',
  'listing.js',
  'main.js',
  'masthead.js',
  'neighborhood.js',
  'overview.js',
  'ownership.js',
  'parameter_field.js',
  'plots.js',
  'provenance_view.js',
  'result_table.js',
  'results.css',
  'row_detail.js',
  'rows_view.js',
  'session.js',
  'sign_in.js',
  'sources.js',
  'study.js',
  'summary.js',
  'table.js',
  'traits.js',
  'typed_values.js',
  'upload_dialog.js',
  'verdict.js',
  'widgets.js',
  'words.js',
)

example_files = []
foreach name : [
  'coding.tsv',
  'cohort.bed',
  'cohort.bim',
  'cohort.fam',
  'covariates.tsv',
  'enrich.json',
  'eqtl/blood.tsv',
  'eqtl/liver.tsv',
  'eqtl/muscle.tsv',
  'genes.json',
  'genes.tsv',
  'hits.txt',
  'network.tsv',
  'pathways.gmt',
  'rank.json',
  'scan.json',
  'stature.tsv',
  'traits.tsv',
]
  example_files += files('../../docs/example' / name)
endforeach

embed = find_program('embed.sh')
embedded = {'page_files': page_files, 'example_files': example_files, 'schema_files': schema_files}
foreach array, members : embedded
  server_sources += custom_target(
    input: members,
    output: array + '.c',
    command: [embed, 'lc_' + array, array == 'page_files' ? '/src/' : '/', '@INPUT@'],
    capture: true,
  )
endforeach
