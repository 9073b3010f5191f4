project(
  'backdraft',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c17', 'warning_level=2', 'buildtype=debugoptimized', 'b_pch=false'],
)

app_id = 'dev.backdraft.Backdraft'
cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

# Both bounds are set, so that newer libraries neither warn about what they have deprecated nor
# let in calls that Debian 12 lacks.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DG_LOG_DOMAIN="Backdraft"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  '-Wno-unused-parameter',
  '-Wno-missing-field-initializers',
  language: 'c',
)

# Before version 15, clang calls a variable unused whose job is its cleanup, such as a mutex locker.
if cc.get_id() == 'clang' and cc.version().version_compare('< 15')
  add_project_arguments('-Wno-unused-variable', language: 'c')
endif

# For the product's own code. CI makes them errors.
strict_args = cc.get_supported_arguments(
  '-Wcast-qual',
  '-Wfloat-conversion',
  '-Wformat=2',
  '-Wimplicit-fallthrough',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
)

# Parsing the libraries' headers takes most of a build's time. The builds with sanitizers set b_pch to
# parse them once. The plain build does not, so that it finds a missing #include.
gio_pch = meson.current_source_dir() / 'build-aux/precompiled/gio-pch.h'
adwaita_pch = meson.current_source_dir() / 'build-aux/precompiled/adwaita-pch.h'

config = configuration_data()
config.set_quoted('BD_APP_ID', app_id)
config.set_quoted('BD_VERSION', meson.project_version())
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('BD_LOCALE_DIR', get_option('prefix') / get_option('localedir'))
configure_file(output: 'config.h', configuration: config)

gio_dep = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
json_glib_dep = dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system')
pango_dep = dependency('pangocairo', include_type: 'system')
adwaita_dep = dependency(
  'libadwaita-1',
  version: '>= 1.2',
  include_type: 'system',
  required: get_option('window'),
)

list_sources = find_program('build-aux/list-sources')

subdir('tests/sanitizers')
subdir('data')
subdir('src/model')
subdir('src/probe')
subdir('src/paint')
subdir('src/cli')

backdraft_cli = executable(
  'backdraft-cli',
  'src/cli/main.c',
  c_args: strict_args,
  dependencies: cli_dep,
  install: true,
)

if adwaita_dep.found()
  subdir('data/desktop')
  subdir('src/widgets')
  subdir('src/app')

  backdraft = executable(
    'backdraft',
    'src/app/main.c',
    leak_rules,
    c_args: strict_args,
    dependencies: app_dep,
    install: true,
  )
endif

subdir('data/manual')
subdir('po')
subdir('tests')
