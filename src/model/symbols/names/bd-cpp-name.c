#include "symbols/names/bd-cpp-name.h"

#include "base/bd-tokens.h"
#include "symbols/names/bd-name-syntax.h"

/* How well a piece of text fits C++. */
typedef enum
{
  FIT_NONE,
  FIT_PLAIN, /* a bare word, which would fit any language */
  FIT_SURE,
} Fit;

static const char *const type_keywords[] = {
  "auto",     "bool",     "char",     "char16_t", "char32_t", "char8_t",  "class",      "const",
  "double",   "decltype", "enum",     "float",    "int",      "long",     "noexcept",   "short",
  "restrict", "signed",   "static",   "struct",   "union",    "unsigned", "void",       "virtual",
  "volatile", "wchar_t",  "_Complex", "typename", "private:", "public:",  "protected:", NULL,
};

/* Tells whether @word is made of identifiers, `::` and bracketed groups, and of @others. */
static gboolean
is_qualified_name (BdSlice word, const char *others)
{
  BdNameWalk walk = { .text = word };

  if (word.len == 0 || g_ascii_isdigit (word.data[0]) || word.data[0] == ':')
    return FALSE;

  for (; walk.pos < word.len; bd_name_walk_step (&walk))
    {
      BdSlice rest = bd_name_walk_get_rest (&walk);
      char c = rest.data[0];

      if (!bd_name_walk_is_outermost (&walk) || bd_name_is_word_char (c))
        continue;

      /* A brace opens a part of its own, as in `f()::{lambda()#1}`. Julia's `Vector{Int}` is none.
       */
      if (c == '{' && walk.pos > 0 && rest.data[-1] != ':')
        return FALSE;
      if (bd_slice_has_prefix (rest, "::"))
        walk.pos++;
      else if (c == '\0' || (strchr ("<([{`'", c) == NULL && strchr (others, c) == NULL))
        return FALSE;
    }

  return TRUE;
}

static gboolean
is_type_keyword (BdSlice word)
{
  BdSlice start = bd_name_take_word (&word, ":");

  /* Microsoft's `__cdecl` and GNU's `__int128` are keywords, but `__gnu_cxx::` is a scope. */
  return bd_name_is_one_of (start, type_keywords) || bd_slice_has_prefix (start, "auto:") ||
         (bd_slice_has_prefix (start, "__") && !bd_name_has_char (start, ':'));
}

/* What follows the class in `Shape *`, `Shape (*)(int)`, `Shape [3]` or `Shape Scene::*`. */
static gboolean
is_declarator (BdSlice word)
{
  if (bd_tokens_skip (&word, "["))
    return word.len > 0 && (g_ascii_isdigit (word.data[0]) || word.data[0] == ']');

  return word.data[0] == '*' || word.data[0] == '&' || word.data[0] == '(' ||
         bd_slice_has_suffix (word, "::*");
}

static Fit
fit_class (BdSlice word)
{
  /* PHP's variables start with `$`, but so do the types of clang's lambdas. */
  if (!is_qualified_name (word, "*&") || word.data[0] == '*' || word.data[0] == '&' ||
      word.data[0] == '[' || (word.data[0] == '$' && !bd_slice_has_prefix (word, "$_")))
    return FIT_NONE;
  if (bd_slice_has_suffix (word, "*") || bd_slice_has_suffix (word, "&") ||
      bd_slice_has_suffix (word, ">") || bd_slice_has_suffix (word, "_t"))
    return FIT_SURE;

  const char *scope_end = bd_slice_find (word, "::");

  /* Julia's `x::Int` is an argument and its type. */
  return scope_end != NULL && scope_end - word.data > 1 ? FIT_SURE : FIT_PLAIN;
}

/* A type names at most one class among its keywords and declarators, whereas prose has more words.
 */
static Fit
fit_type (BdSlice type)
{
  Fit best = FIT_PLAIN;
  guint n_classes = 0;

  for (gboolean is_first = TRUE; type.len > 0; is_first = FALSE)
    {
      BdSlice word = bd_name_take_until (&type, ' ');
      Fit fit = FIT_SURE;

      if (word.len == 0)
        continue;
      if (!is_type_keyword (word) && !bd_slice_is (word, "...") &&
          (is_first || !is_declarator (word)))
        fit = ++n_classes == 1 ? fit_class (word) : FIT_NONE;
      if (fit == FIT_NONE)
        return FIT_NONE;

      best = MAX (best, fit);
    }

  return best;
}

static Fit
fit_parameters (BdSlice list)
{
  Fit best = list.len == 0 ? FIT_SURE : FIT_PLAIN;

  while (list.len > 0)
    {
      Fit fit = fit_type (bd_slice_trim (bd_name_take_until (&list, ',')));

      if (fit == FIT_NONE)
        return FIT_NONE;
      best = MAX (best, fit);
    }

  return best;
}

