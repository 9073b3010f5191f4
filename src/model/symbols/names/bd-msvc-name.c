#include "symbols/names/bd-msvc-name.h"

#include "base/bd-tokens.h"
#include "symbols/names/bd-msvc-scope.h"

/* The grammar is recursive, and back references let a short symbol stand for gigabytes of text. */
#define MAX_DEPTH 64
#define MAX_TEXT_BYTES (4 << 20)
#define MAX_NAME_BYTES (64 << 10)

#define N_BACK_REFERENCES 10

/* What the digits stand for. */
typedef struct
{
  BdSlice mangled_names[N_BACK_REFERENCES];
  const char *names[N_BACK_REFERENCES];
  const char *parameters[N_BACK_REFERENCES];
  guint n_names;
  guint n_parameters;
} Memory;

/* Failure is sticky: the symbol then looks exhausted, and all results are mere filler. */
typedef struct
{
  BdSlice rest;
  Memory memory;
  GStringChunk *texts;
  gsize text_bytes;
  guint depth;
  gboolean has_failed;
} Parser;

/* C++ writes a type around the place of a name, as in `void (*` and `)(int)`. */
typedef struct
{
  const char *left;
  const char *convention; /* of a function, which goes inside a pointer's parentheses; or NULL */
  const char *right;
} Type;

/* The innermost part of a symbol's name. The text of some depends on what comes later. */
typedef enum
{
  LEAF_PLAIN,
  LEAF_CONSTRUCTOR,
  LEAF_DESTRUCTOR,
  LEAF_CONVERSION,
} LeafKind;

typedef struct
{
  LeafKind kind;
  const char *text; /* for all but LEAF_PLAIN, only the arguments of a template */
} Leaf;

/* By the digit or letter after `?`, after `?_` and after `?__`. */
static const char *const operators[3][36] = {
  { NULL,         NULL,          "operator new", "operator delete", "operator=",  "operator>>",
    "operator<<", "operator!",   "operator==",   "operator!=",      "operator[]", NULL,
    "operator->", "operator*",   "operator++",   "operator--",      "operator-",  "operator+",
    "operator&",  "operator->*", "operator/",    "operator%",       "operator<",  "operator<=",
    "operator>",  "operator>=",  "operator,",    "operator()",      "operator~",  "operator^",
    "operator|",  "operator&&",  "operator||",   "operator*=",      "operator+=", "operator-=" },
  { "operator/=",
    "operator%=",
    "operator>>=",
    "operator<<=",
    "operator&=",
    "operator|=",
    "operator^=",
    "`vftable'",
    "`vbtable'",
    "`vcall'",
    [13] = "`vbase destructor'",
    "`vector deleting destructor'",
    "`default constructor closure'",
    "`scalar deleting destructor'",
    "`vector constructor iterator'",
    "`vector destructor iterator'",
    "`vector vbase constructor iterator'",
    [21] = "`eh vector constructor iterator'",
    "`eh vector destructor iterator'",
    "`eh vector vbase constructor iterator'",
    "`copy constructor closure'",
    [30] = "operator new[]",
    "operator delete[]" },
  { [16] = "`vector copy constructor iterator'",
    "`vector vbase copy constructor iterator'",
    [12] = "`eh vector copy constructor iterator'",
    "`eh vector vbase copy constructor iterator'",
    [21] = "operator co_await",
    "operator<=>" },
};

/* By their letter, alone and after `_`. */
static const char *const simple_types[2][26] = {
  { [2] = "signed char",
    "char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned int",
    "long",
    "unsigned long",
    [12] = "float",
    "double",
    "long double",
    [23] = "void" },
  { [9] = "__int64",
    "unsigned __int64",
    "__int128",
    "unsigned __int128",
    "bool",
    [15] = "auto",
    "char8_t",
    [18] = "char16_t",
    "decltype(auto)",
    "char32_t",
    [22] = "wchar_t" },
};

/* NOLINTBEGIN(misc-no-recursion): enter() bounds the depth. */

static Type take_type (Parser *self);
static const char *take_symbol (Parser *self);
static const char *take_template (Parser *self, LeafKind *kind);

static const char *
fail (Parser *self)
{
  self->has_failed = TRUE;
  self->rest = bd_slice_between (bd_slice_end (self->rest), bd_slice_end (self->rest));
  return "";
}

/* Each call that succeeds is followed by a decrement of the depth. */
static gboolean
enter (Parser *self)
{
  if (self->has_failed || self->depth == MAX_DEPTH)
    fail (self);
  else
    self->depth++;

  return !self->has_failed;
}

