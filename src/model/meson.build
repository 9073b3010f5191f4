model_sources = run_command(list_sources, '*.c', check: true).stdout().split()

model_includes = include_directories('.', '../..')
model_deps = [
  gio_dep,
  dependency('libarchive', include_type: 'system'),
  dependency('libdeflate', include_type: 'system'),
  dependency('libdw', version: '>= 0.188', include_type: 'system'),
  dependency('libelf', include_type: 'system'),
  dependency('liblzma', include_type: 'system'),
  dependency('libpcap', version: '>= 1.10', include_type: 'system'),
  dependency('libzstd', include_type: 'system'),
  dependency('threads'),
  dependency('zlib', include_type: 'system'),
  dependency('dl'),
  cc.find_library('iberty', has_headers: 'libiberty/demangle.h'),
  cc.find_library('m'),
]

model_dep = declare_dependency(
  link_with: static_library(
    'model',
    model_sources,
    label_resources,
    c_args: strict_args,
    c_pch: gio_pch,
    include_directories: model_includes,
    dependencies: model_deps,
  ),
  include_directories: model_includes,
  dependencies: model_deps,
)
