#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether a character can steer a terminal, break a line, or reorder the text that follows it. The
 * joiners and direction marks that some scripts need cannot. */
static inline bool lc_is_control(gunichar character)
{
    return g_unichar_iscntrl(character) || (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}
