#pragma once

#include "app/window/bd-window.h"

/* Runs the application's real window from inside, one step at a time, and times the steps. */

typedef struct
{
  double ours_ms; /* the model, input handlers and painters */
  double gtk_ms;  /* the rest of the frames: styles, layout, stock widgets and rendering */
} BdStepCost;

/* With @counts_cpu, waits count the CPU time of all threads in place of the time that passes. */
void bd_driver_init (BdWindow *window, gboolean counts_cpu);
double bd_driver_get_now_ms (void);

/* Returns NULL if the profile has nothing for the view. */
BdPage *bd_driver_show_view (const char *name);

void bd_driver_draw_frame (void);

/* Runs the main loop until the window has drawn with no work left. */
void bd_driver_settle (void);

/* The longest that the main loop has not polled for, since the last call. */
double bd_driver_take_stall_ms (void);

/* A step is what the caller does between these, and all that follows until the window has settled.
 * Frames are held back while workers run, so that the two shares do not overlap.
 */
void bd_driver_begin_step (void);
BdStepCost bd_driver_end_step (void);

/* Prints a line for tests/bench/suite/window.py. */
void bd_driver_report (const char *part, const char *name, double ms, double beside_ms);

/* The parts of the benchmark. Each needs an open document. */
void bd_measure_hover (BdWindow *window);
void bd_measure_frames (BdWindow *window);
void bd_measure_queries (BdWindow *window);
