#include "server/http/lingering.h"

#include "base/threads.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    N_PLACES = 64,
    LINGER_SECONDS = 1,
    VACANT = -1,
};

typedef struct {
    LcAlarm alarm;
    atomic_int socket;
} Place;

struct LcLingering {
    LcAlarms *alarms;
    Place places[N_PLACES];
};

static void vacate(void *place)
{
    int socket = atomic_exchange(&((Place *)place)->socket, VACANT);
    if (socket != VACANT)
        close(socket);
}

LcLingering *lc_lingering_new(LcAlarms *alarms)
{
    LcLingering *lingering = g_new(LcLingering, 1);
    lingering->alarms = alarms;
    for (Place *place = lingering->places; place < lingering->places + N_PLACES; place++)
        *place = (Place){.alarm = {.ring = vacate, .data = place}, .socket = VACANT};
    return lingering;
}

void lc_lingering_free(LcLingering *lingering)
{
    for (Place *place = lingering->places; place < lingering->places + N_PLACES; place++) {
        lc_alarms_clear(lingering->alarms, &place->alarm);
        vacate(place);
    }
    g_free(lingering);
}

void lc_lingering_add(LcLingering *lingering, int socket)
{
    for (Place *place = lingering->places; place < lingering->places + N_PLACES; place++) {
        if (place->socket == VACANT) {
            place->socket = fcntl(socket, F_DUPFD_CLOEXEC, 0);
            lc_alarms_set(lingering->alarms, &place->alarm, lc_time_in(LINGER_SECONDS));
            return;
        }
    }
}
