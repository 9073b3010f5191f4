support_sources = run_command(list_sources, '*.c', check: true).stdout().split()

support_dep = declare_dependency(
  link_with: static_library('support', support_sources, dependencies: [model_dep, json_glib_dep]),
  include_directories: include_directories('.'),
  dependencies: [model_dep, json_glib_dep],
)
