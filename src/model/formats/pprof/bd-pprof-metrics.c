#include "config.h"

#include "formats/pprof/bd-pprof-convert.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *name; /* in the singular */
  BdUnit unit;
  double scale;
} Unit;

static const Unit units[] = {
  { "", BD_UNIT_NONE, 1 },
  { "none", BD_UNIT_NONE, 1 },
  { "count", BD_UNIT_COUNT, 1 },
  { "ns", BD_UNIT_NS, 1 },
  { "nanosecond", BD_UNIT_NS, 1 },
  { "us", BD_UNIT_NS, 1e3 },
  { "microsecond", BD_UNIT_NS, 1e3 },
  { "ms", BD_UNIT_NS, 1e6 },
  { "millisecond", BD_UNIT_NS, 1e6 },
  { "s", BD_UNIT_NS, 1e9 },
  { "second", BD_UNIT_NS, 1e9 },
  { "minute", BD_UNIT_NS, 60e9 },
  { "hour", BD_UNIT_NS, 3600e9 },
  { "byte", BD_UNIT_BYTES, 1 },
  { "kilobyte", BD_UNIT_BYTES, 1 << 10 },
  { "megabyte", BD_UNIT_BYTES, 1 << 20 },
  { "gigabyte", BD_UNIT_BYTES, 1 << 30 },
};

/* The metrics that analyses know, and the sample types that are one, best first. Beside Go's names
 * these are the ones of Datadog's and Pyroscope's profilers, and of pprof's old heap format, whose
 * `objects` and `space` pprof itself takes for what is in use.
 */
static const struct
{
  const char *id;
  BdUnit unit;
  const char *type_names[8];
} known_metrics[] = {
  { BD_METRIC_SAMPLES, BD_UNIT_COUNT, { BD_METRIC_SAMPLES, "sample" } },
  { BD_METRIC_TIME, BD_UNIT_NS, { BD_METRIC_TIME, "wall", "wall-time", "cpu", "cpu-time" } },
  { BD_METRIC_SAMPLE_TIME, BD_UNIT_NS, { BD_METRIC_SAMPLE_TIME } },
  { BD_METRIC_CPU, BD_UNIT_NS, { BD_METRIC_CPU, "cpu-time" } },
  { BD_METRIC_ALLOC_COUNT,
    BD_UNIT_COUNT,
    { BD_METRIC_ALLOC_COUNT, "alloc-objects", "alloc-samples", "allocations" } },
  { BD_METRIC_ALLOC_BYTES,
    BD_UNIT_BYTES,
    { BD_METRIC_ALLOC_BYTES, "alloc-space", "alloc-size", "allocations" } },
  { BD_METRIC_RETAINED_COUNT,
    BD_UNIT_COUNT,
    { BD_METRIC_RETAINED_COUNT, "inuse-objects", "heap-live-samples", "objects" } },
  { BD_METRIC_RETAINED_BYTES,
    BD_UNIT_BYTES,
    { BD_METRIC_RETAINED_BYTES, "inuse-space", "heap-live-size", "heap-space", "space" } },
  { BD_METRIC_PEAK_BYTES, BD_UNIT_BYTES, { BD_METRIC_PEAK_BYTES } },
};

typedef struct
{
  const char *name;
  const char *unit_name;
  Unit unit;
  char *id;
} Type;

static Unit
find_unit (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    {
      gsize len = strlen (units[i].name);

      if (g_ascii_strncasecmp (name, units[i].name, len) == 0 &&
          (name[len] == '\0' || (len > 2 && g_str_equal (name + len, "s"))))
        return units[i];
    }

  return (Unit){ name, BD_UNIT_OTHER, 1 };
}

static Type
describe_type (const BdPprofDocument *document, BdPprofType type)
{
  const char *unit_name = bd_pprof_document_get_string (document, type.unit).data;

  return (Type){ bd_pprof_document_get_string (document, type.name).data, unit_name,
                 .unit = find_unit (unit_name) };
}

/* Writers join the words of a name with `_` or `-`. */
static gboolean
is_named (const Type *type, const char *name)
{
  const char *own = type->name;

  for (; *name != '\0'; name++, own++)
    if (*name != (*own == '_' ? '-' : *own))
      return FALSE;

  return *own == '\0';
}

static void
assign_known_id (Type *types, guint n_types, gsize known)
{
  for (const char *const *name = known_metrics[known].type_names; *name != NULL; name++)
    for (guint i = 0; i < n_types; i++)
      if (types[i].id == NULL && types[i].unit.unit == known_metrics[known].unit &&
          is_named (&types[i], *name))
        {
          types[i].id = g_strdup (known_metrics[known].id);
          return;
        }
}

static gboolean
is_taken (const Type *types, guint n_types, const char *id)
{
  for (gsize i = 0; i < G_N_ELEMENTS (known_metrics); i++)
    if (g_str_equal (known_metrics[i].id, id))
      return TRUE;

  for (guint i = 0; i < n_types; i++)
    if (g_strcmp0 (types[i].id, id) == 0)
      return TRUE;

  return FALSE;
}

