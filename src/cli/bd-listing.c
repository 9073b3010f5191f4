#include "config.h"

#include "cli/bd-listing.h"

#include <glib/gi18n.h>

#include "cli/bd-option-values.h"
#include "profile/bd-format.h"

gboolean
bd_listing_open (BdListing *self,
                 const BdInvocation *invocation,
                 const char *limit_text,
                 guint32 default_limit,
                 GError **error)
{
  *self = (BdListing){ invocation->output, invocation->json,
                       .limit = invocation->json ? 0 : default_limit };

  if (!bd_option_parse_count ("--limit", limit_text, &self->limit, error))
    return FALSE;

  self->query = bd_invocation_load (invocation, &self->profile, error);
  return self->query != NULL;
}

void
bd_listing_clear (BdListing *self)
{
  g_clear_pointer (&self->query, bd_query_free);
  g_clear_pointer (&self->profile, bd_profile_unref);
}

guint32
bd_listing_count_shown (const BdListing *self, guint32 n_rows)
{
  return self->limit == 0 ? n_rows : MIN (self->limit, n_rows);
}

BdJsonWriter
bd_listing_begin_json (const BdListing *self, const char *key, guint32 n_rows)
{
  BdJsonWriter json = bd_report_begin_json (self->output);

  bd_json_writer_add_uint (&json, "count", n_rows);
  bd_json_writer_begin_array (&json, key);
  return json;
}

void
bd_listing_end_json (const BdListing *self, BdJsonWriter *json)
{
  bd_json_writer_end_array (json);
  bd_report_add_warnings (json, self->profile);
  bd_report_end_json (json);
}

void
bd_listing_add_track (const BdListing *self, BdJsonWriter *json, BdTrackIndex track)
{
  const BdTrack *row = &self->profile->tracks[track];

  bd_report_add_string (json, "pid", self->profile,
                        bd_profile_get_track_process (self->profile, track)->pid);
  bd_report_add_string (json, "tid", self->profile, row->tid);
  bd_report_add_string (json, "thread", self->profile, row->name);
}

void
bd_listing_add_start (const BdListing *self, BdTextTable *table, gint64 time_ns)
{
  gint64 offset_ns = time_ns - self->profile->range.start_ns;

  bd_text_table_take (table, g_strdup_printf ("%.3f", (double) offset_ns / 1e6));
}

void
bd_listing_add_part (BdTextTable *table, gint64 duration_ns)
{
  bd_text_table_take (table, duration_ns != 0 ? bd_format_duration ((double) duration_ns)
                                              : g_strdup ("-"));
}

void
bd_listing_end_text (const BdListing *self,
                     BdTextTable *table,
                     guint32 n_rows,
                     const char *empty_text)
{
  guint32 n_more = n_rows - bd_listing_count_shown (self, n_rows);

  if (n_rows == 0)
    bd_report_print_line (self->output, "%s", empty_text);
  else
    bd_text_table_finish (table);

  if (n_more > 0)
    {
      bd_output_put (self->output, '\n');
      bd_report_print_line (self->output,
                            ngettext ("%'u more row is not shown; --limit 0 lists all.",
                                      "%'u more rows are not shown; --limit 0 lists all.", n_more),
                            n_more);
    }
}
