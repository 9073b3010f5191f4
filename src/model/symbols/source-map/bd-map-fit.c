#include "symbols/source-map/bd-map-fit.h"

#include "symbols/source-map/bd-function-head.h"

/* A script with more segments than this to a line was minified, and has no spaces to spare. */
#define COMPACT_SEGMENTS_PER_LINE 40

/* A map is of another build if this many functions do not fit it, among so many neighbours. An edit
 * moves only the code that follows it, so the share among all functions can be small.
 */
#define MIN_WRONG 3
#define NEIGHBORS 6

/* A right map has hardly any misfit, so a small script is told by this share. */
#define MAX_WRONG_SHARE 0.1

/* As much as three sure fits give. */
#define EVIDENCE_TO_TRUST_AGAIN 7

/* The same if this share of its identifiers, and MIN_WRONG of them, start within a word of the
 * script. */
#define MIN_SPLIT_WORD_SHARE 0.002

#define MINIFIED_LEN 2
#define CONSTRUCTOR_LEN ((guint32) strlen ("constructor"))

/* What may stand between a function's name and its parameters. The first ones are for any script.
 */
static const char *const gaps[] = {
  "",
  "=",
  ":",
  "=function",
  ":function",
  "=function*",
  "=async",
  "=async function",
  " ",
  " = ",
  ": ",
  " = function",
  " = function ",
  ": function",
  ": function ",
  " = async ",
  " = function* ",
};

#define N_COMPACT_GAPS 8

typedef struct
{
  const BdSourceMap *map;
  BdAllocator *allocator;
  BdScriptText *texts; /* of each source, once it is needed */
  gsize n_gaps;
} Judge;

/* Returns the mapped segment that starts exactly @distance columns before @position, or NULL. */
static const BdMapSegment *
find_before (const Judge *self, BdTextPosition position, gint64 distance)
{
  BdTextPosition start = { position.line, (guint32) (position.column - distance) };
  const BdMapSegment *segment =
      distance <= position.column ? bd_source_map_find (self->map, start) : NULL;

  return segment != NULL && segment->generated.column == start.column && segment->source != BD_NONE
             ? segment
             : NULL;
}

/* The same for a token of @len columns, within which no other segment may start. */
static const BdMapSegment *
find_token (const Judge *self, BdTextPosition position, guint32 distance, guint32 len)
{
  const BdMapSegment *segment = find_before (self, position, distance);

  position.column += len - distance - 1;
  return segment != NULL && bd_source_map_find (self->map, position) == segment ? segment : NULL;
}

/* Returns NULL if the map does not hold the text. */
static const BdScriptText *
get_text (const Judge *self, guint32 source)
{
  BdSlice content = bd_source_map_get_string (self->map, self->map->sources.items[source].content);

  if (content.len > 0 && self->texts[source].line_starts.len == 0)
    bd_script_text_init (&self->texts[source], self->allocator, content);

  return content.len > 0 ? &self->texts[source] : NULL;
}

/* Engines put a name's owners before it: `t.render` and `get size` in V8, `Us/next` in Firefox. */
static const char *
find_identifier (const char *name)
{
  const char *start = name + strlen (name);

  while (start > name && strchr ("./ <", start[-1]) == NULL)
    start--;

  return start;
}

/* Tells whether the segments from @first up to @position could be those of @text. None may start
 * within a word, and each `function` and `class` has one.
 */
static gboolean
could_be (const Judge *self, const BdMapSegment *first, BdTextPosition position, const char *text)
{
  const BdMapSegment *last = bd_source_map_find (self->map, position);
  guint32 start = position.column - (guint32) strlen (text);
  const char *keyword =
      strstr (text, "function") != NULL ? strstr (text, "function") : strstr (text, "class");

  for (const BdMapSegment *segment = first;
       segment <= last && segment->generated.column < position.column; segment++)
    if (segment - first > (gssize) (2 * strlen (text) + 2) ||
        (segment->generated.column > start &&
         g_ascii_isalpha (text[segment->generated.column - start]) &&
         g_ascii_isalpha (text[segment->generated.column - start - 1])))
      return FALSE;

  return keyword == NULL || find_before (self, position, (gint64) strlen (keyword)) != NULL;
}

