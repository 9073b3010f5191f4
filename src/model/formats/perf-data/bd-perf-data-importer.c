#include "config.h"

#include "formats/bd-importer.h"

#include <glib/gi18n.h>

#include "formats/perf-data/bd-jitdump.h"
#include "formats/perf-data/bd-perf-samples.h"

/* The records are in order only for each CPU, and a sample needs the mappings of its time. Rather
 * than keep and sort the samples, with their stack dumps, the file is read twice: once for the
 * history of its processes, and once for the samples.
 */

static BdMatch
sniff (const BdHead *head)
{
  static const char *const magics[] = { "PERFILE2", "2ELIFREP", "PERFFILE", "ELIFFREP" };

  for (gsize i = 0; i < G_N_ELEMENTS (magics); i++)
    if (bd_slice_has_prefix (head->bytes, magics[i]))
      return BD_MATCH_CERTAIN;

  return BD_MATCH_NO;
}

/* Returns why a file without samples has none, or NULL if it is simply empty. */
static const char *
explain_emptiness (const BdPerfSurvey *survey)
{
  if (survey->has_hardware_trace)
    return _ (
        "it holds a hardware trace (Intel PT, CoreSight or Arm SPE), which Backdraft does not "
        "decode. Convert it with “perf script --itrace=i100usg”");
  if (survey->header->has_counts)
    return _ ("it holds the counts of “perf stat record”, and no samples. Use “perf record -g”");
  if (survey->header->is_directory)
    return _ ("“perf record --threads” wrote its samples to other files. Join them with “perf "
              "inject -i FOLDER -o perf.data”");

  return NULL;
}

static void
read_samples (BdInput *input, BdPerfSurvey *survey, BdSymbolSearch *symbols)
{
  BdPerfHeader *header = survey->header;
  BdBuilder *builder = header->builder;
  BdClock clock = header->attrs.list.len > 0 ? header->attrs.list.items[0].clock : BD_CLOCK_UNKNOWN;

  bd_builder_set_clock (builder, clock);
  for (guint32 i = 0; i < survey->jitdumps.len; i++)
    {
      const BdMapping *announcement = &survey->jitdumps.items[i];
      BdEvidence evidence = bd_perf_evidence_describe_jit_file (&header->evidence, announcement);

      bd_jitdump_load (announcement, &evidence, clock, symbols, builder, survey->mappings);
    }

  bd_perf_survey_seal (survey);
  if (!bd_allocator_failed (bd_builder_get_allocator (builder)))
    bd_perf_samples_read (survey, input, symbols);
  if (survey->has_hardware_trace)
    bd_builder_warn (builder, BD_WARN_HARDWARE_TRACE_LEFT_OUT);
}

static void
read_with_symbols (BdInput *input, BdBuilder *builder, BdSymbolSearch *symbols)
{
  BdPerfHeader header = { builder };
  guint64 file_bytes;

  if (bd_input_make_seekable (input, &file_bytes) < 0)
    return;

  BdPerfSurvey survey = { &header, bd_mappings_new (bd_builder_get_allocator (builder)) };

  if (symbols != NULL)
    header.evidence.recorded_s = symbols->profile_facts.modified_s;
  bd_perf_header_read (&header, input, file_bytes);
  bd_perf_header_walk (&header, input, bd_perf_survey_add_record, &survey);

  if (survey.n_samples == 0 && explain_emptiness (&survey) != NULL)
    bd_input_take_error (
        input, g_error_new_literal (BD_ERROR, BD_ERROR_MALFORMED, explain_emptiness (&survey)));

  if (!bd_input_failed (input))
    read_samples (input, &survey, symbols);
  if (header.cut != NULL)
    bd_input_take_error (input, g_steal_pointer (&header.cut));

  bd_perf_survey_clear (&survey);
  bd_perf_header_clear (&header);
}

const BdImporter bd_perf_data_importer = {
  .id = "perf-data",
  .title = N_ ("perf.data"),
  .sniff = sniff,
  .read_with_symbols = read_with_symbols,
};
