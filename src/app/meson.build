app_sources = run_command(list_sources, '*.c', check: true).stdout().split()

# Every .ui, .css and .svg file below this folder is a resource, under its own path.
resource_prefix = '/' + app_id.replace('.', '/')
resource_entries = []
foreach pattern : ['*.ui', '*.css', '*.svg']
  foreach path : run_command(list_sources, pattern, check: true).stdout().split()
    resource_entries += f'<file>@path@</file>'
  endforeach
endforeach

app_resources = gnome.compile_resources(
  'bd-resources',
  configure_file(
    input: 'resources.xml.in',
    output: 'resources.xml',
    configuration: {'PREFIX': resource_prefix, 'FILES': ''.join(resource_entries)},
  ),
  c_name: 'bd',
)

app_dep = declare_dependency(
  link_whole: static_library(
    'app',
    app_sources,
    app_resources,
    compiled_schema,
    c_args: strict_args + f'-DBD_RESOURCES="@resource_prefix@"',
    c_pch: adwaita_pch,
    dependencies: widgets_dep,
  ),
  dependencies: widgets_dep,
)
