#include "app/document/bd-compare-settings.h"

#include "app/bd-actions.h"

typedef struct
{
  const char *name;
  gsize offset;
  BdComparisonDocumentChanges changes;
  const char *first;    /* in GVariant's text format, which also gives the type */
  const char *nicks[7]; /* of an enum's values */
} Setting;

#define AT(field) offsetof (BdCompareSettings, field)

static const Setting settings[] = {
  { "compare-metric", AT (metric), BD_COMPARISON_DOCUMENT_REQUEST, "''" },
  { "compare-split", AT (split), BD_COMPARISON_DOCUMENT_REQUEST, "''" },
  { "compare-frames",
    AT (frames),
    BD_COMPARISON_DOCUMENT_REQUEST,
    "'all'",
    { [BD_FRAMES_ALL] = "all", [BD_FRAMES_JS] = "js", [BD_FRAMES_NATIVE] = "native" } },
  { "compare-normalize", AT (normalize), BD_COMPARISON_DOCUMENT_REQUEST, "false" },
  { "compare-threshold", AT (threshold), BD_COMPARISON_DOCUMENT_REQUEST, "0.0" },
  { "compare-min-effect", AT (min_effect_percent), BD_COMPARISON_DOCUMENT_REQUEST, "0.5" },
  { "compare-false-alarms", AT (false_alarms_percent), BD_COMPARISON_DOCUMENT_REQUEST, "5.0" },
  { "compare-in-turns", AT (is_in_turns), BD_COMPARISON_DOCUMENT_REQUEST, "false" },
  { "compare-view",
    AT (view),
    BD_COMPARISON_DOCUMENT_LAYOUT,
    "'table'",
    { "table", "flame", "stacked", "calls", "path", "heap" } },
  { "compare-timelines", AT (shows_timelines), BD_COMPARISON_DOCUMENT_LAYOUT, "false" },
  { "compare-colors",
    AT (colors),
    BD_COMPARISON_DOCUMENT_COLORS,
    "'red-green'",
    { "red-green", "red-blue" } },
  { "compare-rows",
    AT (rows),
    BD_COMPARISON_DOCUMENT_CHOICES,
    "'function'",
    { "function", "library", "category", "marker", "collection" } },
  { "compare-hide-noise", AT (hides_noise), BD_COMPARISON_DOCUMENT_CHOICES, "false" },
  { "compare-measure",
    AT (measure),
    BD_COMPARISON_DOCUMENT_CHOICES,
    "'self'",
    { "self", "total" } },
  { "compare-widths", AT (widths), BD_COMPARISON_DOCUMENT_CHOICES, "'b'", { "a", "b" } },
  { "compare-run", AT (run), BD_COMPARISON_DOCUMENT_CHOICES, "1.0" },
  { "compare-brief-steps", AT (shows_brief_steps), BD_COMPARISON_DOCUMENT_CHOICES, "false" },
  { "compare-objective", AT (objective), BD_COMPARISON_DOCUMENT_CHOICES, "''" },
};

static GParamSpec *
create_property (const Setting *setting)
{
  GParamFlags flags = BD_PARAM_SETTING | G_PARAM_CONSTRUCT;
  g_autoptr (GVariant) first = g_variant_parse (NULL, setting->first, NULL, NULL, NULL);

  if (g_variant_is_of_type (first, G_VARIANT_TYPE_BOOLEAN))
    return g_param_spec_boolean (setting->name, NULL, NULL, g_variant_get_boolean (first), flags);
  if (g_variant_is_of_type (first, G_VARIANT_TYPE_DOUBLE))
    return g_param_spec_double (setting->name, NULL, NULL, 0, G_MAXDOUBLE,
                                g_variant_get_double (first), flags);

  return g_param_spec_string (setting->name, NULL, NULL, g_variant_get_string (first, NULL), flags);
}

guint
bd_compare_settings_install (GObjectClass *klass)
{
  for (guint i = 0; i < G_N_ELEMENTS (settings); i++)
    g_object_class_install_property (klass, i + 1, create_property (&settings[i]));

  return G_N_ELEMENTS (settings) + 1;
}

void
bd_compare_settings_get (const BdCompareSettings *self, guint id, GValue *value)
{
  const Setting *setting = &settings[id - 1];
  gconstpointer field = (const char *) self + setting->offset;

  if (setting->nicks[0] != NULL)
    g_value_set_string (value, setting->nicks[*(const guint *) field]);
  else if (G_VALUE_HOLDS_DOUBLE (value))
    g_value_set_double (value, *(const double *) field);
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_boolean (value, *(const gboolean *) field);
  else
    g_value_set_string (value, *(char *const *) field);
}

BdComparisonDocumentChanges
bd_compare_settings_set (BdCompareSettings *self, guint id, const GValue *value)
{
  const Setting *setting = &settings[id - 1];
  gpointer field = G_STRUCT_MEMBER_P (self, setting->offset);

  for (guint i = 0; setting->nicks[i] != NULL; i++)
    if (g_str_equal (setting->nicks[i], g_value_get_string (value)))
      {
        *(guint *) field = i;
        return setting->changes;
      }

  if (setting->nicks[0] != NULL)
    return 0;

  if (G_VALUE_HOLDS_DOUBLE (value))
    *(double *) field = g_value_get_double (value);
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    *(gboolean *) field = g_value_get_boolean (value);
  else
    {
      g_free (*(char **) field);
      *(char **) field = g_value_dup_string (value);
    }

  return setting->changes;
}

void
bd_compare_settings_reset (gpointer document)
{
  for (const Setting *setting = settings; setting < settings + G_N_ELEMENTS (settings); setting++)
    if (setting->changes != BD_COMPARISON_DOCUMENT_COLORS)
      g_object_set_property (document, setting->name,
                             g_param_spec_get_default_value (g_object_class_find_property (
                                 G_OBJECT_GET_CLASS (document), setting->name)));
}

void
bd_compare_settings_clear (BdCompareSettings *self)
{
  g_clear_pointer (&self->metric, g_free);
  g_clear_pointer (&self->split, g_free);
  g_clear_pointer (&self->objective, g_free);
}
