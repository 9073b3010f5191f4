#include "formats/firefox/bd-firefox-pace.h"

#include "base/bd-time-sort.h"
#include "formats/common/perf/bd-perf-event-name.h"
#include "profile/bd-sample-gaps.h"

#define NS_PER_S 1e9
#define MS_DECIMALS 6
#define SIMPLEPERF_COMMAND "simpleperf record "

/* Gecko samples all threads, asleep or not, and falls behind on a busy machine: there, more than
 * half of the time can lie in gaps of several intervals. Beyond this factor it had stopped.
 */
#define MAX_GECKO_LATENESS 10

/* Gaps whose quartiles are this close come from a timer, and hold no sleeps. */
#define STEADY_SPREAD 1.1

/* Hardly anyone samples more slowly than this, so a longer steady gap is the program's own timer.
 */
#define MAX_STEADY_NS 25000000

/* A thread needs this many samples, and this share of the busiest one's, to show the pace. */
#define MIN_PACE_SAMPLES 8
#define MIN_PACE_SHARE 0.1

void
bd_firefox_pauses_read (BdTimeColumn *starts_ns, BdFirefoxReader *reader)
{
  BD_FOR_EACH_ELEMENT (reader)
    BD_FOR_EACH_MEMBER (key, reader)
      if (bd_slice_is (key, "startTime"))
        {
          gint64 start_ns = bd_json_read_scaled (reader->json, MS_DECIMALS, BD_TIME_NEVER);

          if (start_ns > -BD_TIME_LIMIT && start_ns < BD_TIME_LIMIT)
            bd_column_append (reader->allocator, starts_ns, start_ns);
        }
      else
        bd_json_skip (reader->json);

  bd_time_sort_rows (reader->allocator, starts_ns->items, starts_ns->len, sizeof (gint64));
}

/* The thread with the most samples is the likeliest to have run without a break. */
static const BdFirefoxSamples *
find_busiest (const BdFirefoxProcess *process)
{
  static const BdFirefoxSamples none = { 0 };
  const BdFirefoxSamples *busiest = &none;

  for (guint32 i = 0; i < process->threads.len; i++)
    if (process->threads.items[i]->samples.time.len > busiest->time.len)
      busiest = &process->threads.items[i]->samples;

  return busiest;
}

/* Sleeps only make gaps longer, so the thread whose samples come fastest shows the sampler's pace.
 */
static BdSampleGaps
find_shortest_gaps (const BdFirefoxProcess *process, const BdFirefoxSamples *busiest)
{
  BdSampleGaps shortest =
      bd_sample_gaps_probe (busiest->time.items, sizeof (gint64), busiest->time.len);

  for (guint32 i = 0; i < process->threads.len; i++)
    {
      const BdTimeColumn *times = &process->threads.items[i]->samples.time;

      if (times->len < MIN_PACE_SAMPLES || times->len < MIN_PACE_SHARE * busiest->time.len)
        continue;

      BdSampleGaps gaps = bd_sample_gaps_probe (times->items, sizeof (gint64), times->len);

      if (gaps.median_ns > 0 && gaps.median_ns < shortest.median_ns)
        shortest = gaps;
    }

  return shortest;
}

static gboolean
was_paused (const BdFirefoxProcess *process)
{
  for (guint32 i = 0; i < process->threads.len; i++)
    if (process->threads.items[i]->pauses_ns.len > 0)
      return TRUE;

  return process->pauses_ns.len > 0;
}

/* Vernier samples sleeping threads too, merges equal samples into one row, and always states an
 * interval of 1 ms (lib/vernier/output/firefox.rb). Its profiles of retained memory have no times.
 */
static BdFirefoxPace
find_vernier_pace (const BdFirefoxSamples *samples, gint64 stated_ns)
{
  guint32 n_rows = samples->time.len;
  double weight = 0;

  if (n_rows < 2 || !samples->are_all_timed)
    return (BdFirefoxPace){ BD_FIREFOX_PACE_FIXED, stated_ns };

  for (guint32 row = 0; row + 1 < n_rows; row++)
    weight += bd_firefox_samples_get_weight (samples, row);

  double length_ns = (double) samples->time.items[n_rows - 1] - (double) samples->time.items[0];

  if (!(length_ns > 0 && weight >= 1))
    return (BdFirefoxPace){ BD_FIREFOX_PACE_NONE };

  return (BdFirefoxPace){ BD_FIREFOX_PACE_MERGED,
                          (gint64) MIN (length_ns / weight, (double) BD_TIME_LIMIT) };
}