/* Returns the segment of a name of @len columns that @gap parts from @position, or NULL. */
static const BdMapSegment *
find_name_before (const Judge *self, BdTextPosition position, guint32 len, const char *gap)
{
  const BdMapSegment *name = find_token (self, position, len + (guint32) strlen (gap), len);

  return name != NULL && could_be (self, name, position, gap) ? name : NULL;
}

/* Returns how many columns lay between the identifier of @name and @next in the original, or -1. */
static gint64
measure_original_gap (const Judge *self, const BdMapSegment *name, const BdMapSegment *next)
{
  if (name->source != next->source || name->original.line != next->original.line)
    return -1;

  gsize len = name->name != BD_NONE ? bd_source_map_get_string (self->map, name->name).len : 0;

  return (gint64) next->original.column - name->original.column - (gint64) len;
}

/* In `a=b?function(`, the function is named after `a`, and `b` stands where its name otherwise
 * does. */
static gboolean
may_be_condition (const Judge *self, const BdMapSegment *name, guint32 len, BdTextPosition position)
{
  const BdMapSegment *target = find_name_before (self, name->generated, len, "=");
  const BdMapSegment *keyword = find_before (self, position, strlen ("function"));

  return name->name != BD_NONE &&
         ((target != NULL && target->name != BD_NONE &&
           measure_original_gap (self, target, name) >= (gint64) strlen (" = ")) ||
          (keyword != NULL && keyword > name &&
           measure_original_gap (self, name, keyword) > (gint64) strlen (" = ")));
}

/* A minifier renames no methods but private ones, so any other new name right before the parameters
 * follows a `function`, which leaves no room for other segments.
 */
static gboolean
lacks_keyword (const Judge *self, const BdMapSegment *name, guint32 len)
{
  BdSlice original =
      name->name != BD_NONE ? bd_source_map_get_string (self->map, name->name) : BD_SLICE_EMPTY;

  return len <= MINIFIED_LEN && original.len > len && original.data[0] != '#' &&
         name > self->map->segments.items && name[-1].generated.line == name->generated.line &&
         name->generated.column - name[-1].generated.column < strlen ("function") &&
         find_token (self, name->generated, strlen ("function "), strlen ("function")) == NULL;
}

/* Returns the segment of the identifier that gave the function at @position its name, or NULL. */
static const BdMapSegment *
find_name (const Judge *self, BdTextPosition position, guint32 len)
{
  for (gsize i = 0; len > 0 && i < self->n_gaps; i++)
    {
      const BdMapSegment *name = find_name_before (self, position, len, gaps[i]);

      if (name != NULL && !(*gaps[i] == '\0' ? lacks_keyword (self, name, len)
                                             : may_be_condition (self, name, len, position)))
        return name;
    }

  return NULL;
}

/* A constructor has the name of its class, which is in reach if it is the class's first member. */
static const BdMapSegment *
find_class_name (const Judge *self, const BdMapSegment *constructor, guint32 len)
{
  const BdMapSegment *name = find_name_before (self, constructor->generated, len, "{");
  guint32 index = (guint32) (constructor - self->map->segments.items);

  /* Before the brace of `class a extends b{` stand one or two segments of the other class. */
  for (guint32 back = 1; back <= MIN (index, 3); back++)
    {
      const BdMapSegment *base = constructor - back;
      const BdMapSegment *derived = base->generated.line == constructor->generated.line
                                        ? find_name_before (self, base->generated, len, " extends ")
                                        : NULL;

      name = derived != NULL && measure_original_gap (self, derived, base) == strlen (" extends ")
                 ? derived
                 : name;
    }

  const BdMapSegment *keyword =
      name != NULL ? find_token (self, name->generated, strlen ("class "), strlen ("class")) : NULL;

  if (keyword != NULL && measure_original_gap (self, keyword, name) == strlen ("class "))
    return name;

  return find_name_before (self, constructor->generated, len, "=class{");
}

