#include "formats/chrome/bd-trace-reader.h"

#include "base/bd-tokens.h"

/* The words are for bd_trace_words_match(). The first rule wins. */
typedef struct
{
  BdRole role;
  const char *words;
} Rule;

/* Most of what a web developer cares about shares the category `devtools.timeline`. */
static const Rule name_rules[] = {
  { BD_ROLE_GC, "MinorGC|MajorGC|GCEvent|V8.GC*|BlinkGC.*|CppGC.*" },
  { BD_ROLE_SCRIPT, "FunctionCall|EvaluateScript|EventDispatch|TimerFire|FireAnimationFrame|"
                    "FireIdleCallback|RunMicrotasks|RunPostTaskCallback|HandlePostMessage|"
                    "XHRLoad|XHRReadyStateChange|v8.compile|v8.compileModule|v8.evaluateModule" },
  { BD_ROLE_DOM, "ParseHTML|ParseAuthorStyleSheet|CommitLoad" },
  { BD_ROLE_LAYOUT, "Layout|UpdateLayoutTree|RecalculateStyles|ScheduleStyleRecalculation|"
                    "InvalidateLayout|LayoutShift|HitTest|ComputeIntersections" },
  { BD_ROLE_GRAPHICS, "Paint|PrePaint|PaintImage|Layerize|UpdateLayer|UpdateLayerTree|Commit|"
                      "CompositeLayers|RasterTask|Rasterize|ImageDecodeTask|Decode Image|GPUTask" },
  { BD_ROLE_NETWORK, "ResourceSendRequest|ResourceWillSendRequest|ResourceReceiveResponse|"
                     "ResourceReceivedData|ResourceFinish|ResourceChangePriority|"
                     "ResourceMarkAsCached|WebSocketCreate|WebSocketDestroy|WebSocketSend|"
                     "WebSocketReceive" },
};

/* Blink's own events, which are of no interest when only JavaScript is shown. */
static const Rule internal_name_rules[] = {
  { BD_ROLE_GRAPHICS, "LocalFrameView::RunPaint*|LocalFrameView::RunPrePaint*|"
                      "LocalFrameView::RunCompositing*|LocalFrameView::pushPaint*|Blink.Paint.*|"
                      "Blink.PrePaint.*|Blink.Compositing*" },
  { BD_ROLE_LAYOUT, "LocalFrameView::*|Document::recalcStyle|Document::updateStyle|"
                    "Document::rebuildLayoutTree|Document::UpdateStyleAndLayout*|Blink.Layout.*|"
                    "Blink.Style.*|Blink.ForcedStyleAndLayout.*" },
};

static const Rule category_rules[] = {
  { BD_ROLE_GC, "v8.gc*|blink_gc|cppgc" },
  { BD_ROLE_SCRIPT, "v8|v8.*|node|node.*|blink.user_timing|blink.console" },
  { BD_ROLE_GRAPHICS, "cc|cc.*|viz|viz.*|gpu|gpu.*|skia|skia.*|compositor|graphics.*" },
  { BD_ROLE_NETWORK, "net|netlog|network|loading" },
  { BD_ROLE_IPC, "ipc|ipc.*|mojom|mojom.*" },
  { BD_ROLE_DOM, "blink|blink.*" },
};

static gboolean
word_matches (BdSlice word, BdSlice text)
{
  if (word.data[word.len - 1] == '*')
    {
      word.len--;
      text.len = MIN (text.len, word.len);
    }

  return bd_slice_equal (word, text);
}

gboolean
bd_trace_words_match (const char *words, BdSlice text)
{
  for (BdSlice rest = bd_slice_from_string (words); rest.len > 0;)
    if (word_matches (bd_tokens_take_until (&rest, '|'), text))
      return TRUE;

  return FALSE;
}

static BdRole
find_name_role (const Rule *rules, gsize n_rules, BdSlice name)
{
  for (gsize i = 0; i < n_rules; i++)
    if (bd_trace_words_match (rules[i].words, name))
      return rules[i].role;

  return BD_ROLE_OTHER;
}

static BdRole
find_category_role (BdSlice categories)
{
  for (gsize i = 0; i < G_N_ELEMENTS (category_rules); i++)
    for (BdSlice rest = categories; rest.len > 0;)
      {
        BdSlice category = bd_tokens_take_until (&rest, ',');

        bd_tokens_skip (&category, "disabled-by-default-");
        if (bd_trace_words_match (category_rules[i].words, category))
          return category_rules[i].role;
      }

  return BD_ROLE_OTHER;
}

static BdTraceLabel
make_label (BdBuilder *builder, BdSlice categories, BdSlice name)
{
  BdRole role = find_name_role (name_rules, G_N_ELEMENTS (name_rules), name);
  BdTraceLabel label = {
    .name = bd_builder_add_slice (builder, name),
    .categories = bd_builder_add_slice (builder, categories),
    .flags = role != BD_ROLE_OTHER ? BD_FUNCTION_RELEVANT_FOR_JS : 0,
    .is_user_timing = bd_slice_find (categories, "blink.user_timing") != NULL ||
                      bd_slice_find (categories, "node.perf.usertiming") != NULL,
    .frame = BD_NONE,
    .watcher = bd_trace_writers_find_watcher (categories, name),
  };

  if (categories.len == 0)
    return label;

  if (role == BD_ROLE_OTHER)
    role = find_name_role (internal_name_rules, G_N_ELEMENTS (internal_name_rules), name);
  if (role == BD_ROLE_OTHER)
    role = find_category_role (categories);

  label.role = role;
  label.category = bd_builder_add_category (builder, label.categories, role);
  return label;
}

BdTraceLabel *
bd_trace_reader_ensure_label (BdTraceReader *self, const BdTraceEvent *event)
{
  BdTextPair key = { bd_trace_event_get_text (event, BD_FIELD_CATEGORY),
                     bd_trace_event_get_text (event, BD_FIELD_NAME) };
  guint32 index = bd_text_pairs_find (&self->label_keys, &key);

  if (G_UNLIKELY (index == BD_NONE))
    {
      if (!bd_column_reserve (self->allocator, &self->labels, 1))
        return NULL;

      index = self->labels.len++;
      self->labels.items[index] = make_label (self->builder, key.first, key.second);
      bd_text_pairs_add (&self->label_keys, self->allocator, &key, index);
    }

  return &self->labels.items[index];
}
