#include "analysis/compare/bd-function-families.h"

#include "analysis/compare/bd-stable-name.h"
#include "base/bd-key-sort.h"

/* Keeps the search among namesakes, which is quadratic, short on any input. */
#define MAX_NAMESAKES 256

#define MIN_RENAME_EVIDENCE 3

typedef void (*StableNameFunc) (GString *stable, const char *text);

/* The distinct keys of one profile, and the families that they turn out to have. */
typedef struct
{
  BdFamilyKey key;
  guint32 family;
} Applicant;

/* The best that a family is offered by any applicant. */
typedef struct
{
  guint32 likeness;
  guint32 applicant; /* BD_NONE in a tie */
} Offer;

/* A function's origin is its file, or its library. */
typedef guint32 (*OriginFunc) (const BdFamilyKey *key);

typedef struct
{
  gboolean is_known; /* from an earlier profile */
  guint32 n_members; /* in the profile at hand */
} Origin;

/* A clue is a function of a new origin that has a namesake in one that is gone. Its value is the
 * origin that is gone, and its key holds both, the new one in the upper half.
 */
typedef BD_COLUMN (BdKeyed) ClueColumn;

typedef struct
{
  BdFamilies *families;
  const BdProfile *profile;
  BdAllocator *allocator;
  GString *scratch;
  BdFamilyKey *known; /* for each string of the profile: its words in each role, once looked up */
  BD_COLUMN (Applicant) applicants;
  BdHashIndex index;
} Intake;

static guint32
add_word (Intake *self, const char *text)
{
  guint32 word =
      bd_interner_add (&self->families->words, self->allocator, bd_slice_from_string (text));

  if (word == self->families->last_namesakes.len)
    {
      bd_column_append (self->allocator, &self->families->last_namesakes, BD_NONE);
      bd_column_append (self->allocator, &self->families->former_names, 0);
    }

  return word;
}

static guint32
find_word (Intake *self, guint32 *known, BdStringId id, StableNameFunc make_stable)
{
  if (*known == 0 && id != 0)
    {
      make_stable (self->scratch, bd_profile_get_string (self->profile, id));
      *known = add_word (self, self->scratch->str);
    }

  return *known;
}

static BdFamilyKey
make_key (Intake *self, const BdFunction *function)
{
  BdStringId library = self->profile->libraries[function->library].name;
  BdFamilyKey key = {
    .library = find_word (self, &self->known[library].library, library, bd_stable_name_of_library),
  };

  if (function->flags & BD_FUNCTION_UNRESOLVED)
    return key;

  BdFamilyKey *file = &self->known[function->file];

  if (file->path == 0 && function->file != 0)
    {
      find_word (self, &file->path, function->file, bd_stable_name_of_file);

      const char *slash = strrchr (self->scratch->str, '/');

      file->file = slash != NULL && slash[1] != '\0' ? add_word (self, slash + 1) : file->path;
    }

  key.name =
      find_word (self, &self->known[function->name].name, function->name, bd_stable_name_of_text);
  key.path = file->path;
  key.file = file->file;

  /* Thousands of subjects share the name of one span, and none of them is another one renamed. */
  if (function->flags & BD_FUNCTION_HAS_SUBJECT && !bd_allocator_failed (self->allocator))
    {
      const BdInterner *words = &self->families->words;

      g_string_printf (self->scratch, "%s\n%s", bd_interner_get (words, key.name).data,
                       bd_interner_get (words, key.file).data);
      key.name = add_word (self, self->scratch->str);
    }

  return key;
}

static guint32
hash_key (const BdFamilyKey *key)
{
  return (guint32) bd_hash_mix (bd_hash_mix (0, (guint64) key->name << 32 | key->path),
                                key->library);
}

static gboolean
applicant_has_key (gconstpointer table, guint32 row, gconstpointer key)
{
  return memcmp (&((const Applicant *) table)[row].key, key, sizeof (BdFamilyKey)) == 0;
}

static gboolean
family_has_key (gconstpointer table, guint32 row, gconstpointer key)
{
  return memcmp (&((const BdFamily *) table)[row].key, key, sizeof (BdFamilyKey)) == 0;
}

static guint32
add_applicant (Intake *self, BdFamilyKey key)
{
  BdFamilies *families = self->families;
  guint32 hash = hash_key (&key);
  guint32 row =
      bd_hash_index_find (&self->index, hash, applicant_has_key, self->applicants.items, &key);

  if (row != BD_NONE || !bd_column_reserve (self->allocator, &self->applicants, 1))
    return row;

  guint32 family =
      bd_hash_index_find (&families->index, hash, family_has_key, families->rows.items, &key);

  if (family != BD_NONE)
    families->rows.items[family].claim = families->n_profiles;
  self->applicants.items[self->applicants.len] = (Applicant){ key, family };
  bd_hash_index_insert (&self->index, self->allocator, hash, self->applicants.len);
  return self->applicants.len++;
}

