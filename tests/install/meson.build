test(
  'test_install',
  python,
  args: files('test_install.py'),
  depends: [backdraft, backdraft_cli, desktop_file, metainfo_file, mime_file, manuals, catalogues],
  env: test_env + {'BACKDRAFT_BUILD': meson.project_build_root()},
  protocol: 'tap',
  suite: 'install',
  timeout: 120,
)
