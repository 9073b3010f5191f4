app_sources = run_command(list_sources, '*.c', '!', '-path', './cli/*', check: true).stdout().split()

app_dep = declare_dependency(
  link_whole: static_library(
    'app',
    app_sources,
    c_args: strict_args,
    dependencies: widgets_dep,
  ),
  include_directories: include_directories('.'),
  dependencies: widgets_dep,
)