G_GNUC_PRINTF (2, 3)
static const char *
print (Parser *self, const char *format, ...)
{
  va_list arguments;

  if (self->has_failed)
    return "";

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  self->text_bytes += strlen (text) + 1;
  return strlen (text) <= MAX_NAME_BYTES && self->text_bytes <= MAX_TEXT_BYTES
             ? g_string_chunk_insert (self->texts, text)
             : fail (self);
}

static gboolean
skip (Parser *self, const char *prefix)
{
  return bd_tokens_skip (&self->rest, prefix);
}

static char
peek (const Parser *self)
{
  return self->rest.len > 0 ? self->rest.data[0] : '\0';
}

/* Returns the position in @choices of the next character, or fails and returns 0. */
static guint
take_choice (Parser *self, const char *choices)
{
  const char *found = peek (self) != '\0' ? strchr (choices, peek (self)) : NULL;

  if (found == NULL)
    {
      fail (self);
      return 0;
    }

  self->rest = (BdSlice){ self->rest.data + 1, self->rest.len - 1 };
  return (guint) (found - choices);
}

#define DIGITS "0123456789"
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Tells whether a list goes on, and consumes its end. */
static gboolean
has_more (Parser *self)
{
  return !skip (self, "@") && !self->has_failed;
}

/* A digit is a number from 1 to 10. Others are hexadecimal, with the digits A to P. */
static guint64
take_unsigned (Parser *self)
{
  guint64 value = 0;

  if (g_ascii_isdigit (peek (self)))
    return take_choice (self, DIGITS) + 1;

  while (has_more (self))
    value = value << 4 | take_choice (self, "ABCDEFGHIJKLMNOP");
  return value;
}

static const char *
take_number (Parser *self)
{
  const char *sign = skip (self, "?") ? "-" : "";

  return print (self, "%s%" G_GUINT64_FORMAT, sign, take_unsigned (self));
}

/* A negative offset may have a sign, or be written as its 32 bits. */
static const char *
take_offset (Parser *self)
{
  return peek (self) == '?' ? take_number (self)
                            : print (self, "%d", (gint32) take_unsigned (self));
}

/* Gives a digit to the @name that was read from @start on, unless it has one. */
static const char *
remember (Parser *self, const char *start, const char *name)
{
  Memory *memory = &self->memory;
  BdSlice mangled = bd_slice_between (start, self->rest.data);

  for (guint i = 0; i < memory->n_names; i++)
    if (bd_slice_equal (memory->mangled_names[i], mangled))
      return name;

  if (memory->n_names < N_BACK_REFERENCES)
    {
      memory->mangled_names[memory->n_names] = mangled;
      memory->names[memory->n_names++] = name;
    }

  return name;
}

static const char *
take_identifier (Parser *self)
{
  const char *start = self->rest.data;
  BdSlice word = bd_tokens_take_until (&self->rest, '@');

  if (word.len == 0 || word.len > MAX_NAME_BYTES || bd_slice_end (word) == self->rest.data)
    return fail (self);

  return remember (self, start,
                   bd_slice_has_prefix (word, "?A")
                       ? BD_MSVC_ANONYMOUS_NAMESPACE
                       : print (self, "%.*s", (int) word.len, word.data));
}

/* Tells `?1?` and `?BA@?`, which number a block in a function, from the namespace `?A0x12@`. */
static gboolean
is_at_local_scope (const Parser *self)
{
  return peek (self) == '?' && !bd_slice_has_prefix (self->rest, "?A") &&
         !bd_slice_has_prefix (self->rest, "?$");
}

static const char *
take_scope (Parser *self)
{
  const char *start = self->rest.data;

  if (g_ascii_isdigit (peek (self)))
    {
      guint index = take_choice (self, DIGITS);

      return index < self->memory.n_names ? self->memory.names[index] : fail (self);
    }

  if (skip (self, "?$"))
    return remember (self, start, take_template (self, &(LeafKind){ 0 }));
  if (!is_at_local_scope (self))
    return take_identifier (self);

  skip (self, "?");

  const char *block = take_number (self);

  take_choice (self, "?");
  return print (self, "`%s'::`%s'", take_symbol (self), block);
}

/* Puts the scopes that follow before @name. */
static const char *
take_scopes (Parser *self, const char *name)
{
  while (has_more (self))
    name = print (self, "%s::%s", take_scope (self), name);

  return name;
}

