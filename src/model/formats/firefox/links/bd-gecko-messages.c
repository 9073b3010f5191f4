#include <stdlib.h>

#include "base/bd-bisect.h"
#include "formats/firefox/links/bd-gecko-linker.h"

/* Release builds of Firefox mark the posting of a runnable, but not its run. With the feature
 * `flows` a post has a stack, which tells a message from the browser's own work. Then the messages
 * of one stretch between two rests are matched to their posts in order, if their numbers are equal.
 * Otherwise each script that posted anything is a candidate.
 *
 * A port has one runnable in the queue at a time. A message that is posted while the port waits has
 * no marker, and the port posts itself again, with an empty stack, once it has dispatched the last.
 */

/* A thread may fall asleep this long after another has begun to post to it. */
#define MAX_CROSSING_NS (10 * BD_LINK_MS)

/* A place in a thread's queue that ends in a `message` event. */
typedef struct
{
  BdCandidate poster; /* its task is BD_NONE for a socket */
  BdTrackIndex track;
  const BdLinkEvent *after; /* the message after which a port posted itself again, or NULL */
} Place;

typedef struct
{
  BdInference *inference;
  BdLinkEvents messages;     /* by task */
  BD_COLUMN (Place) places;  /* by track, then by time */
  BdPosts posts;             /* to main threads, by track */
  BdIdMap posting_tasks;     /* that have a place of their own */
  BdIdMap posting_callbacks; /* that have one in any of their runs */
} Messages;

static int
compare_messages (const void *a, const void *b)
{
  const BdLinkEvent *first = a, *second = b;

  if (first->track != second->track)
    return first->track < second->track ? -1 : 1;

  return (first->start_ns > second->start_ns) - (first->start_ns < second->start_ns);
}

static int
compare_places (const void *a, const void *b)
{
  const Place *first = a, *second = b;

  return compare_messages (&(BdLinkEvent){ first->poster.at_ns, .track = first->track },
                           &(BdLinkEvent){ second->poster.at_ns, .track = second->track });
}

/* Returns the message whose task is the last before @post, if no other post came since; or NULL. */
static const BdLinkEvent *
find_message_before (const Messages *self, const BdLinkEvent *post, const BdLinkEvent *last_post)
{
  const BdLinkEvent *messages = self->messages.items;
  guint32 end;

  BD_BISECT (end, 0, self->messages.len, compare_messages (&messages[probe], post) < 0);

  const BdLinkEvent *message = end > 0 ? &messages[end - 1] : NULL;
  const BdCausalGraph *graph = self->inference->linker->graph;

  if (message == NULL || message->track != post->track || message->end_ns > post->start_ns ||
      (last_post != NULL && last_post->start_ns >= message->end_ns))
    return NULL;

  BdTaskIndex next = message->task + 1;

  return next == graph->track_starts[post->track + 1] ||
                 graph->tasks[next].start_ns > post->start_ns
             ? message
             : NULL;
}

/* Sorts @post into the places and the posts. @receiver is the main thread of its process. */
static void
collect_post (Messages *self,
              const BdLinkEvent *post,
              const BdLinkEvent *last_post,
              BdTrackIndex receiver)
{
  BdLinker *linker = self->inference->linker;
  const char *label = bd_gecko_get_label (linker, post);
  Place place = { bd_gecko_find_poster (self->inference, post), post->track };
  gboolean is_from_socket = label != NULL && g_str_has_prefix (label, "PWebSocket::Msg_On") &&
                            g_str_has_suffix (label, "MessageAvailable");

  if (label != NULL && *label == '\0')
    place.after = find_message_before (self, post, last_post);

  if (place.after != NULL || is_from_socket || g_strcmp0 (label, "MessagePort.postMessage") == 0)
    {
      bd_column_append (linker->allocator, &self->places, place);
      bd_id_map_set (&self->posting_tasks, linker->allocator, 0, place.poster.task, TRUE);
      bd_id_map_set (&self->posting_callbacks, linker->allocator, 0, place.poster.callback, TRUE);
    }

  /* Without a stack, a socket shows as a channel event that is for no request. */
  if (is_from_socket || (label == NULL && place.poster.task == BD_NONE && post->task != BD_NONE &&
                         !bd_linker_task_has (linker, post->task, BD_TASK_HAS_RESPONSE) &&
                         bd_linker_task_has (linker, post->task, BD_TASK_HAS_DISPATCH)))
    bd_column_append (linker->allocator, &self->posts.rows,
                      (BdPost){ { post->start_ns, post->task, TRUE }, post->track });
  else if (label == NULL ||
           (g_str_has_suffix (label, ".postMessage") && !g_str_has_prefix (label, "Worker.")))
    {
      /* A worker has no frames to ask for, so what it posts is most likely for the page. */
      place.poster.is_certain |= receiver != post->track;
      bd_gecko_add_post (self->inference, &self->posts, place.poster, receiver);
    }
}

