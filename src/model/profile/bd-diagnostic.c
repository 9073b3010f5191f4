#include "profile/bd-diagnostic.h"

#include <math.h>

#include "base/bd-column.h"
#include "io/json/bd-json-leaves.h"
#include "io/json/bd-json-writer.h"
#include "profile/bd-diagnostic-codes.h"

#define CODE_START "{\"code\":\""

/* How deep a file may nest diagnostics. Our own stay well below it. */
#define MAX_DEPTH 8

/* More would bury the ones that matter. */
#define MAX_LISTED 100

typedef struct
{
  GString *text;
  BdOutput output;
  BdJsonWriter json;
} Draft;

static void
draft_begin (Draft *self)
{
  self->text = g_string_new (NULL);
  bd_output_init_for_string (&self->output, self->text);
  self->json = bd_json_writer (&self->output);
  bd_json_writer_begin_object (&self->json, NULL);
}

static BdDiagnostic *
draft_end (Draft *self)
{
  bd_json_writer_end_object (&self->json);
  bd_output_flush (&self->output, NULL);
  bd_output_clear (&self->output);
  return (BdDiagnostic *) g_string_free (self->text, FALSE);
}

static void
draft_add (Draft *self, const char *name, BdArgumentKind kind, const char *value)
{
  /* The writer would repair it with an escape, and equal diagnostics must have equal bytes. */
  g_autofree char *valid = g_utf8_make_valid (value, -1);

  if (kind == BD_ARGUMENT_TEXT)
    bd_json_writer_add_string (&self->json, name, valid);
  else
    bd_json_writer_add_raw (&self->json, name, bd_slice_from_string (valid));
}

/* JSON has no number that is not finite. */
static double
make_finite (double value)
{
  return isnan (value) ? 0 : CLAMP (value, -G_MAXDOUBLE, G_MAXDOUBLE);
}

BdDiagnostic *
bd_diagnostic_new_valist (const char *signature, va_list arguments)
{
  g_auto (GStrv) words = g_strsplit_set (signature, " =", -1);
  Draft draft;

  draft_begin (&draft);
  draft_add (&draft, "code", BD_ARGUMENT_TEXT, words[0]);
  for (GStrv word = words + 1; *word != NULL; word += 2)
    {
      const char *name = word[0];
      const char *type = word[1];

      if (g_str_equal (type, "%s"))
        draft_add (&draft, name, BD_ARGUMENT_TEXT, va_arg (arguments, const char *));
      else if (g_str_equal (type, "%p"))
        draft_add (&draft, name, BD_ARGUMENT_DIAGNOSTIC, va_arg (arguments, gconstpointer));
      else if (g_str_equal (type, "%f"))
        bd_json_writer_add_double (&draft.json, name, make_finite (va_arg (arguments, double)));
      else if (g_str_equal (type, "%d"))
        bd_json_writer_add_int (&draft.json, name, va_arg (arguments, int));
      else if (g_str_equal (type, "%lld"))
        bd_json_writer_add_int (&draft.json, name, va_arg (arguments, long long));
      else if (g_str_equal (type, "%u"))
        bd_json_writer_add_uint (&draft.json, name, va_arg (arguments, guint));
      else if (g_str_equal (type, "%lu"))
        bd_json_writer_add_uint (&draft.json, name, va_arg (arguments, gulong));
      else if (g_str_equal (type, "%llu"))
        bd_json_writer_add_uint (&draft.json, name, va_arg (arguments, unsigned long long));
      else
        g_error ("The signature “%s” has an unknown conversion", signature);
    }

  return draft_end (&draft);
}

BdDiagnostic *
bd_diagnostic_new (const char *signature, ...)
{
  va_list arguments;

  va_start (arguments, signature);
  BdDiagnostic *self = bd_diagnostic_new_valist (signature, arguments);
  va_end (arguments);

  return self;
}

BdDiagnostic *
bd_diagnostic_new_plain (const char *signature)
{
  g_return_val_if_fail (strchr (signature, '=') == NULL, NULL);

  return (BdDiagnostic *) g_strconcat (CODE_START, signature, "\"}", NULL);
}

