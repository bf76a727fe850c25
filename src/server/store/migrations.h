/* The scripts in sql/, in order. */
#pragma once

extern const char *const lc_migrations[];
extern const int lc_n_migrations;
