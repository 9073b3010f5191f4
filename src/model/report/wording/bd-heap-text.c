#include "config.h"

#include "report/wording/bd-heap-text.h"

#include <glib/gi18n.h>

#include "base/bd-utf8.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"

#define MAX_TEXT_CHARS 80
#define MAX_WHOLE_PATH_BYTES 80
#define MAX_PREVIEW_KEYS 4

const char *
bd_heap_get_object_name (const BdHeapGraph *graph, BdObjectIndex object)
{
  const BdObjectType *type = bd_heap_get_type (graph, object);
  guint32 text = graph->objects.items[object].text;

  if (type->kind == BD_OBJECT_FUNCTION || type->kind == BD_OBJECT_ROOTS)
    return bd_heap_get_name (graph, type->name);

  gboolean is_by_text =
      type->kind == BD_OBJECT_STRING || (type->kind == BD_OBJECT_SYSTEM && text != 0);

  return bd_heap_get_name (graph, is_by_text ? text : type->class_name);
}

char *
bd_heap_dup_edge_name (const BdHeapGraph *graph, BdReferenceIndex reference)
{
  const BdReferenceLabel *label = bd_heap_get_label (graph, reference);

  if (label->kind == BD_REFERENCE_ELEMENT && label->key != 0)
    return g_strdup (bd_heap_get_name (graph, label->key));
  if (label->kind == BD_REFERENCE_ELEMENT || label->kind == BD_REFERENCE_SLOT)
    return g_strdup_printf ("%u", label->index);
  if (label->kind == BD_REFERENCE_WEAK_MAP)
    return g_strdup ("(WeakMap entry)");

  return g_strdup (
      bd_heap_get_name (graph, label->kind == BD_REFERENCE_PROPERTY ? label->key : label->name));
}

static void
append_start (GString *out, const char *text)
{
  const char *end = bd_utf8_advance (text, MAX_TEXT_CHARS);

  g_string_append_len (out, text, end - text);
  if (*end != '\0')
    g_string_append (out, "…");
}

static void
append_object (GString *out, const BdHeapGraph *graph, BdObjectIndex object)
{
  BdObjectKind kind = bd_heap_get_type (graph, object)->kind;
  const char *name = bd_heap_get_object_name (graph, object);

  if (kind == BD_OBJECT_STRING)
    g_string_append_c (out, '"');
  append_start (out, kind == BD_OBJECT_FUNCTION && *name == '\0' ? "(anonymous)" : name);
  if (kind == BD_OBJECT_STRING || (kind == BD_OBJECT_FUNCTION && *name != '\0'))
    g_string_append (out, kind == BD_OBJECT_STRING ? "\"" : "()");
}

/* A plain object has nothing but its keys to be known by. */
static void
append_keys (GString *out, const BdHeapGraph *graph, BdObjectIndex object)
{
  guint n_keys = 0;

  BD_FOR_EACH_REFERENCE (i, graph, object)
    {
      const BdReferenceLabel *label = bd_heap_get_label (graph, i);
      const char *key = bd_heap_get_name (graph, label->key);

      if (label->kind != BD_REFERENCE_PROPERTY || g_str_equal (key, "__proto__"))
        continue;

      g_string_append (out, n_keys == 0 ? " {" : ", ");
      append_start (out, n_keys < MAX_PREVIEW_KEYS ? key : "…");
      if (n_keys++ == MAX_PREVIEW_KEYS)
        break;
    }

  if (n_keys > 0)
    g_string_append_c (out, '}');
}

char *
bd_heap_describe_object (const BdHeapGraph *graph, BdObjectIndex object)
{
  BdObjectKind kind = bd_heap_get_type (graph, object)->kind;
  const char *text = bd_heap_get_name (graph, graph->objects.items[object].text);
  const char *attributes = strchr (text, ' ');
  GString *out = g_string_new (NULL);

  append_object (out, graph, object);
  if (kind == BD_OBJECT_PLAIN && g_str_equal (out->str, "Object"))
    append_keys (out, graph, object);
  else if (kind == BD_OBJECT_PLAIN && *text != '\0')
    append_start (g_string_append_c (out, ' '), text);
  else if (kind == BD_OBJECT_NATIVE && g_str_has_suffix (text, "\">") && attributes != NULL &&
           g_str_has_suffix (out->str, ">"))
    append_start (g_string_truncate (out, out->len - 1), attributes);

  return g_string_free (out, FALSE);
}

char *
bd_heap_describe_place (const char *file, guint32 line)
{
  g_autofree char *name = bd_wording_short_name (file);

  return *file != '\0' && line > 0 ? g_strdup_printf ("%s:%u", name, line)
                                   : g_steal_pointer (&name);
}

