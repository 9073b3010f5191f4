model_sources = run_command(list_sources, '*.c', check: true).stdout().split()

model_includes = include_directories('.', '../..')
model_deps = [
  gio_dep,
  dependency('libzstd', include_type: 'system'),
  dependency('threads'),
  dependency('zlib', include_type: 'system'),
  cc.find_library('m'),
]

model_dep = declare_dependency(
  link_with: static_library(
    'model',
    model_sources,
    c_args: strict_args,
    include_directories: model_includes,
    dependencies: model_deps,
  ),
  include_directories: model_includes,
  dependencies: model_deps,
)
