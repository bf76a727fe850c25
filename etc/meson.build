# Installing again must not overwrite an administrator's settings.
meson.add_install_script(
  'sh',
  '-c',
  'test -e "$DESTDIR$2" || install -D -m 644 "$1" "$DESTDIR$2"',
  'sh',
  files('locinetd.conf'),
  get_option('prefix') / get_option('sysconfdir') / 'locinet/locinetd.conf',
)
install_data('nginx.conf', install_dir: get_option('datadir') / 'doc/locinet/examples')

datadir = get_option('datadir')
install_data('completion/locinet.bash', rename: 'locinet', install_dir: datadir / 'bash-completion/completions')
zsh_folder = get_option('prefix') == '/usr' ? 'vendor-completions' : 'site-functions'
install_data('completion/_locinet', install_dir: datadir / 'zsh' / zsh_folder)
install_data('completion/locinet.fish', install_dir: datadir / 'fish/vendor_completions.d')