static const char *
take_class_name (Parser *self)
{
  return take_scopes (self, take_scope (self));
}

static Leaf
take_operator (Parser *self)
{
  if (skip (self, "0"))
    return (Leaf){ LEAF_CONSTRUCTOR, "" };
  if (skip (self, "1"))
    return (Leaf){ LEAF_DESTRUCTOR, "" };
  if (skip (self, "B"))
    return (Leaf){ LEAF_CONVERSION, "" };
  if (skip (self, "__K"))
    return (Leaf){ LEAF_PLAIN, print (self, "operator \"\"%s", take_identifier (self)) };

  guint table = skip (self, "__") ? 2 : skip (self, "_");
  const char *text = operators[table][take_choice (self, DIGITS LETTERS)];

  return (Leaf){ LEAF_PLAIN, text != NULL ? text : fail (self) };
}

static const char *
spell (Parser *self, Type type)
{
  return type.convention != NULL ? print (self, "%s %s%s", type.left, type.convention, type.right)
                                 : print (self, "%s%s", type.left, type.right);
}

/* The address of a member comes with up to three offsets. */
static const char *
take_member_value (Parser *self, gboolean has_symbol, guint n_offsets)
{
  const char *text = has_symbol && peek (self) == '?' ? take_symbol (self) : "";

  for (guint i = 0; i < n_offsets; i++)
    text = print (self, "%s%s%s", text, *text != '\0' ? "," : "", take_offset (self));

  return print (self, n_offsets > 0 ? "{%s}" : "&%s", text);
}

/* Reads what follows the `$` of an argument that is no type. */
static const char *
take_value (Parser *self)
{
  if (skip (self, "M"))
    take_type (self);
  if (skip (self, "0"))
    return take_number (self);
  if (skip (self, "E"))
    return take_symbol (self);
  if (peek (self) == 'F' || peek (self) == 'G')
    return take_member_value (self, FALSE, 2 + take_choice (self, "FG"));

  return take_member_value (self, TRUE, take_choice (self, "1HIJ"));
}

static const char *
take_template_arguments (Parser *self)
{
  const char *list = "";

  while (has_more (self))
    {
      const char *argument;

      /* These mark packs of arguments that are empty, or that end. */
      if (skip (self, "$S") || skip (self, "$$V") || skip (self, "$$$V") || skip (self, "$$Z"))
        continue;

      if (skip (self, "$$Y"))
        argument = take_class_name (self);
      else if (!bd_slice_has_prefix (self->rest, "$$") && skip (self, "$"))
        argument = take_value (self);
      else
        argument = spell (self, take_type (self));

      list = print (self, "%s%s%s", list, *list != '\0' ? "," : "", argument);
    }

  return print (self, "<%s%s>", list, g_str_has_suffix (list, ">") ? " " : "");
}

static const char *
take_template (Parser *self, LeafKind *kind)
{
  if (!enter (self))
    return "";

  Memory outer = self->memory;

  self->memory = (Memory){ 0 };

  Leaf leaf =
      skip (self, "?") ? take_operator (self) : (Leaf){ LEAF_PLAIN, take_identifier (self) };
  const char *text = print (self, "%s%s", leaf.text, take_template_arguments (self));

  *kind = leaf.kind;
  self->memory = outer;
  self->depth--;
  return text;
}

/* These say that a pointer has 64 bits, is restricted or is unaligned. */
static void
skip_pointer_marks (Parser *self)
{
  while (skip (self, "E") || skip (self, "I") || skip (self, "F"))
    continue;
}

static const char *
get_qualifiers (guint bits)
{
  static const char *const texts[] = { "", " const", " volatile", " const volatile" };

  return texts[bits % G_N_ELEMENTS (texts)];
}

static Type
take_qualified_type (Parser *self, guint bits)
{
  Type type = take_type (self);

  if (!g_str_has_suffix (type.left, get_qualifiers (bits)))
    type.left = print (self, "%s%s", type.left, get_qualifiers (bits));
  return type;
}

