install_subdir('examples', install_dir: get_option('datadir') / meson.project_name())

# The starter sets are built in, and installed as well, to be copied and changed.
label_resources = gnome.compile_resources(
  'bd-labels-resources',
  'labels/labels.gresource.xml',
  source_dir: 'labels',
  c_name: 'bd_labels',
)
install_data(
  'labels/chromium.toml',
  'labels/firefox.toml',
  install_dir: get_option('datadir') / meson.project_name() / 'labels',
)