/* Returns the value of @option, or NULL. The recorded program's own arguments come after the first
 * word that is neither an option nor the value of one.
 */
static const char *
find_simpleperf_option (const char *const *words, const char *option)
{
  static const char *const flags[] = { "-a", "-b", "-g", "--trace-offcpu", NULL };

  while (words[0] != NULL && words[1] != NULL && words[0][0] == '-' &&
         !g_str_equal (words[0], "--"))
    {
      if (g_str_equal (words[0], option))
        return words[1];

      words += words[1][0] == '-' || g_strv_contains (flags, words[0]) ? 1 : 2;
    }

  return NULL;
}

static guint64
parse_count (const char *text)
{
  guint64 count;

  return text != NULL && g_ascii_string_to_unsigned (text, 10, 1, (guint64) NS_PER_S, &count, NULL)
             ? count
             : 0;
}

/* simpleperf samples only threads that run. Its gecko_profile_generator.py always states an
 * interval of 1 ms, but gives the command line of the recording as the product.
 */
static BdFirefoxPace
find_simpleperf_pace (const char *arguments, gint64 interval_ns)
{
  g_auto (GStrv) words = g_strsplit (arguments, " ", 256);
  const char *event = find_simpleperf_option ((const char *const *) words, "-e");
  guint64 frequency_hz = parse_count (find_simpleperf_option ((const char *const *) words, "-f"));
  guint64 period = parse_count (find_simpleperf_option ((const char *const *) words, "-c"));
  BdPerfEventKind kind = event != NULL ? bd_perf_event_name_classify (bd_slice_from_string (event))
                                       : BD_PERF_EVENT_CYCLES;

  if (kind != BD_PERF_EVENT_CLOCK && kind != BD_PERF_EVENT_CYCLES)
    return (BdFirefoxPace){ BD_FIREFOX_PACE_NONE };

  if (frequency_hz > 0)
    interval_ns = (gint64) (NS_PER_S / (double) frequency_hz);
  else if (period > 0 && kind == BD_PERF_EVENT_CLOCK)
    interval_ns = (gint64) period;

  return (BdFirefoxPace){ BD_FIREFOX_PACE_FIXED, interval_ns };
}

BdFirefoxPace
bd_firefox_pace_find (const BdFirefoxProcess *process, const BdBuilder *builder)
{
  const BdFirefoxMeta *meta = &process->meta;
  const char *product = bd_builder_get_string (builder, meta->product).data;
  const BdFirefoxSamples *busiest = find_busiest (process);
  BdSampleGaps gaps = find_shortest_gaps (process, busiest);
  gint64 stated_ns = meta->interval_ns;

  if (meta->time_is_bytes)
    return (BdFirefoxPace){ BD_FIREFOX_PACE_NONE };
  if (g_str_equal (product, "Ruby/Vernier"))
    return find_vernier_pace (busiest, stated_ns);

  /* samply gives a sleep as the weight of a sample, and states its real interval. */
  if (busiest->weight.len > 0)
    return (BdFirefoxPace){ BD_FIREFOX_PACE_FIXED, stated_ns };

  /* If the usual gap is that long, it is a stop and not a late sample. */
  if (meta->is_from_gecko || meta->has_configuration)
    {
      gint64 usual_ns =
          stated_ns > 0 ? bd_sample_get_length_ns (gaps.median_ns, stated_ns, MAX_GECKO_LATENESS)
                        : gaps.median_ns;

      return (BdFirefoxPace){ BD_FIREFOX_PACE_LATE, MAX (stated_ns, usual_ns) };
    }

  /* Converters often state 1 ms whatever the interval was, and a longer gap may hold a sleep. */
  gboolean is_faster = gaps.median_ns > 0 && (stated_ns == 0 || gaps.median_ns < stated_ns);
  gboolean is_steady = gaps.low_ns > 0 && gaps.high_ns <= MAX_STEADY_NS &&
                       (double) gaps.high_ns <= STEADY_SPREAD * (double) gaps.low_ns &&
                       !was_paused (process);
  const char *command = strstr (product, SIMPLEPERF_COMMAND);

  if (command != NULL)
    return find_simpleperf_pace (command + strlen (SIMPLEPERF_COMMAND),
                                 is_faster ? gaps.median_ns : stated_ns);

  return (BdFirefoxPace){ BD_FIREFOX_PACE_FIXED,
                          is_faster || is_steady ? gaps.median_ns : stated_ns };
}

