#include "formats/chrome/links/bd-trace-links.h"

#include "formats/chrome/links/bd-linker.h"

static void
add_waits (BdLinker *self, BdLinkType type, BdSegmentKind kind)
{
  BD_FOR_EACH_EVENT (event, self, type)
    {
      BdWait wait = { event->time_ns, event->end_ns, event->task, kind, 0, BD_NONE, BD_NONE };

      wait.name = bd_linker_add_field (self, bd_linker_get_payload (self, event), "function_name");
      bd_causal_builder_add_wait (self->builder, &wait);
    }
}

static const char *
choose_advice (const BdLinker *self)
{
  if (!self->is_chromium)
    return BD_ADVICE_RECORD_WITH_PROBE;
  if (!self->has_task_flows)
    return BD_ADVICE_RECORD_CHROMIUM_FLOWS;
  if (self->events[BD_LINK_EVENT_TIMING].len == 0)
    return BD_ADVICE_RECORD_CHROMIUM_TIMELINE;

  return BD_ADVICE_RECORD_BEFORE_INPUT;
}

void
bd_trace_find_causes (const BdProfile *profile, BdCausalBuilder *builder)
{
  g_auto (BdLinker) linker;

  if (!bd_linker_init (&linker, profile, builder))
    return;

  if (linker.is_chromium)
    bd_linker_name_tasks (&linker);

  bd_linker_add_inputs (&linker);
  bd_linker_add_flows (&linker);
  bd_linker_add_callbacks (&linker);
  bd_linker_add_frames (&linker);
  bd_linker_add_requests (&linker);
  bd_linker_add_documents (&linker);
  if (!linker.has_task_flows)
    bd_linker_guess_body_reads (&linker);

  add_waits (&linker, BD_LINK_BLOCKING_CALL, BD_SEGMENT_IO);
  add_waits (&linker, BD_LINK_BLOCKING_SYNC, BD_SEGMENT_LOCK);
  add_waits (&linker, BD_LINK_BACKGROUND_WAIT, BD_SEGMENT_NETWORK);
  bd_linker_add_marks (&linker);
  bd_causal_builder_take_advice (builder, bd_diagnostic_new_plain (choose_advice (&linker)));
}