static const char *
take_parameters (Parser *self)
{
  Memory *memory = &self->memory;
  const char *list = "";

  if (skip (self, "X"))
    return "void";

  while (has_more (self))
    {
      const char *start = self->rest.data;
      const char *comma = *list != '\0' ? "," : "";
      const char *parameter;

      if (skip (self, "Z"))
        return print (self, "%s%s...", list, comma);

      if (g_ascii_isdigit (peek (self)))
        {
          guint index = take_choice (self, DIGITS);

          parameter = index < memory->n_parameters ? memory->parameters[index] : fail (self);
        }
      else
        parameter = spell (self, take_type (self));

      /* A type of one letter is no longer than a digit, and gets none. */
      if (self->rest.data - start > 1 && memory->n_parameters < N_BACK_REFERENCES)
        memory->parameters[memory->n_parameters++] = parameter;
      list = print (self, "%s%s%s", list, comma, parameter);
    }

  return list;
}

/* The left part of the result is the whole return type. */
static Type
take_function_type (Parser *self, gboolean has_this)
{
  static const char *const conventions[13] = { "__cdecl",   "__pascal",   "__thiscall",
                                               "__stdcall", "__fastcall", [8] = "__vectorcall" };
  const char *qualifiers = "";
  Type result = { "", NULL, "" };

  if (has_this)
    {
      skip_pointer_marks (self);

      const char *reference = skip (self, "G") ? " &" : skip (self, "H") ? " &&" : "";

      qualifiers = print (self, "%s%s", get_qualifiers (take_choice (self, "ABCD")), reference);
    }

  const char *convention = conventions[take_choice (self, LETTERS) / 2];

  if (!skip (self, "@"))
    result = take_qualified_type (self, skip (self, "?") ? take_choice (self, "ABCD") : 0);

  const char *parameters = take_parameters (self);
  const char *throws = skip (self, "_E") ? " noexcept" : "";

  if (*throws == '\0')
    take_choice (self, "Z");

  return (Type){ spell (self, result), convention != NULL ? convention : "",
                 print (self, "(%s)%s%s", parameters, qualifiers, throws) };
}

/* @sign is that of a pointer or a reference, and @own_bits are its own qualifiers. */
static Type
take_pointer (Parser *self, const char *sign, guint own_bits)
{
  const char *owner = NULL;
  Type target;

  if (skip (self, "6"))
    target = take_function_type (self, FALSE);
  else if (skip (self, "8"))
    {
      owner = take_class_name (self);
      target = take_function_type (self, TRUE);
    }
  else
    {
      skip_pointer_marks (self);

      guint bits = take_choice (self, "ABCDQRST");

      owner = bits >= 4 ? take_class_name (self) : NULL;
      target = take_qualified_type (self, bits);
    }

  const char *declarator = print (self, "%s%s%s%s", owner != NULL ? owner : "",
                                  owner != NULL ? "::" : "", sign, get_qualifiers (own_bits));

  if (target.convention == NULL && *target.right != '[')
    return (Type){ print (self, "%s %s", target.left, declarator), NULL, target.right };

  return (Type){ print (self, "%s (%s%s%s", target.left,
                        target.convention != NULL ? target.convention : "",
                        target.convention != NULL && owner != NULL ? " " : "", declarator),
                 NULL, print (self, ")%s", target.right) };
}

static Type
take_array (Parser *self)
{
  const char *bounds = "";

  for (guint64 n_left = take_unsigned (self); n_left > 0 && !self->has_failed; n_left--)
    bounds = print (self, "%s[%s]", bounds, take_number (self));

  Type element = take_type (self);

  return (Type){ element.left, NULL, print (self, "%s%s", bounds, element.right) };
}

static const char *
take_type_name (Parser *self)
{
  if (skip (self, "T") || skip (self, "U") || skip (self, "V") || skip (self, "W4") ||
      skip (self, "?"))
    return take_class_name (self);
  if (skip (self, "$$T"))
    return "std::nullptr_t";

  const char *const *table = simple_types[skip (self, "_")];
  const char *name = table[take_choice (self, LETTERS)];

  return name != NULL ? name : fail (self);
}

static Type
take_type (Parser *self)
{
  Type type = { "", NULL, "" };

  if (!enter (self))
    return type;

  skip (self, "$$B");
  if (skip (self, "$$C"))
    type = take_qualified_type (self, take_choice (self, "ABCD"));
  else if (skip (self, "$$A6"))
    type = take_function_type (self, FALSE);
  else if (skip (self, "$$A8@@"))
    type = take_function_type (self, TRUE);
  else if (skip (self, "$$Q"))
    type = take_pointer (self, "&&", 0);
  else if (skip (self, "A"))
    type = take_pointer (self, "&", 0);
  else if (peek (self) >= 'P' && peek (self) <= 'S')
    type = take_pointer (self, "*", take_choice (self, "PQRS"));
  else if (skip (self, "Y"))
    type = take_array (self);
  else
    type.left = take_type_name (self);

  self->depth--;
  return type;
}

