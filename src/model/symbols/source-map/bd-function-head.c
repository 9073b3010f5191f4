#include "symbols/source-map/bd-function-head.h"

/* These bound the work on a text that is not what it seems. */
#define MAX_HEAD_TOKENS 12
#define MAX_TOKEN_UNITS 4000
#define MAX_CLASS_UNITS 100000

/* A word, a string in quotes, or any other single character. It is empty beyond the text. */
typedef struct
{
  const BdScriptText *text;
  guint32 start;
  guint32 end;
  gboolean is_after_break; /* a line ends between it and the token that it was found from */
} Token;

static gunichar2
peek (Token token)
{
  return token.start < token.end ? bd_script_text_get (token.text, token.start) : 0;
}

static gboolean
is_any (gunichar2 c, const char *characters)
{
  return c != 0 && c < 0x80 && strchr (characters, c) != NULL;
}

static gboolean
has_at (const BdScriptText *text, guint32 offset, const char *ascii)
{
  while (*ascii != '\0' && bd_script_text_get (text, offset++) == *ascii)
    ascii++;

  return *ascii == '\0';
}

/* @words are separated by spaces. */
static gboolean
is_one_of (Token token, const char *words)
{
  for (gsize len; *words != '\0'; words += len + (words[len] == ' '))
    {
      gsize n_equal = 0;

      len = strcspn (words, " ");
      while (n_equal < len &&
             bd_script_text_get (token.text, token.start + (guint32) n_equal) == words[n_equal])
        n_equal++;
      if (n_equal == len && len == token.end - token.start)
        return TRUE;
    }

  return FALSE;
}

static gboolean
is_word (Token token)
{
  return token.start < token.end && bd_script_text_is_word (token.text, token.start);
}

static gboolean
is_name (Token token)
{
  return is_word (token) || (is_any (peek (token), "\"'") && token.end - token.start > 2);
}

/* Returns the token at or after @offset, past white space and comments. */
static Token
read_forward (const BdScriptText *text, guint32 offset)
{
  guint32 limit = MIN (text->units.len, offset + MAX_TOKEN_UNITS);
  const char *comment_end = NULL;
  Token token = { text };

  for (; offset < limit; offset++)
    {
      token.is_after_break |= text->units.items[offset] == '\n';
      if (comment_end != NULL && has_at (text, offset, comment_end))
        offset += (guint32) strlen (g_steal_pointer (&comment_end)) - 1;
      else if (comment_end == NULL && (has_at (text, offset, "//") || has_at (text, offset, "/*")))
        comment_end = text->units.items[++offset] == '/' ? "\n" : "*/";
      else if (comment_end == NULL && !is_any (text->units.items[offset], " \t\r\n"))
        break;
    }

  if (offset >= limit)
    return (Token){ text, text->units.len, text->units.len };

  gunichar2 first = text->units.items[offset];

  token.start = offset;
  token.end = offset + 1;
  while (bd_script_text_is_word (text, offset) && token.end < limit &&
         bd_script_text_is_word (text, token.end))
    token.end++;
  for (gboolean is_open = is_any (first, "\"'`"); is_open && token.end < limit; token.end++)
    {
      is_open = text->units.items[token.end] != first;
      token.end += text->units.items[token.end] == '\\';
    }

  return token;
}

static Token
next (Token token)
{
  return read_forward (token.text, token.end);
}

/* A line comment cannot be told from its end, so what is on an earlier line may be a part of one.
 */
static Token
previous (Token token)
{
  const BdScriptText *text = token.text;
  guint32 limit = token.start - MIN (token.start, MAX_TOKEN_UNITS);
  guint32 end = token.start;
  gboolean is_in_comment = FALSE;

  token.is_after_break = FALSE;
  for (; end > limit; end--)
    {
      token.is_after_break |= bd_script_text_get (text, end - 1) == '\n';
      if (end >= limit + 2 && has_at (text, end - 2, is_in_comment ? "/*" : "*/"))
        {
          is_in_comment = !is_in_comment;
          end--;
        }
      else if (!is_in_comment && !is_any (bd_script_text_get (text, end - 1), " \t\r\n"))
        break;
    }

  if (end == limit)
    return (Token){ text, .is_after_break = TRUE };

  gunichar2 last = bd_script_text_get (text, end - 1);

  token.start = end - 1;
  token.end = end;
  while (bd_script_text_is_word (text, end - 1) && token.start > limit &&
         bd_script_text_is_word (text, token.start - 1))
    token.start--;
  for (gboolean is_open = is_any (last, "\"'"); is_open && token.start > limit;)
    is_open = bd_script_text_get (text, --token.start) != last;

  return token;
}

