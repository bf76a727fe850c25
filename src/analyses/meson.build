# The job types, in the order in which users see them. Each is a folder with:
#   job.c         `const LcJobType lc_NAME_job`. In its main table, the first key column other than
#                 `trait` is a row's id.
#   schemas.json  for OpenAPI: `Row` has its columns, and a schema named `...Detail` a row's detail
#   page.js       optional: its own words and views on the page
#   meson.build   adds these to `library_sources`, `schema_files` and `page_files`
analyses = ['enrich', 'genes', 'scan', 'explain', 'rank']

foreach name : analyses
  subdir(name)
endforeach

list_job_types = find_program('list.sh')
library_sources += [
  files('list.c'),
  custom_target(output: 'job_types.c', command: [list_job_types, analyses], capture: true),
]
