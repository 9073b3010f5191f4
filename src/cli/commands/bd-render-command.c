#include "config.h"

#include <glib/gi18n.h>
#include <unistd.h>

#include "base/bd-language.h"
#include "cli/diff/bd-diff-report.h"
#include "cli/render/bd-render-views.h"

#define VIEW_WORDS "flame|chart|allocations|backtrack|compare"

#define DEFAULT_WIDTH 1200
#define MAX_SCALE 4

typedef enum
{
  VIEW_FLAME,
  VIEW_CHART,
  VIEW_ALLOCATIONS,
  VIEW_BACKTRACK,
  VIEW_COMPARE,
} View;

/* What takes more than the parser to read. */
static struct
{
  char *view;
  char *output;
  guint format;
  char *width;
  char *height;
  char *scale;
  gboolean dark;
} typed = { .format = BD_NONE };

static BdRendering rendering = {
  .image = { .width = DEFAULT_WIDTH, .scale = 1 },
  .color_by = BD_NONE,
  .min_effect = -1,
  .measure = BD_NONE,
  .widths = BD_NONE,
  .colors = BD_NONE,
};

/* An option that a view ignored would make its image look like an answer that it is not. */
static gboolean
check_options (const BdQueryChoice *query, View view, GError **error)
{
  gboolean has_flame = view == VIEW_FLAME || view == VIEW_ALLOCATIONS;
  gboolean is_backtrack = view == VIEW_BACKTRACK;
  gboolean is_compare = view == VIEW_COMPARE;
  const struct
  {
    const char *name;
    gboolean is_given;
    gboolean applies;
  } uses[] = {
    { "--invert", rendering.inverted, has_flame },
    { "--search", rendering.search != NULL, has_flame || view == VIEW_CHART },
    { "--color-by", rendering.color_by != BD_NONE, has_flame || view == VIEW_CHART },
    { "--objective", rendering.goal.objective != NULL, is_backtrack },
    { "--occurrence", rendering.goal.occurrence != NULL, is_backtrack },
    { "--at", rendering.goal.at != NULL, is_backtrack },
    { "--from", rendering.goal.from != NULL, is_backtrack },
    { "--sub-objective", rendering.goal.needs != NULL, is_backtrack },
    { "--split-runs", rendering.split != NULL, is_compare },
    { "--min-effect", rendering.min_effect >= 0, is_compare },
    { "--measure", rendering.measure != BD_NONE, is_compare },
    { "--widths", rendering.widths != BD_NONE, is_compare },
    { "--colors", rendering.colors != BD_NONE, is_compare },
    { "--normalize", rendering.normalize, is_compare },
    { "--as-window", query->starts_from_first, !is_backtrack },
    { "--keep-idle", query->keep_idle, !is_backtrack },
    { "--metric", query->metric != NULL, !is_backtrack },
    { "--range", query->range != NULL, !is_backtrack },
    { "--hide-idle", query->hide_idle, !is_backtrack },
    { "--frames", query->has_frames, !is_backtrack },
    { _ ("A transform"), query->transforms != NULL, !is_backtrack },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (uses); i++)
    if (uses[i].is_given && !uses[i].applies)
      return bd_option_refuse (error, _ ("%s does not apply to this view. See --view."),
                               uses[i].name);

  return TRUE;
}

static gboolean
choose_view (const BdInvocation *invocation, guint *view, GError **error)
{
  *view = invocation->n_files == 2           ? VIEW_COMPARE
          : rendering.goal.objective != NULL ? VIEW_BACKTRACK
                                             : VIEW_FLAME;
  if (!bd_option_parse_word ("--view", typed.view, VIEW_WORDS, view, error))
    return FALSE;
  if ((*view == VIEW_COMPARE) != (invocation->n_files == 2))
    return bd_option_refuse (error,
                             _ ("The view “compare” takes two files, and the others take one."));

  return check_options (&invocation->query, *view, error);
}

static gboolean
parse_size (const char *option,
            const char *text,
            guint32 min,
            guint32 max,
            int *size,
            GError **error)
{
  guint32 value;

  if (text == NULL)
    return TRUE;
  if (!bd_option_parse_count (option, text, &value, NULL) || value < min || value > max)
    return bd_option_refuse (error, _ ("%s takes a whole number from %u to %u."), option, min, max);

  *size = (int) value;
  return TRUE;
}

static gboolean
parse_image_options (BdImageOptions *image, GError **error)
{
  if (typed.output == NULL)
    return bd_option_refuse (error, _ ("Say where to write, with -o FILE."));
  if (typed.format != BD_NONE)
    image->format = typed.format;
  else if (!bd_image_guess_format (typed.output, &image->format))
    return bd_option_refuse (
        error, _ ("The output’s name must end in .svg, .png or .pdf, unless --format is given."));

  if (image->format != BD_IMAGE_SVG && g_str_equal (typed.output, "-") && isatty (STDOUT_FILENO))
    return bd_option_refuse (
        error, _ ("A PNG or PDF is not written to a terminal. Name a file, or use a pipe."));

  return parse_size ("--width", typed.width, BD_IMAGE_MIN_SIZE, BD_IMAGE_MAX_SIZE, &image->width,
                     error) &&
         parse_size ("--height", typed.height, BD_IMAGE_MIN_SIZE, BD_IMAGE_MAX_SIZE, &image->height,
                     error) &&
         parse_size ("--scale", typed.scale, 1, MAX_SCALE, &image->scale, error);
}