/* Tells whether @segment leads to the head of a function, and if so fills in @origin. */
static gboolean
try_head (const Judge *self,
          const BdMapSegment *segment,
          guint32 (*find) (const BdScriptText *, guint32),
          BdFunctionOrigin *origin)
{
  const BdScriptText *text = segment != NULL ? get_text (self, segment->source) : NULL;
  guint32 offset = text != NULL ? bd_script_text_find (text, segment->original) : BD_NONE;
  guint32 parameters = offset != BD_NONE ? find (text, offset) : BD_NONE;

  if (parameters == BD_NONE)
    return FALSE;

  *origin = (BdFunctionOrigin){ BD_FIT_SURE, segment->source,
                                bd_script_text_get_position (text, parameters),
                                bd_function_head_dup_name (text, parameters) };
  return TRUE;
}

/* The name in `static parse(` may have no segment of its own. A class without a constructor stands
 * at its keyword. */
static gboolean
has_room_for_name (const Judge *self, BdTextPosition position, guint32 len)
{
  const BdMapSegment *before =
      bd_source_map_find (self->map, (BdTextPosition){ position.line, position.column - 1 });

  return (len > MINIFIED_LEN && position.column >= len && before != NULL &&
          before->generated.column <= position.column - len) ||
         find_token (self, position, 0, strlen ("class")) != NULL;
}

/* A name that no minifier made is the @original one, but for what a bundler adds to keep it unique.
 * Minifiers leave properties alone, and obfuscators give names such as `_0x3f2a`. */
static gboolean
contradicts (const char *recorded, const char *original)
{
  const char *identifier = find_identifier (recorded);

  return strlen (identifier) > MINIFIED_LEN + (identifier == recorded) &&
         strstr (identifier, "0x") == NULL && strstr (identifier, original) == NULL &&
         strstr (original, identifier) == NULL;
}

/* The segments that stand where the tokens of a function's head would. Each may be NULL. */
typedef struct
{
  const BdMapSegment *name;
  const BdMapSegment *keyword;
  const BdMapSegment *own; /* at the function's position */
  const BdMapSegment *parameter;
  gboolean are_enough; /* for such a function to stand there */
} Tokens;

static Tokens
find_tokens (const Judge *self, const BdGeneratedFunction *function)
{
  static const char *const keywords[] = { "function", "function ", "constructor", "async function",
                                          "async" };
  BdTextPosition position = function->position;
  guint32 len = (guint32) g_utf8_strlen (find_identifier (function->name), -1);
  Tokens tokens = { find_name (self, position, len), NULL, find_before (self, position, 0),
                    find_before (self, position, -1) };

  for (gsize i = 0; tokens.keyword == NULL && i < G_N_ELEMENTS (keywords); i++)
    tokens.keyword =
        find_token (self, position, (guint32) strlen (keywords[i]),
                    (guint32) strlen (keywords[i]) - g_str_has_suffix (keywords[i], " "));

  if (tokens.name == NULL && len > 0 && tokens.keyword != NULL &&
      position.column - tokens.keyword->generated.column == CONSTRUCTOR_LEN)
    tokens.name = find_class_name (self, tokens.keyword, len);

  tokens.are_enough = tokens.name != NULL || tokens.keyword != NULL ||
                      (len > 0 ? has_room_for_name (self, position, len)
                               : tokens.own != NULL || tokens.parameter != NULL);
  return tokens;
}

/* Returns FALSE if none of the @tokens leads to the head of a function in the original text. */
static gboolean
find_in_text (const Judge *self,
              const BdGeneratedFunction *function,
              const Tokens *tokens,
              BdFunctionOrigin *origin)
{
  if (!try_head (self, tokens->own, bd_function_head_find_parameters, origin) &&
      !try_head (self, tokens->own, bd_function_head_find_around, origin) &&
      !try_head (self, tokens->parameter, bd_function_head_find_around, origin) &&
      !try_head (self, tokens->keyword, bd_function_head_find_parameters, origin) &&
      !try_head (self, tokens->name, bd_function_head_find_parameters, origin))
    return FALSE;

  /* A minifier may put a function in the place of the one property that refers to it, and it then
   * has that property's name. */
  gboolean may_have_moved = tokens->name != NULL || tokens->keyword != NULL;

  if (origin->name != NULL &&
      (!tokens->are_enough || (!may_have_moved && contradicts (function->name, origin->name))))
    origin->fit = BD_FIT_WRONG;
  return TRUE;
}

