#include "config.h"

#include <glib/gi18n.h>
#include <unistd.h>

#include "base/bd-language.h"
#include "cli/bd-option-values.h"
#include "cli/diff/bd-diff-report.h"
#include "cli/render/bd-render-views.h"

#define VIEW_WORDS "flame|chart|allocations|backtrack|compare"
#define COLOR_BY_WORDS "category|library"
#define MEASURE_WORDS "self|total"
#define WIDTHS_WORDS "before|after"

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

static struct
{
  char *view;
  char *output;
  char *format;
  char *width;
  char *height;
  char *scale;
  char *title;
  gboolean dark;
  gboolean inverted;
  char *search;
  char *color_by;
  BdGoalOptions goal;
  char *split;
  char *min_effect;
  char *measure;
  char *widths;
  char *colors;
  gboolean normalize;
} typed;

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
    { "--invert", typed.inverted, has_flame },
    { "--search", typed.search != NULL, has_flame || view == VIEW_CHART },
    { "--color-by", typed.color_by != NULL, has_flame || view == VIEW_CHART },
    { "--objective", typed.goal.objective != NULL, is_backtrack },
    { "--occurrence", typed.goal.occurrence != NULL, is_backtrack },
    { "--at", typed.goal.at != NULL, is_backtrack },
    { "--from", typed.goal.from != NULL, is_backtrack },
    { "--sub-objective", typed.goal.needs != NULL, is_backtrack },
    { "--split-runs", typed.split != NULL, is_compare },
    { "--min-effect", typed.min_effect != NULL, is_compare },
    { "--measure", typed.measure != NULL, is_compare },
    { "--widths", typed.widths != NULL, is_compare },
    { "--colors", typed.colors != NULL, is_compare },
    { "--normalize", typed.normalize, is_compare },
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
  *view = invocation->n_files == 2       ? VIEW_COMPARE
          : typed.goal.objective != NULL ? VIEW_BACKTRACK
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
  if (!bd_image_guess_format (typed.output, &image->format) && typed.format == NULL)
    return bd_option_refuse (
        error, _ ("The output’s name must end in .svg, .png or .pdf, unless --format is given."));

  guint format = image->format;

  if (!bd_option_parse_word ("--format", typed.format, BD_IMAGE_FORMAT_IDS, &format, error))
    return FALSE;

  image->format = format;
  if (format != BD_IMAGE_SVG && g_str_equal (typed.output, "-") && isatty (STDOUT_FILENO))
    return bd_option_refuse (
        error, _ ("A PNG or PDF is not written to a terminal. Name a file, or use a pipe."));

  return parse_size ("--width", typed.width, BD_IMAGE_MIN_SIZE, BD_IMAGE_MAX_SIZE, &image->width,
                     error) &&
         parse_size ("--height", typed.height, BD_IMAGE_MIN_SIZE, BD_IMAGE_MAX_SIZE, &image->height,
                     error) &&
         parse_size ("--scale", typed.scale, 1, MAX_SCALE, &image->scale, error);
}