static gboolean
run (BdInvocation *invocation, GError **error)
{
  static gboolean (*const renderers[]) (const BdRendering *, GError **) = {
    [VIEW_FLAME] = bd_render_flame,
    [VIEW_CHART] = bd_render_chart,
    [VIEW_ALLOCATIONS] = bd_render_allocations,
    [VIEW_BACKTRACK] = bd_render_backtrack,
    [VIEW_COMPARE] = bd_render_compare,
  };
  guint view;

  if (!choose_view (invocation, &view, error) || !parse_image_options (&rendering.image, error) ||
      (rendering.split != NULL && !bd_split_parse (rendering.split, &(BdSplit){ 0 }, error)))
    return FALSE;

  rendering.invocation = invocation;
  rendering.output = invocation->output;
  rendering.palette = bd_palette_get (typed.dark, FALSE);
  bd_language_use_neutral ();
  if (g_str_equal (typed.output, "-"))
    return renderers[view](&rendering, error);

  g_autoptr (BdOutputFile) file = bd_invocation_create_file (
      invocation, typed.output, (const char *const *) invocation->files, error);
  if (file == NULL)
    return FALSE;

  rendering.output = bd_output_file_get_output (file);
  return renderers[view](&rendering, error) && bd_output_file_commit (file, error);
}

static const GOptionEntry options[] = {
  { "view", 0, 0, BD_OPTION_TEXT, &typed.view,
    N_ ("flame (the default), chart, allocations, backtrack or compare"), N_ ("NAME") },
  { "output", 'o', 0, BD_OPTION_TEXT, &typed.output,
    N_ ("The file to write; - for standard output"), N_ ("FILE") },
  { "format", 0, 0, BD_OPTION_WORD, &typed.format,
    N_ ("What to write (default: by the output’s suffix)"), BD_IMAGE_FORMAT_IDS },
  { "width", 0, 0, BD_OPTION_TEXT, &typed.width, N_ ("In pixels (default: 1200)"), N_ ("N") },
  { "height", 0, 0, BD_OPTION_TEXT, &typed.height,
    N_ ("In pixels (default: what the view takes, up to 4000)"), N_ ("N") },
  { "scale", 0, 0, BD_OPTION_TEXT, &typed.scale,
    N_ ("Make a PNG this many times as fine (default: 1)"), N_ ("N") },
  { "dark", 0, 0, G_OPTION_ARG_NONE, &typed.dark, N_ ("Use the dark colours") },
  { "title", 0, 0, BD_OPTION_TEXT, &rendering.title,
    N_ ("In place of the view’s and the file’s name"), N_ ("TEXT") },
  { "invert", 0, 0, G_OPTION_ARG_NONE, &rendering.inverted,
    N_ ("flame, allocations: start where stacks end") },
  { "search", 0, 0, BD_OPTION_TEXT, &rendering.search,
    N_ ("flame, chart, allocations: dim what does not match"), N_ ("TEXT") },
  { "color-by", 0, 0, BD_OPTION_WORD, &rendering.color_by,
    N_ ("flame, chart, allocations: what gives a box its hue"), "category|library" },
  { "objective", 0, 0, BD_OPTION_TEXT, &rendering.goal.objective,
    N_ ("backtrack: what to walk back from"), N_ ("NAME") },
  { "occurrence", 0, 0, BD_OPTION_TEXT, &rendering.goal.occurrence,
    N_ ("backtrack: which of that name (default: 1)"), "N|worst" },
  { "at", 0, 0, BD_OPTION_TEXT, &rendering.goal.at, N_ ("backtrack: a point on the chosen thread"),
    N_ ("MS") },
  { "from", 0, 0, BD_OPTION_TEXT, &rendering.goal.from,
    N_ ("backtrack: walk no further back than this"), N_ ("MS") },
  { "sub-objective", 0, 0, BD_OPTION_TEXTS, &rendering.goal.needs,
    N_ ("backtrack: a mark that the objective needs too; repeats"), N_ ("NAME") },
  { "measure", 0, 0, BD_OPTION_WORD, &rendering.measure,
    N_ ("compare: the cost whose change is coloured (default: total)"), "self|total" },
  { "widths", 0, 0, BD_OPTION_WORD, &rendering.widths,
    N_ ("compare: the side that gives the widths (default: after)"), "before|after" },
  { "colors", 0, 0, BD_OPTION_WORD, &rendering.colors, N_ ("compare: the colours of more and less"),
    BD_DIFF_COLOR_IDS },
  { "split-runs", 0, 0, BD_OPTION_TEXT, &rendering.split,
    N_ ("compare: count processes or markers as runs"), "process|marker:NAME" },
  { "normalize", 0, 0, G_OPTION_ARG_NONE, &rendering.normalize,
    N_ ("compare: shares, for runs that did different amounts of work") },
  { "min-effect", 0, 0, BD_OPTION_SHARE, &rendering.min_effect,
    N_ ("compare: the share that a change must reach (default: 0.5)"), N_ ("PERCENT") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "perf.data --hide-idle -o flame.svg", N_ ("A flame graph for a bug report") },
  { "trace.json --view backtrack --objective firstContentfulPaint -o path.png",
    N_ ("What the first paint waited for") },
  { "old.json.gz new.json.gz --view compare -o change.pdf", N_ ("What got slower") },
  { NULL },
};

const BdCommand bd_render_command = {
  .name = "render",
  .operands = N_ ("FILE [FILE]"),
  .summary = N_ ("Draw a view as SVG, PNG or PDF"),
  .examples = examples,
  .min_files = 1,
  .max_files = 2,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_QUERY,
  .page_scope = BD_PAGE_SCOPE_IN_ACTIVITY,
  .options = options,
  .run = run,
};
