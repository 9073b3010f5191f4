#include "bd-test.h"
#include "edit/bd-copier.h"
#include "edit/bd-edits.h"
#include "edit/bd-join.h"
#include "edit/bd-labelling.h"
#include "formats/bd-export.h"
#include "profile/bd-marker-ref.h"
#include "profile/bd-side-tables.h"

/* These tests know no table. They fill every registered one at random, as its schema allows. */

#define N_SEEDS 40
#define N_TRACKS 3
#define N_EVENTS 12 /* markers on each track, and as many spans */
#define N_STACKS 8
#define MAX_ROWS 30
#define DURATION_NS 1000

static guint32
pick (GRand *rand, guint32 limit)
{
  return limit > 0 ? (guint32) g_rand_int_range (rand, 0, (gint32) limit) : BD_NONE;
}

static const BdSchema *
get_target (const BdSideTables *tables, const BdSchemaField *field)
{
  return &tables->type->schemas[field->target];
}

static guint32
count_rows (const BdSideTables *tables, const BdSchema *schema)
{
  return bd_side_tables_get_rows (tables, schema)->len;
}

static guint32
pick_index (GRand *rand, BdSideTables *tables, const BdSchemaField *field)
{
  g_autofree char *name = g_strdup_printf ("name %u", pick (rand, 10));

  if (field->flags & BD_SCHEMA_OPTIONAL && pick (rand, 4) == 0)
    return BD_NONE;
  if (field->type == BD_SCHEMA_NAME)
    return bd_side_tables_add_name (tables, bd_slice_from_string (name));
  if (field->type == BD_SCHEMA_STACK)
    return pick (rand, N_STACKS);
  if (field->type == BD_SCHEMA_TRACK || field->type == BD_SCHEMA_MARKER_TRACK)
    return pick (rand, N_TRACKS);
  if (field->type == BD_SCHEMA_MARKER)
    return pick (rand, 2 * N_EVENTS);
  if (field->type == BD_SCHEMA_ROW)
    return pick (rand, count_rows (tables, get_target (tables, field)));

  g_assert_cmpint (field->type, ==, BD_SCHEMA_UINT);
  return pick (rand, 5);
}

static void
fill_cell (GRand *rand, BdSideTables *tables, const BdSchemaField *field, gpointer cell)
{
  g_autofree char *text = g_strdup_printf ("text %u", pick (rand, 10));

  if (field->type == BD_SCHEMA_TIME && field->flags & BD_SCHEMA_OPTIONAL && pick (rand, 4) == 0)
    *(gint64 *) cell = BD_TIME_NEVER;
  else if (field->type == BD_SCHEMA_TIME || field->type == BD_SCHEMA_INT64 ||
           field->type == BD_SCHEMA_HEX)
    *(gint64 *) cell = pick (rand, DURATION_NS);
  else if (field->type == BD_SCHEMA_INT16)
    *(gint16 *) cell = (gint16) g_rand_int_range (rand, -2, 3);
  else if (field->type == BD_SCHEMA_BYTE)
    *(guint8 *) cell = (guint8) pick (rand, 2);
  else if (field->type == BD_SCHEMA_BOOLEAN)
    *(gboolean *) cell = g_rand_boolean (rand);
  else if (field->type == BD_SCHEMA_DOUBLE)
    *(double *) cell = g_rand_double (rand);
  else if (field->type == BD_SCHEMA_TEXT)
    *(const char **) cell = bd_side_tables_add_text (tables, text);
  else if (field->type == BD_SCHEMA_WORD)
    *(guint32 *) cell = pick (rand, g_strv_length (bd_unconst (field->words)));
  else if (field->type != BD_SCHEMA_FIRST_ROW)
    *(guint32 *) cell = pick_index (rand, tables, field);
}