/* Two types must never share a metric, and `cpu` in cycles must not pass for a time. */
static char *
make_own_id (const Type *types, guint n_types, const Type *type)
{
  g_autofree char *name = g_utf8_make_valid (*type->name != '\0' ? type->name : "weight", -1);
  g_autofree char *unit_name = g_utf8_make_valid (type->unit_name, -1);
  char *id = g_strdup (name);

  for (guint attempt = 1; is_taken (types, n_types, id); attempt++)
    {
      g_free (id);
      id = attempt == 1 && *unit_name != '\0' ? g_strdup_printf ("%s-%s", name, unit_name)
                                              : g_strdup_printf ("%s-%u", name, attempt);
    }

  return id;
}

static BdDiagnostic *
make_heap_note (const BdPprofDocument *document, const Type *period_type, const Type *type)
{
  gboolean is_in_use = g_str_has_prefix (type->id, "retained-");
  g_autoptr (BdDiagnostic) sampling = NULL;

  if (!is_in_use && !g_str_has_prefix (type->id, "alloc-"))
    return NULL;

  if (period_type->unit.unit != BD_UNIT_BYTES || document->period <= 0)
    sampling = bd_diagnostic_new (BD_NOTE_SAMPLING_UNKNOWN);
  else if (document->period == 1)
    sampling = bd_diagnostic_new (BD_NOTE_SAMPLING_COMPLETE);
  else
    sampling = bd_diagnostic_new (BD_NOTE_SAMPLING_SCALED, (double) document->period);

  return bd_diagnostic_new (is_in_use ? BD_NOTE_PPROF_IN_USE : BD_NOTE_PPROF_ALLOCATED, sampling);
}

static gboolean
holds_anything (const BdPprofDocument *document, guint type)
{
  for (gsize i = type; i < document->values.len; i += document->types.len)
    if (document->values.items[i] != 0)
      return TRUE;

  return FALSE;
}

/* Without a choice in the file, pprof takes the last type. Some writers list every type that they
 * know, measured or not, so empty ones are passed over.
 */
static guint
choose_default (const BdPprofDocument *document, const Type *types)
{
  const char *wanted = bd_pprof_document_get_string (document, document->default_type_name).data;

  for (guint i = 0; i < document->types.len; i++)
    if (*wanted != '\0' && g_str_equal (types[i].name, wanted))
      return i;

  for (guint i = document->types.len; i-- > 0;)
    if (holds_anything (document, i))
      return i;

  return document->types.len - 1;
}

static void
set_interval (const BdPprofDocument *document, BdBuilder *builder, const Type *period_type)
{
  double interval_ns = (double) document->period * period_type->unit.scale;

  if (period_type->unit.unit == BD_UNIT_NS && interval_ns > 0 && interval_ns <= 3600e9)
    bd_builder_set_interval (builder, (gint64) interval_ns);
}

BdPprofMetric *
bd_pprof_metrics_add (const BdPprofDocument *document, BdBuilder *builder)
{
  guint n_types = document->types.len;

  if (n_types > BD_PPROF_MAX_TYPES)
    bd_input_fail (document->input, BD_ERROR_TOO_LARGE, _ ("there are more than %d sample types"),
                   BD_PPROF_MAX_TYPES);
  if (n_types > BD_PPROF_MAX_TYPES || n_types == 0)
    return NULL;

  Type period_type = describe_type (document, document->period_type);
  g_autofree Type *types = g_new (Type, n_types);
  BdPprofMetric *metrics = g_new (BdPprofMetric, n_types);

  for (guint i = 0; i < n_types; i++)
    types[i] = describe_type (document, document->types.items[i]);
  for (gsize known = 0; known < G_N_ELEMENTS (known_metrics); known++)
    assign_known_id (types, n_types, known);

  for (guint i = 0; i < n_types; i++)
    {
      Type *type = &types[i];
      BdDiagnostic *note = type->id != NULL ? make_heap_note (document, &period_type, type) : NULL;

      if (type->id == NULL)
        type->id = make_own_id (types, n_types, type);

      metrics[i].metric = bd_builder_add_metric (builder, type->id, type->unit.unit);
      metrics[i].scale = type->unit.scale;
      if (type->unit.unit == BD_UNIT_OTHER)
        bd_builder_set_metric_unit_name (builder, metrics[i].metric, type->unit_name);
      if (!g_str_equal (type->id, type->name))
        bd_builder_set_metric_alias (builder, metrics[i].metric, type->name);
      bd_builder_take_metric_note (builder, metrics[i].metric, note);
    }

  bd_builder_set_default_metric (builder, metrics[choose_default (document, types)].metric);
  set_interval (document, builder, &period_type);

  for (guint i = 0; i < n_types; i++)
    g_free (types[i].id);

  return metrics;
}
