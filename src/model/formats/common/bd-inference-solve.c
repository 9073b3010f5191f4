#include "base/bd-time-sort.h"
#include "formats/common/bd-inference-private.h"

/* The questions are answered in rounds, each in order of time. The first shows the habits of the
 * callbacks and of the series, and the second goes by them. A third follows if the browser's own
 * attributions have settled some that were open.
 */

/* A callback is innocent once this many of its runs, and at least half, were no candidates. */
#define MIN_INNOCENT_RUNS 3

/* Mouse moves are near everything, so one task that nothing else explains does not convict them. */
#define MIN_CASES_AGAINST_MOVES 3

/* Time stamps that are this close belong to one action, such as the press and release of a tap. */
#define SAME_INPUT_NS (5 * BD_LINK_MS)

typedef enum
{
  INPUT_NONE, /* a navigation, or no origin at all */
  INPUT_MOVE,
  INPUT_DISCRETE,
} InputKind;

/* What is counted, each in a map of its own. */
typedef enum
{
  RUNS,            /* of a callback */
  SILENT_RUNS,     /* of those, the ones that are known to have posted nothing */
  DISCRETE_RUNS,   /* the ones that lead to a click or a key */
  BACKGROUND_RUNS, /* and the ones that are known not to */
  CANDIDACIES,     /* of a callback in a series */
  CASES,           /* in which it was the best suspect for a task that nothing else explains */
  QUESTIONS,       /* of a series */
  UNEXPLAINED,     /* of those, the ones without a plausible candidate */
  N_TALLIES,
} Tally;

typedef struct
{
  BdInference *inference;
  const BdCausalGraph *graph;
  BdRootTracer tracer;
  BdIdMap tallies[N_TALLIES];
} Solver;

static guint32
get_count (const Solver *self, Tally tally, guint64 series, guint64 callback)
{
  guint32 count = bd_id_map_get (&self->tallies[tally], series, callback);

  return count != BD_NONE ? count : 0;
}

static void
count (Solver *self, Tally tally, guint64 series, guint64 callback)
{
  bd_id_map_set (&self->tallies[tally], self->inference->linker->allocator, series, callback,
                 get_count (self, tally, series, callback) + 1);
}

/* A root that is still a question is one that was left open. */
static BdRoot
find_root (Solver *self, BdTaskIndex task, gint64 time_ns)
{
  BdRoot root = bd_root_tracer_trace (&self->tracer, task, time_ns);

  return root.kind == BD_ROOT_QUESTION ? self->inference->questions.items[root.index].root : root;
}

static InputKind
get_input_kind (const Solver *self, BdRoot root)
{
  if (root.kind != BD_ROOT_ORIGIN)
    return INPUT_NONE;

  BdSlice type = bd_interner_get (&self->graph->side.names, self->graph->origins[root.index].name);

  if (bd_slice_has_prefix (type, "navigation"))
    return INPUT_NONE;

  return bd_linker_is_move (type) ? INPUT_MOVE : INPUT_DISCRETE;
}

static gboolean
agree (const Solver *self, BdRoot first, BdRoot second)
{
  const BdOrigin *origins = self->graph->origins;

  if (first.kind != BD_ROOT_ORIGIN || second.kind != BD_ROOT_ORIGIN)
    return first.kind == second.kind && first.index == second.index;

  return get_input_kind (self, first) == get_input_kind (self, second) &&
         ABS (origins[first.index].time_ns - origins[second.index].time_ns) <= SAME_INPUT_NS;
}

/* Runs that posted nothing do not speak for a run that is known to have posted something. */
static guint32
count_like_runs (const Solver *self, const BdCandidate *candidate)
{
  return get_count (self, RUNS, 0, candidate->callback) -
         (candidate->is_post ? get_count (self, SILENT_RUNS, 0, candidate->callback) : 0);
}

/* The share of a callback's runs that a task of this series may have followed. */
static double
get_suspicion (const Solver *self, const BdQuestion *question, const BdCandidate *candidate)
{
  return (double) get_count (self, CANDIDACIES, question->series, candidate->callback) /
         MAX (get_count (self, RUNS, 0, candidate->callback), 1);
}