static gboolean
drop_parameters (BdSlice *text, BdSlice *parameters)
{
  while (bd_name_drop_suffix (text, "const") || bd_name_drop_suffix (text, "volatile") ||
         bd_name_drop_suffix (text, "noexcept") || bd_name_drop_suffix (text, "__ptr64") ||
         bd_name_drop_suffix (text, "&") || bd_name_drop_suffix (text, " "))
    continue;
  if (bd_slice_has_suffix (*text, "::operator()") || bd_slice_is (*text, "operator()") ||
      !bd_name_drop_group (text, '(', ')', parameters))
    return FALSE;

  /* These precede a remark or the parameters of a returned function pointer. */
  return strchr (" :)", text->data[text->len - 1]) == NULL ||
         bd_slice_has_suffix (*text, "operator()");
}

/* The words before the name of code that the compiler wrote for a function. They stay. */
static gboolean
skip_special_prefix (BdSlice *text)
{
  static const char *const prefixes[] = {
    "non-virtual thunk to ",  "virtual thunk to ",         "covariant return thunk to ",
    "transaction clone for ", "TLS wrapper function for ", "TLS init function for ",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (bd_tokens_skip (text, prefixes[i]))
      return TRUE;

  return FALSE;
}

/* What comes before the parameters. */
typedef struct
{
  BdSlice type;
  BdSlice name;
  BdSlice scoped; /* @name, up to an `operator`, after which almost anything may follow */
} Head;

static gboolean
is_at_space_in_name (const BdNameWalk *walk)
{
  BdSlice rest = bd_name_walk_get_rest (walk);

  /* Such is the one in `Tree::size() const::{lambda()#1}`. */
  return walk->pos > 0 && (rest.data[-1] == ')' || rest.data[-1] == 't') &&
         (bd_slice_has_prefix (rest, " const::") || bd_slice_has_prefix (rest, " &::") ||
          bd_slice_has_prefix (rest, " &&::") || bd_slice_has_prefix (rest, " const &::") ||
          bd_slice_has_prefix (rest, " const &&::"));
}

static Head
split_head (BdSlice text)
{
  BdNameWalk walk = { .text = text };
  gsize start = 0;

  for (; walk.pos < text.len; bd_name_walk_step (&walk))
    if (bd_name_walk_is_outermost (&walk))
      {
        if (bd_name_walk_is_at_operator (&walk))
          break;
        if (text.data[walk.pos] == ' ' && !is_at_space_in_name (&walk))
          start = walk.pos + 1;
      }

  while (start > 0 && start < walk.pos && (text.data[start] == '*' || text.data[start] == '&'))
    start++;

  return (Head){ bd_slice_trim ((BdSlice){ text.data, start }),
                 { text.data + start, text.len - start },
                 { text.data + start, walk.pos - start } };
}

static Fit
fit_name (const Head *head)
{
  BdSlice rest = head->name;

  if (head->scoped.len == 0)
    return head->name.len > 0 ? FIT_SURE : FIT_NONE;
  if (!is_qualified_name (head->scoped, "~ &"))
    return FIT_NONE;

  return bd_name_take_word (&rest, "").len < head->name.len &&
                 (bd_slice_find (rest, "::") != NULL || bd_slice_has_suffix (rest, ">") ||
                  bd_slice_has_prefix (rest, "[abi:"))
             ? FIT_SURE
             : FIT_PLAIN;
}

static Fit
fit_signature (const Head *head, BdSlice parameters)
{
  Fit name_fit = fit_name (head);
  Fit parameters_fit = fit_parameters (parameters);
  Fit type_fit = head->type.len > 0 ? fit_type (head->type) : name_fit;

  if (name_fit == FIT_NONE || parameters_fit == FIT_NONE || type_fit == FIT_NONE)
    return FIT_NONE;

  /* A plain word may be prose, as in "after Db::lock()". Templates always state their type. */
  if (head->type.len > 0 && type_fit == FIT_PLAIN && !bd_slice_has_suffix (head->name, ">"))
    return name_fit == FIT_SURE ? FIT_PLAIN : FIT_NONE;

  return MAX (MAX (name_fit, parameters_fit), type_fit);
}

static BdSlice
strip_abi_tag (BdSlice name)
{
  BdSlice rest = name;
  BdSlice tag;

  return bd_name_drop_group (&rest, '[', ']', &tag) && bd_slice_has_prefix (tag, "abi:") ? rest
                                                                                         : name;
}

BdSlice
bd_cpp_name_make_bare (BdSlice signature, BdCppDoubt doubt)
{
  BdSlice text = signature;
  BdSlice parameters;

  if (!drop_parameters (&text, &parameters))
    return strip_abi_tag (signature);

  gboolean is_special = skip_special_prefix (&text);
  Head head = split_head (text);

  if (fit_signature (&head, parameters) < (doubt == BD_CPP_DOUBT_TRIMS ? FIT_PLAIN : FIT_SURE))
    return signature;

  return strip_abi_tag (is_special ? bd_slice_between (signature.data, bd_slice_end (text))
                                   : head.name);
}