static void
add_row (GRand *rand, BdSideTables *tables, const BdSchema *schema)
{
  const BdSchemaField *start = bd_schema_find_field (schema, BD_SCHEMA_START);
  gpointer row =
      bd_schema_add_row (schema, bd_side_tables_get_rows (tables, schema), &tables->allocator);

  memset (row, 0, schema->row_size);
  BD_FOR_EACH_FIELD (field, schema)
    fill_cell (rand, tables, field, bd_schema_get_cell (schema, field, row, 0));

  BD_FOR_EACH_FIELD (field, schema)
    {
      gpointer cell = bd_schema_get_cell (schema, field, row, 0);
      guint32 *run = cell;

      if (field->flags & BD_SCHEMA_END)
        {
          gint64 end_ns = *(gint64 *) bd_schema_get_cell (schema, start, row, 0) + pick (rand, 150);

          *(gint64 *) cell = MIN (end_ns, DURATION_NS);
        }
      else if (field->type == BD_SCHEMA_FIRST_ROW)
        {
          run[0] = count_rows (tables, get_target (tables, field));
          for (guint32 i = 0; i < run[1]; i++)
            add_row (rand, tables, get_target (tables, field));
        }
    }
}

static BdSideTables *
make_set (GRand *rand, const BdSideTablesType *type)
{
  BdSideTables *tables = bd_side_tables_new (type);

  for (int pass = 0; pass < 2; pass++)
    BD_FOR_EACH_SCHEMA (schema, tables)
      if ((schema->cut == BD_CUT_KEEPS_REFERENCED) == (pass == 0))
        for (guint32 n = schema->is_single ? 1 : 1 + pick (rand, MAX_ROWS); n > 0; n--)
          add_row (rand, tables, schema);

  return tables;
}

static BdStringId
add_numbered (BdBuilder *builder, const char *prefix, guint32 number)
{
  g_autofree char *text = g_strdup_printf ("%s%u", prefix, number);

  return bd_builder_add_string (builder, text);
}

static BdFrameIndex
add_frame (BdBuilder *builder, const char *prefix, guint32 number)
{
  return bd_builder_add_plain_frame (builder,
                                     &(BdFunction){ add_numbered (builder, prefix, number) }, 0);
}

/* No event has one of the first N_STACKS stacks, so they are there for the side tables alone. */
static BdProfile *
make_profile (GRand *rand)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  BdAllocator *allocator = bd_builder_get_allocator (builder);

  for (guint32 i = 0; i < N_STACKS; i++)
    bd_builder_add_stack (builder, i > 0 ? pick (rand, i) : BD_NONE, add_frame (builder, "f", i));

  for (guint32 t = 0; t < N_TRACKS; t++)
    {
      BdTrackBuilder *track = bd_builder_ensure_track (
          builder, bd_builder_add_process (builder, add_numbered (builder, "", 1), 0),
          add_numbered (builder, "", t + 1));

      track->name = add_numbered (builder, "thread", t);
      for (guint32 i = 0; i < N_EVENTS; i++)
        {
          gint64 marker_ns = 100 * pick (rand, DURATION_NS / 100);
          gint64 span_ns = i * (DURATION_NS / N_EVENTS);

          bd_column_append (allocator, &track->markers,
                            (BdMarker){ marker_ns, marker_ns + 90, add_numbered (builder, "m", i),
                                        .stack = BD_NONE });
          bd_column_append (allocator, &track->spans,
                            (BdRawSpan){ span_ns, span_ns + 50, -1, add_frame (builder, "s", i) });
        }
    }

  bd_builder_include_time (builder, 0);
  bd_builder_include_time (builder, DURATION_NS + 1);
  BD_FOR_EACH_SIDE_TYPE (type)
    bd_builder_take_side_tables (builder, make_set (rand, *type));

  return bd_builder_finish (builder, NULL);
}

/* Writes rows in terms that do not depend on numbering, and asserts that no reference dangles. */
typedef struct
{
  const BdProfile *profile;
  const BdSideTables *tables;
  GString *text;
} Dump;

static void dump_row (const Dump *self, const BdSchema *schema, guint32 row);

