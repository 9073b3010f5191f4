#include "config.h"

#include "edit/bd-label-template.h"

#include <glib/gi18n.h>

typedef enum
{
  PIECE_TEXT,
  PIECE_VARIABLE,
  PIECE_PASCAL,
  PIECE_SNAKE,
} PieceKind;

typedef struct
{
  PieceKind kind;
  char *text;  /* or the variable's name */
  int capture; /* the group of the regular expression that holds the variable */
} Piece;

struct BdLabelTemplate
{
  GArray *prefix; /* of Piece; the first is text, which may be empty */
  GArray *name;
  GRegex *regex;
};

/* The words that Blink's class names do not spell with just a capital first letter. */
static const char *const blink_spellings[] = {
  "2D",     "API",    "ASCII",     "AX",        "CSS",   "CSSOM", "CType",  "DList",
  "DNS",    "DOM",    "ETC1",      "EXT",       "FE",    "HTML",  "IFrame", "JS",
  "MathML", "MPath",  "OList",     "PlugIn",    "RTC",   "S3TC",  "SPv2",   "SQLite",
  "sRGB",   "SVG",    "TSpan",     "UList",     "URLs",  "UTF16", "UTF8",   "WebGL",
  "WebGL2", "WebGPU", "WebCodecs", "WebSocket", "XPath", "XR",    "XSS",
};

static void
clear_piece (gpointer data)
{
  g_free (((Piece *) data)->text);
}

static gboolean
split (const char *template, GArray *pieces, BdTomlPlace place, GError **error)
{
  g_auto (GStrv) parts = g_regex_split_simple ("\\{(\\w+(?::\\w+)?)\\}", template, 0, 0);

  /* Text and variables take turns. */
  for (guint i = 0; parts[i] != NULL; i++)
    {
      char *colon = i % 2 == 1 ? strchr (parts[i], ':') : NULL;
      Piece piece = { i % 2 == 1 ? PIECE_VARIABLE : PIECE_TEXT, .capture = (int) (i + 1) / 2 };

      if (g_strcmp0 (colon, ":pascal") == 0)
        piece.kind = PIECE_PASCAL;
      else if (g_strcmp0 (colon, ":blink_snake") == 0)
        piece.kind = PIECE_SNAKE;
      else if (colon != NULL)
        return bd_toml_refuse (place, error,
                               _ ("the modifier of {%s} is neither “pascal” nor “blink_snake”"),
                               parts[i]);

      piece.text =
          colon != NULL ? g_strndup (parts[i], (gsize) (colon - parts[i])) : g_strdup (parts[i]);
      g_array_append_val (pieces, piece);
    }

  return TRUE;
}

/* Gives a variable of the name the kind and the group that it has in the prefix. */
static gboolean
bind (const BdLabelTemplate *self, Piece *use, BdTomlPlace place, GError **error)
{
  if (use->kind != PIECE_VARIABLE)
    return bd_toml_refuse (place, error, _ ("{%s} cannot have a modifier in nameTemplate"),
                           use->text);

  for (guint i = self->prefix->len; i-- > 0;)
    {
      const Piece *piece = &g_array_index (self->prefix, Piece, i);

      if (piece->kind != PIECE_TEXT && g_str_equal (piece->text, use->text))
        {
          use->kind = piece->kind;
          use->capture = piece->capture;
          return TRUE;
        }
    }

  return bd_toml_refuse (place, error, _ ("this template lacks {%s}, which nameTemplate uses"),
                         use->text);
}

static GRegex *
compile (const GArray *pieces, GError **error)
{
  g_autoptr (GString) pattern = g_string_new (NULL);

  for (guint i = 0; i < pieces->len; i++)
    {
      const Piece *piece = &g_array_index (pieces, Piece, i);
      g_autofree char *escaped = g_regex_escape_string (piece->text, -1);

      if (piece->kind == PIECE_TEXT)
        g_string_append (pattern, escaped);
      else if (piece->kind == PIECE_SNAKE)
        g_string_append (pattern, "([a-z][a-z0-9]*(?:_[a-z0-9]+)*)");
      else if (piece->kind == PIECE_PASCAL || g_ascii_isupper (piece->text[0]))
        g_string_append (pattern, "([A-Z][A-Za-z0-9]*)");
      else
        g_string_append (pattern, "([a-z][A-Za-z0-9]*)");
    }

  return g_regex_new (pattern->str, G_REGEX_ANCHORED, 0, error);
}

BdLabelTemplate *
bd_label_template_new (const char *prefix, const char *name, BdTomlPlace place, GError **error)
{
  g_autoptr (BdLabelTemplate) self = g_new0 (BdLabelTemplate, 1);

  self->prefix = g_array_new (FALSE, FALSE, sizeof (Piece));
  self->name = g_array_new (FALSE, FALSE, sizeof (Piece));
  g_array_set_clear_func (self->prefix, clear_piece);
  g_array_set_clear_func (self->name, clear_piece);
  if (!split (prefix, self->prefix, place, error) || !split (name, self->name, place, error))
    return NULL;

  for (guint i = 1; i < self->name->len; i += 2)
    if (!bind (self, &g_array_index (self->name, Piece, i), place, error))
      return NULL;

  self->regex = compile (self->prefix, error);
  return self->regex != NULL ? g_steal_pointer (&self) : NULL;
}

void
bd_label_template_free (BdLabelTemplate *self)
{
  g_array_unref (self->prefix);
  g_array_unref (self->name);
  g_clear_pointer (&self->regex, g_regex_unref);
  g_free (self);
}

static void
append_snake_word (GString *label, char *word)
{
  for (gsize i = 0; i < G_N_ELEMENTS (blink_spellings); i++)
    if (g_ascii_strcasecmp (word, blink_spellings[i]) == 0)
      {
        g_string_append (label, blink_spellings[i]);
        return;
      }

  word[0] = g_ascii_toupper (word[0]);
  g_string_append (label, word);
}

static void
append_piece (GString *label, const Piece *piece, const GMatchInfo *match)
{
  g_autofree char *value = piece->kind == PIECE_TEXT ? g_strdup (piece->text)
                                                     : g_match_info_fetch (match, piece->capture);

  if (piece->kind == PIECE_SNAKE)
    {
      g_auto (GStrv) words = g_strsplit (value, "_", -1);

      for (GStrv word = words; *word != NULL; word++)
        append_snake_word (label, *word);
      return;
    }

  if (piece->kind == PIECE_PASCAL)
    value[0] = g_ascii_tolower (value[0]);
  g_string_append (label, value);
}

char *
bd_label_template_match (const BdLabelTemplate *self, const char *subject, gsize *n_matched)
{
  g_autoptr (GMatchInfo) match = NULL;
  int end = 0;

  /* Nearly all functions fail the first test, which is far cheaper. */
  if (self->prefix->len == 0 ||
      !g_str_has_prefix (subject, g_array_index (self->prefix, Piece, 0).text) ||
      !g_regex_match (self->regex, subject, 0, &match))
    return NULL;

  GString *label = g_string_new (NULL);

  for (guint i = 0; i < self->name->len; i++)
    append_piece (label, &g_array_index (self->name, Piece, i), match);
  g_match_info_fetch_pos (match, 0, NULL, &end);
  *n_matched = (gsize) end;

  return g_string_free (label, FALSE);
}