/* What follows the name of a symbol. */
typedef struct
{
  const char *result; /* the return type */
  const char *thunk;  /* what the name of a thunk ends with */
} Signature;

static Signature
take_signature (Parser *self)
{
  Signature signature = { "", "" };

  if (peek (self) >= '0' && peek (self) <= '4')
    {
      take_choice (self, DIGITS);
      take_type (self);
      skip_pointer_marks (self);
      if (take_choice (self, "ABCDQRST") >= 4)
        take_class_name (self);
      return signature;
    }

  /* An `extern "C"` function that is only a scope has no type. */
  skip (self, "$$J0");
  if (skip (self, "9"))
    return signature;

  if (skip (self, "$B"))
    {
      signature.thunk = print (self, "{%s}", take_number (self));
      take_choice (self, "A");
      take_choice (self, LETTERS);
      return signature;
    }

  gboolean has_this = TRUE;

  if (skip (self, "$"))
    {
      guint n_offsets = skip (self, "R") ? 4 : 2;

      take_choice (self, "012345");
      signature.thunk = print (self, "`vtordisp%s'", take_member_value (self, FALSE, n_offsets));
    }
  else
    {
      /* Each level of access has eight letters: two each for a plain, a static and a virtual
       * function, and for a thunk. Y and Z are for functions outside classes.
       */
      guint letter = take_choice (self, LETTERS);

      has_this = letter < 24 && letter % 8 / 2 != 1;
      if (letter % 8 / 2 == 3)
        signature.thunk = print (self, "`adjustor{%s}'", take_number (self));
    }

  signature.result = take_function_type (self, has_this).left;
  return signature;
}

/* The code that constructs or destroys a global variable is named after it. */
static Leaf
take_variable_code (Parser *self, const char *job)
{
  gboolean is_member = peek (self) == '?' && !bd_slice_has_prefix (self->rest, "?$");
  const char *variable = is_member ? take_symbol (self) : take_scope (self);

  if (is_member)
    take_choice (self, "@");
  return (Leaf){ LEAF_PLAIN, print (self, "`dynamic %s for '%s''", job, variable) };
}

static Leaf
take_leaf (Parser *self)
{
  Leaf leaf = { LEAF_PLAIN };

  if (skip (self, "?__E"))
    return take_variable_code (self, "initializer");
  if (skip (self, "?__F"))
    return take_variable_code (self, "atexit destructor");

  if (skip (self, "?$"))
    leaf.text = take_template (self, &leaf.kind);
  else if (skip (self, "?"))
    leaf = take_operator (self);
  else
    leaf.text = take_scope (self);

  return leaf;
}

static const char *
take_symbol (Parser *self)
{
  if (!enter (self))
    return "";

  take_choice (self, "?");

  Leaf leaf = take_leaf (self);
  const char *owner = has_more (self) ? take_scope (self) : NULL;
  const char *scopes = owner != NULL ? take_scopes (self, print (self, "%s::", owner)) : "";
  const char *name = leaf.text;

  if (leaf.kind == LEAF_CONSTRUCTOR || leaf.kind == LEAF_DESTRUCTOR)
    name = print (self, "%s%s%s", leaf.kind == LEAF_DESTRUCTOR ? "~" : "",
                  owner != NULL ? owner : fail (self), leaf.text);

  /* The name of the symbol itself does not depend on a type that cannot be read. */
  gboolean is_named = self->depth == 1 && leaf.kind != LEAF_CONVERSION && self->rest.len > 0;
  Signature signature = take_signature (self);

  if (is_named && self->has_failed)
    {
      self->has_failed = FALSE;
      self->text_bytes = 0;
    }
  if (leaf.kind == LEAF_CONVERSION)
    name = print (self, "operator%s %s", leaf.text, signature.result);

  self->depth--;
  return print (self, "%s%s%s", scopes, name, signature.thunk);
}

/* NOLINTEND(misc-no-recursion) */

char *
bd_msvc_name_demangle (BdSlice symbol)
{
  if (!bd_slice_has_prefix (symbol, "?") || bd_slice_find (symbol, "@") == NULL)
    return NULL;

  g_autoptr (GStringChunk) texts = g_string_chunk_new (1024);
  Parser parser = { symbol, .texts = texts };
  const char *name = take_symbol (&parser);

  return parser.has_failed ? NULL : g_strdup (name);
}
