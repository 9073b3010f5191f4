#include "base/bd-tokens.h"
#include "formats/bd-head.h"
#include "formats/folded/bd-folded.h"
#include "symbols/names/bd-jit-name.h"
#include "symbols/names/bd-name-syntax.h"
#include "symbols/names/bd-symbol-name.h"

/* How many lines of a tool's messages a file may have for each stack. */
#define MAX_OTHERS_PER_STACK 4

/* Files that were joined repeat their names, but a log does little else. */
#define MAX_LINES_PER_NAME 3

/* This lies beyond the ports, codes and small counts in which messages end. */
#define MIN_SPAN_NS 1e5

/* The readings of a clock grow by less than this factor from one line to the next. */
#define MAX_CLOCK_STEP 1.01

/* Beyond its first zero, a flat profile has this many names for each further one. */
#define MIN_NAMES_PER_ZERO 10

/* Only their words tell `MaxAuthTries 6` and `port 22` from functions and their samples. */
static const char *const setting_words[] = {
  "interval", "limit", "max", "port", "retries", "timeout", NULL,
};

/* With one of these, as in `setTimeout`, the name is a function's after all. */
static const char *const accessor_words[] = { "clear", "get", "set", NULL };

/* A header with one of these is about stacks. A table would give such a number its own cell. */
static const char *const header_words[] = {
  "count", "frames", "samples", "stack", "stacks", "weight", NULL,
};

typedef struct
{
  guint n_stacks;  /* of several frames */
  guint n_spaced;  /* lines of several names, with a space after each semicolon */
  guint n_names;   /* lines of one frame that looks like a function or a thread */
  guint n_phrases; /* other lines that end in a number */
  guint n_others;

  guint n_named_leaves; /* of @n_stacks, those whose leaf looks like a function or a span */

  guint n_columns;    /* in a first line that could head a table, or 0 */
  guint n_table_rows; /* the stacks that have as many frames */

  guint n_settings; /* of @n_names, those that look like settings */
  guint n_zeros;    /* of @n_names, those that weigh nothing */
  guint n_repeats;  /* of @n_names, those that were seen before and weigh other than 1 */
  guint n_rises;    /* of @n_names, those that weigh a little more than the one before */
  double last_weight;
  GHashTable *hashes; /* of the names */
} Tally;

static gboolean
is_number (BdSlice word)
{
  return word.len > 0 && g_ascii_isdigit (word.data[0]) && !bd_slice_has_prefix (word, "0x");
}

/* Tells whether @text has one of @words, in any case. `max_size` and `MaxSize` are two words. */
static gboolean
has_word (BdSlice text, const char *const *words)
{
  for (gsize start = 0, end; start < text.len; start = end)
    {
      end = start + 1;
      if (!g_ascii_isalpha (text.data[start]))
        continue;

      while (end < text.len && g_ascii_isalpha (text.data[end]) &&
             !(g_ascii_islower (text.data[end - 1]) && g_ascii_isupper (text.data[end])))
        end++;

      for (const char *const *word = words; *word != NULL; word++)
        if (strlen (*word) == end - start &&
            g_ascii_strncasecmp (*word, text.data + start, end - start) == 0)
          return TRUE;
    }

  return FALSE;
}

/* The number after `close(3) =` or `x +=` is a value. Ruby's `name=` has no space before it. */
static gboolean
ends_in_assignment (BdSlice stack)
{
  if (!bd_name_drop_suffix (&stack, "="))
    return FALSE;

  while (stack.len > 0 && strchr ("+-*/%&|^<>!=:", stack.data[stack.len - 1]) != NULL)
    stack.len--;

  return bd_slice_has_suffix (stack, " ") && !bd_slice_has_suffix (stack, "operator ");
}

static BdSlice
get_leaf (BdSlice stack)
{
  for (const char *separator; (separator = bd_folded_line_find_separator (stack)) != NULL;)
    stack = bd_slice_between (separator + 1, bd_slice_end (stack));

  return bd_slice_trim (stack);
}

/* Outside its brackets, a name has a word or two. It has no columns, numbers or punctuation. */
static gboolean
is_like_name (BdSlice frame)
{
  BdSlice name, file;
  BdJitName parts;
  guint32 line;

  if (bd_folded_frame_split_source (frame, &name, &file, &line))
    frame = name;
  else if (bd_jit_name_split (frame, &parts))
    return TRUE;

  frame = bd_symbol_name_make_bare (frame);
  for (guint n_words = 0; frame.len > 0; n_words++)
    {
      BdSlice word = bd_name_take_until (&frame, ' ');

      if (n_words == 2 || word.len == 0 || is_number (word) || bd_name_has_char (word, '\t') ||
          bd_name_has_char (word, '"') || strchr ("=:,", word.data[0]) != NULL ||
          strchr (":,;", word.data[word.len - 1]) != NULL)
        return FALSE;
    }

  return TRUE;
}

/* A few writers put a space after each semicolon, as prose does. */
static gboolean
are_like_names (BdSlice stack)
{
  for (const char *separator; (separator = bd_folded_line_find_separator (stack)) != NULL;)
    {
      if (!is_like_name (bd_slice_trim (bd_slice_between (stack.data, separator))))
        return FALSE;
      stack = bd_slice_between (separator + 1, bd_slice_end (stack));
    }

  return is_like_name (bd_slice_trim (stack));
}

/* The spans of a trace may have whole phrases for names, but their weights are nanoseconds. */
static gboolean
is_like_span (BdSlice name, double weight)
{
  return weight >= MIN_SPAN_NS && !is_number (name) && !bd_slice_has_suffix (name, ":") &&
         !bd_name_has_char (name, ';') && !bd_name_has_char (name, '\t') &&
         bd_slice_find (name, "  ") == NULL;
}

