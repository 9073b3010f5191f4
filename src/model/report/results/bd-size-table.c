#include "config.h"

#include "report/results/bd-size-table.h"

#include <glib/gi18n.h>

enum
{
  SIZES,
  MIN_BYTES,
  MAX_BYTES,
  COUNT,
  BYTES,
  BAR,
};

static const BdTableColumn columns[] = {
  { "sizes", SIZES, BD_TABLE_NUMBER, N_ ("Up To"), BD_FOR_PEOPLE,
    N_ ("Blocks of at most this size, and more than half of it") },
  { "min_bytes", MIN_BYTES },
  { "max_bytes", MAX_BYTES },
  { "count", COUNT, BD_TABLE_COST, N_ ("Count") },
  { "bytes", BYTES, BD_TABLE_COST, N_ ("Bytes") },
  { "bar", BAR, BD_TABLE_NUMBER, N_ ("Count"), BD_FOR_PEOPLE },
  { NULL },
};

static BdCell
get_cell (gpointer data, BdItem item, guint field)
{
  const BdSizeHistogram *self = data;
  const BdSizeBin *bin = &self->bins[item];

  switch (field)
    {
    case SIZES:
      return bd_cell_take_number (
          (double) bin->sizes.max_bytes,
          /* Translators: a number of bytes. */
          g_strdup_printf (_ ("%'llu B"), (unsigned long long) bin->sizes.max_bytes));
    case MIN_BYTES:
      return bd_cell_value ((double) bin->sizes.min_bytes, BD_UNIT_BYTES);
    case MAX_BYTES:
      return bd_cell_value ((double) bin->sizes.max_bytes, BD_UNIT_BYTES);
    case COUNT:
      return bd_cell_cost (bin->count, self->count, BD_UNIT_COUNT);
    case BAR:
      return (BdCell){ BD_CELL_VALUE, .value = bin->count, .total = self->largest_count,
                       .unit = BD_UNIT_COUNT };
    default:
      return bd_cell_cost (bin->bytes, self->bytes, BD_UNIT_BYTES);
    }
}

const BdTableSource bd_size_source = { get_cell, .columns = columns };