static gboolean
is_arrow (Token token)
{
  return peek (token) == '=' && has_at (token.text, token.start, "=>");
}

/* Returns the bracket that pairs with @token, or an empty token. @step is next() or previous(). */
static Token
find_partner (Token token, char partner, Token (*step) (Token))
{
  gunichar2 own = peek (token);
  guint32 origin = token.start;

  for (guint depth = 0; token.start < token.end &&
                        MAX (token.start, origin) - MIN (token.start, origin) < MAX_TOKEN_UNITS;
       token = step (token))
    {
      /* The `>` of an arrow is no bracket. */
      if (has_at (token.text, token.start - 1, "=>"))
        continue;

      depth += peek (token) == own;
      depth -= peek (token) == partner;
      if (depth == 0)
        return token;
    }

  return (Token){ token.text };
}

/* Returns the token before the @parameters, and before any `<T>` in front of them. */
static Token
read_before (Token parameters)
{
  Token token = previous (parameters);

  return peek (token) == '>' && !has_at (token.text, token.start - 1, "=>")
             ? previous (find_partner (token, '<', previous))
             : token;
}

static gboolean
leads_to_arrow (Token parameters)
{
  Token token = next (peek (parameters) == '(' ? find_partner (parameters, ')', next) : parameters);

  return is_arrow (token);
}

static gboolean
is_statement (Token word)
{
  return is_one_of (
      word,
      "if for while switch catch with return await yield typeof new case in of else void throw");
}

/* A call looks much like the head of a method, so what stands around it has to decide. */
static gboolean
opens_parameters (Token open)
{
  Token close = find_partner (open, ')', next);
  Token after = next (close);
  Token before = read_before (open);

  if (peek (close) != ')')
    return FALSE;
  if (is_arrow (after))
    return TRUE;
  if (!is_any (peek (after), "{:"))
    return FALSE;
  if (!is_name (before) && !is_any (peek (before), "]*"))
    return peek (after) == ':' && is_any (peek (before), "=:(,");

  Token lead = previous (before);

  if (is_one_of (before, "function async *") || is_one_of (lead, "function") ||
      peek (before) == ']')
    return TRUE;

  return !is_statement (before) && (lead.is_after_break || is_any (peek (lead), "{},;*") ||
                                    (is_word (lead) && !is_statement (lead)));
}

static gboolean
is_class (Token token)
{
  return is_one_of (token, "class") &&
         (is_one_of (next (token), "{ extends") ||
          (is_word (next (token)) && is_one_of (next (next (token)), "{ < extends implements")));
}

guint32
bd_function_head_find_parameters (const BdScriptText *text, guint32 offset)
{
  Token token = read_forward (text, offset);

  /* The middle of a word is the start of nothing. */
  if (bd_script_text_is_word (text, offset) && bd_script_text_is_word (text, offset - 1))
    return BD_NONE;
  if (is_class (token))
    return token.start;

  for (guint i = 0; i < MAX_HEAD_TOKENS; i++, token = next (token))
    {
      if (peek (token) == '(')
        return opens_parameters (token) ? token.start : BD_NONE;
      if (is_word (token) && is_arrow (next (token)))
        return token.start;

      if (is_any (peek (token), "<["))
        token = find_partner (token, peek (token) == '<' ? '>' : ']', next);
      else if (is_arrow (token) || is_statement (token) ||
               !(is_name (token) || is_any (peek (token), i > 0 ? "*=:." : "*")))
        return BD_NONE;
      if (token.start == token.end)
        return BD_NONE;
    }

  return BD_NONE;
}

guint32
bd_function_head_find_around (const BdScriptText *text, guint32 offset)
{
  Token token = read_forward (text, offset);

  if (is_word (token) && is_arrow (next (token)))
    return token.start;

  /* These lead up to the first name among the parameters, as `...rest` or `private cart` has them.
   */
  token = previous (token);
  for (guint i = 0; i < MAX_HEAD_TOKENS && is_one_of (token, ". private public protected readonly");
       i++)
    token = previous (token);

  return peek (token) == '(' && opens_parameters (token) ? token.start : BD_NONE;
}

static char *
dup_token (Token token)
{
  guint32 n_quotes = is_word (token) ? 0 : 1;

  return g_utf16_to_utf8 (token.text->units.items + token.start + n_quotes,
                          token.end - token.start - 2 * n_quotes, NULL, NULL, NULL);
}

/* In `const name: Type<T> = …`, the type stands where the name otherwise does. Returns the token
 * before the colon that @token follows on its line, or an empty one. */
