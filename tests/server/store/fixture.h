/* A new state folder for each test. */
#pragma once

#include "server/store/users.h"

/* Opens one that is removed when the test ends, and gives its administrator. */
LcStore *open_test_store(LcUser *admin);

bool has_files(const LcStore *store, LcArea area, const char *id);
