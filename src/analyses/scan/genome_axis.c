#include "analyses/scan/genome_axis.h"

#include "locinet/chromosomes.h"
#include "locinet/memory.h"

#include <math.h>

enum {
    MAX_NAME_WIDTH = 70,
    NAME_GAP = 3,
};

static const double BASES_IN_UNIT = 1e6;

typedef struct {
    const char *name;
    double first, last; /* positions of its genes */
    double shift;       /* from a position to its place on the axis */
    bool is_even;
} Chromosome;

typedef struct {
    uint32_t chromosome; /* or LC_NONE */
    double position;
} Site;

struct LcGenomeAxis {
    LcNames *names;
    Chromosome *chromosomes; /* as `names` numbers them */
    Site *sites;             /* of each row */
    size_t n_unplaced;
    LcScale scale;
};

void lc_genome_axis_free(LcGenomeAxis *axis)
{
    lc_names_free(axis->names);
    g_free(axis->chromosomes);
    g_free(axis->sites);
    g_free(axis);
}

static bool place_by_variants(LcGenomeAxis *axis, const LcTableSource *source, const LcTable *rows,
                              GError **error)
{
    static const LcColumn COLUMNS[] = {
        {"gene", LC_CELL_TEXT}, {"chrom", LC_CELL_TEXT}, {"position", LC_CELL_INTEGER}};
    g_autoptr(LcTable) variants = LC_READ_ROWS(source, "variants", COLUMNS, NULL, NULL, error);
    if (!variants)
        return false;
    g_autoptr(GHashTable) unplaced = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t r = 0; r < rows->n_rows; r++)
        if (axis->sites[r].chromosome == LC_NONE)
            g_hash_table_insert(unplaced, (char *)lc_table_row(rows, r)[LC_SCAN_GENE].text,
                                &axis->sites[r]);
    for (size_t v = 0; v < variants->n_rows; v++) {
        const LcCell *variant = lc_table_row(variants, v);
        Site *site = variant[1].text ? g_hash_table_lookup(unplaced, variant[0].text) : NULL;
        if (site && site->chromosome == LC_NONE) {
            *site = (Site){lc_names_add(axis->names, variant[1].text),
                           (double)variant[2].integer / BASES_IN_UNIT};
            axis->n_unplaced--;
        }
    }
    return true;
}

static void place_by_genes(LcGenomeAxis *axis, const LcTable *rows)
{
    for (size_t r = 0; r < rows->n_rows; r++) {
        const LcCell *row = lc_table_row(rows, r);
        const char *name = row[LC_SCAN_CHROM].text;
        double middle = ((double)row[LC_SCAN_START].integer + (double)row[LC_SCAN_END].integer) / 2;
        axis->sites[r] =
            (Site){name ? lc_names_add(axis->names, name) : LC_NONE, middle / BASES_IN_UNIT};
        axis->n_unplaced += !name;
    }
}

static void measure_chromosomes(LcGenomeAxis *axis, size_t n_rows)
{
    uint32_t count = lc_names_count(axis->names);
    axis->chromosomes = g_new(Chromosome, count);
    for (uint32_t c = 0; c < count; c++)
        axis->chromosomes[c] = (Chromosome){lc_names_get(axis->names, c), INFINITY, -INFINITY};
    for (const Site *site = axis->sites; site < axis->sites + n_rows; site++) {
        if (site->chromosome == LC_NONE)
            continue;
        Chromosome *chromosome = &axis->chromosomes[site->chromosome];
        chromosome->first = fmin(chromosome->first, site->position);
        chromosome->last = fmax(chromosome->last, site->position);
    }
}

static GPtrArray *in_order(const LcGenomeAxis *axis)
{
    g_autofree uint32_t *sorted = lc_chromosomes_in_order(axis->names);
    GPtrArray *order = g_ptr_array_new();
    for (uint32_t c = 0; c < lc_names_count(axis->names); c++)
        g_ptr_array_add(order, &axis->chromosomes[sorted[c]]);
    return order;
}

/* A lone chromosome keeps its positions. */
static void join_chromosomes(LcGenomeAxis *axis)
{
    g_autoptr(GPtrArray) order = in_order(axis);
    double total = 0;
    for (guint c = 0; c < order->len; c++)
        total += axis->chromosomes[c].last - axis->chromosomes[c].first;
    total = fmax(total, 0.01);
    if (order->len == 1) {
        double margin = fmax(total / 50, 0.005);
        axis->scale = (LcScale){LC_SCALE_LINEAR, fmax(axis->chromosomes->first - margin, 0),
                                axis->chromosomes->last + margin};
        return;
    }
    double gap = total * fmin(0.008, 0.2 / order->len), end = total / 100;
    for (guint c = 0; c < order->len; c++) {
        Chromosome *chromosome = order->pdata[c];
        chromosome->shift = end - chromosome->first;
        chromosome->is_even = c % 2 == 1;
        end += chromosome->last - chromosome->first + gap;
    }
    axis->scale = (LcScale){LC_SCALE_LINEAR, 0, end, "Chromosome"};
}

LcGenomeAxis *lc_genome_axis_new(const LcTableSource *source, const LcTable *rows, GError **error)
{
    g_autoptr(LcGenomeAxis) axis = g_new0(LcGenomeAxis, 1);
    axis->names = lc_names_new();
    axis->sites = LC_NEW(Site, rows->n_rows, error);
    if (!axis->sites)
        return NULL;
    place_by_genes(axis, rows);
    if (axis->n_unplaced > 0 && !place_by_variants(axis, source, rows, error))
        return NULL;
    measure_chromosomes(axis, rows->n_rows);
    join_chromosomes(axis);
    return g_steal_pointer(&axis);
}

size_t lc_genome_axis_n_unplaced(const LcGenomeAxis *axis)
{
    return axis->n_unplaced;
}

LcScale lc_genome_axis_scale(const LcGenomeAxis *axis)
{
    return axis->scale;
}

double lc_genome_axis_place(const LcGenomeAxis *axis, size_t row, bool *is_even)
{
    Site site = axis->sites[row];
    if (site.chromosome == LC_NONE)
        return NAN;
    *is_even = axis->chromosomes[site.chromosome].is_even;
    return axis->chromosomes[site.chromosome].shift + site.position;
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
    g_autoptr(GPtrArray) order = in_order(axis);
    if (order->len == 1) {
        draw_positions(figure, *panel, axis->chromosomes->name);
        return;
    }
    double taken = 0;
    for (guint c = 0; c < order->len; c++) {
        const Chromosome *chromosome = order->pdata[c];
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