static Token
find_typed_name (Token token)
{
  for (guint i = 0; i < MAX_HEAD_TOKENS && !is_one_of (token, "; ( [ { , const let var"); i++)
    {
      if (peek (token) == ':')
        return previous (token);
      if (peek (token) == '=' && !is_arrow (token))
        break;

      if (peek (token) == ')')
        token = find_partner (token, '(', previous);
      else if (peek (token) == ']')
        token = find_partner (token, '[', previous);
      else if (peek (token) == '>')
        token = has_at (token.text, token.start - 1, "=>") ? token
                                                           : find_partner (token, '<', previous);

      token = previous (token);
      if (token.is_after_break)
        break;
    }

  return (Token){ token.text };
}

/* Names what is assigned to: `total`, or `Cart.total` for `Cart.prototype.total`, as V8 does. */
static char *
dup_target (Token last)
{
  Token typed = find_typed_name (last);

  /* The colon of `case 1: total = …` or of `a ? b : total = …` brings no type. */
  if (is_word (typed) &&
      (previous (typed).is_after_break ||
       is_one_of (previous (typed),
                  "const let var static readonly private public protected ; { ( ,")))
    return is_one_of (typed, "default") ? NULL : dup_token (typed);
  if (!is_word (last))
    return NULL;

  char *name = dup_token (last);

  for (guint i = 0; name != NULL && i < MAX_HEAD_TOKENS && peek (previous (last)) == '.' &&
                    !previous (last).is_after_break;
       i++)
    {
      last = previous (previous (last));
      if (!is_word (last))
        break;

      g_autofree char *owner = is_one_of (last, "this prototype") ? NULL : dup_token (last);
      g_autofree char *member = name;

      name = owner != NULL ? g_strconcat (owner, ".", member, NULL) : g_strdup (member);
    }

  return name;
}

/* Names a function or a class that has no name of its own, and that @before precedes. */
static char *
dup_binding (Token before)
{
  Token target = previous (before);

  if (is_one_of (before, "default") && is_one_of (target, "export"))
    return dup_token (before);
  if (peek (before) == '=')
    return dup_target (target);

  /* The key of a property follows a brace or a comma, or a comment on the line before. */
  Token lead = previous (target);
  gboolean is_key = is_any (peek (lead), "{,") ||
                    (lead.is_after_break && peek (lead) != '?' && !before.is_after_break);

  return peek (before) == ':' && is_name (target) && is_key && !is_one_of (target, "default")
             ? dup_token (target)
             : NULL;
}

static guint32
measure_indent (const BdScriptText *text, guint32 offset)
{
  guint32 start = offset;
  guint32 indent = 0;

  while (start > 0 && offset - start < MAX_TOKEN_UNITS &&
         bd_script_text_get (text, start - 1) != '\n')
    start--;
  while (indent < MAX_TOKEN_UNITS && is_any (bd_script_text_get (text, start + indent), " \t"))
    indent++;

  return indent;
}

static char *
dup_class_name (Token keyword)
{
  return is_one_of (next (keyword), "{ extends") ? dup_binding (previous (keyword))
                                                 : dup_token (next (keyword));
}

/* The class is the nearest one above that is indented less, since any other lies in a method. */
static char *
dup_constructor_name (Token constructor)
{
  const BdScriptText *text = constructor.text;
  guint32 indent = measure_indent (text, constructor.start);
  gboolean is_same_line = TRUE;

  for (guint32 offset = constructor.start;
       offset-- > 0 && constructor.start - offset < MAX_CLASS_UNITS;)
    {
      is_same_line = is_same_line && text->units.items[offset] != '\n';
      if (!has_at (text, offset, "class") || bd_script_text_is_word (text, offset - 1) ||
          bd_script_text_is_word (text, offset + 5))
        continue;

      Token keyword = read_forward (text, offset);

      if (is_class (keyword) && (is_same_line || measure_indent (text, offset) < indent))
        return dup_class_name (keyword);
    }

  return NULL;
}

char *
bd_function_head_dup_name (const BdScriptText *text, guint32 parameters)
{
  Token first = read_forward (text, parameters);
  Token before = peek (first) == '(' ? read_before (first) : previous (first);

  if (is_class (first))
    return dup_class_name (first);
  if (!leads_to_arrow (first) && is_name (before) && !is_one_of (before, "function async"))
    {
      g_autofree char *name =
          is_one_of (before, "constructor") ? dup_constructor_name (before) : dup_token (before);
      Token lead = previous (before);

      if (name == NULL || lead.is_after_break || !is_one_of (lead, "get set"))
        return g_steal_pointer (&name);

      return g_strconcat (is_one_of (lead, "get") ? "get " : "set ", name, NULL);
    }

  for (guint i = 0; i < MAX_HEAD_TOKENS && is_one_of (before, "* function async"); i++)
    before = previous (before);

  return dup_binding (before);
}