static void
dump_reference (const Dump *self, const BdSchemaField *field, const guint32 *cell)
{
  const BdProfile *profile = self->profile;

  if (*cell == BD_NONE)
    g_assert_true (field->flags & BD_SCHEMA_OPTIONAL);
  else if (field->type == BD_SCHEMA_NAME)
    {
      g_assert_cmpuint (*cell, <, bd_interner_get_size (&self->tables->names));
      g_string_append (self->text, bd_interner_get (&self->tables->names, *cell).data);
    }
  else if (field->type == BD_SCHEMA_STACK)
    {
      g_assert_cmpuint (*cell, <, profile->n_stacks);
      g_string_append (self->text, bd_profile_get_function_name (
                                       profile, bd_profile_get_stack_function (profile, *cell)));
    }
  else if (field->type == BD_SCHEMA_TRACK || field->type == BD_SCHEMA_MARKER_TRACK)
    {
      g_assert_cmpuint (*cell, <, profile->n_tracks);
      g_string_append (self->text, bd_profile_get_string (profile, profile->tracks[*cell].name));
    }
  else if (field->type == BD_SCHEMA_MARKER)
    {
      BdMarkerRef ref = { cell[-1], cell[0] };
      const BdTrack *track = &profile->tracks[ref.track];

      g_assert_cmpuint (ref.index, <, track->n_markers + track->n_spans);
      g_string_append (self->text,
                       bd_profile_get_string (profile, bd_marker_ref_get (ref, profile).name));
    }
  else if (field->type == BD_SCHEMA_ROW || field->type == BD_SCHEMA_FIRST_ROW)
    for (guint32 i = 0; i < (field->type == BD_SCHEMA_ROW ? 1 : cell[1]); i++)
      dump_row (self, get_target (self->tables, field), *cell + i);
  else
    g_string_append_printf (self->text, "%u", *cell);
}

static void
dump_row (const Dump *self, const BdSchema *schema, guint32 row)
{
  const BdRowColumn *rows = bd_side_tables_get_rows (self->tables, schema);

  g_assert_cmpuint (row, <, rows->len);
  g_string_append_printf (self->text, "%s(", schema->key);
  BD_FOR_EACH_FIELD (field, schema)
    {
      gconstpointer cell = bd_schema_get_cell (schema, field, rows->items, row);

      if (field->type >= BD_SCHEMA_WORD)
        dump_reference (self, field, cell);
      else if (field->type == BD_SCHEMA_TEXT)
        g_string_append (self->text, *(const char *const *) cell);
      else if (field->type == BD_SCHEMA_INT16)
        g_string_append_printf (self->text, "%d", *(const gint16 *) cell);
      else if (field->type == BD_SCHEMA_BYTE)
        g_string_append_printf (self->text, "%d", *(const guint8 *) cell);
      else if (field->type == BD_SCHEMA_BOOLEAN)
        g_string_append_printf (self->text, "%d", *(const gboolean *) cell);
      else if (field->type == BD_SCHEMA_DOUBLE)
        g_string_append_printf (self->text, "%a", *(const double *) cell);
      else
        g_string_append_printf (self->text, "%" G_GINT64_FORMAT, *(const gint64 *) cell);
      g_string_append_c (self->text, ',');
    }
  g_string_append_c (self->text, ')');
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static char *
dump (const BdProfile *profile)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  BD_FOR_EACH_SIDE_TYPE (type)
    {
      const BdSideTables *tables = bd_profile_get_side_tables (profile, *type, NULL);

      BD_FOR_EACH_SCHEMA (schema, tables)
        for (guint32 row = 0;
             schema->cut != BD_CUT_KEEPS_REFERENCED && row < count_rows (tables, schema); row++)
          {
            Dump self = { profile, tables, g_string_new (NULL) };

            dump_row (&self, schema, row);
            g_ptr_array_add (lines, g_string_free (self.text, FALSE));
          }
    }

  g_ptr_array_sort (lines, compare_lines);
  g_ptr_array_add (lines, NULL);
  return g_strjoinv ("\n", (GStrv) lines->pdata);
}

