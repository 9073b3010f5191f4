#include "config.h"

#include "formats/bd-head.h"

#include <glib/gi18n.h>

#include "base/bd-tokens.h"
#include "formats/pcap/bd-capture-reader.h"

/* How far into a text its telling words may be. */
#define TEXT_START_BYTES 4096

/* An event trace is a row of buffers, each with a header of this size before its events. */

static BdSlice
get_text_start (const BdHead *head)
{
  return bd_slice_trim ((BdSlice){ head->bytes.data, MIN (head->bytes.len, TEXT_START_BYTES) });
}

static gboolean
has_bytes_at (const BdHead *head, gsize offset, const char *bytes, gsize size)
{
  return head->bytes.len >= offset + size && memcmp (head->bytes.data + offset, bytes, size) == 0;
}

static gboolean
has_line (BdSlice text, const char *start)
{
  g_autofree char *after_newline = g_strconcat ("\n", start, NULL);

  return bd_slice_has_prefix (text, start) || bd_slice_find (text, after_newline) != NULL;
}

static gboolean
is_callgrind (const BdHead *head)
{
  BdSlice text = get_text_start (head);

  return bd_slice_has_prefix (text, "# callgrind format") ||
         (has_line (text, "events: ") && (has_line (text, "fl=") || has_line (text, "fn=")));
}

static gboolean
is_massif (const BdHead *head)
{
  BdSlice text = get_text_start (head);

  return has_line (text, "time_unit: ") && has_line (text, "mem_heap_B=");
}

/* A capture is a zip file. This is its Symbols.txt, of lines like `sym0 "app" "main" "app.c" 2`. */
static gboolean
is_very_sleepy (const BdHead *head)
{
  BdSlice text = get_text_start (head);
  guint64 number;

  return (bd_tokens_skip (&text, "sym") || bd_slice_has_prefix (text, "0x")) &&
         bd_tokens_take_hex (&text, &number) && bd_slice_has_prefix (text, "\"") &&
         bd_slice_find (bd_tokens_take_line (&text), "\" \"") != NULL;
}

/* A map whose keys are stacks: `@[`, a frame on each line, and `]: 12`. */
static gboolean
is_bpftrace (const BdHead *head)
{
  BdSlice text = get_text_start (head);

  return has_line (text, "@") &&
         (has_line (text, "]: ") || (has_line (text, ", ") && bd_slice_find (text, "]: ") != NULL));
}

static gboolean
is_capture (const BdHead *head)
{
  return bd_capture_sniff (head->bytes);
}

static gboolean
is_html (const BdHead *head)
{
  g_autofree char *text = bd_slice_dup (get_text_start (head));

  return text[0] == '<' &&
         (strcasestr (text, "<!doctype html") != NULL || strcasestr (text, "<html") != NULL);
}

static gboolean
is_svg (const BdHead *head)
{
  BdSlice text = get_text_start (head);

  return bd_slice_has_prefix (text, "<") && bd_slice_find (text, "<svg") != NULL;
}

/* A format is known by any one of its signs. */
typedef struct
{
  const char *message; /* it follows the file's name and a colon */
  gboolean (*matches) (const BdHead *head);
  BdSlice magic[2]; /* the first bytes of the file */
  const char *first_words[4];
  const char *line; /* the start of any early line */
} Format;

static const Format formats[] = {
  { N_ ("this is a packet capture, not a profile. Join it to a browser's recording of the same "
        "time: drop it on that recording's window, or name it after “--join”"),
    is_capture },
  { N_ ("this is a Sysprof capture (.syscap), which Backdraft does not read. Record "
        "with “perf record -g” or “samply record” instead"),
    .magic = { BD_SLICE_LITERAL ("\x5e\x97\xca\xfd") } },
  { N_ ("this is callgrind data, which holds no whole stacks, so Backdraft does not read it. Open "
        "it in KCachegrind, or record with “perf record -g” or “samply record” instead"),
    is_callgrind },
  { N_ ("this is Massif's output, which Backdraft does not read. Record with “valgrind "
        "--tool=dhat” or heaptrack instead"),
    is_massif },
  /* Activity Monitor puts a line of its own above what `sample` writes. */
  { N_ ("this is the output of macOS's sample, which Backdraft does not read. Convert it with "
        "“inferno-collapse-sample FILE > stacks.txt”, or record with “samply record”"),
    .line = "Analysis of sampling " },
  { N_ ("this is part of a Very Sleepy capture, which Backdraft does not read. Record with "
        "“samply record” instead"),
    is_very_sleepy },
  { N_ ("this is a summary from “perf report”, not a recording. Open the perf.data file, or "
        "the text of “perf script”"),
    .line = "# Event count (approx.): " },
  { N_ ("this is gprof's data, which holds no whole stacks, so Backdraft does not read it. "
        "Record with “perf record -g” or “samply record” instead"),
    .magic = { BD_SLICE_LITERAL ("gmon\1\0\0\0") }, .first_words = { "Flat profile:" } },
  { N_ ("this is a map of stacks from bpftrace, which Backdraft does not read. Convert it with "
        "FlameGraph's “stackcollapse-bpftrace.pl FILE > stacks.txt”"),
    is_bpftrace },
  { N_ ("this is a log of V8's “--prof”, which Backdraft does not read. Record with "
        "“node --cpu-prof” instead"),
    .magic = { BD_SLICE_LITERAL ("v8-version,") } },
  /* gperftools' CPU profile starts with the words 0, 3 and 0. */
  { N_ ("this is one of pprof's older formats, which Backdraft does not read. "
        "Convert it with “pprof -proto -output profile.pb.gz PROGRAM FILE”"),
    .magic = { BD_SLICE_LITERAL ("\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0") },
    .first_words = { "heap profile:", "goroutine profile:", "--- contention:", "--- mutex:" } },
  { N_ ("this is a program, library or core dump (ELF), not a profile. To profile a "
        "program, run “perf record -g PROGRAM” or “samply record PROGRAM”"),
    .magic = { BD_SLICE_LITERAL ("\177ELF") } },
  { N_ ("this is an HTML page, not a profile. If it came from a link, download the raw "
        "file; if a profiler wrote it, ask that for speedscope or folded stacks instead"),
    is_html },
  { N_ ("this is an SVG picture, not a profile. If it is a flame graph, open the folded "
        "stacks or the recording that it was drawn from"),
    is_svg },
  { N_ ("this is compressed with LZ4, which Backdraft does not read. Unpack it "
        "with “lz4 -dc FILE > profile”"),
    .magic = { BD_SLICE_LITERAL ("\x04\x22\x4d\x18"), BD_SLICE_LITERAL ("\x02\x21\x4c\x18") } },
};

static gboolean
has_sign (const BdHead *head, const Format *format)
{
  BdSlice text = get_text_start (head);

  for (gsize i = 0; i < G_N_ELEMENTS (format->magic) && format->magic[i].len > 0; i++)
    if (has_bytes_at (head, 0, format->magic[i].data, format->magic[i].len))
      return TRUE;

  for (gsize i = 0; i < G_N_ELEMENTS (format->first_words) && format->first_words[i] != NULL; i++)
    if (bd_slice_has_prefix (text, format->first_words[i]))
      return TRUE;

  return (format->line != NULL && has_line (text, format->line)) ||
         (format->matches != NULL && format->matches (head));
}

const char *
bd_foreign_formats_explain (const BdHead *head)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (has_sign (head, &formats[i]))
      return _ (formats[i].message);

  return NULL;
}
