#include "service/log.h"

#include <stdio.h>
#include <time.h>

void lc_log(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (char *c = g_strchomp(message); *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';

    time_t now = time(NULL);
    struct tm utc;
    char stamp[sizeof "2000-01-01T00:00:00Z"];
    (void)strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &utc));
    (void)fprintf(stderr, "%s %s\n", stamp, message);
}