static void
assert_same_rows (const BdProfile *profile, const BdProfile *other)
{
  g_autofree char *expected = dump (profile);
  g_autofree char *actual = dump (other);

  g_assert_cmpstr (actual, ==, expected);
}

static void
assert_saving_keeps_rows (const BdProfile *profile)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  g_auto (BdOutput) output;

  bd_output_init_for_string (&output, text);
  bd_export (profile, &(BdExportOptions){ &bd_firefox_exporter, BD_COMPRESSION_NONE, BD_NONE, 1 },
             &output, NULL, &error);
  g_assert_no_error (error);
  g_assert_true (bd_output_flush (&output, NULL));

  g_autoptr (GBytes) bytes = g_bytes_new (text->str, text->len);
  g_autoptr (BdProfile) reopened = bd_load_bytes (bytes, "saved", NULL, NULL, &error);

  g_assert_no_error (error);
  assert_same_rows (profile, reopened);
}

static BdProfile *
cut (const BdProfile *profile, BdRange range, BdTrackIndex dropped)
{
  g_autoptr (BdCopier) copier = bd_copier_new (NULL);
  g_autoptr (BdQuery) query = bd_query_new (profile);

  query->range = range;

  BdCopySource *source = bd_copier_add_source (copier, profile, (BdCopyOptions){ .query = query });

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (track != dropped)
      bd_copier_add_track (source, track, NULL, NULL);

  return bd_copier_finish (copier, NULL);
}

static void
test_rows_are_kept (void)
{
  g_autoptr (BdLabelRules) rules = bd_label_rules_parse (
      "rules", bd_slice_from_string ("[[labels]]\nname = 'L'\nfuncPrefixes = ['f1', 'f4']"), NULL);

  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) profile = make_profile (rand);
      g_autoptr (BdProfile) copy = cut (profile, BD_RANGE_ALL, BD_NONE);
      g_autoptr (BdProfile) labelled = bd_labelling_apply (profile, rules, NULL);

      assert_same_rows (profile, copy);
      assert_same_rows (profile, labelled);
      assert_saving_keeps_rows (profile);
      assert_saving_keeps_rows (labelled);
    }
}

static gint64
get_time (const BdSideTables *tables,
          const BdSchema *schema,
          const BdSchemaField *field,
          guint32 row)
{
  return *(gint64 *) bd_schema_get_cell (schema, field,
                                         bd_side_tables_get_rows (tables, schema)->items, row);
}

static void
assert_times_within (const BdSideTables *tables, BdRange range)
{
  BD_FOR_EACH_SCHEMA (schema, tables)
    BD_FOR_EACH_FIELD (field, schema)
      for (guint32 row = 0; field->type == BD_SCHEMA_TIME && row < count_rows (tables, schema);
           row++)
        {
          gint64 time_ns = get_time (tables, schema, field, row);

          g_assert_true (time_ns == BD_TIME_NEVER ||
                         (time_ns >= range.start_ns && time_ns <= range.end_ns));
        }
}

/* Returns how many rows lie within @range, or BD_NONE if their times alone do not decide. */
static guint32
count_whole_rows (const BdSideTables *tables, const BdSchema *schema, BdRange range)
{
  const BdSchemaField *start = bd_schema_find_field (schema, BD_SCHEMA_START);
  const BdSchemaField *end = bd_schema_find_field (schema, BD_SCHEMA_END);
  guint32 n_whole = 0;

  BD_FOR_EACH_FIELD (field, schema)
    if (schema->cut != BD_CUT_KEEPS_WHOLE || field->type == BD_SCHEMA_ROW ||
        field->type == BD_SCHEMA_MARKER)
      return BD_NONE;

  for (guint32 row = 0; row < count_rows (tables, schema); row++)
    n_whole += get_time (tables, schema, start, row) >= range.start_ns &&
               get_time (tables, schema, start, row) < range.end_ns &&
               get_time (tables, schema, end != NULL ? end : start, row) <= range.end_ns;

  return n_whole;
}

