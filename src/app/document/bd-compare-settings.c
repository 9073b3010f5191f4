#include "app/document/bd-compare-settings.h"

#include <math.h>

typedef struct
{
  const char *action;
  gsize offset;
  BdComparisonDocumentChanges changes;
  const char *first;    /* in GVariant's text format, which also gives the type */
  const char *nicks[6]; /* of an enum's values */
} Setting;

#define AT(field) offsetof (BdCompareSettings, field)

static const Setting settings[] = {
  { "compare-metric", AT (metric), BD_COMPARISON_DOCUMENT_QUESTION, "''" },
  { "compare-split", AT (split), BD_COMPARISON_DOCUMENT_QUESTION, "''" },
  { "compare-frames",
    AT (frames),
    BD_COMPARISON_DOCUMENT_QUESTION,
    "'all'",
    { [BD_FRAMES_ALL] = "all", [BD_FRAMES_JS] = "js", [BD_FRAMES_NATIVE] = "native" } },
  { "compare-normalize", AT (normalize), BD_COMPARISON_DOCUMENT_QUESTION, "false" },
  { "compare-threshold", AT (threshold), BD_COMPARISON_DOCUMENT_QUESTION, "0.0" },
  { "compare-min-effect", AT (min_effect_percent), BD_COMPARISON_DOCUMENT_QUESTION, "0.5" },
  { "compare-view",
    AT (view),
    BD_COMPARISON_DOCUMENT_LAYOUT,
    "'table'",
    { "table", "flame", "stacked", "calls", "path" } },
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

typedef struct
{
  const Setting *setting;
  gpointer field;
  BdSettingsChangedFunc changed;
  gpointer owner;
} Binding;

static gboolean
store_nick (const Binding *self, const char *nick)
{
  for (guint i = 0; self->setting->nicks[i] != NULL; i++)
    if (g_str_equal (self->setting->nicks[i], nick))
      {
        *(guint *) self->field = i;
        return TRUE;
      }

  return FALSE;
}

/* Returns FALSE for a value that the setting cannot have. */
static gboolean
store (const Binding *self, GVariant *value)
{
  if (self->setting->nicks[0] != NULL)
    return store_nick (self, g_variant_get_string (value, NULL));

  if (g_variant_is_of_type (value, G_VARIANT_TYPE_DOUBLE))
    {
      double number = g_variant_get_double (value);

      if (!isfinite (number) || number < 0)
        return FALSE;
      *(double *) self->field = number;
    }
  else if (g_variant_is_of_type (value, G_VARIANT_TYPE_BOOLEAN))
    *(gboolean *) self->field = g_variant_get_boolean (value);
  else
    {
      g_free (*(char **) self->field);
      *(char **) self->field = g_variant_dup_string (value, NULL);
    }

  return TRUE;
}

static void
change_state_cb (GSimpleAction *action, GVariant *value, const Binding *self)
{
  g_autoptr (GVariant) old = g_action_get_state (G_ACTION (action));

  if (g_variant_equal (old, value) || !store (self, value))
    return;

  g_simple_action_set_state (action, value);
  self->changed (self->owner, self->setting->changes);
}

static GVariant *
parse_first (const Setting *setting)
{
  return g_variant_parse (NULL, setting->first, NULL, NULL, NULL);
}

static void
binding_free (gpointer data, GClosure *closure)
{
  g_free (data);
}

GSimpleActionGroup *
bd_compare_settings_bind (BdCompareSettings *self, BdSettingsChangedFunc changed, gpointer owner)
{
  GSimpleActionGroup *actions = g_simple_action_group_new ();

  for (const Setting *setting = settings; setting < settings + G_N_ELEMENTS (settings); setting++)
    {
      Binding binding = { setting, G_STRUCT_MEMBER_P (self, setting->offset), changed, owner };
      g_autoptr (GVariant) first = parse_first (setting);
      gboolean is_toggle = g_variant_is_of_type (first, G_VARIANT_TYPE_BOOLEAN);
      g_autoptr (GSimpleAction) action = g_simple_action_new_stateful (
          setting->action, is_toggle ? NULL : g_variant_get_type (first), first);

      store (&binding, first);
      g_signal_connect_data (action, "change-state", G_CALLBACK (change_state_cb),
                             g_memdup2 (&binding, sizeof binding), binding_free, 0);
      g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (action));
    }

  return actions;
}

void
bd_compare_settings_reset (GSimpleActionGroup *actions)
{
  for (const Setting *setting = settings; setting < settings + G_N_ELEMENTS (settings); setting++)
    {
      g_autoptr (GVariant) first = parse_first (setting);

      if (setting->changes != BD_COMPARISON_DOCUMENT_COLORS)
        g_action_group_change_action_state (G_ACTION_GROUP (actions), setting->action, first);
    }
}

void
bd_compare_settings_clear (BdCompareSettings *self)
{
  g_clear_pointer (&self->metric, g_free);
  g_clear_pointer (&self->split, g_free);
  g_clear_pointer (&self->objective, g_free);
}