char *
bd_heap_describe_label (const BdHeapGraph *graph, BdReferenceIndex reference, gboolean varies)
{
  BdReferenceKind kind = bd_heap_get_label (graph, reference)->kind;
  g_autofree char *name = bd_heap_dup_edge_name (graph, reference);

  switch (kind)
    {
    case BD_REFERENCE_WEAK_MAP:
      return g_strdup (_ ("WeakMap entry"));
    case BD_REFERENCE_WEAK:
      return g_strdup (_ ("weak reference"));
    case BD_REFERENCE_VARIABLE:
      /* Translators: %s is the name of a variable that a function has captured. */
      return g_strdup_printf (_ ("captured %s"), name);
    case BD_REFERENCE_ELEMENT:
    case BD_REFERENCE_SLOT:
      return g_strdup_printf ("[%s]", varies ? "*" : name);
    default:
      return varies ? g_strdup ("[*]") : g_steal_pointer (&name);
    }
}

static gboolean
is_identifier (const char *text)
{
  for (const char *c = text; *c != '\0'; c++)
    if (!g_ascii_isalnum (*c) && strchr ("_$#", *c) == NULL && (guchar) *c < 0x80)
      return FALSE;

  return *text != '\0' && !g_ascii_isdigit (*text);
}

static void
append_arrow (GString *out)
{
  if (out->len > 0)
    g_string_append (out, " → ");
}

static void
append_access (GString *out, const BdHeapGraph *graph, const BdHeapStep *step)
{
  const BdReferenceLabel *label = bd_heap_get_label (graph, step->reference);
  const char *key = bd_heap_get_name (graph, label->key);

  if (step->label_varies)
    g_string_append (out, "[*]");
  else if (label->kind == BD_REFERENCE_ELEMENT)
    {
      g_autofree char *index = bd_heap_dup_edge_name (graph, step->reference);

      append_start (g_string_append_c (out, '['), index);
      g_string_append_c (out, ']');
    }
  else if (is_identifier (key))
    append_start (out->len > 0 ? g_string_append_c (out, '.') : out, key);
  else
    {
      /* A symbol is in angle brackets, and so is what stripping has left of a key. */
      append_start (g_string_append (out, *key == '<' ? "[" : "[\""), key);
      g_string_append (out, *key == '<' ? "]" : "\"]");
    }
}

/* Many objects have only their class in common, and many closures their function. */
static void
append_target (GString *out, const BdHeapGraph *graph, const BdHeapStep *step)
{
  BdObjectIndex target = graph->references.items[step->reference].target;
  const BdObjectType *type = bd_heap_get_type (graph, target);

  if (step->class_varies)
    g_string_append (out, _ ("the rest of its detached tree"));
  else if (step->target_varies && type->kind != BD_OBJECT_FUNCTION && type->kind != BD_OBJECT_ROOTS)
    append_start (out, bd_heap_get_name (graph, type->class_name));
  else
    append_object (out, graph, target);
}

char *
bd_heap_describe_target (const BdHeapGraph *graph, const BdHeapStep *step)
{
  if (!step->target_varies)
    return bd_heap_describe_object (graph, graph->references.items[step->reference].target);

  GString *out = g_string_new (NULL);

  append_target (out, graph, step);
  return g_string_free (out, FALSE);
}

/* The embedder's containers and the engine's own objects mean nothing to the program. */
static gboolean
is_worth_naming (const BdHeapGraph *graph, BdObjectIndex object)
{
  const BdObjectType *type = bd_heap_get_type (graph, object);
  const char *name = bd_heap_get_name (graph, type->class_name);

  return type->kind != BD_OBJECT_SYSTEM &&
         (type->kind != BD_OBJECT_NATIVE ||
          !(strstr (name, "blink::") || strstr (name, "InternalNode")));
}

static void
append_step (GString *out,
             const BdHeapGraph *graph,
             const BdHeapStep *step,
             gboolean is_last,
             gboolean *holder_is_named)
{
  const BdReferenceLabel *label = bd_heap_get_label (graph, step->reference);
  BdObjectIndex holder = bd_heap_find_holder (graph, step->reference);
  BdObjectIndex target = graph->references.items[step->reference].target;
  BdObjectKind holder_kind = bd_heap_get_type (graph, holder)->kind;
  gboolean is_access = (label->kind == BD_REFERENCE_PROPERTY && holder_kind != BD_OBJECT_SYSTEM) ||
                       (label->kind == BD_REFERENCE_ELEMENT && holder_kind == BD_OBJECT_PLAIN);

  /* What holds a variable is the function's scope, so the function is named before that. */
  if (!is_access && holder_kind == BD_OBJECT_FUNCTION && !*holder_is_named)
    {
      append_arrow (out);
      append_object (out, graph, holder);
    }

  *holder_is_named = FALSE;
  if (is_access)
    append_access (out, graph, step);
  else if (label->kind == BD_REFERENCE_VARIABLE)
    {
      append_arrow (out);
      append_start (out, bd_heap_get_name (graph, label->name));
    }
  else if (is_last || is_worth_naming (graph, target))
    {
      append_arrow (out);
      append_target (out, graph, step);
      *holder_is_named = TRUE;
    }
}