static void
test_cuts_leave_nothing_dangling (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) profile = make_profile (rand);
      BdRange range = { pick (rand, DURATION_NS / 2), DURATION_NS - pick (rand, DURATION_NS / 2) };
      g_autoptr (BdProfile) shorter = cut (profile, range, BD_NONE);
      g_autoptr (BdProfile) narrower = cut (profile, range, pick (rand, N_TRACKS));

      /* These visit every reference. */
      assert_saving_keeps_rows (shorter);
      assert_saving_keeps_rows (narrower);

      BD_FOR_EACH_SIDE_TYPE (type)
        {
          const BdSideTables *before = bd_profile_get_side_tables (profile, *type, NULL);
          const BdSideTables *after = bd_profile_get_side_tables (shorter, *type, NULL);

          assert_times_within (after, range);
          BD_FOR_EACH_SCHEMA (schema, before)
            if (count_whole_rows (before, schema, range) != BD_NONE)
              g_assert_cmpuint (count_rows (after, schema), ==,
                                count_whole_rows (before, schema, range));
        }
    }
}

/* The second file's rows are moved in time and to other tracks, and merging moves them back. */
static void
test_joined_and_merged_runs (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) first = make_profile (rand);
      g_autoptr (BdProfile) second = make_profile (rand);
      g_autoptr (BdProfile) joined =
          bd_join ((const BdProfile *[]){ first, second }, 2, NULL, NULL);
      g_autoptr (BdProfile) merged =
          bd_edits_apply (&(BdEdits){ .merge_runs = TRUE }, joined, NULL, NULL);

      g_assert_cmpuint (merged->n_tracks, ==, N_TRACKS);
      assert_same_rows (joined, merged);
      assert_saving_keeps_rows (merged);

      BD_FOR_EACH_SIDE_TYPE (type)
        {
          const BdSideTables *both = bd_profile_get_side_tables (joined, *type, NULL);

          BD_FOR_EACH_SCHEMA (schema, both)
            if (bd_schema_find_field (schema, BD_SCHEMA_START) != NULL)
              g_assert_cmpuint (
                  count_rows (both, schema), ==,
                  count_rows (bd_profile_get_side_tables (first, *type, NULL), schema) +
                      count_rows (bd_profile_get_side_tables (second, *type, NULL), schema));
        }
    }
}

/* A derived table is freed with its profile, so this one tells when that happens. */
static guint n_watched_profiles;

static gpointer
start_watching (const BdProfile *profile, GError **error)
{
  n_watched_profiles++;
  return &n_watched_profiles;
}

static void
stop_watching (gpointer table)
{
  n_watched_profiles--;
}

static void
test_edits_free_their_source (void)
{
  static const BdDerivation watch = { start_watching, stop_watching };

  for (int edit = 0; edit < 4; edit++)
    {
      BdProfile *source = bd_test_load_fixture ("firefox-seats.json.gz");
      g_autoptr (BdQuery) query = bd_query_new (source);
      const BdEdits edits[] = { { query }, { .merge_runs = TRUE }, { .strip = BD_STRIP_URLS } };

      query->range.end_ns = source->range.end_ns - source->duration_ns / 4;
      bd_profile_get_derived (source, &watch, NULL);

      g_autoptr (BdProfile) edited =
          edit < 3 ? bd_edits_apply (&edits[edit], source, NULL, NULL)
                   : bd_join ((const BdProfile *[]){ source, source }, 2, NULL, NULL);

      bd_profile_unref (source);
      g_assert_cmpuint (n_watched_profiles, ==, 0);

      g_autofree char *rows = dump (edited);

      g_assert_nonnull (strstr (rows, "tasks("));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/side-tables/rows-are-kept", test_rows_are_kept);
  g_test_add_func ("/side-tables/cuts-leave-nothing-dangling", test_cuts_leave_nothing_dangling);
  g_test_add_func ("/side-tables/joined-and-merged-runs", test_joined_and_merged_runs);
  g_test_add_func ("/side-tables/edits-free-their-source", test_edits_free_their_source);
  return g_test_run ();
}
