#include "formats/pprof/bd-pprof-go.h"

static gboolean
is_go (const BdPprofDocument *document, const BdPprofFunction *function)
{
  return bd_slice_has_suffix (bd_pprof_document_get_string (document, function->file), ".go");
}

guint32 *
bd_pprof_unite_go_functions (const BdPprofDocument *document)
{
  const BdPprofFunction *functions = document->functions.items;
  guint32 n_functions = document->functions.len;
  g_autofree guint32 *n_uses = bd_allocator_new0 (document->allocator, guint32, n_functions);
  guint32 *rows =
      n_uses != NULL ? bd_allocator_new0 (document->allocator, guint32, n_functions) : NULL;
  g_auto (BdIdMap) most_used = { 0 }; /* by first line and name */

  if (rows == NULL)
    return NULL;

  for (guint32 i = 0; i < document->lines.len; i++)
    {
      guint64 id = document->lines.items[i].function_id;
      guint32 row =
          id != 0 ? bd_pprof_document_find_row (document, BD_PPROF_FUNCTION, id) : BD_NONE;

      if (row == BD_NONE || functions[row].name == 0 || !is_go (document, &functions[row]))
        continue;

      guint32 rival = bd_id_map_get (&most_used, functions[row].line, functions[row].name);

      n_uses[row]++;
      if (rival == BD_NONE || n_uses[row] > n_uses[rival])
        bd_id_map_set (&most_used, document->allocator, functions[row].line, functions[row].name,
                       row);
    }

  for (guint32 row = 0; row < n_functions; row++)
    {
      guint32 chosen = n_uses[row] > 0
                           ? bd_id_map_get (&most_used, functions[row].line, functions[row].name)
                           : BD_NONE;

      rows[row] = chosen != BD_NONE ? chosen : row;
    }

  return rows;
}
