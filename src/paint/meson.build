paint_sources = run_command(list_sources, '*.c', check: true).stdout().split()

# Outside the model, an include is a path from src/.
paint_includes = include_directories('..')

jpeg_dep = dependency('libjpeg', include_type: 'system')

paint_dep = declare_dependency(
  link_with: static_library(
    'paint',
    paint_sources,
    c_args: strict_args,
    c_pch: gio_pch,
    include_directories: paint_includes,
    dependencies: [model_dep, pango_dep, jpeg_dep],
  ),
  include_directories: paint_includes,
  dependencies: [model_dep, pango_dep],
)