static void
argument_clear (gpointer data)
{
  BdArgument *argument = data;

  g_free (argument->name);
  g_free (argument->value);
}

/* Stripping leaves codes and names as they are, so they must be unable to hold a path or a URL. */
static gboolean
is_identifier (const char *text)
{
  return *text != '\0' && text[strspn (text, "abcdefghijklmnopqrstuvwxyz0123456789-_")] == '\0';
}

/* Returns FALSE for a member that no diagnostic can have. */
static gboolean
read_argument (BdJson *json, BdSlice name, BdArgument *argument)
{
  argument->name = g_strndup (name.data, name.len);

  BdJsonKind kind = bd_json_peek (json);
  BdSlice value = kind == BD_JSON_STRING ? bd_json_read_string (json) : bd_json_read_raw (json);

  if (bd_json_failed (json) || !is_identifier (argument->name))
    return FALSE;

  argument->value = g_utf8_make_valid (value.data, (gssize) value.len);
  argument->kind = kind == BD_JSON_STRING   ? BD_ARGUMENT_TEXT
                   : kind == BD_JSON_OBJECT ? BD_ARGUMENT_DIAGNOSTIC
                                            : BD_ARGUMENT_NUMBER;

  /* A number is copied into reports as it is written. */
  return argument->kind != BD_ARGUMENT_NUMBER || bd_json_is_number (argument->value);
}

/* Returns NULL unless @text is an object that starts with a code. */
static GArray *
read_arguments (const char *text)
{
  gsize length = strlen (text);
  g_autofree char *padded = memcpy (g_malloc0 (length + BD_INPUT_PADDING), text, length);
  g_autoptr (GArray) arguments = g_array_new (FALSE, TRUE, sizeof (BdArgument));
  gboolean is_valid = g_str_has_prefix (text, CODE_START);
  g_auto (BdInput) input;
  g_auto (BdJson) json;
  BdSlice name;

  g_array_set_clear_func (arguments, argument_clear);
  bd_input_init_for_slice (&input, (BdSlice){ padded, length });
  bd_json_init (&json, &input);

  if (is_valid && bd_json_enter_object (&json))
    while (is_valid && bd_json_next_member (&json, &name))
      {
        BdArgument argument = { 0 };

        is_valid = read_argument (&json, name, &argument);
        g_array_append_val (arguments, argument);
      }

  bd_json_expect_end (&json);
  if (!is_valid || bd_json_failed (&json) ||
      !is_identifier (g_array_index (arguments, BdArgument, 0).value))
    return NULL;

  return g_steal_pointer (&arguments);
}

static BdDiagnostic *
write_arguments (const GArray *arguments)
{
  Draft draft;

  draft_begin (&draft);
  for (guint i = 0; i < arguments->len; i++)
    {
      const BdArgument *argument = &g_array_index (arguments, BdArgument, i);

      draft_add (&draft, argument->name, argument->kind, argument->value);
    }

  return draft_end (&draft);
}

/* Writes @text anew, through @func if there is one. Returns NULL if it is no diagnostic. */
static BdDiagnostic *
rewrite (const char *text, guint depth, BdDiagnosticMapFunc func, gpointer data)
{
  g_autoptr (GArray) arguments = depth < MAX_DEPTH ? read_arguments (text) : NULL;

  if (arguments == NULL)
    return NULL;

  for (guint i = 1; i < arguments->len; i++)
    {
      BdArgument *argument = &g_array_index (arguments, BdArgument, i);
      g_autofree char *old = g_steal_pointer (&argument->value);

      if (argument->kind == BD_ARGUMENT_DIAGNOSTIC)
        argument->value = (char *) rewrite (old, depth + 1, func, data);
      else if (argument->kind == BD_ARGUMENT_TEXT && func != NULL)
        argument->value = func (argument->name, old, data);
      else
        argument->value = g_steal_pointer (&old);

      if (argument->value == NULL)
        return NULL;
    }

  return write_arguments (arguments);
}

BdDiagnostic *
bd_diagnostic_parse (const char *text)
{
  if (*text == '\0')
    return NULL;

  BdDiagnostic *self = rewrite (text, 0, NULL, NULL);

  return self != NULL ? self : bd_diagnostic_new (BD_WARN_SAVED_SENTENCE, text);
}

