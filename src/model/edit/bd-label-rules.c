#include "config.h"

#include "edit/bd-label-rules.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "data/bd-labels-resources.h"
#include "io/bd-toml.h"

/* Far above any real file; it keeps a profile that is named by mistake out of memory. */
#define MAX_FILE_BYTES (16 * 1024 * 1024)

#define ALL_STARTER_SETS "browsers"

static void
free_rule (gpointer data)
{
  BdLabelRule *rule = data;

  g_free (rule->name);
  g_ptr_array_unref (rule->prefixes);
  g_ptr_array_unref (rule->templates);
  g_free (rule);
}

void
bd_label_rules_free (BdLabelRules *self)
{
  g_free (self->source);
  g_ptr_array_unref (self->rules);
  g_free (self);
}

/* Returns the strings of @key, of which none is empty. */
static const GArray *
require (const BdTomlTable *table, const char *key, gboolean is_array, GError **error)
{
  const BdTomlEntry *entry = bd_toml_table_find (table, key);

  if (entry == NULL)
    {
      bd_toml_refuse (table->name.place, error, _ ("this rule has no “%s”"), key);
      return NULL;
    }

  if (entry->is_array != is_array)
    {
      bd_toml_refuse (
          entry->key.place, error,
          is_array ? _ ("“%s” must be an array of strings") : _ ("“%s” must be a string"), key);
      return NULL;
    }

  for (guint i = 0; i < entry->strings->len; i++)
    if (g_array_index (entry->strings, BdTomlString, i).text[0] == '\0')
      {
        bd_toml_refuse (g_array_index (entry->strings, BdTomlString, i).place, error,
                        _ ("“%s” cannot hold an empty string"), key);
        return NULL;
      }

  return entry->strings;
}

static gboolean
add_rule (BdLabelRules *self, const BdTomlTable *table, GError **error)
{
  gboolean is_auto = g_str_equal (table->name.text, "auto_labels");

  if (!is_auto && !g_str_equal (table->name.text, "labels"))
    return bd_toml_refuse (table->name.place, error,
                           _ ("expected [[labels]] or [[auto_labels]], not “%s”"),
                           table->name.text);

  const GArray *name = require (table, is_auto ? "nameTemplate" : "name", FALSE, error);
  const GArray *prefixes =
      name != NULL ? require (table, is_auto ? "funcPrefixTemplates" : "funcPrefixes", TRUE, error)
                   : NULL;

  if (prefixes == NULL)
    return FALSE;

  BdLabelRule *rule = g_new0 (BdLabelRule, 1);

  g_ptr_array_add (self->rules, rule);
  rule->name = g_strdup (g_array_index (name, BdTomlString, 0).text);
  rule->line = table->name.place.line;
  rule->templates = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_label_template_free);
  rule->prefixes = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < prefixes->len; i++)
    {
      const BdTomlString *prefix = &g_array_index (prefixes, BdTomlString, i);
      BdLabelTemplate *template;

      if (!is_auto)
        g_ptr_array_add (rule->prefixes, g_strdup (prefix->text));
      else if ((template =
                    bd_label_template_new (prefix->text, rule->name, prefix->place, error)) != NULL)
        g_ptr_array_add (rule->templates, template);
      else
        return FALSE;
    }

  return TRUE;
}

static gboolean
add_rules (BdLabelRules *self, BdSlice text, GError **error)
{
  g_autoptr (GPtrArray) tables = bd_toml_parse (text, error);

  if (tables == NULL)
    return FALSE;

  for (guint i = 1; i < tables->len; i++)
    if (!add_rule (self, tables->pdata[i], error))
      return FALSE;

  return self->rules->len > 0 || bd_toml_refuse ((BdTomlPlace){ 1, 1 }, error,
                                                 _ ("there are no [[labels]] or [[auto_labels]]"));
}

BdLabelRules *
bd_label_rules_parse (const char *source, BdSlice text, GError **error)
{
  g_autoptr (BdLabelRules) self = g_new0 (BdLabelRules, 1);

  self->source = g_filename_display_name (source);
  self->rules = g_ptr_array_new_with_free_func (free_rule);
  if (add_rules (self, text, error))
    return g_steal_pointer (&self);

  g_prefix_error (error, "%s:", self->source);
  return NULL;
}

const char *const *
bd_label_rules_get_starter_sets (void)
{
  static const char *const names[] = { "firefox", "chromium", NULL };

  return names;
}

static GBytes *
read_file (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  g_autofree char *text = g_malloc (MAX_FILE_BYTES);
  gsize len = 0;

  if (stream == NULL ||
      !g_input_stream_read_all (G_INPUT_STREAM (stream), text, MAX_FILE_BYTES, &len, NULL, error))
    return NULL;
  if (len < MAX_FILE_BYTES)
    return g_bytes_new_take (g_steal_pointer (&text), len);

  g_set_error (error, BD_ERROR, BD_ERROR_TOO_LARGE, _ ("%s is too large to be label rules."), path);
  return NULL;
}

static BdLabelRules *
load_one (const char *source, GError **error)
{
  gboolean is_starter_set = g_strv_contains (bd_label_rules_get_starter_sets (), source);
  g_autofree char *resource = g_strdup_printf ("/labels/%s.toml", source);
  g_autoptr (GBytes) bytes =
      is_starter_set ? g_resource_lookup_data (bd_labels_get_resource (), resource, 0, error)
                     : read_file (source, error);

  if (bytes == NULL)
    return NULL;

  BdSlice text = { g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) };
  BdLabelRules *self = bd_label_rules_parse (source, text.len > 0 ? text : BD_SLICE_EMPTY, error);

  if (self != NULL)
    self->is_starter_set = is_starter_set;

  return self;
}

BdLabelRules *
bd_label_rules_load (const char *source, GError **error)
{
  if (!g_str_equal (source, ALL_STARTER_SETS))
    return load_one (source, error);

  const char *const *sets = bd_label_rules_get_starter_sets ();
  BdLabelRules *self = load_one (sets[0], NULL);

  for (guint i = 1; sets[i] != NULL; i++)
    {
      g_autoptr (BdLabelRules) more = load_one (sets[i], NULL);

      while (more->rules->len > 0)
        g_ptr_array_add (self->rules, g_ptr_array_steal_index (more->rules, 0));
    }

  g_free (self->source);
  self->source = g_strdup (source);
  return self;
}