static gboolean
looks_innocent (const Solver *self, const BdQuestion *question, const BdCandidate *candidate)
{
  guint32 n_near = get_count (self, CANDIDACIES, question->series, candidate->callback);

  return !candidate->is_certain &&
         count_like_runs (self, candidate) >= (guint64) n_near + MAX (n_near, MIN_INNOCENT_RUNS);
}

/* Returns the earlier question of the same series that @candidate is the task of, or NULL. It
 * stands in for the candidates before it.
 */
static BdQuestion *
find_predecessor (Solver *self, const BdQuestion *question, const BdCandidate *candidate)
{
  BdRoot root = bd_root_tracer_trace (&self->tracer, candidate->task, candidate->at_ns);
  BdQuestion *earlier =
      root.kind == BD_ROOT_QUESTION ? &self->inference->questions.items[root.index] : NULL;

  return earlier != NULL && earlier < question && earlier->series == question->series &&
                 earlier->edge.target == candidate->task
             ? earlier
             : NULL;
}

/* Whether a candidate that looks innocent may be left out, although it leads to @root. */
static gboolean
may_acquit (Solver *self, const BdQuestion *question, const BdCandidate *candidate, BdRoot root)
{
  guint64 callback = candidate->callback;
  InputKind kind = get_input_kind (self, root);

  if (kind == INPUT_DISCRETE || get_count (self, CASES, question->series, callback) >=
                                    (kind == INPUT_MOVE ? MIN_CASES_AGAINST_MOVES : 1))
    return FALSE;

  /* A run of unknown origin could lead to a click, unless the callback never does. The habits of a
   * predecessor say nothing of the candidates that it stands in for.
   */
  return root.kind != BD_ROOT_QUESTION ||
         (find_predecessor (self, question, candidate) == NULL &&
          get_count (self, DISCRETE_RUNS, 0, callback) == 0 &&
          get_count (self, BACKGROUND_RUNS, 0, callback) >= MIN_INNOCENT_RUNS);
}

/* Returns how suspect the likeliest candidate is, of those that cannot be acquitted. */
static double
find_highest_suspicion (Solver *self, const BdQuestion *question)
{
  double highest = 0;

  for (guint32 i = 0; i < question->n_candidates; i++)
    {
      const BdCandidate *candidate =
          &self->inference->candidates.items[question->first_candidate + i];

      if (!looks_innocent (self, question, candidate) ||
          !may_acquit (self, question, candidate,
                       find_root (self, candidate->task, candidate->at_ns)))
        highest =
            MAX (highest, candidate->is_certain ? 1 : get_suspicion (self, question, candidate));
    }

  return highest;
}

/* A callback stays in if it is half as suspect as the likeliest, @highest. */
static gboolean
is_acquitted (Solver *self,
              const BdQuestion *question,
              const BdCandidate *candidate,
              BdRoot root,
              double highest)
{
  return looks_innocent (self, question, candidate) &&
         may_acquit (self, question, candidate, root) &&
         (highest == 0 || get_input_kind (self, root) == INPUT_MOVE ||
          get_suspicion (self, question, candidate) < highest / 2);
}

/* What the candidates of one question come to. */
typedef struct
{
  guint32 best; /* the candidate to prefer, or BD_NONE if none is plausible */
  BdRoot root;  /* that it leads to */
  guint32 n_left;
  gboolean is_disputed;
  gboolean has_certain;
  gboolean may_be_discrete; /* some of them lead to a click or a key, or might */
} Verdict;