BdDiagnostic *
bd_diagnostic_map_texts (const BdDiagnostic *self, BdDiagnosticMapFunc func, gpointer data)
{
  return rewrite (bd_diagnostic_get_json (self), 0, func, data);
}

BdDiagnostic *
bd_diagnostic_copy (const BdDiagnostic *self)
{
  return (BdDiagnostic *) g_strdup (bd_diagnostic_get_json (self));
}

void
bd_diagnostic_free (BdDiagnostic *self)
{
  g_free (self);
}

gboolean
bd_diagnostic_equal (const BdDiagnostic *self, const BdDiagnostic *other)
{
  return g_strcmp0 (bd_diagnostic_get_json (self), bd_diagnostic_get_json (other)) == 0;
}

gboolean
bd_diagnostic_is (const BdDiagnostic *self, const char *signature)
{
  const char *code = bd_diagnostic_get_json (self) + strlen (CODE_START);
  gsize length = strcspn (signature, " ");

  return strncmp (code, signature, length) == 0 && code[length] == '"';
}

GArray *
bd_diagnostic_list_arguments (const BdDiagnostic *self)
{
  return read_arguments (bd_diagnostic_get_json (self));
}

const BdArgument *
bd_arguments_find (const GArray *arguments, const char *name, BdArgumentKind kind)
{
  for (guint i = 1; i < arguments->len; i++)
    {
      const BdArgument *argument = &g_array_index (arguments, BdArgument, i);

      if (argument->kind == kind && g_str_equal (argument->name, name))
        return argument;
    }

  return NULL;
}

GPtrArray *
bd_diagnostics_new (void)
{
  return g_ptr_array_new_null_terminated (1, (GDestroyNotify) bd_diagnostic_free, TRUE);
}

const BdDiagnostic *const *
bd_diagnostics_steal (GPtrArray *self)
{
  return (const BdDiagnostic *const *) g_ptr_array_free (self, FALSE);
}

void
bd_diagnostics_free (const BdDiagnostic *const *list)
{
  g_strfreev (bd_unconst (list));
}

gboolean
bd_diagnostics_contain (const BdDiagnostic *const *list, const BdDiagnostic *diagnostic)
{
  while (*list != NULL && !bd_diagnostic_equal (*list, diagnostic))
    list++;

  return *list != NULL;
}

gboolean
bd_diagnostics_add (GPtrArray *self, const BdDiagnostic *diagnostic)
{
  if (diagnostic == NULL || bd_diagnostics_contain (bd_diagnostics_get (self), diagnostic))
    return FALSE;

  g_ptr_array_add (self, bd_diagnostic_copy (diagnostic));
  return TRUE;
}

void
bd_diagnostics_add_all (GPtrArray *self, const BdDiagnostic *const *list)
{
  for (; *list != NULL; list++)
    bd_diagnostics_add (self, *list);
}

void
bd_diagnostics_add_new (GPtrArray *self, const char *signature, ...)
{
  va_list arguments;

  va_start (arguments, signature);
  g_autoptr (BdDiagnostic) diagnostic = bd_diagnostic_new_valist (signature, arguments);
  va_end (arguments);

  bd_diagnostics_add (self, diagnostic);
}

void
bd_diagnostics_add_limited (GPtrArray *self, const BdDiagnostic *diagnostic)
{
  if (self->len < MAX_LISTED)
    bd_diagnostics_add (self, diagnostic);
  else if (!bd_diagnostics_contain (bd_diagnostics_get (self), diagnostic))
    bd_diagnostics_add_new (self, BD_WARN_MORE_WARNINGS);
}

void
bd_diagnostics_add_about (GPtrArray *self, const BdDiagnostic *const *list, const char *name)
{
  for (; *list != NULL; list++)
    {
      g_autoptr (GArray) arguments = bd_diagnostic_list_arguments (*list);
      BdArgument profile = { g_strdup (BD_DIAGNOSTIC_PROFILE), BD_ARGUMENT_TEXT, g_strdup (name) };

      g_ptr_array_add (self, write_arguments (g_array_insert_val (arguments, 1, profile)));
    }
}
