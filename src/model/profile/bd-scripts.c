#include "profile/bd-scripts.h"

#include "base/bd-bisect.h"

static const BdSchemaField fields[] = {
  { "url", offsetof (BdScript, url), BD_SCHEMA_NAME, .text_kind = BD_TEXT_FILE_NAME,
    .sort_key = 2 },
  { "isOriginal", offsetof (BdScript, is_original), BD_SCHEMA_BOOLEAN, .sort_key = 1 },
  { "text", offsetof (BdScript, text), BD_SCHEMA_NAME, .text_kind = BD_TEXT_CONTENT },
  { "mapUrl", offsetof (BdScript, map_url), BD_SCHEMA_NAME, .text_kind = BD_TEXT_CONTENT },
  { "map", offsetof (BdScript, map), BD_SCHEMA_NAME, .text_kind = BD_TEXT_CONTENT },
};

static const BdSchema schema = {
  BD_SCHEMA_OF_STRUCTS ("scripts", BdScript, fields),
  .offset = offsetof (BdScripts, rows),
  .cut = BD_CUT_KEEPS_ALL,
};

/* Returns what both say, or BD_NONE if they contradict each other. */
static guint32
agree (guint32 first, guint32 second)
{
  if (first == 0 || second == 0)
    return MAX (first, second);

  return first == second ? first : BD_NONE;
}

static void
finish (gpointer set, guint32 n_tracks)
{
  BdScripts *self = set;
  BdScript *rows = self->rows.items;
  guint32 n_kept = 0;

  bd_side_tables_sort (set, &schema);
  for (guint32 next = 0; next < self->rows.len;)
    {
      BdScript row = rows[next];

      for (next++; next < self->rows.len && rows[next].url == row.url &&
                   rows[next].is_original == row.is_original;
           next++)
        {
          row.text = agree (row.text, rows[next].text);
          row.map_url = agree (row.map_url, rows[next].map_url);
          row.map = agree (row.map, rows[next].map);
        }

      rows[n_kept++] =
          (BdScript){ row.url, row.is_original, row.text != BD_NONE ? row.text : 0,
                      row.map_url != BD_NONE ? row.map_url : 0, row.map != BD_NONE ? row.map : 0 };
    }

  self->rows.len = n_kept;
}

const BdSideTablesType bd_scripts_type = {
  sizeof (BdScripts), &schema, 1, .finish = finish, .is_private = TRUE,
};

const BdScript *
bd_scripts_find (const BdScripts *self, const char *url, gboolean is_original)
{
  guint32 name = bd_interner_find (&self->side.names, bd_slice_from_string (url));
  const BdScript *rows = self->rows.items;
  guint32 row;

  BD_BISECT (row, 0, self->rows.len,
             rows[probe].is_original != is_original ? is_original : rows[probe].url < name);

  return row < self->rows.len && rows[row].url == name && rows[row].is_original == is_original
             ? &rows[row]
             : NULL;
}

BdSlice
bd_scripts_find_source (const BdProfile *profile, BdFunctionIndex function)
{
  const BdScripts *self = bd_profile_get_side_tables (profile, &bd_scripts_type, NULL);
  const BdFunction *row = &profile->functions[function];
  const char *file = bd_profile_get_string (profile, row->file);
  const BdScript *script = NULL;

  /* A function that its map says nothing of stays in its script. */
  if (self != NULL && row->flags & BD_FUNCTION_MAPPED)
    script = bd_scripts_find (self, file, TRUE);
  if (self != NULL && script == NULL)
    script = bd_scripts_find (self, file, FALSE);

  return script != NULL ? bd_scripts_get_text (self, script->text) : BD_SLICE_EMPTY;
}
