#include "config.h"

#include <glib/gi18n.h>

#include "formats/bd-importer.h"
#include "formats/common/bd-arguments.h"
#include "formats/etl/bd-etl-buffers.h"
#include "formats/etl/bd-etl-census.h"
#include "formats/etl/bd-etl-markers.h"
#include "formats/etl/bd-etl-samples.h"

/* An event trace is not in order of time, and lists much of what its samples need at its end or in
 * another file. So each file is read once into small records, which are put together afterwards.
 */

typedef struct
{
  BdBuilder *builder;
  BdEtlHeader first_header;
  BdEtlHeader header; /* of the file in hand */
  BdEtlCensus census;
  BdEtlTasks tasks;
  BdEtlCode *code;
  BdEtlStacks stacks;
  BdEtlSamples *samples;
  BdEtlMarkers *markers;

  guint64 n_buffers;
  guint64 n_lost_buffers;
  guint64 n_lost_events;
} Reader;

static void
reader_init (Reader *self, BdBuilder *builder)
{
  *self = (Reader){ builder, .census = { builder }, .tasks = { builder } };
  self->code = bd_etl_code_new (&self->tasks);
  self->stacks = (BdEtlStacks){ builder, self->code };
  self->samples = bd_etl_samples_new (&self->tasks, &self->stacks);
  self->markers = bd_etl_markers_new (&self->tasks, &self->stacks);
}

static void
reader_clear (Reader *self)
{
  bd_etl_markers_free (self->markers);
  bd_etl_samples_free (self->samples);
  bd_etl_stacks_clear (&self->stacks);
  bd_etl_code_free (self->code);
  bd_etl_tasks_clear (&self->tasks);
  bd_etl_census_clear (&self->census);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static void
read_event (const BdEtlEvent *event, gpointer data)
{
  Reader *self = data;
  const BdEtlHeader *header = &self->header;
  gboolean is_read;

  if (event->kind == BD_ETL_KERNEL)
    is_read = bd_etl_samples_read (self->samples, event, header) ||
              bd_etl_tasks_read (&self->tasks, event) ||
              bd_etl_code_read (self->code, event, header);
  else
    is_read = bd_etl_code_read (self->code, event, header) ||
              bd_etl_markers_read (self->markers, event, header);

  bd_etl_census_add (&self->census, event, is_read);
}

static void
read_file (Reader *self, BdInput *input)
{
  if (!bd_etl_buffers_peek_header (input, &self->header))
    return;

  if (self->first_header.tick_ns == 0)
    self->first_header = self->header;

  bd_etl_header_align (&self->header, &self->first_header);
  self->n_lost_events += self->header.n_lost_events;
  self->n_lost_buffers += self->header.n_lost_buffers;
  self->n_buffers += bd_etl_buffers_walk (
      input, &self->header, bd_builder_get_allocator (self->builder), read_event, self);
}

static void
describe_machine (Reader *self)
{
  const BdEtlHeader *header = &self->first_header;
  g_autoptr (BdArguments) machine = bd_arguments_new (self->builder);
  g_autofree char *system = g_strdup_printf ("Windows build %u", header->windows_build);

  bd_arguments_add_text (machine, bd_slice_from_string ("platform"),
                         bd_slice_from_string ("Windows"));
  bd_arguments_add_text (machine, bd_slice_from_string ("oscpu"), bd_slice_from_string (system));
  bd_arguments_add_uint (machine, bd_slice_from_string ("logicalCPUs"), header->n_processors);
  bd_builder_set_provenance (
      self->builder, &(BdProvenance){ .date_ns = MAX (header->start_date_ns - header->start_ns, 0),
                                      .machine = bd_arguments_store (machine) });
}

static void
report_losses (Reader *self)
{
  double n_lost = (double) self->n_lost_events;

  if (self->n_lost_events > 0)
    bd_builder_warn (self->builder, BD_WARN_EVENTS_LOST, (unsigned long long) self->n_lost_events,
                     n_lost / (n_lost + (double) self->census.n_events));
  if (self->n_lost_buffers > 0)
    bd_builder_warn (self->builder, BD_WARN_BUFFERS_LOST, (unsigned long long) self->n_lost_buffers,
                     (double) self->n_lost_buffers /
                         (double) (self->n_lost_buffers + self->n_buffers));
}

static void
report_no_samples (Reader *self, BdInput *input, gboolean has_markers)
{
  g_autofree char *providers = bd_etl_census_dup_list (&self->census, FALSE);
  unsigned long long n_events = self->census.n_events;

  if (has_markers)
    bd_builder_warn (self->builder, BD_WARN_TRACE_WITHOUT_SAMPLES, n_events, providers);
  else
    bd_input_take_error (
        input,
        g_error_new (
            BD_ERROR, BD_ERROR_MALFORMED,
            _ ("it has no CPU samples among its %llu events, most of them from %s. Open it together "
               "with the kernel’s trace of the same recording, or record with “xperf "
               "-on PROC_THREAD+LOADER+PROFILE -stackwalk Profile” or “wpr -start "
               "CPU”"),
            n_events, providers));
}

static void
commit (Reader *self, BdInput *input)
{
  bd_etl_tasks_seal (&self->tasks);
  bd_etl_code_seal (self->code);
  bd_etl_stacks_seal (&self->stacks);
  if (bd_builder_should_stop (self->builder))
    return;

  guint64 n_samples = bd_etl_samples_commit (self->samples);
  gboolean has_markers = bd_etl_markers_commit (self->markers);

  describe_machine (self);
  report_losses (self);
  if (n_samples == 0)
    report_no_samples (self, input, has_markers);
  if (bd_etl_code_lacks_pdb_ids (self->code))
    bd_builder_warn (self->builder, BD_WARN_TRACE_NOT_MERGED);
  if (self->census.n_unread > 0)
    {
      g_autofree char *providers = bd_etl_census_dup_list (&self->census, TRUE);

      bd_builder_warn (self->builder, BD_WARN_EVENTS_NOT_DESCRIBED,
                       (unsigned long long) self->census.n_unread, providers);
    }
}

static void
read_parts (BdInput *const *inputs, guint n_inputs, BdBuilder *builder)
{
  g_auto (Reader) reader;

  reader_init (&reader, builder);
  for (guint i = 0; i < n_inputs; i++)
    read_file (&reader, inputs[i]);

  /* A file that is cut short may have had its samples after the cut, and says so instead. */
  bd_input_finish (inputs[0]);
  commit (&reader, inputs[0]);
}

static BdMatch
sniff (const BdHead *head)
{
  return bd_etl_header_sniff (head->bytes) ? BD_MATCH_CERTAIN : BD_MATCH_NO;
}

static gint64
measure_delay (BdSlice head, BdSlice later_head)
{
  BdEtlHeader header, later;

  return bd_etl_header_read (&header, head) && bd_etl_header_read (&later, later_head)
             ? bd_etl_header_measure_delay (&header, &later)
             : BD_TIME_NEVER;
}

const BdImporter bd_etl_importer = {
  .id = "etl",
  .title = N_ ("Windows event trace"),
  .sniff = sniff,
  .read_parts = read_parts,
  .measure_delay = measure_delay,
};
