#include "config.h"

#include <glib/gi18n.h>

#include "base/bd-prefix-tree.h"
#include "formats/bd-exporter.h"
#include "io/json/bd-json-writer.h"

#define PATHS_PER_PART 4096

/* Stacks that read the same are one line, so they are merged by the names of their functions. */
typedef struct
{
  const BdProfile *profile;
  BdPrefixTree paths;
  double *weights; /* of each path */
} Folding;

static void
fold (Folding *self, BdMetricIndex metric, BdAllocator *allocator)
{
  const BdProfile *profile = self->profile;
  g_autofree guint32 *paths = bd_allocator_new0 (allocator, guint32, profile->n_stacks);

  for (BdStackIndex stack = 0; paths != NULL && stack < profile->n_stacks; stack++)
    {
      BdStackIndex parent = profile->stack_parents[stack];
      BdStringId name = profile->functions[bd_profile_get_stack_function (profile, stack)].name;

      paths[stack] = bd_prefix_tree_add (&self->paths, allocator,
                                         parent != BD_NONE ? paths[parent] : BD_NONE, name);
    }

  self->weights = bd_allocator_new0 (allocator, double, self->paths.keys.len);
  if (paths == NULL || bd_allocator_failed (allocator))
    return;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      const BdSeries *series = bd_track_get_series (&profile->tracks[track], metric);

      for (guint32 row = 0; series != NULL && row < series->n_rows; row++)
        if (series->stacks[row] != BD_NONE)
          self->weights[paths[series->stacks[row]]] += bd_series_get_weight (series, row);
    }
}

/* The format has no escapes. */
static void
write_name (BdOutput *output, const char *name)
{
  while (*name != '\0')
    {
      gsize n_plain = strcspn (name, ";\n\r");

      bd_output_write (output, (BdSlice){ name, n_plain });
      name += n_plain;
      if (*name != '\0')
        bd_output_put (output, *name++ == ';' ? ':' : ' ');
    }
}

/* @names runs from the leaf to the root. */
static void
write_line (const Folding *self, BdOutput *output, const BdIndexColumn *names, double weight)
{
  const char *root = bd_profile_get_string (self->profile, names->items[names->len - 1]);
  BdJsonWriter number = bd_json_writer (output);

  /* Or else the line would be a comment, and its weight lost. */
  if ((root[0] == '#' && (root[strspn (root, "#")] == '\0' || strpbrk (root, " \t\n\r") != NULL)) ||
      g_str_has_prefix (root, "// "))
    bd_output_put (output, '_');

  for (guint32 i = names->len; i-- > 0;)
    {
      write_name (output, bd_profile_get_string (self->profile, names->items[i]));
      bd_output_put (output, i > 0 ? ';' : ' ');
    }

  bd_json_writer_add_double (&number, NULL, weight);
  bd_output_put (output, '\n');
}

static GError *
write_part (guint32 part, BdOutput *output, gpointer data)
{
  const Folding *self = data;
  guint32 first = part * PATHS_PER_PART;
  guint32 end = first + MIN (self->paths.keys.len - first, PATHS_PER_PART);
  g_auto (BdIndexColumn) names = { 0 };
  BdAllocator allocator = { 0 };

  for (guint32 leaf = first; leaf < end && !bd_output_failed (output); leaf++)
    {
      if (self->weights[leaf] == 0)
        continue;

      names.len = 0;
      for (guint32 path = leaf; path != BD_NONE; path = self->paths.parents.items[path])
        bd_column_append (&allocator, &names, self->paths.keys.items[path]);
      if (bd_allocator_failed (&allocator))
        break;

      write_line (self, output, &names, self->weights[leaf]);
    }

  return allocator.error;
}

static gboolean
write_profile (const BdExportJob *job, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  Folding self = { job->profile };

  fold (&self, job->metric, &allocator);
  if (!bd_allocator_failed (&allocator))
    bd_splicer_add (job->splicer, self.paths.keys.len / PATHS_PER_PART + 1, job->n_threads,
                    write_part, &self);

  bd_prefix_tree_clear (&self.paths);
  g_free (self.weights);
  return bd_allocator_check (&allocator, error);
}

const BdExporter bd_folded_exporter = {
  "folded",
  N_ ("Folded stacks"),
  ".folded",
  BD_COMPRESSION_NONE,
  BD_HOLDS_FRACTIONS | BD_HOLDS_NEGATIVES,
  write_profile,
};
