widgets_sources = run_command(list_sources, '*.c', check: true).stdout().split()
source_view_dep = dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system')

widgets_dep = declare_dependency(
  link_with: static_library(
    'widgets',
    widgets_sources,
    c_args: strict_args,
    c_pch: adwaita_pch,
    dependencies: [paint_dep, adwaita_dep, source_view_dep],
  ),
  dependencies: [paint_dep, adwaita_dep],
)