static gboolean
has_pause (const BdTimeColumn *starts_ns, gint64 from_ns, gint64 to_ns)
{
  guint32 next = bd_time_lower_bound (starts_ns->items, sizeof (gint64), starts_ns->len, from_ns);

  return next < starts_ns->len && starts_ns->items[next] < to_ns;
}

/* Raw files list the pauses of a process, and processed ones those of each thread. */
static void
measure_gaps (BdFirefoxPace self,
              BdAllocator *allocator,
              const BdFirefoxProcess *process,
              const BdFirefoxThread *thread,
              BdWeightColumn *weights)
{
  const BdFirefoxSamples *samples = &thread->samples;
  const BdTimeColumn *pauses_ns =
      thread->pauses_ns.len > 0 ? &thread->pauses_ns : &process->pauses_ns;
  const gint64 *times_ns = samples->time.items;
  gint64 shift_ns = bd_firefox_process_get_shift (process);
  guint32 n_rows = samples->n_rows;
  g_autofree guint32 *order = bd_time_sort_order (allocator, times_ns, sizeof *times_ns, n_rows);
  guint32 row = order != NULL ? order[0] : 0;

  for (guint32 i = 1; i < n_rows; i++)
    {
      guint32 next = order != NULL ? order[i] : i;
      gint64 length_ns;

      if (__builtin_sub_overflow (times_ns[next], times_ns[row], &length_ns))
        length_ns = BD_TIME_LIMIT;

      if (self.kind == BD_FIREFOX_PACE_LATE && length_ns > self.interval_ns)
        length_ns = pauses_ns->len > 0 && has_pause (pauses_ns, times_ns[row] - shift_ns,
                                                     times_ns[next] - shift_ns)
                        ? self.interval_ns
                        : bd_sample_get_length_ns (length_ns, self.interval_ns, MAX_GECKO_LATENESS);

      weights->items[row] = (double) length_ns;
      row = next;
    }

  weights->items[row] = bd_firefox_samples_get_weight (samples, row) * (double) self.interval_ns;
}

void
bd_firefox_pace_measure (BdFirefoxPace self,
                         BdBuilder *builder,
                         const BdFirefoxProcess *process,
                         const BdFirefoxThread *thread,
                         BdRows *rows)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  const BdFirefoxSamples *samples = &thread->samples;

  if (self.kind == BD_FIREFOX_PACE_NONE || self.interval_ns == 0)
    return;

  BdMetricIndex metric = bd_builder_add_metric (builder, BD_METRIC_TIME, BD_UNIT_NS);

  bd_builder_set_metric_note (builder, metric,
                              self.kind == BD_FIREFOX_PACE_FIXED ? BD_NOTE_TIME_BY_INTERVAL
                                                                 : BD_NOTE_TIME_UNTIL_NEXT_SAMPLE);

  if (self.kind == BD_FIREFOX_PACE_FIXED && samples->weight.len == 0)
    {
      bd_rows_measure_uniformly (rows, metric, (double) self.interval_ns);
      return;
    }

  BdWeightColumn *weights = bd_rows_measure (rows, metric);

  if (!bd_column_reserve (allocator, weights, samples->n_rows))
    return;

  weights->len = samples->n_rows;
  if (self.kind != BD_FIREFOX_PACE_FIXED)
    measure_gaps (self, allocator, process, thread, weights);
  else
    for (guint32 row = 0; row < samples->n_rows; row++)
      weights->items[row] =
          bd_firefox_samples_get_weight (samples, row) * (double) self.interval_ns;
}
