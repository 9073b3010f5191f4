#pragma once

#include "formats/etl/bd-etl-event.h"

/* The first event of a trace, which describes its session: the clock, the machine, and what was
 * lost. A file has no other signature.
 */

#define BD_ETL_BUFFER_HEADER_BYTES 72

typedef struct
{
  guint32 buffer_bytes;
  guint32 n_buffers; /* that the file should have; 0 if that is unknown */
  guint32 n_lost_events;
  guint32 n_lost_buffers;
  guint32 n_processors;
  guint32 windows_build;
  guint8 pointer_bytes;  /* of the kernel */
  gboolean is_of_kernel; /* the kernel's own session, or a merged trace */

  /* Since 1970, or 0 if unknown. */
  gint64 boot_date_ns;
  gint64 start_date_ns;
  gint64 end_date_ns;

  gboolean counts_from_boot; /* the clock is the performance counter, which programs read too */
  double tick_ns;            /* 0 if the clock is unknown */
  guint64 start_ticks;
  gint64 start_ns; /* the profile's time at @start_ticks */
} BdEtlHeader;

/* Tells whether @head, the start of a file, is that of a trace. */
gboolean bd_etl_header_sniff (BdSlice head);

/* Returns FALSE if @head does not hold a whole header. */
gboolean bd_etl_header_read (BdEtlHeader *self, BdSlice head);

/* Returns 0 if the two sessions ran at the same time on one boot of one machine. If @later is a
 * user's session that began just after the kernel's @self had ended, as the one does in which .NET
 * lists its methods, returns the time between them. Otherwise returns BD_TIME_NEVER.
 */
gint64 bd_etl_header_measure_delay (const BdEtlHeader *self, const BdEtlHeader *later);

/* Puts the times of @self on the axis of @first, another part of its recording. */
void bd_etl_header_align (BdEtlHeader *self, const BdEtlHeader *first);

/* Only the distance from the start passes through a double, which is exact for a hundred days. */
static inline gint64
bd_etl_header_convert_time (const BdEtlHeader *self, guint64 ticks)
{
  const double limit_ns = (double) (BD_TIME_LIMIT / 4);
  double elapsed_ns = (double) (gint64) (ticks - self->start_ticks) * self->tick_ns;

  return self->start_ns + (gint64) CLAMP (elapsed_ns, -limit_ns, limit_ns);
}

/* Moves an address of a 32-bit kernel to where those of a 64-bit kernel lie. */
static inline guint64
bd_etl_header_widen_address (const BdEtlHeader *self, guint64 address)
{
  return self->pointer_bytes == 4 ? (guint64) (gint64) (gint32) address : address;
}

/* @address has been widened. */
static inline gboolean
bd_etl_is_kernel_address (guint64 address)
{
  return address >> 63;
}