/* With an @input, only the candidates that lead to it are looked at. */
static Verdict
judge (Solver *self, const BdQuestion *question, guint32 input)
{
  Verdict verdict = { BD_NONE };
  gboolean best_looks_innocent = TRUE;
  double highest = find_highest_suspicion (self, question);
  BdRoot first = { 0 };

  for (guint32 i = 0; i < question->n_candidates; i++)
    {
      const BdCandidate *candidate =
          &self->inference->candidates.items[question->first_candidate + i];
      BdRoot root = find_root (self, candidate->task, candidate->at_ns);
      gboolean is_innocent = looks_innocent (self, question, candidate);
      gboolean may_be_discrete =
          root.kind == BD_ROOT_QUESTION || get_input_kind (self, root) == INPUT_DISCRETE;

      if (input != BD_NONE ? !agree (self, root, (BdRoot){ BD_ROOT_ORIGIN, input })
                           : is_acquitted (self, question, candidate, root, highest))
        continue;

      if (verdict.n_left++ == 0)
        first = root;
      verdict.is_disputed |= !agree (self, root, first);
      verdict.has_certain |= candidate->is_certain;
      verdict.may_be_discrete |= may_be_discrete;

      /* Background work that seldom posts can dispute a link, but is too weak to make one. */
      if (!is_innocent || (best_looks_innocent && may_be_discrete))
        {
          verdict.best = question->first_candidate + i;
          verdict.root = root;
          best_looks_innocent = is_innocent;
        }
    }

  return verdict;
}

/* A handler that often runs with no script to explain it is called from elsewhere, such as by a
 * socket. The scripts that precede it at other times are then bystanders too. Of a handler that ran
 * only once, this cannot be told.
 */
static gboolean
may_come_from_elsewhere (const Solver *self, const BdQuestion *question)
{
  guint32 n_unexplained = get_count (self, UNEXPLAINED, question->series, 0);
  guint32 n_questions = get_count (self, QUESTIONS, question->series, 0);

  return (n_questions == 1 && question->edge.kind == BD_SEGMENT_QUEUE) ||
         (n_unexplained >= 2 && n_unexplained >= n_questions / 4.0);
}

/* The candidates of a question that have probably posted a task, as seen from one input. */
typedef struct
{
  gboolean has_ally;     /* that leads to the input */
  gboolean has_rival;    /* that does not */
  gboolean inherits;     /* a predecessor hides rivals of its own */
  BdQuestion *open_call; /* the predecessor, if it is open; it is neither ally nor rival */
} Posters;

static Posters
find_likely_posters (Solver *self, const BdQuestion *question, guint32 input)
{
  Posters posters = { .has_rival = question->is_doubtful };

  for (guint32 i = 0; i < question->n_candidates; i++)
    {
      const BdCandidate *candidate =
          &self->inference->candidates.items[question->first_candidate + i];
      BdQuestion *earlier = find_predecessor (self, question, candidate);
      BdRoot root = find_root (self, candidate->task, candidate->at_ns);

      posters.inherits |= earlier != NULL && earlier->hides_rivals;
      if (input == BD_NONE)
        continue;

      if (agree (self, root, (BdRoot){ BD_ROOT_ORIGIN, input }))
        posters.has_ally = TRUE;
      else if (earlier != NULL && root.kind == BD_ROOT_QUESTION && posters.open_call == NULL)
        posters.open_call = earlier;
      else if (!looks_innocent (self, question, candidate) ||
               get_input_kind (self, root) == INPUT_DISCRETE)
        posters.has_rival = TRUE;
    }

  return posters;
}

static gboolean
is_recorded (const BdQuestion *question)
{
  return question->edge.evidence == BD_EVIDENCE_RECORDED;
}

static void
answer (Solver *self, guint32 index)
{
  BdQuestion *question = &self->inference->questions.items[index];
  BdRoot input = { BD_ROOT_ORIGIN, question->input };
  Verdict verdict = judge (self, question, BD_NONE);
  Posters posters = find_likely_posters (self, question, question->input);
  gboolean is_settled = verdict.best != BD_NONE && !verdict.is_disputed && !question->is_doubtful &&
                        !posters.inherits &&
                        (verdict.has_certain || !may_come_from_elsewhere (self, question));

  question->has_candidates = verdict.n_left > 0;
  question->hides_rivals = FALSE;
  if (question->input != BD_NONE && !(is_settled && agree (self, verdict.root, input)))
    {
      question->hides_rivals = posters.inherits || posters.has_rival || posters.open_call != NULL;
      verdict = judge (self, question, question->input);
      question->answer = verdict.best;
      question->root = input;
      question->evidence =
          verdict.best != BD_NONE ? BD_EVIDENCE_ATTRIBUTED : BD_EVIDENCE_INPUT_ONLY;
    }
  else if (is_settled)
    {
      question->answer = verdict.best;
      question->root = verdict.root;
      question->evidence = is_recorded (question)       ? BD_EVIDENCE_RECORDED
                           : verdict.n_left > 1         ? BD_EVIDENCE_CANDIDATES_AGREE
                           : question->n_candidates > 1 ? BD_EVIDENCE_OTHERS_ACQUITTED
                                                        : question->edge.evidence;
    }
  else
    {
      /* A dispute among background work cannot hide a click, so it stays fit for acquittal. */
      question->answer = BD_NONE;
      question->root = verdict.may_be_discrete || question->is_doubtful || posters.inherits
                           ? (BdRoot){ BD_ROOT_QUESTION, index }
                           : (BdRoot){ BD_ROOT_DEAD_END, question->edge.target };
      question->evidence = BD_EVIDENCE_AMBIGUOUS;
    }
}

