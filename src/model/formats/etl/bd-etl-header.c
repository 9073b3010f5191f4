#include "formats/etl/bd-etl-header.h"

enum
{
  CLOCK_COUNTER = 1,
  CLOCK_FILE_TIME = 2,
  CLOCK_CYCLES = 3,
};

enum
{
  MODE_CIRCULAR = 0x2,
  MODE_NEW_FILES = 0x8,
  MODE_SYSTEM_LOGGER = 0x2000000,
};

#define TIME_ZONE_BYTES 176
#define FILE_TIME_OF_1970 G_GUINT64_CONSTANT (116444736000000000)
#define SECOND_NS G_GINT64_CONSTANT (1000000000)
#define MAX_START_NS (BD_TIME_LIMIT / 4)

/* Windows works out the date of the boot from the present one, so it moves as the clock is set. */
#define BOOT_SLACK_NS (2 * SECOND_NS)
#define MAX_RUNDOWN_DELAY_NS (60 * SECOND_NS)

gboolean
bd_etl_header_sniff (BdSlice head)
{
  if (head.len < BD_ETL_BUFFER_HEADER_BYTES + 8)
    return FALSE;

  const char *event = head.data + BD_ETL_BUFFER_HEADER_BYTES;

  /* It is a system header for 32 or 64 bits, with group 0 and opcode 0. */
  return (memcmp (event + 1, "\0\x01\xc0", 3) == 0 || memcmp (event + 1, "\0\x02\xc0", 3) == 0) &&
         memcmp (event + 6, "\0\0", 2) == 0;
}

static gint64
unpack_date (BdUnpacker *fields)
{
  guint64 since_1970 = bd_unpack_u64 (fields) - FILE_TIME_OF_1970;

  return since_1970 < BD_TIME_LIMIT / 100 ? (gint64) since_1970 * 100 : 0;
}

static double
find_tick_ns (guint32 clock, guint64 counter_hz, guint32 processor_mhz)
{
  if (clock == CLOCK_COUNTER && counter_hz > 0)
    return 1e9 / (double) counter_hz;
  if (clock == CLOCK_CYCLES && processor_mhz > 0)
    return 1e3 / processor_mhz;

  return clock == CLOCK_FILE_TIME ? 100 : 0;
}

gboolean
bd_etl_header_read (BdEtlHeader *self, BdSlice head)
{
  BdEtlEvent event;

  if (!bd_etl_header_sniff (head) ||
      bd_etl_event_parse (&event, bd_slice_between (head.data + BD_ETL_BUFFER_HEADER_BYTES,
                                                    bd_slice_end (head))) == 0)
    return FALSE;

  BdUnpacker fields = bd_unpacker (event.payload);

  *self = (BdEtlHeader){ .buffer_bytes = bd_unpack_u32 (&fields), .start_ticks = event.ticks };
  bd_unpack_u32 (&fields); /* the version */
  self->windows_build = bd_unpack_u32 (&fields);
  self->n_processors = bd_unpack_u32 (&fields);
  self->end_date_ns = unpack_date (&fields);
  bd_unpack_u64 (&fields); /* the timer's resolution and the limit of the file's size */

  guint32 mode = bd_unpack_u32 (&fields);
  guint32 n_written = bd_unpack_u32 (&fields);

  self->n_buffers = mode & (MODE_CIRCULAR | MODE_NEW_FILES) ? 0 : n_written;
  bd_unpack_u32 (&fields);
  self->pointer_bytes = bd_unpack_u32 (&fields) == 4 ? 4 : 8;
  self->n_lost_events = bd_unpack_u32 (&fields);

  guint32 processor_mhz = bd_unpack_u32 (&fields);

  bd_unpack_bytes (&fields, 2u * event.pointer_bytes + TIME_ZONE_BYTES);
  self->boot_date_ns = unpack_date (&fields);

  guint64 counter_hz = bd_unpack_u64 (&fields);

  self->start_date_ns = unpack_date (&fields);

  guint32 clock = bd_unpack_u32 (&fields);

  self->n_lost_buffers = bd_unpack_u32 (&fields);
  self->tick_ns = find_tick_ns (clock, counter_hz, processor_mhz);
  self->counts_from_boot = clock == CLOCK_COUNTER;
  if (self->counts_from_boot)
    self->start_ns = (gint64) MIN ((double) event.ticks * self->tick_ns, (double) MAX_START_NS);

  g_autofree char *session = bd_etl_dup_utf8 (bd_etl_unpack_wide_string (&fields));

  self->is_of_kernel = (mode & MODE_SYSTEM_LOGGER) || g_str_equal (session, "NT Kernel Logger") ||
                       g_str_equal (session, "Relogger");
  return !fields.is_overrun;
}

gint64
bd_etl_header_measure_delay (const BdEtlHeader *self, const BdEtlHeader *later)
{
  /* A session that was not stopped in good order has no end. */
  gint64 delay_ns = later->start_date_ns - MAX (self->end_date_ns, self->start_date_ns);

  if (self->start_date_ns == 0 || self->n_processors != later->n_processors ||
      ABS (self->boot_date_ns - later->boot_date_ns) > BOOT_SLACK_NS ||
      MAX (later->end_date_ns, later->start_date_ns) < self->start_date_ns)
    return BD_TIME_NEVER;
  if (delay_ns <= 0)
    return 0;

  return self->is_of_kernel && !later->is_of_kernel && delay_ns <= MAX_RUNDOWN_DELAY_NS
             ? delay_ns
             : BD_TIME_NEVER;
}

void
bd_etl_header_align (BdEtlHeader *self, const BdEtlHeader *first)
{
  /* Dates are coarse, so they serve only where the clocks differ. */
  if (self->tick_ns == first->tick_ns && self->counts_from_boot == first->counts_from_boot)
    self->start_ns = bd_etl_header_convert_time (first, self->start_ticks);
  else
    self->start_ns = first->start_ns + CLAMP (self->start_date_ns - first->start_date_ns,
                                              -MAX_START_NS, MAX_START_NS);
}