static gboolean
is_like_setting (BdSlice name, double weight)
{
  return weight < MIN_SPAN_NS && has_word (name, setting_words) &&
         !has_word (name, accessor_words) && bd_slice_find (name, "::") == NULL &&
         !bd_folded_line_is_marked_frame (name);
}

static void
count_name (Tally *self, BdSlice name, double weight)
{
  g_autofree char *text = bd_slice_dup (name);
  gboolean is_new = g_hash_table_add (self->hashes, GUINT_TO_POINTER (g_str_hash (text)));

  self->n_names++;
  self->n_settings += is_like_setting (name, weight);
  self->n_zeros += weight == 0;
  self->n_repeats += !is_new && weight != 1;
  self->n_rises += weight > self->last_weight && weight < self->last_weight * MAX_CLOCK_STEP;
  self->last_weight = weight;
}

static guint
count_fields (BdSlice line)
{
  guint n_fields = 1;

  for (gsize i = 0; i < line.len; i++)
    n_fields += line.data[i] == ';';

  return n_fields;
}

static void
count_line (Tally *self, BdSlice line)
{
  double weight = 1, weight_before = 0;

  /* What a carriage return divides, such as a progress bar, is several lines and not one stack. */
  if (bd_folded_line_take_weight (&line, &weight) == BD_FOLDED_WEIGHT_NONE ||
      bd_folded_line_is_logged (line) || ends_in_assignment (line) || bd_name_has_char (line, '\r'))
    {
      if (self->n_others + self->n_stacks + self->n_spaced == 0 && bd_folded_line_has_call (line) &&
          !has_word (line, header_words))
        self->n_columns = count_fields (line);
      self->n_others++;
      return;
    }

  self->n_table_rows += self->n_columns > 0 && count_fields (line) == self->n_columns;

  bd_folded_line_take_weight (&line, &weight_before);
  if (bd_folded_line_has_call (line))
    {
      BdSlice leaf = get_leaf (line);

      self->n_stacks++;
      self->n_named_leaves += is_like_name (leaf) || is_like_span (leaf, weight);
    }
  else if (!are_like_names (line) && !is_like_span (line, weight))
    self->n_phrases++;
  else if (bd_folded_line_find_separator (line) != NULL)
    self->n_spaced++;
  else
    count_name (self, line, weight + weight_before);
}

/* `Done; took 3` is prose, unless other stacks or at least half of the lines bear it out. */
static void
settle_spaced_lines (Tally *self)
{
  if (self->n_stacks > 0 || self->n_spaced >= self->n_names + self->n_phrases + self->n_others)
    {
      self->n_stacks += self->n_spaced;
      self->n_named_leaves += self->n_spaced;
    }
  else
    self->n_others += self->n_spaced;
}

/* Lists of counters have many zeros, whereas a profiler lists little but what it has seen. */
static gboolean
is_like_counters (const Tally *self)
{
  return 2 * self->n_zeros >= self->n_names ||
         self->n_zeros > 1 + self->n_names / MIN_NAMES_PER_ZERO;
}

/* Without any caller, a profile is a list of names and numbers, as many other files are. */
static gboolean
is_flat_profile (const Tally *self)
{
  gboolean has_time_stamps = self->n_rises > 1 && self->n_rises == self->n_names - 1;
  gboolean has_settings = self->n_settings > 1 && 2 * self->n_settings > self->n_names;

  return !has_time_stamps && self->n_others == 0 && self->n_names > self->n_phrases &&
         !has_settings && !is_like_counters (self) &&
         self->n_names <= MAX_LINES_PER_NAME * (self->n_names - self->n_repeats);
}

static BdMatch
judge (const Tally *self)
{
  guint n_unread = self->n_others + self->n_phrases;

  if (self->n_stacks == 0)
    return is_flat_profile (self) ? BD_MATCH_DOUBTFUL : BD_MATCH_NO;

  /* Spreadsheets in many locales separate their cells with semicolons. */
  if (self->n_table_rows >= self->n_stacks)
    return BD_MATCH_NO;
  if (self->n_stacks > n_unread)
    return BD_MATCH_CERTAIN;

  /* Threads that were sampled without a stack give phrases, so those count for less. */
  guint n_messages = self->n_others + self->n_phrases / MAX_OTHERS_PER_STACK;

  if (n_messages < self->n_stacks)
    return BD_MATCH_POSSIBLE;

  /* Source code has semicolons too, so stacks that are outnumbered must end in names. */
  if (self->n_named_leaves > 0 &&
      n_messages <= MAX_OTHERS_PER_STACK * self->n_stacks + self->n_names - self->n_zeros)
    return BD_MATCH_POSSIBLE;

  return BD_MATCH_NO;
}

BdMatch
bd_folded_sniff (const BdHead *whole_head)
{
  BdHead head = bd_head_shorten (whole_head);
  g_autoptr (GHashTable) hashes = g_hash_table_new (NULL, NULL);
  g_auto (BdInput) input = { 0 };
  Tally tally = { .hashes = hashes };
  gboolean terminated;
  BdSlice line;

  if (bd_name_has_char (head.bytes, '\0'))
    return BD_MATCH_NO;

  bd_input_init_for_slice (&input, head.bytes);
  while (bd_input_read_line (&input, &line, &terminated) && (terminated || head.is_whole_file))
    {
      line = bd_slice_trim (line);
      if (!bd_folded_line_is_blank_or_comment (line))
        count_line (&tally, line);
    }

  settle_spaced_lines (&tally);
  return judge (&tally);
}