static BdFunctionOrigin
find_origin (const Judge *self, const BdGeneratedFunction *function)
{
  Tokens tokens = find_tokens (self, function);
  const BdMapSegment *around = bd_source_map_find (self->map, function->position);
  const BdMapSegment *place = tokens.keyword != NULL ? tokens.keyword
                              : tokens.name != NULL  ? tokens.name
                                                     : around;
  const char *name = tokens.name != NULL && tokens.name->name != BD_NONE
                         ? bd_source_map_get_string (self->map, tokens.name->name).data
                         : NULL;
  BdFunctionOrigin origin = { BD_FIT_UNMAPPED };

  if (find_in_text (self, function, &tokens, &origin) || around == NULL ||
      around->source == BD_NONE)
    return origin;
  if (name != NULL && contradicts (function->name, name))
    return (BdFunctionOrigin){ BD_FIT_WRONG };

  /* Some maps have only lines, and no tokens. */
  if (!tokens.are_enough &&
      bd_source_map_find_whole_line (self->map, function->position.line) == NULL)
    return (BdFunctionOrigin){ *find_identifier (function->name) != '\0' ? BD_FIT_WRONG
                                                                         : BD_FIT_UNMAPPED };

  /* Where the text has no function, a compiler made this one, as it does of a template. */
  if (tokens.name == NULL || get_text (self, tokens.name->source) != NULL)
    return (BdFunctionOrigin){ BD_FIT_OPEN, place->source, place->original };

  return (BdFunctionOrigin){ BD_FIT_LIKELY, place->source, place->original, g_strdup (name) };
}

/* The code of a script's top level stands at its very start, and belongs to all its sources. */
static BdFunctionOrigin
find_top_level (const BdSourceMap *map)
{
  return (BdFunctionOrigin){ map->sources.len == 1 ? BD_FIT_OPEN : BD_FIT_UNMAPPED };
}

static gboolean
splits_words (const BdSourceMap *map, BdSlice script, BdAllocator *allocator)
{
  g_auto (BdScriptText) text = { 0 };
  guint32 n_named = 0;
  guint32 n_wrong = 0;

  bd_script_text_init (&text, allocator, script);
  for (const BdMapSegment *segment = map->segments.items;
       segment < map->segments.items + map->segments.len; segment++)
    if (segment->name != BD_NONE)
      {
        guint32 offset = bd_script_text_find (&text, segment->generated);

        n_named++;
        n_wrong += offset == BD_NONE || (bd_script_text_is_word (&text, offset) &&
                                         bd_script_text_is_word (&text, offset - 1) &&
                                         bd_script_text_get (&text, offset) != '#');
      }

  return n_wrong >= MIN_WRONG && n_wrong > n_named * MIN_SPLIT_WORD_SHARE;
}

static guint32
get_evidence (const BdFunctionOrigin *origin)
{
  return origin->fit == BD_FIT_SURE ? 3 : origin->fit == BD_FIT_LIKELY;
}

static void
weigh (BdMapFit *self)
{
  guint neighbors =
      0; /* a bit for each of the latest functions that tell anything, set if it is wrong */
  guint32 n_right = 0;

  for (const BdFunctionOrigin *origin = self->origins.items;
       origin < self->origins.items + self->origins.len; origin++)
    {
      if (origin->fit == BD_FIT_UNMAPPED || origin->fit == BD_FIT_OPEN)
        continue;

      self->n_wrong += origin->fit == BD_FIT_WRONG;
      self->evidence += get_evidence (origin);
      n_right += origin->fit != BD_FIT_WRONG;
      neighbors = (neighbors << 1 | (origin->fit == BD_FIT_WRONG)) % (1 << NEIGHBORS);
      self->is_other_build |= __builtin_popcount (neighbors) >= MIN_WRONG;
    }

  self->is_other_build |= self->n_wrong > (n_right + self->n_wrong) * MAX_WRONG_SHARE;
}

