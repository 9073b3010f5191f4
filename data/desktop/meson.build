datadir = get_option('datadir')

desktop_file = i18n.merge_file(
  input: f'@app_id@.desktop.in',
  output: f'@app_id@.desktop',
  type: 'desktop',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'applications',
)

metainfo_file = i18n.merge_file(
  input: f'@app_id@.metainfo.xml.in',
  output: f'@app_id@.metainfo.xml',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'metainfo',
)

mime_file = i18n.merge_file(
  input: f'@app_id@.xml.in',
  output: f'@app_id@.xml',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'mime/packages',
)

# The icons lie among the resources, which the program has even when it is not installed.
icons = meson.project_source_root() / 'src/app/icons'
install_data(icons / f'scalable/apps/@app_id@.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(
  icons / f'symbolic/apps/@app_id@-symbolic.svg',
  install_dir: datadir / 'icons/hicolor/symbolic/apps',
)

install_data(f'@app_id@.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
compiled_schema = gnome.compile_schemas(depend_files: f'@app_id@.gschema.xml')

# A system without one of these tools has no such cache to refresh.
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