/* A path is told from its first global, or else from its innermost group of roots. A property of a
 * global needs nothing before it.
 */
static guint32
find_first_step (const BdHeapGraph *graph, const BdHeapStep *steps, guint32 n_steps)
{
  guint32 first = 0;

  for (guint32 i = 0; i < n_steps; i++)
    {
      const BdObjectType *type =
          bd_heap_get_type (graph, graph->references.items[steps[i].reference].target);

      if (type->is_global)
        return i +
               (i + 1 < n_steps && !steps[i + 1].label_varies &&
                bd_heap_get_label (graph, steps[i + 1].reference)->kind == BD_REFERENCE_PROPERTY &&
                is_identifier (bd_heap_get_name (
                    graph, bd_heap_get_label (graph, steps[i + 1].reference)->key)));
      if (type->kind == BD_OBJECT_ROOTS)
        first = i;
    }

  return first;
}

/* Returns the step at which the paths fan out. For a lone path it is the last through a collection,
 * where others might.
 */
static guint32
find_fan (const BdHeapGraph *graph, const BdHeapStep *steps, guint32 n_steps)
{
  guint32 fan = n_steps - 1;

  for (guint32 i = 0; i < n_steps; i++)
    {
      BdReferenceKind kind = bd_heap_get_label (graph, steps[i].reference)->kind;

      if (steps[i].target_varies)
        return i;
      if (kind == BD_REFERENCE_ELEMENT || kind == BD_REFERENCE_SLOT)
        fan = i;
    }

  return fan;
}

/* A module's variables are captured ones, and the way to the module is long and tells nothing. So a
 * long text starts at the last variable before the fan.
 */
static void
shorten (GString *text,
         const BdHeapGraph *graph,
         const BdHeapStep *steps,
         guint32 n_steps,
         const gsize *starts)
{
  guint32 last_variable = 0;

  for (guint32 i = 0, fan = find_fan (graph, steps, n_steps); i < fan && steps[i].period == 0; i++)
    if (bd_heap_get_label (graph, steps[i].reference)->kind == BD_REFERENCE_VARIABLE)
      last_variable = i;

  for (guint32 i = last_variable; i < n_steps; i++)
    if (i - last_variable + 1 < steps[i].period)
      return;

  if (text->len > MAX_WHOLE_PATH_BYTES && starts[last_variable] > 0)
    g_string_prepend (g_string_erase (text, 0, (gssize) starts[last_variable]), "…");
}

char *
bd_heap_describe_path (const BdHeapPaths *paths, const BdHeapPath *path)
{
  if (path->n_steps == 0)
    return g_strdup (_ ("Only weak references lead here"));

  const BdHeapGraph *graph = paths->summary->graph;
  const BdHeapStep *steps = paths->steps.items + path->first_step;
  g_autofree gsize *starts = g_new0 (gsize, path->n_steps);
  guint32 last_gap = find_first_step (graph, steps, path->n_steps);
  GString *out = g_string_new (NULL);
  gboolean holder_is_named = FALSE;

  for (guint32 i = last_gap; i < path->n_steps; i++)
    {
      if (steps[i].after_gap)
        {
          g_string_append (out, " … ");
          last_gap = i;
        }

      starts[i] = out->len;
      append_step (out, graph, &steps[i], i + 1 == path->n_steps, &holder_is_named);

      guint32 start = i + 1 - MIN (steps[i].period, i + 1 - last_gap);

      if (start <= i && starts[start] < out->len && !steps[i].class_varies)
        {
          g_string_append (g_string_insert_c (out, (gssize) starts[start], '('), ")+");
          for (guint32 later = start + 1; later <= i; later++)
            starts[later]++;
        }
    }

  shorten (out, graph, steps, path->n_steps, starts);
  return g_string_free (out, FALSE);
}

