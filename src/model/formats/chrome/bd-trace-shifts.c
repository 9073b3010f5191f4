#include "formats/chrome/bd-trace-finders.h"
#include "io/json/bd-json-path.h"
#include "io/json/bd-json.h"

static guint32
count_elements (BdSlice array)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;
  guint32 n_elements = 0;

  bd_input_init_for_slice (&input, array);
  bd_json_init (&json, &input);
  if (bd_json_peek (&json) == BD_JSON_ARRAY && bd_json_enter_array (&json))
    for (; bd_json_next_element (&json); n_elements++)
      bd_json_skip (&json);

  return n_elements;
}

void
bd_trace_find_shifts (const BdProfile *profile, BdShiftLog *log)
{
  BdStringId name = bd_profile_find_string (profile, "LayoutShift");

  for (BdTrackIndex t = 0; name != BD_NONE && t < profile->n_tracks; t++)
    for (guint32 i = 0; i < profile->tracks[t].n_markers; i++)
      {
        const BdMarker *marker = &profile->tracks[t].markers[i];

        if (marker->name != name)
          continue;

        BdSlice data =
            bd_json_path_find (bd_profile_get_payload (profile, marker->payload), "data");

        /* Older versions have only the score within the shift's own frame. */
        BdShift shift = {
          .time_ns = marker->start_ns,
          .track = t,
          .score = bd_json_path_get_double (data, "weighted_score_delta",
                                            bd_json_path_get_double (data, "score", -1)),
          .had_recent_input = bd_json_path_get_boolean (data, "had_recent_input"),
          .n_elements = count_elements (bd_json_path_find (data, "impacted_nodes")),
          .distance_px = bd_json_path_get_double (data, "frame_max_distance", 0),
        };

        if (shift.score >= 0)
          bd_column_append (&log->side.allocator, &log->rows, shift);
      }
}
