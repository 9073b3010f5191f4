cli_sources = run_command(list_sources, '*.c', check: true).stdout().split()

cli_dep = declare_dependency(
  link_with: static_library('cli', cli_sources, c_args: strict_args, dependencies: paint_dep),
  dependencies: paint_dep,
)
