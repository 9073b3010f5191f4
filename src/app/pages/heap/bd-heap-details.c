#include "config.h"

#include "app/pages/heap/bd-heap-details.h"

#include <glib/gi18n.h>

#include "profile/bd-format.h"
#include "report/wording/bd-heap-text.h"
#include "widgets/bd-details-parts.h"

static void
add_sizes (GtkBox *box, const BdHeapSummary *summary, gint64 retained_bytes, gint64 self_bytes)
{
  BdCell retained =
      bd_cell_cost ((double) retained_bytes, (double) summary->total_bytes, BD_UNIT_BYTES);
  BdCell own = bd_cell_value ((double) self_bytes, BD_UNIT_BYTES);

  bd_details_add_figure (box, _ ("Retained"), &retained);
  bd_details_add_figure (box, _ ("Self"), &own);
}

static void
add_place (GtkBox *box, const char *file, guint32 line)
{
  if (*file == '\0')
    return;

  bd_details_take_field (box, _ ("Defined in"), g_strdup_printf ("%s:%u", file, line));
  gtk_box_append (box, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Show Source"), "action-name",
                                     "win.heap-show-source", "halign", GTK_ALIGN_START,
                                     "margin-top", 6, NULL));
}

static void
add_object (GtkBox *box, const BdHeapSummary *summary, BdObjectIndex index)
{
  const BdHeapGraph *graph = summary->graph;
  const BdHeapObject *object = &graph->objects.items[index];
  const BdObjectType *type = bd_heap_get_type (graph, index);
  BdObjectIndex dominator = graph->dominators[index];
  g_autofree char *title = bd_heap_describe_object (graph, index);

  bd_details_add_title (box, title);
  bd_details_take_field (box, _ ("Id"), g_strdup_printf ("@%u", object->id));
  if (type->kind == BD_OBJECT_STRING)
    bd_details_add_field (box, type->is_cut_short ? _ ("Starts with") : _ ("Text"),
                          bd_heap_get_name (graph, object->text));
  if (dominator != BD_NONE && bd_heap_get_type (graph, dominator)->kind != BD_OBJECT_ROOTS)
    bd_details_take_field (box, _ ("Retained by"), bd_heap_describe_object (graph, dominator));
  add_place (box, bd_heap_get_name (graph, type->file), type->line);
  add_sizes (box, summary, graph->retained_bytes[index], object->self_bytes);
}

static void
add_group (GtkBox *box, const BdHeapSummary *summary, const BdHeapGroup *group)
{
  bd_details_add_title (box, group->name);
  bd_details_take_field (box, _ ("Count"), bd_format_value (group->all.count, BD_UNIT_COUNT));
  add_place (box, group->file, group->line);
  add_sizes (box, summary, group->all.retained_bytes, group->all.self_bytes);
  if (group->is_uncertain)
    bd_details_add_note (
        box,
        _ ("The snapshot has only the start of a long string. These have the same start and the same size, but their ends may differ."));
}

GtkWidget *
bd_heap_details_new (const BdHeapSummary *summary, guint32 group, BdObjectIndex object)
{
  GtkBox *box = bd_details_new ();
  g_autofree char *detached = bd_heap_summary_describe_detached (summary);
  g_autofree char *duplicates = bd_heap_summary_describe_duplicates (summary);

  if (object != BD_NONE)
    add_object (box, summary, object);
  else if (group != BD_NONE)
    add_group (box, summary, &summary->groups.items[group]);

  bd_details_add_heading (box, _ ("In the Whole Heap"));
  if (detached != NULL)
    bd_details_add_warning (box, detached);
  if (duplicates != NULL)
    bd_details_add_note (box, duplicates);
  bd_details_add_note (
      box,
      _ ("An object retains what would be freed with it. A class and the classes that it holds retain the same memory, so the sizes do not add up."));
  bd_details_add_warnings (box, summary->request.profile->warnings);

  return GTK_WIDGET (box);
}
