cli_sources = run_command(list_sources, '*.c', check: true).stdout().split()
cli_deps = [paint_dep, json_glib_dep]

cli_dep = declare_dependency(
  link_with: static_library(
    'cli',
    cli_sources,
    c_args: strict_args,
    c_pch: gio_pch,
    dependencies: cli_deps,
  ),
  dependencies: cli_deps,
)
