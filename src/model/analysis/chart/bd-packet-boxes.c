#include "analysis/chart/bd-packet-boxes.h"

static guint32
get_row (gconstpointer boxes, guint32 item)
{
  return ((const BdPacketBox *) boxes)[item].row;
}

BdBoxRows *
bd_packet_boxes_list (BdAllocator *allocator,
                      const BdPacketLog *packets,
                      const BdBoxRows *requests,
                      BdPacketBoxColumn *boxes)
{
  guint32 n_rows = 0;

  /* A row in which no request has packets is left out. */
  for (guint32 row = 0; row < requests->n_rows; row++)
    {
      guint32 n_before = boxes->len;

      for (guint32 i = requests->row_starts[row]; i < requests->row_starts[row + 1]; i++)
        {
          const BdRequest *request = (const BdRequest *) requests->boxes + requests->items[i];
          BdPieceCursor cursor = bd_piece_cursor (
              packets, bd_packet_log_find (packets, request->phases), request->range);

          while (bd_piece_cursor_next (&cursor))
            bd_column_append (allocator, boxes,
                              (BdPacketBox){ cursor.range, request, cursor.piece->part, n_rows });
        }
      n_rows += boxes->len > n_before;
    }

  if (boxes->len == 0)
    return NULL;

  return bd_box_rows_new (allocator, boxes->items, sizeof (BdPacketBox), boxes->len, get_row,
                          boxes->items);
}
