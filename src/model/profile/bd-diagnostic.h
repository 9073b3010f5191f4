#pragma once

#include <glib.h>

/* A diagnostic is a warning, a metric's note or a piece of advice, in no language: a stable code
 * and named arguments. It gets its words where it is shown (report/wording/bd-diagnostic-text.h).
 *
 * It is an immutable value, held as the JSON that scripts and saved files get:
 *
 *   bd_diagnostic_new (BD_WARN_SPANS_CUT, 3UL)  is  {"code":"spans-cut","count":3}
 *
 * So a table of strings can hold it, and it keeps a code that only a newer release knows.
 */
typedef struct BdDiagnostic BdDiagnostic;

/* @signature is one of profile/bd-diagnostic-codes.h. */
BdDiagnostic *bd_diagnostic_new (const char *signature, ...) G_GNUC_PRINTF (1, 2);
BdDiagnostic *bd_diagnostic_new_valist (const char *signature, va_list arguments)
    G_GNUC_PRINTF (1, 0);

/* The same for a signature without arguments, which need not be a constant. */
BdDiagnostic *bd_diagnostic_new_plain (const char *signature);

/* Reads the @text that a file holds. What is no diagnostic's JSON becomes BD_WARN_SAVED_SENTENCE,
 * and the empty text gives NULL.
 */
BdDiagnostic *bd_diagnostic_parse (const char *text);

/* Returns the replacement for the @text of the argument @name. */
typedef char *(*BdDiagnosticMapFunc) (const char *name, const char *text, gpointer data);

/* Returns a copy in which @func has replaced each text, those of inner diagnostics too. */
BdDiagnostic *
bd_diagnostic_map_texts (const BdDiagnostic *self, BdDiagnosticMapFunc func, gpointer data);

static inline const char *
bd_diagnostic_get_json (const BdDiagnostic *self)
{
  return (const char *) self;
}

/* Borrows what bd_diagnostic_get_json() once gave. The empty string gives NULL. */
static inline const BdDiagnostic *
bd_diagnostic_from_json (const char *json)
{
  return *json != '\0' ? (const BdDiagnostic *) json : NULL;
}

/* These take NULL too. */
BdDiagnostic *bd_diagnostic_copy (const BdDiagnostic *self);
void bd_diagnostic_free (BdDiagnostic *self);
gboolean bd_diagnostic_equal (const BdDiagnostic *self, const BdDiagnostic *other);

/* Whether @self has the code of @signature. */
gboolean bd_diagnostic_is (const BdDiagnostic *self, const char *signature);

typedef enum
{
  BD_ARGUMENT_TEXT,
  BD_ARGUMENT_NUMBER,     /* the value is the number as JSON has it */
  BD_ARGUMENT_DIAGNOSTIC, /* the value is for bd_diagnostic_from_json() */
} BdArgumentKind;

typedef struct
{
  char *name;
  BdArgumentKind kind;
  char *value;
} BdArgument;

/* Returns a BdArgument for the code, and then one for each argument. A file may give a code other
 * arguments than its signature has.
 */
GArray *bd_diagnostic_list_arguments (const BdDiagnostic *self);

/* Returns the member of @arguments that has @name and @kind, or NULL. */
const BdArgument *
bd_arguments_find (const GArray *arguments, const char *name, BdArgumentKind kind);

/* A list of diagnostics is an array that ends with NULL. This makes one that grows. */
GPtrArray *bd_diagnostics_new (void);

static inline const BdDiagnostic *const *
bd_diagnostics_get (const GPtrArray *self)
{
  return (const BdDiagnostic *const *) self->pdata;
}

/* These make and free a list that grows no more. The latter takes NULL too. */
const BdDiagnostic *const *bd_diagnostics_steal (GPtrArray *self);
void bd_diagnostics_free (const BdDiagnostic *const *list);

gboolean bd_diagnostics_contain (const BdDiagnostic *const *list, const BdDiagnostic *diagnostic);

/* These leave out what is in the list already. The first tells whether it added a copy. */
gboolean bd_diagnostics_add (GPtrArray *self, const BdDiagnostic *diagnostic);
void bd_diagnostics_add_all (GPtrArray *self, const BdDiagnostic *const *list);
void bd_diagnostics_add_new (GPtrArray *self, const char *signature, ...) G_GNUC_PRINTF (2, 3);

/* For what a file can hold any number of. The hundred-and-first becomes BD_WARN_MORE_WARNINGS. */
void bd_diagnostics_add_limited (GPtrArray *self, const BdDiagnostic *diagnostic);

/* Where a result is made of several files, this argument names the one that a warning is about. */
#define BD_DIAGNOSTIC_PROFILE "profile"

/* Adds all of @list, each with @name as its BD_DIAGNOSTIC_PROFILE. */
void bd_diagnostics_add_about (GPtrArray *self, const BdDiagnostic *const *list, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdDiagnostic, bd_diagnostic_free)