static guint32
get_file (const BdFamilyKey *key)
{
  return key->file;
}

static guint32
get_library (const BdFamilyKey *key)
{
  return key->library;
}

static void
gather_clues (Intake *self,
              const BdFamilyKey *key,
              OriginFunc get_origin,
              const Origin *origins,
              ClueColumn *clues)
{
  const BdFamily *rows = self->families->rows.items;
  guint32 family = self->families->last_namesakes.items[key->name];
  guint32 latest = 0;

  for (guint n = 0; family != BD_NONE && n < MAX_NAMESAKES; n++, family = rows[family].namesake)
    {
      guint32 former = get_origin (&rows[family].key);

      if (former != 0 && former != latest && origins[former].n_members == 0)
        bd_column_append (self->allocator, clues,
                          (BdKeyed){ (gint64) get_origin (key) << 32 | former, latest = former });
    }
}

/* Of the sorted clues about one origin, returns the former name that they prove, or 0. */
static guint32
weigh_clues (const Intake *self,
             guint32 origin,
             const BdKeyed *clues,
             guint32 n_clues,
             guint32 n_members)
{
  const BdInterner *words = &self->families->words;
  guint32 best = 0;
  guint64 best_score = 0;

  for (guint32 start = 0, n; start < n_clues; start += n)
    {
      guint32 former = (guint32) clues[start].value;

      for (n = 1; start + n < n_clues && clues[start + n].value == former;)
        n++;

      gboolean is_alike = bd_stable_names_may_differ_by_hash (bd_interner_get (words, origin).data,
                                                              bd_interner_get (words, former).data);
      guint64 score = 2 * (guint64) n + (guint) is_alike;

      if ((n < MIN_RENAME_EVIDENCE && !is_alike) || 2 * (guint64) n < n_members)
        continue;
      if (score >= best_score)
        best = score > best_score ? former : 0;
      best_score = MAX (best_score, score);
    }

  return best;
}

/* A new file or library continues one that is gone if that had the names of most of its functions.
 * The finding is kept for the further runs of the side.
 */
static void
trace_origins (Intake *self, OriginFunc get_origin)
{
  BdFamilies *families = self->families;
  const Applicant *applicants = self->applicants.items;
  g_autofree Origin *origins =
      bd_allocator_new0 (self->allocator, Origin, bd_interner_get_size (&families->words));
  ClueColumn clues = { 0 };

  if (bd_allocator_failed (self->allocator))
    return;

  origins[0].is_known = TRUE;
  for (guint32 i = 0; i < families->rows.len; i++)
    origins[get_origin (&families->rows.items[i].key)].is_known = TRUE;
  for (guint32 i = 0; i < self->applicants.len; i++)
    origins[get_origin (&applicants[i].key)].n_members++;
  for (guint32 i = 0; i < self->applicants.len; i++)
    if (applicants[i].key.name != 0 && !origins[get_origin (&applicants[i].key)].is_known)
      gather_clues (self, &applicants[i].key, get_origin, origins, &clues);

  bd_key_sort (self->allocator, clues.items, clues.len);
  for (guint32 start = 0, n; start < clues.len; start += n)
    {
      guint32 origin = (guint32) (clues.items[start].key >> 32);

      for (n = 1; start + n < clues.len && clues.items[start + n].key >> 32 == origin;)
        n++;
      if (families->former_names.items[origin] == 0)
        families->former_names.items[origin] =
            weigh_clues (self, origin, &clues.items[start], n, origins[origin].n_members);
    }

  bd_column_clear (&clues);
}

static gboolean
is_same_origin (const BdFamilies *self, guint32 origin, guint32 other)
{
  const guint32 *former = self->former_names.items;

  return (former[origin] != 0 ? former[origin] : origin) ==
         (former[other] != 0 ? former[other] : other);
}

static guint32
count_common_folders (BdSlice a, BdSlice b)
{
  guint32 n_folders = 0;

  while (a.len > 0 && b.len > 0 && a.data[--a.len] == b.data[--b.len])
    n_folders += a.data[a.len] == '/';

  return n_folders;
}

/* How sure it is that two namesakes are one function; 0 if they are not. A build folder is the
 * start of a path, so paths are compared from their ends. Formats differ in whether they give a
 * file, a library or neither, so what one side leaves out is no obstacle.
 */