/* The code after a function that does not fit may have moved too, and may fit only by chance. It is
 * left alone unless a run of good fits shows that the map holds again. */
static void
withhold_doubtful (BdMapFit *self)
{
  BdFunctionOrigin *origins = self->origins.items;

  for (guint32 first = 0, end; first < self->origins.len; first = end)
    {
      guint32 evidence = 0;

      for (end = first + 1; end < self->origins.len && origins[end].fit != BD_FIT_WRONG; end++)
        evidence += get_evidence (&origins[end]);
      for (guint32 i = first + 1;
           origins[first].fit == BD_FIT_WRONG && evidence < EVIDENCE_TO_TRUST_AGAIN && i < end; i++)
        origins[i].fit = BD_FIT_UNMAPPED;
    }
}

BdMapFit *
bd_map_fit_new (const BdSourceMap *map,
                const BdGeneratedFunction *functions,
                guint32 n_functions,
                BdSlice script,
                BdAllocator *allocator)
{
  BdMapFit *self = g_new0 (BdMapFit, 1);
  guint32 n_lines =
      map->segments.len > 0 ? map->segments.items[map->segments.len - 1].generated.line : 0;
  g_autofree BdScriptText *texts = bd_allocator_new0 (allocator, BdScriptText, map->sources.len);
  Judge judge = { map, allocator, texts,
                  map->segments.len / COMPACT_SEGMENTS_PER_LINE > n_lines ? N_COMPACT_GAPS
                                                                          : G_N_ELEMENTS (gaps) };

  self->map = map;
  for (const BdGeneratedFunction *function = functions;
       !bd_allocator_failed (allocator) && function < functions + n_functions; function++)
    {
      gboolean is_top_level =
          function->position.line == 0 && function->position.column == 0 && *function->name == '\0';

      bd_column_append (allocator, &self->origins,
                        is_top_level ? find_top_level (map) : find_origin (&judge, function));
    }
  for (guint32 i = 0; texts != NULL && i < map->sources.len; i++)
    bd_script_text_clear (&texts[i]);

  weigh (self);
  withhold_doubtful (self);
  self->is_other_build =
      self->is_other_build || (script.len > 0 && splits_words (map, script, allocator));
  return self;
}

void
bd_map_fit_free (BdMapFit *self)
{
  for (guint32 i = 0; i < self->origins.len; i++)
    g_free (self->origins.items[i].name);

  bd_column_clear (&self->origins);
  g_free (self);
}

static BdSlice
get_path (const BdMapFit *self, guint32 source)
{
  return bd_source_map_get_string (self->map, self->map->sources.items[source].path);
}

gboolean
bd_map_fit_agrees (const BdMapFit *self, const BdMapFit *other)
{
  for (guint32 i = 0; i < MIN (self->origins.len, other->origins.len); i++)
    {
      const BdFunctionOrigin *a = &self->origins.items[i];
      const BdFunctionOrigin *b = &other->origins.items[i];

      if (a->fit >= BD_FIT_OPEN && b->fit >= BD_FIT_OPEN &&
          (g_strcmp0 (a->name, b->name) != 0 || a->position.line != b->position.line ||
           !bd_slice_equal (get_path (self, a->source), get_path (other, b->source))))
        return FALSE;
    }

  return TRUE;
}

guint32
bd_map_fit_find_line (const BdMapFit *self,
                      const BdFunctionOrigin *origin,
                      guint32 line,
                      guint32 column)
{
  const BdMapSegment *segment =
      column > 0 ? bd_source_map_find (self->map, (BdTextPosition){ line - 1, column - 1 })
                 : bd_source_map_find_whole_line (self->map, line - 1);

  return segment != NULL && segment->source != BD_NONE &&
                 bd_slice_equal (get_path (self, segment->source), get_path (self, origin->source))
             ? segment->original.line + 1
             : 0;
}
