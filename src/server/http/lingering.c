#include "server/http/lingering.h"

#include "base/threads.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    N_SLOTS = 64,
    LINGER_SECONDS = 1,
    VACANT = -1,
};

typedef struct {
    LcAlarm alarm;
    atomic_int socket;
} Slot;

struct LcLingering {
    LcAlarms *alarms;
    Slot slots[N_SLOTS];
};

static void vacate(void *slot)
{
    int socket = atomic_exchange(&((Slot *)slot)->socket, VACANT);
    if (socket != VACANT)
        close(socket);
}

LcLingering *lc_lingering_new(LcAlarms *alarms)
{
    LcLingering *lingering = g_new(LcLingering, 1);
    lingering->alarms = alarms;
    for (Slot *slot = lingering->slots; slot < lingering->slots + N_SLOTS; slot++)
        *slot = (Slot){.alarm = {.ring = vacate, .data = slot}, .socket = VACANT};
    return lingering;
}

void lc_lingering_free(LcLingering *lingering)
{
    for (Slot *slot = lingering->slots; slot < lingering->slots + N_SLOTS; slot++) {
        lc_alarms_clear(lingering->alarms, &slot->alarm);
        vacate(slot);
    }
    g_free(lingering);
}

void lc_lingering_add(LcLingering *lingering, int socket)
{
    for (Slot *slot = lingering->slots; slot < lingering->slots + N_SLOTS; slot++) {
        if (slot->socket == VACANT) {
            slot->socket = fcntl(socket, F_DUPFD_CLOEXEC, 0);
            lc_alarms_set(lingering->alarms, &slot->alarm, lc_time_in(LINGER_SECONDS));
            return;
        }
    }
}