/* A task that no candidate explains shows that a callback which looks innocent does post at times.
 */
static void
charge_suspects (Solver *self, const BdQuestion *question)
{
  const BdCandidate *candidates = self->inference->candidates.items;
  guint32 end = question->first_candidate + question->n_candidates;
  double highest = 0;

  count (self, UNEXPLAINED, question->series, 0);
  for (guint32 i = question->first_candidate; i < end; i++)
    highest = MAX (highest, get_suspicion (self, question, &candidates[i]));

  for (guint32 i = question->first_candidate; i < end; i++)
    if (get_suspicion (self, question, &candidates[i]) >= highest / 2)
      count (self, CASES, question->series, candidates[i].callback);
}

static void
count_runs (Solver *self)
{
  const BdInference *inference = self->inference;

  for (guint32 i = 0; i < inference->scripts.len; i++)
    {
      count (self, RUNS, 0, inference->scripts.items[i].callback);
      if (inference->scripts.items[i].is_silent)
        count (self, SILENT_RUNS, 0, inference->scripts.items[i].callback);
    }

  for (guint32 i = 0; i < inference->questions.len; i++)
    {
      const BdQuestion *question = &inference->questions.items[i];

      count (self, QUESTIONS, question->series, 0);
      for (guint32 j = 0; j < question->n_candidates; j++)
        count (self, CANDIDACIES, question->series,
               inference->candidates.items[question->first_candidate + j].callback);
    }
}

static void
learn_habits (Solver *self)
{
  const BdInference *inference = self->inference;

  for (guint32 i = 0; i < inference->questions.len; i++)
    if (!inference->questions.items[i].has_candidates &&
        inference->questions.items[i].input == BD_NONE)
      charge_suspects (self, &inference->questions.items[i]);

  for (guint32 i = 0; i < inference->scripts.len; i++)
    {
      const BdScript *script = &inference->scripts.items[i];
      BdRoot root = find_root (self, script->task, script->end_ns);

      if (root.kind != BD_ROOT_QUESTION)
        count (self,
               get_input_kind (self, root) == INPUT_DISCRETE ? DISCRETE_RUNS : BACKGROUND_RUNS, 0,
               script->callback);
    }
}

/* Gives each attribution to the nearest question that the recorded links lead back to. Where that
 * has a recorded cause, the browser has followed the same link, and knows nothing of its sharers.
 */
static void
place_attributions (Solver *self)
{
  BdInference *inference = self->inference;
  const BdCausalGraph *graph = self->graph;
  g_auto (BdIdMap) inputs = { 0 };

  for (guint32 i = 0; i < graph->n_origins; i++)
    {
      const BdOrigin *origin = &graph->origins[i];
      BdTrackIndex track = graph->tasks[origin->task].track;
      guint32 rival = bd_id_map_get (&inputs, track, (guint64) origin->time_ns);

      if (rival == BD_NONE || graph->origins[rival].dispatch_ns <= origin->dispatch_ns)
        bd_id_map_set (&inputs, inference->linker->allocator, track, (guint64) origin->time_ns, i);
    }

  for (guint32 i = 0; i < inference->attributions.len; i++)
    {
      const BdOrigin *claim = &inference->attributions.items[i];
      BdRoot root = bd_root_tracer_trace (&self->tracer, claim->task, claim->dispatch_ns);
      guint32 input =
          bd_id_map_get (&inputs, graph->tasks[claim->task].track, (guint64) claim->time_ns);

      if (root.kind == BD_ROOT_QUESTION && input != BD_NONE &&
          !is_recorded (&inference->questions.items[root.index]) &&
          graph->origins[input].dispatch_ns < inference->questions.items[root.index].time_ns)
        inference->questions.items[root.index].input = input;
    }
}