char *
bd_heap_describe_subject (const BdHeapSummary *summary, guint32 group, BdObjectIndex object)
{
  g_autoptr (GString) name = g_string_new (NULL);

  if (object != BD_NONE)
    {
      g_autofree char *text = bd_heap_describe_object (summary->graph, object);

      return g_strdup_printf ("%s @%u", text, summary->graph->objects.items[object].id);
    }
  if (group == BD_NONE)
    return g_strdup ("");

  const BdHeapGroup *row = &summary->groups.items[group];
  guint32 count = (row->has_ids ? row->added : row->all).count;
  g_autofree char *number = bd_format_value (count, BD_UNIT_COUNT);

  append_start (name, row->name);
  if (row->has_ids)
    /* Translators: a class, and a number. */
    return g_strdup_printf (ngettext ("%s: %s new object", "%s: %s new objects", count), name->str,
                            number);

  /* Translators: a class or a string, and a number. */
  return g_strdup_printf (ngettext ("%s: %s object", "%s: %s objects", count), name->str, number);
}

static char *
describe_change (const BdHeapSummary *self)
{
  g_autofree char *before = bd_format_value ((double) self->before_bytes, BD_UNIT_BYTES);
  g_autofree char *after = bd_format_value ((double) self->total_bytes, BD_UNIT_BYTES);
  g_autofree char *change =
      bd_format_change ((double) (self->total_bytes - self->before_bytes), BD_UNIT_BYTES);

  /* Translators: two sizes, and the difference with its sign. */
  return g_strdup_printf (_ ("The heap went from %s to %s (%s)."), before, after, change);
}

static char *
describe_tally (guint32 count, gint64 bytes)
{
  g_autofree char *number = bd_format_value (count, BD_UNIT_COUNT);
  g_autofree char *size = bd_format_value ((double) bytes, BD_UNIT_BYTES);

  /* Translators: a number of objects, and their size. */
  return g_strdup_printf (ngettext ("%s object, %s", "%s objects, %s", count), number, size);
}

char *
bd_heap_summary_describe_turnover (const BdHeapSummary *self)
{
  BdHeapTally added = { 0 };
  BdHeapTally removed = { 0 };

  if (!self->is_same_process)
    return g_strdup (
        _ ("The snapshots are not of one process, so which objects were added is unknown."));

  for (const BdHeapGroup *group = self->groups.items; group < self->groups.items + self->groups.len;
       group++)
    if (group->has_ids)
      {
        added.count += group->added.count;
        added.self_bytes += group->added.self_bytes;
        removed.count += group->removed.count;
        removed.self_bytes += group->removed.self_bytes;
      }

  g_autofree char *gained = describe_tally (added.count, added.self_bytes);
  g_autofree char *lost = describe_tally (removed.count, removed.self_bytes);

  if (self->request.n_bases > 1)
    /* Translators: each %s is like “12 objects, 3 kB”. */
    return g_strdup_printf (
        _ ("New in the second snapshot and still in the third: %s. New there and gone again: %s."),
        gained, lost);

  /* Translators: each %s is like “12 objects, 3 kB”. */
  return g_strdup_printf (_ ("Added: %s. Removed: %s."), gained, lost);
}

char *
bd_heap_summary_dup_headline (const BdHeapSummary *self)
{
  if (self->request.n_bases == 0)
    {
      g_autofree char *all = describe_tally (self->n_objects, self->total_bytes);

      /* Translators: %s is like “12 objects, 3 kB”. */
      return g_strdup_printf (_ ("The heap has %s."), all);
    }

  g_autofree char *change = describe_change (self);
  g_autofree char *turnover = bd_heap_summary_describe_turnover (self);

  return g_strjoin (" ", change, turnover, NULL);
}

char *
bd_heap_summary_describe_detached (const BdHeapSummary *self)
{
  guint32 count = self->detached.count;
  g_autofree char *number = bd_format_value (count, BD_UNIT_COUNT);
  g_autofree char *size = bd_format_value ((double) self->detached.retained_bytes, BD_UNIT_BYTES);

  return count > 0 ? g_strdup_printf (ngettext ("%s object of detached DOM retains %s.",
                                                "%s objects of detached DOM retain %s.", count),
                                      number, size)
                   : NULL;
}

char *
bd_heap_summary_describe_duplicates (const BdHeapSummary *self)
{
  guint32 count = self->n_spare_copies;
  g_autofree char *number = bd_format_value (count, BD_UNIT_COUNT);
  g_autofree char *size = bd_format_value ((double) self->wasted_bytes, BD_UNIT_BYTES);

  return count > 0 ? g_strdup_printf (ngettext ("%s spare copy of a string wastes %s.",
                                                "%s spare copies of strings waste %s.", count),
                                      number, size)
                   : NULL;
}
