install_data('locinetd.conf', install_dir: get_option('sysconfdir') / 'locinet')
