# A database's user_version counts the migrations that it has had. Never change a released one.
migrations = ['001_first.sql', '002_shared_server.sql', '003_references.sql']

literals = []
foreach migration : migrations
  text = import('fs').read(migration)
  literals += '"' + text.replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n') + '"'
endforeach

migrations_source = configure_file(
  input: 'migrations.c.in',
  output: 'migrations.c',
  configuration: {'MIGRATIONS': ', '.join(literals)},
)
