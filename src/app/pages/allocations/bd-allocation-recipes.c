#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-messages.h"
#include "app/pages/allocations/bd-allocations-page-private.h"
#include "widgets/bd-plain-text.h"

typedef struct
{
  const char *title;
  const char *advice;
  const char *command; /* may be NULL */
} Recipe;

static const Recipe recipes[] = {
  { N_ ("Firefox"), N_ ("Allocation stacks and collections, written when Firefox quits."),
    "MOZ_PROFILER_STARTUP=1 MOZ_PROFILER_STARTUP_FEATURES=js,jsallocations "
    "MOZ_PROFILER_SHUTDOWN=profile.json firefox" },
  { N_ ("Chrome"), N_ ("In DevTools, save a recording from the Performance panel for collections, "
                       "or “Allocation sampling” from the Memory panel for stacks.") },
  { N_ ("Node.js: collections"), N_ ("With the stacks that called the collector."),
    "node --cpu-prof --trace-event-categories v8,devtools.timeline,disabled-by-default-v8.cpu_profiler "
    "app.js" },
  { N_ ("Node.js: allocation stacks"), N_ ("Of the objects that are still alive at the end."),
    "node --heap-prof app.js" },
  { N_ ("Java"), N_ ("Sampled allocations and collections, written when the program ends."),
    "java -XX:StartFlightRecording:filename=app.jfr,settings=profile -jar app.jar" },
  { N_ (".NET"), N_ ("Sampled allocations and collections, written when the program ends."),
    "dotnet-trace collect --profile gc-verbose -- dotnet app.dll" },
  { N_ ("A native program"), N_ ("Every allocation and free. Valgrind’s DHAT works too."),
    "heaptrack ./program" },
};

static GtkWidget *
create_label (const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, NULL);

  gtk_widget_add_css_class (label, css_class);
  return label;
}

static GtkWidget *
create_row (const Recipe *recipe)
{
  GtkGrid *grid =
      g_object_new (GTK_TYPE_GRID, "row-spacing", 2, "column-spacing", 8, "margin-start", 12,
                    "margin-end", 8, "margin-top", 6, "margin-bottom", 6, NULL);

  gtk_grid_attach (grid, create_label (_ (recipe->title), "heading"), 0, 0, 1, 1);
  gtk_grid_attach (grid, create_label (_ (recipe->advice), "dim-label"), 0, 1, 1, 1);
  if (recipe->command != NULL)
    {
      GtkWidget *command = create_label (recipe->command, "monospace");

      gtk_widget_add_css_class (command, "caption");
      gtk_grid_attach (grid, command, 0, 2, 1, 1);
      gtk_grid_attach (grid, bd_copy_button_new (recipe->command), 1, 0, 1, 3);
    }

  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", grid, "activatable", FALSE, NULL);

  bd_speak_name (row, _ (recipe->title));
  bd_speak_description (row, _ (recipe->advice));
  return row;
}

GtkWidget *
bd_allocation_recipes_new (void)
{
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "valign",
                                  GTK_ALIGN_START, NULL);

  gtk_widget_add_css_class (list, "boxed-list");
  for (gsize i = 0; i < G_N_ELEMENTS (recipes); i++)
    gtk_list_box_append (GTK_LIST_BOX (list), create_row (&recipes[i]));

  return list;
}
