/* One line on standard error that shows how far something has come. */
#pragma once

/* Replaces the line. `fraction` is 0 to 1, and `seconds_left` NAN where it is not known. */
void lc_progress_bar_draw(double fraction, const char *activity, double seconds_left);

/* Removes the line, if there is one. */
void lc_progress_bar_clear(void);
