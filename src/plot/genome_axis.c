#include "plot/genome_axis.h"

#include "locinet/chromosomes.h"

#include <math.h>

enum {
    MAX_NAME_WIDTH = 70,
    NAME_GAP = 3,
};

static const double BASES_IN_MEGABASE = 1e6;

typedef struct {
    const char *name;
    double first, last; /* positions of its dots */
    double shift;       /* from a position to its place on the axis */
    bool is_even;
} Chromosome;

struct LcGenomeAxis {
    LcNames *names;
    Chromosome *chromosomes; /* as `names` numbers them */
    uint32_t *order;         /* their indexes from left to right */
    LcScale scale;           /* in megabases */
};

void lc_genome_axis_free(LcGenomeAxis *axis)
{
    lc_names_free(axis->names);
    g_free(axis->chromosomes);
    g_free(axis->order);
    g_free(axis);
}

/* Sets the chromosomes' shifts, and returns the scale. A lone chromosome keeps its positions. */
static LcScale join_chromosomes(LcGenomeAxis *axis)
{
    uint32_t count = lc_names_count(axis->names);
    double total = 0;
    for (uint32_t c = 0; c < count; c++)
        total += axis->chromosomes[c].last - axis->chromosomes[c].first;
    total = fmax(total, 0.01);
    if (count == 1) {
        double margin = fmax(total / 50, 0.005);
        return (LcScale){LC_SCALE_LINEAR, fmax(axis->chromosomes->first - margin, 0),
                         axis->chromosomes->last + margin};
    }
    double gap = total * fmin(0.008, 0.2 / count), end = total / 100;
    for (uint32_t c = 0; c < count; c++) {
        Chromosome *chromosome = &axis->chromosomes[axis->order[c]];
        chromosome->shift = end - chromosome->first;
        chromosome->is_even = c % 2 == 1;
        end += chromosome->last - chromosome->first + gap;
    }
    return (LcScale){LC_SCALE_LINEAR, 0, end, "Chromosome"};
}

LcGenomeAxis *lc_genome_axis_new(const LcDot *dots, size_t n_dots)
{
    LcGenomeAxis *axis = g_new0(LcGenomeAxis, 1);
    axis->names = lc_names_new();
    GArray *chromosomes = g_array_new(false, false, sizeof(Chromosome));
    for (const LcDot *dot = dots; dot < dots + n_dots; dot++) {
        if (!dot->chromosome)
            continue;
        uint32_t c = lc_names_add(axis->names, dot->chromosome);
        double position = dot->position / BASES_IN_MEGABASE;
        if (c == chromosomes->len)
            g_array_append_vals(chromosomes,
                                &(Chromosome){lc_names_get(axis->names, c), position, position}, 1);
        Chromosome *chromosome = &g_array_index(chromosomes, Chromosome, c);
        chromosome->first = fmin(chromosome->first, position);
        chromosome->last = fmax(chromosome->last, position);
    }
    axis->chromosomes = (void *)g_array_free(chromosomes, false);
    axis->order = lc_chromosomes_in_order(axis->names);
    axis->scale = join_chromosomes(axis);
    return axis;
}

LcScale lc_genome_axis_scale(const LcGenomeAxis *axis)
{
    return axis->scale;
}

double lc_genome_axis_place(const LcGenomeAxis *axis, const LcDot *dot, bool *is_even)
{
    if (!dot->chromosome)
        return NAN;
    const Chromosome *chromosome = &axis->chromosomes[lc_names_find(axis->names, dot->chromosome)];
    *is_even = chromosome->is_even;
    return chromosome->shift + dot->position / BASES_IN_MEGABASE;
}

static char *short_name(const char *name)
{
    bool has_prefix = g_ascii_strncasecmp(name, "chr", 3) == 0 &&
                      (g_ascii_isdigit(name[3]) || g_ascii_isupper(name[3]));
    return lc_text_shorten(has_prefix ? name + 3 : name, LC_SMALL_FONT, MAX_NAME_WIDTH);
}

static void draw_positions(LcFigure *figure, LcPanel panel, const char *chromosome)
{
    g_autofree char *name = short_name(chromosome);
    g_autofree char *title = g_strdup_printf("Position on chromosome %s (Mb)", name);
    panel.x.title = title;
    lc_draw_x_axis(figure, &panel);
}

/* A name that has no room is left out. */
void lc_draw_genome_axis(LcFigure *figure, const LcPanel *panel, const LcGenomeAxis *axis)
{
    uint32_t count = lc_names_count(axis->names);
    if (count == 1) {
        draw_positions(figure, *panel, axis->chromosomes->name);
        return;
    }
    double taken = 0;
    for (uint32_t c = 0; c < count; c++) {
        const Chromosome *chromosome = &axis->chromosomes[axis->order[c]];
        g_autofree char *name = short_name(chromosome->name);
        double x =
            lc_panel_x(panel, chromosome->shift + (chromosome->first + chromosome->last) / 2);
        double half = lc_text_width(name, LC_SMALL_FONT) / 2;
        if (x - half < taken + fmax(NAME_GAP, half / 2.5))
            continue;
        lc_draw_x_tick(figure, panel, x, name);
        taken = x + half;
    }
    lc_draw_x_title(figure, panel);
}
