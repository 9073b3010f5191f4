#include "bd-driver.h"

#include <time.h>

#include "widgets/bd-canvas.h"

#define POLL_US 500

static struct
{
  BdWindow *window;
  gboolean counts_cpu;
  double awake_since_ms;
  double stall_ms;
  double step_start_ms;

  GHashTable *original_classes; /* of the widgets that paint, by type */
  guint painting_depth;
  double painting_ms;
} driver;

static double
read_clock_ms (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return (double) time.tv_sec * 1e3 + (double) time.tv_nsec / 1e6;
}

double
bd_driver_get_now_ms (void)
{
  return read_clock_ms (driver.counts_cpu ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC);
}

static double
get_main_thread_ms (void)
{
  return read_clock_ms (driver.counts_cpu ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC);
}

static void
note_stall (void)
{
  double now_ms = get_main_thread_ms ();

  driver.stall_ms = MAX (driver.stall_ms, now_ms - driver.awake_since_ms);
  driver.awake_since_ms = now_ms;
}

static int
poll_between_stalls (GPollFD *fds, guint n_fds, int timeout_ms)
{
  note_stall ();

  int n_ready = g_poll (fds, n_fds, timeout_ms);

  driver.awake_since_ms = get_main_thread_ms ();
  return n_ready;
}

double
bd_driver_take_stall_ms (void)
{
  note_stall ();

  double stall_ms = driver.stall_ms;

  driver.stall_ms = 0;
  return stall_ms;
}

/* The first call starts the clock, and the last stops it. */
static const GtkWidgetClass *
enter_painting (GtkWidget *widget)
{
  if (driver.painting_depth++ == 0)
    driver.painting_ms -= read_clock_ms (CLOCK_THREAD_CPUTIME_ID);

  return g_hash_table_lookup (driver.original_classes, GTK_WIDGET_GET_CLASS (widget));
}

static void
leave_painting (void)
{
  if (--driver.painting_depth == 0)
    driver.painting_ms += read_clock_ms (CLOCK_THREAD_CPUTIME_ID);
}

static void
timed_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  enter_painting (widget)->snapshot (widget, snapshot);
  leave_painting ();
}

static void
timed_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  enter_painting (widget)->size_allocate (widget, width, height, baseline);
  leave_painting ();
}

/* Wraps the methods of the widgets that lay out and paint by themselves. */
static void
time_painters (GtkWidget *widget)
{
  GtkWidgetClass *klass = GTK_WIDGET_GET_CLASS (widget);
  gboolean paints =
      BD_IS_CANVAS (widget) || g_str_equal (G_OBJECT_TYPE_NAME (widget), "BdTableBody");

  if (paints && !g_hash_table_contains (driver.original_classes, klass))
    {
      g_hash_table_insert (driver.original_classes, klass, g_memdup2 (klass, sizeof *klass));
      klass->snapshot = timed_snapshot;
      klass->size_allocate = timed_size_allocate;
    }

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    time_painters (child);
}

void
bd_driver_init (BdWindow *window, gboolean counts_cpu)
{
  driver.window = window;
  driver.counts_cpu = counts_cpu;
  driver.awake_since_ms = get_main_thread_ms ();
  driver.original_classes = g_hash_table_new (NULL, NULL);
  g_main_context_set_poll_func (NULL, poll_between_stalls);
}

BdPage *
bd_driver_show_view (const char *name)
{
  g_object_set (bd_window_get_documents (driver.window), "view", name, NULL);

  BdPage *page = bd_window_get_page (driver.window);

  return page != NULL && g_str_equal (bd_page_get_info (page)->name, name) ? page : NULL;
}

void
bd_driver_draw_frame (void)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (driver.window));
  gint64 frame = gdk_frame_clock_get_frame_counter (clock);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_PAINT);
  while (gdk_frame_clock_get_frame_counter (clock) == frame)
    g_main_context_iteration (NULL, TRUE);
}

void
bd_driver_settle (void)
{
  do
    {
      while (bd_window_is_busy (driver.window))
        g_main_context_iteration (NULL, TRUE);
      bd_driver_draw_frame ();
    }
  while (bd_window_is_busy (driver.window));
}

static gboolean
hold_back_frames (gpointer data)
{
  if (bd_window_is_busy (driver.window))
    g_usleep (POLL_US);

  return G_SOURCE_CONTINUE;
}

static void
wait_for_workers (void)
{
  guint source = g_idle_add_full (GDK_PRIORITY_REDRAW - 1, hold_back_frames, NULL, NULL);

  while (bd_window_is_busy (driver.window))
    g_main_context_iteration (NULL, TRUE);
  g_source_remove (source);
}

void
bd_driver_begin_step (void)
{
  time_painters (GTK_WIDGET (driver.window));
  driver.step_start_ms = bd_driver_get_now_ms ();
}

/* A frame counts as CPU time, since most of the time that passes is the wait for its turn. */
BdStepCost
bd_driver_end_step (void)
{
  BdStepCost cost = { 0 };

  do
    {
      wait_for_workers ();
      cost.ours_ms += bd_driver_get_now_ms () - driver.step_start_ms;

      double start_ms = read_clock_ms (CLOCK_THREAD_CPUTIME_ID);

      driver.painting_ms = 0;
      bd_driver_draw_frame ();
      cost.ours_ms += driver.painting_ms;
      cost.gtk_ms += read_clock_ms (CLOCK_THREAD_CPUTIME_ID) - start_ms - driver.painting_ms;
      driver.step_start_ms = bd_driver_get_now_ms ();
    }
  while (bd_window_is_busy (driver.window));

  return cost;
}

void
bd_driver_report (const char *part, const char *name, double ms, double beside_ms)
{
  g_print ("%s\t%s\t%.3f\t%.3f\n", part, name, ms, beside_ms);
}