static gboolean
parse_view_options (BdRendering *self, GError **error)
{
  self->compare.options.normalize = typed.normalize;
  return (typed.split == NULL || bd_split_parse (typed.split, &(BdSplit){ 0 }, error)) &&
         bd_option_parse_word ("--color-by", typed.color_by, COLOR_BY_WORDS, &self->color_by,
                               error) &&
         bd_option_parse_word ("--measure", typed.measure, MEASURE_WORDS, &self->measure, error) &&
         bd_option_parse_word ("--widths", typed.widths, WIDTHS_WORDS, &self->widths, error) &&
         bd_option_parse_word ("--colors", typed.colors, BD_DIFF_COLOR_IDS, &self->colors, error) &&
         bd_option_parse_share ("--min-effect", typed.min_effect, &self->compare.options.min_effect,
                                error);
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
  BdRendering rendering = {
    .invocation = invocation,
    .output = invocation->output,
    .image = { .width = DEFAULT_WIDTH, .scale = 1 },
    .palette = bd_palette_get (typed.dark, FALSE),
    .title = typed.title,
    .inverted = typed.inverted,
    .search = typed.search,
    .color_by = BD_NONE,
    .goal = typed.goal,
    .compare = { .split = typed.split, .options = BD_COMPARE_OPTIONS_DEFAULT },
    .measure = BD_DIFF_TOTAL,
    .widths = BD_AFTER,
  };
  guint view;

  if (!choose_view (invocation, &view, error) || !parse_image_options (&rendering.image, error) ||
      !parse_view_options (&rendering, error))
    return FALSE;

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
  { "format", 0, 0, BD_OPTION_TEXT, &typed.format,
    N_ ("What to write (default: by the output’s suffix)"), BD_IMAGE_FORMAT_IDS },
  { "width", 0, 0, BD_OPTION_TEXT, &typed.width, N_ ("In pixels (default: 1200)"), N_ ("N") },
  { "height", 0, 0, BD_OPTION_TEXT, &typed.height,
    N_ ("In pixels (default: what the view takes, up to 4000)"), N_ ("N") },
  { "scale", 0, 0, BD_OPTION_TEXT, &typed.scale,
    N_ ("Make a PNG this many times as fine (default: 1)"), N_ ("N") },
  { "dark", 0, 0, G_OPTION_ARG_NONE, &typed.dark, N_ ("Use the dark colours") },
  { "title", 0, 0, BD_OPTION_TEXT, &typed.title, N_ ("In place of the view’s and the file’s name"),
    N_ ("TEXT") },
  { "invert", 0, 0, G_OPTION_ARG_NONE, &typed.inverted,
    N_ ("flame, allocations: start where stacks end") },
  { "search", 0, 0, BD_OPTION_TEXT, &typed.search,
    N_ ("flame, chart, allocations: dim what does not match"), N_ ("TEXT") },
  { "color-by", 0, 0, BD_OPTION_TEXT, &typed.color_by,
    N_ ("flame, chart, allocations: what gives a box its hue"), COLOR_BY_WORDS },
  { "objective", 0, 0, BD_OPTION_TEXT, &typed.goal.objective,
    N_ ("backtrack: what to walk back from"), N_ ("NAME") },
  { "occurrence", 0, 0, BD_OPTION_TEXT, &typed.goal.occurrence,
    N_ ("backtrack: which of that name (default: 1)"), "N|worst" },
  { "at", 0, 0, BD_OPTION_TEXT, &typed.goal.at, N_ ("backtrack: a point on the chosen thread"),
    N_ ("MS") },
  { "from", 0, 0, BD_OPTION_TEXT, &typed.goal.from,
    N_ ("backtrack: walk no further back than this"), N_ ("MS") },
  { "sub-objective", 0, 0, BD_OPTION_TEXTS, &typed.goal.needs,
    N_ ("backtrack: a mark that the objective needs too; repeats"), N_ ("NAME") },
  { "measure", 0, 0, BD_OPTION_TEXT, &typed.measure,
    N_ ("compare: the cost whose change is coloured (default: total)"), MEASURE_WORDS },
  { "widths", 0, 0, BD_OPTION_TEXT, &typed.widths,
    N_ ("compare: the side that gives the widths (default: after)"), WIDTHS_WORDS },
  { "colors", 0, 0, BD_OPTION_TEXT, &typed.colors, N_ ("compare: the colours of more and less"),
    BD_DIFF_COLOR_IDS },
  { "split-runs", 0, 0, BD_OPTION_TEXT, &typed.split,
    N_ ("compare: count processes or markers as runs"), "process|marker:NAME" },
  { "normalize", 0, 0, G_OPTION_ARG_NONE, &typed.normalize,
    N_ ("compare: shares, for runs that did different amounts of work") },
  { "min-effect", 0, 0, BD_OPTION_TEXT, &typed.min_effect,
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
  .options = options,
  .run = run,
};