static guint32
get_likeness (const Intake *self, const BdFamilyKey *a, const BdFamilyKey *b)
{
  const BdInterner *words = &self->families->words;
  gboolean shares_library = is_same_origin (self->families, a->library, b->library);

  if (a->file != 0 && b->file != 0 && !is_same_origin (self->families, a->file, b->file))
    return 0;
  if (a->file != 0 && b->file != 0)
    return 3 + (guint32) shares_library +
           2 * count_common_folders (bd_interner_get (words, a->path),
                                     bd_interner_get (words, b->path));
  if (a->library != 0 && b->library != 0)
    return shares_library ? 2 : 0;

  return a->name != 0 ? 1 : 0;
}

/* Makes the applicant's offers to the free namesakes, and returns the one most like it, if any. */
static guint32
apply (const Intake *self, guint32 applicant, Offer *offers)
{
  const BdFamilies *families = self->families;
  const BdFamilyKey *key = &self->applicants.items[applicant].key;
  guint32 family = families->last_namesakes.items[key->name];
  guint32 best = BD_NONE;
  guint32 best_likeness = 0;

  for (guint n = 0; family != BD_NONE && n < MAX_NAMESAKES; n++)
    {
      const BdFamily *row = &families->rows.items[family];
      guint32 likeness =
          row->claim == families->n_profiles ? 0 : get_likeness (self, key, &row->key);

      if (likeness > 0 && likeness >= offers[family].likeness)
        offers[family] =
            (Offer){ likeness, likeness > offers[family].likeness ? applicant : BD_NONE };
      if (likeness >= best_likeness)
        best = likeness > best_likeness ? family : BD_NONE;
      best_likeness = MAX (best_likeness, likeness);
      family = row->namesake;
    }

  return best;
}

/* Joins each applicant and family that are each other's one best choice. Tells whether any were. */
static gboolean
join_alike (Intake *self)
{
  BdFamilies *families = self->families;
  Applicant *applicants = self->applicants.items;
  g_autofree Offer *offers = bd_allocator_new0 (self->allocator, Offer, families->rows.len);
  g_autofree guint32 *choices = bd_allocator_new0 (self->allocator, guint32, self->applicants.len);
  gboolean has_joined = FALSE;

  for (guint32 i = 0; choices != NULL && i < self->applicants.len; i++)
    choices[i] = applicants[i].family == BD_NONE ? apply (self, i, offers) : BD_NONE;

  for (guint32 i = 0; choices != NULL && i < self->applicants.len; i++)
    if (choices[i] != BD_NONE && offers[choices[i]].applicant == i)
      {
        applicants[i].family = choices[i];
        families->rows.items[choices[i]].claim = families->n_profiles;
        has_joined = TRUE;
      }

  return has_joined;
}

static guint32
found_family (BdFamilies *self, BdFamilyKey key, BdAllocator *allocator)
{
  if (bd_allocator_failed (allocator) || !bd_column_reserve (allocator, &self->rows, 1))
    return BD_NONE;

  guint32 *last = &self->last_namesakes.items[key.name];

  self->rows.items[self->rows.len] = (BdFamily){ key, *last, self->n_profiles };
  bd_hash_index_insert (&self->index, allocator, hash_key (&key), self->rows.len);
  return *last = self->rows.len++;
}

guint32 *
bd_families_add (BdFamilies *self, const BdProfile *profile, BdAllocator *allocator)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autofree BdFamilyKey *known =
      bd_allocator_new0 (allocator, BdFamilyKey, bd_interner_get_size (&profile->strings));
  g_autofree guint32 *result = bd_allocator_new0 (allocator, guint32, profile->n_functions);
  Intake intake = { self, profile, allocator, scratch, known };

  self->n_profiles++;
  add_word (&intake, "");
  for (BdFunctionIndex i = 0; i < profile->n_functions && !bd_allocator_failed (allocator); i++)
    result[i] = add_applicant (&intake, make_key (&intake, &profile->functions[i]));

  trace_origins (&intake, get_library);
  trace_origins (&intake, get_file);

  /* A second round settles the ties that the first one broke. */
  if (join_alike (&intake))
    join_alike (&intake);

  for (guint32 i = 0; i < intake.applicants.len; i++)
    if (intake.applicants.items[i].family == BD_NONE)
      intake.applicants.items[i].family =
          found_family (self, intake.applicants.items[i].key, allocator);
  for (BdFunctionIndex i = 0; i < profile->n_functions && !bd_allocator_failed (allocator); i++)
    result[i] = intake.applicants.items[result[i]].family;

  bd_column_clear (&intake.applicants);
  bd_hash_index_clear (&intake.index);
  return bd_allocator_failed (allocator) ? NULL : g_steal_pointer (&result);
}

void
bd_families_clear (BdFamilies *self)
{
  bd_column_clear (&self->rows);
  bd_column_clear (&self->last_namesakes);
  bd_column_clear (&self->former_names);
  bd_interner_clear (&self->words);
  bd_hash_index_clear (&self->index);
}