static void
collect_posts (Messages *self)
{
  BdLinker *linker = self->inference->linker;
  const BdTrack *tracks = linker->profile->tracks;
  const BdLinkEvents *posts = &linker->events[BD_GECKO_POST];
  g_auto (BdIdMap) main_tracks = { 0 };
  g_auto (BdIdMap) last_posts = { 0 };

  for (BdTrackIndex track = 0; track < linker->profile->n_tracks; track++)
    if (tracks[track].is_main)
      bd_id_map_set (&main_tracks, linker->allocator, 0, tracks[track].process, track);

  for (guint32 i = 0; i < posts->len; i++)
    {
      BdTrackIndex track = posts->items[i].track;
      guint32 last = bd_id_map_get (&last_posts, 0, track);

      collect_post (self, &posts->items[i], last != BD_NONE ? &posts->items[last] : NULL,
                    bd_gecko_is_worker (linker, track)
                        ? bd_id_map_get (&main_tracks, 0, tracks[track].process)
                        : track);
      bd_id_map_set (&last_posts, linker->allocator, 0, track, i);
    }

  /* Older versions mark no posts at all, so any script may have made one. */
  for (guint32 i = 0; posts->len == 0 && i < self->inference->scripts.len; i++)
    {
      const BdScript *script = &self->inference->scripts.items[i];

      bd_gecko_add_post (self->inference, &self->posts,
                         (BdCandidate){ script->end_ns, script->task,
                                        bd_gecko_is_worker (linker, script->track),
                                        script->callback },
                         bd_id_map_get (&main_tracks, 0, tracks[script->track].process));
    }

  if (self->places.len > 0)
    qsort (self->places.items, self->places.len, sizeof (Place), compare_places);
}

/* Returns FALSE for a message that has a link already. */
static gboolean
ask (Messages *self, const BdLinkEvent *message, BdLinkEvidence evidence)
{
  BdEdge edge = bd_inference_make_edge (self->inference, message->task, -BD_TIME_LIMIT);

  if (bd_linker_task_has (self->inference->linker, message->task, BD_TASK_IS_EXPLAINED))
    return FALSE;

  edge.evidence = evidence;
  bd_inference_ask (self->inference, &edge, BD_GECKO_POST);
  return TRUE;
}

/* The port's next message is from its own handler, or from a script that ran since @since_ns while
 * the port waited. One that is known to post at other times cannot be acquitted.
 */
static void
offer_unmarked_posters (Messages *self, const Place *place, gint64 since_ns)
{
  BdInference *inference = self->inference;
  guint32 first = bd_inference_seek_script (inference, place->track, since_ns);
  guint32 end = bd_inference_seek_script (inference, place->track, place->after->end_ns);

  for (guint32 i = first; i < end; i++)
    {
      const BdScript *script = &inference->scripts.items[i];
      gboolean is_known = bd_id_map_get (&self->posting_callbacks, 0, script->callback) != BD_NONE;

      if (bd_id_map_get (&self->posting_tasks, 0, script->task) == BD_NONE &&
          !bd_inference_offer (
              inference, (BdCandidate){ script->end_ns, script->task, is_known, script->callback }))
        return;
    }

  bd_inference_offer (inference, (BdCandidate){ place->after->end_ns, place->after->task, TRUE });
}

