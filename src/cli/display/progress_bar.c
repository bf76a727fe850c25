#include "cli/display/progress_bar.h"

#include "cli/display/terminal.h"
#include "cli/display/text_table.h"

#include <math.h>
#include <stdio.h>

/* The whole line fits 80 columns, since one that wraps could not be replaced. */
enum {
    BAR_WIDTH = 24,
    ACTIVITY_WIDTH = 32,
};

#define CLEAR_LINE "\r\033[K"

static bool is_shown;

void lc_progress_bar_draw(double fraction, const char *activity, double seconds_left)
{
    g_autoptr(GString) line = g_string_new(CLEAR_LINE "[");
    for (int i = 0; i < BAR_WIDTH; i++)
        g_string_append_c(line, i + 1 <= fraction * BAR_WIDTH ? '#' : '.');
    g_string_append_printf(line, "] %2.0f%% ", floor(100 * CLAMP(fraction, 0, 1)));
    g_autofree char *shortened = g_strndup(activity, ACTIVITY_WIDTH);
    lc_append_plain(line, shortened);
    g_autofree char *left = isfinite(seconds_left) ? lc_duration_text(seconds_left) : NULL;
    if (left)
        g_string_append_printf(line, ", %s left", left);
    fputs(line->str, stderr);
    is_shown = true;
}

void lc_progress_bar_clear(void)
{
    if (is_shown)
        fputs(CLEAR_LINE, stderr);
    is_shown = false;
}