/* A handler that works in slices changes the page only in the last. The earlier ones get its input
 * too, if they form a chain from that input in which no other task is likely to have posted.
 * Returns whether any did.
 */
static gboolean
pass_input_back (Solver *self, BdQuestion *last)
{
  BdQuestion *first = last;
  Posters posters = find_likely_posters (self, last, last->input);

  while (posters.open_call != NULL && !posters.has_rival && !posters.inherits)
    {
      first = posters.open_call;
      posters = find_likely_posters (self, first, last->input);
    }

  if (first == last || !posters.has_ally || posters.has_rival || posters.inherits)
    return FALSE;

  for (BdQuestion *call = last; call != first; call->input = last->input)
    call = find_likely_posters (self, call, last->input).open_call;

  return TRUE;
}

static void
add_edge (const Solver *self, const BdQuestion *question)
{
  const BdInference *inference = self->inference;
  BdEdge edge = question->edge;

  if (question->answer != BD_NONE)
    {
      const BdCandidate *cause = &inference->candidates.items[question->answer];

      if (cause->edge != BD_NONE)
        edge = inference->edges.items[cause->edge];
      edge.source = cause->task;
      edge.at_ns = cause->at_ns;
    }
  else if (question->evidence == BD_EVIDENCE_INPUT_ONLY)
    {
      const BdOrigin *input = &self->graph->origins[question->input];

      edge.source = input->task;
      edge.at_ns = MIN (self->graph->tasks[input->task].end_ns, question->time_ns);
      edge.name = bd_causal_builder_add_name (inference->linker->builder, "unknown steps");
    }
  else if (question->has_candidates)
    edge.at_ns = question->time_ns;
  else
    return;

  edge.ready_ns = MAX (edge.ready_ns, edge.at_ns);
  edge.evidence = question->evidence;
  bd_linker_add_edge (inference->linker, &edge, question->edge.rank);
}

static void
solve (Solver *self)
{
  BdQuestion *questions = self->inference->questions.items;
  guint32 n_questions = self->inference->questions.len;

  for (guint32 i = 0; i < n_questions; i++)
    {
      questions[i].input = BD_NONE;
      questions[i].root = (BdRoot){ BD_ROOT_QUESTION, i };
    }

  count_runs (self);
  place_attributions (self);
  for (guint32 i = 0; i < n_questions; i++)
    answer (self, i);

  learn_habits (self);
  for (guint32 i = 0; i < n_questions; i++)
    answer (self, i);

  gboolean has_passed = FALSE;

  for (guint32 i = 0; i < n_questions; i++)
    if (questions[i].evidence == BD_EVIDENCE_INPUT_ONLY)
      has_passed |= pass_input_back (self, &questions[i]);
  for (guint32 i = 0; has_passed && i < n_questions; i++)
    answer (self, i);

  /* This moves the edges that the tracer refers to, so it comes last. */
  for (guint32 i = 0; i < n_questions; i++)
    add_edge (self, &questions[i]);
}

void
bd_inference_solve (BdInference *self)
{
  Solver solver = { self, self->linker->graph };

  if (self->questions.len == 0)
    return;

  bd_time_sort_rows (self->linker->allocator, self->questions.items, self->questions.len,
                     sizeof (BdQuestion));
  if (bd_root_tracer_init (&solver.tracer, self))
    solve (&solver);

  bd_root_tracer_clear (&solver.tracer);
  for (Tally tally = 0; tally < N_TALLIES; tally++)
    bd_id_map_clear (&solver.tallies[tally]);
}