/* Returns FALSE, and asks nothing, unless each of the messages has a place before it. */
static gboolean
match_in_order (Messages *self, const BdLinkEvent *messages, guint32 n_messages)
{
  const Place *all = self->places.items;
  Place from = { { self->inference->rests[messages->task].end_ns }, messages->track };
  Place to = { { messages[n_messages - 1].start_ns }, messages->track };
  guint32 first, end;

  BD_BISECT (first, 0, self->places.len, compare_places (&all[probe], &from) < 0);
  BD_BISECT (end, first, self->places.len, compare_places (&all[probe], &to) < 0);
  if (end - first != n_messages)
    return FALSE;

  const Place *places = &all[first];

  for (guint32 i = 0; i < n_messages; i++)
    if (places[i].poster.at_ns > messages[i].start_ns ||
        (places[i].after != NULL && places[i].after < messages))
      return FALSE;

  for (guint32 i = 0; i < n_messages; i++)
    {
      if (!ask (self, &messages[i], BD_EVIDENCE_QUEUE_ORDER))
        continue;

      if (places[i].after != NULL)
        offer_unmarked_posters (self, &places[i], places[places[i].after - messages].poster.at_ns);
      else if (places[i].poster.task != BD_NONE)
        bd_inference_offer (self->inference, places[i].poster);
    }

  return TRUE;
}

/* While a message waits, more may be posted to its port without a marker. */
static void
match_by_candidates (Messages *self, const BdLinkEvent *messages, guint32 n_messages)
{
  BdRange rest = self->inference->rests[messages->task];

  for (guint32 i = 0; i < n_messages; i++)
    {
      if (!ask (self, &messages[i], BD_EVIDENCE_ONLY_CANDIDATE))
        continue;

      if (i > 0)
        bd_inference_offer_scripts (
            self->inference, messages->track,
            (BdRange){ i > 1 ? messages[i - 2].end_ns + 1 : rest.end_ns, messages[i - 1].end_ns });
      bd_inference_offer_posts (self->inference, &self->posts, messages->track,
                                rest.start_ns - MAX_CROSSING_NS);
    }
}

/* Worker.postMessage() has a marker in every recording, but it does not say for which thread. */
static void
ask_for_worker_messages (BdInference *inference)
{
  BdLinker *linker = inference->linker;
  const BdTrack *tracks = linker->profile->tracks;
  g_auto (BdPosts) posts = { 0 };

  BD_FOR_EACH_EVENT (post, linker, BD_GECKO_POST_TO_WORKER)
    bd_column_append (
        linker->allocator, &posts.rows,
        (BdPost){ { post->start_ns, post->task, TRUE }, tracks[post->track].process });

  BD_FOR_EACH_EVENT (event, linker, BD_GECKO_DOM_EVENT)
    if (bd_gecko_is_worker (linker, event->track) && bd_gecko_is_event (linker, event, "message"))
      {
        BdEdge edge = bd_inference_make_edge (inference, event->task, -BD_TIME_LIMIT);

        edge.evidence = BD_EVIDENCE_ONLY_PENDING;
        bd_inference_ask (inference, &edge, BD_GECKO_POST_TO_WORKER);
        bd_inference_offer_posts (inference, &posts, tracks[event->track].process, -BD_TIME_LIMIT);
      }
}

void
bd_gecko_ask_for_messages (BdInference *inference)
{
  BdLinker *linker = inference->linker;
  Messages self = { inference };

  ask_for_worker_messages (inference);
  BD_FOR_EACH_EVENT (event, linker, BD_GECKO_DOM_EVENT)
    if (!bd_gecko_is_worker (linker, event->track) && bd_gecko_is_event (linker, event, "message"))
      bd_column_append (linker->allocator, &self.messages, *event);
  if (self.messages.len == 0)
    return;

  const BdLinkEvent *messages = self.messages.items;

  qsort (self.messages.items, self.messages.len, sizeof *messages, compare_messages);
  collect_posts (&self);

  for (guint32 first = 0, end = 0; first < self.messages.len; first = end)
    {
      while (end < self.messages.len && messages[end].track == messages[first].track &&
             inference->rests[messages[end].task].end_ns ==
                 inference->rests[messages[first].task].end_ns)
        end++;
      if (!match_in_order (&self, &messages[first], end - first))
        match_by_candidates (&self, &messages[first], end - first);
    }

  bd_column_clear (&self.messages);
  bd_column_clear (&self.places);
  bd_posts_clear (&self.posts);
  bd_id_map_clear (&self.posting_tasks);
  bd_id_map_clear (&self.posting_callbacks);
}
