#include "plot/qq.h"

#include "plot/axes.h"

#include <math.h>

enum {
    HEIGHT = 380,
    N_BAND_STEPS = 60,
    N_HALVINGS = 40,
};

static double log_factorial(double n)
{
    int sign = 0;
    return lgamma_r(n + 1, &sign);
}

/* The chance that at least `k` of `n` uniform values are below `x`. The tail that does not hold the
 * mean is summed, from its largest term on. */
static double chance_of_at_least(double k, double n, double x)
{
    bool is_upper = n * x < k;
    double i = is_upper ? k : k - 1, odds = x / (1 - x), sum = 0;
    double term = exp(log_factorial(n) - log_factorial(i) - log_factorial(n - i) + i * log(x) +
                      (n - i) * log1p(-x));
    while (term > 1e-12) {
        sum += term;
        term *= is_upper ? odds * (n - i) / (i + 1) : i / (odds * (n - i + 1));
        i += is_upper ? 1 : -1;
    }
    return is_upper ? sum : 1 - sum;
}

/* A quantile of the `rank`th smallest of `n` uniform values. */
static double order_quantile(double rank, double n, double share)
{
    double low = 0, high = 1;
    for (int i = 0; i < N_HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(chance_of_at_least(rank, n, middle) < share ? &low : &high) = middle;
    }
    return high;
}

static double expected_at(double rank, double n)
{
    return -log10(rank / (n + 1));
}

static LcPoint band_point(const LcPanel *panel, double n, int step, double share)
{
    double rank = round(pow(n, (double)step / N_BAND_STEPS));
    return lc_panel_point(panel, expected_at(rank, n), -log10(order_quantile(rank, n, share)));
}

static void draw_expectation(LcFigure *figure, const LcPanel *panel, double n)
{
    g_autoptr(GString) band = g_string_new(NULL);
    for (int step = 0; step <= N_BAND_STEPS; step++)
        lc_path_line(band, band_point(panel, n, step, 0.025));
    for (int step = N_BAND_STEPS; step >= 0; step--)
        lc_path_line(band, band_point(panel, n, step, 0.975));
    lc_draw_path(figure, band, (LcPaint){LC_LIGHT_GREY});
    double end = expected_at(1, n);
    lc_draw_line(figure, lc_panel_point(panel, 0, 0), lc_panel_point(panel, end, end),
                 (LcPaint){.stroke = LC_DARK_GREY});
}

void lc_draw_qq(LcFigure *figure, LcDot *dots, size_t n_dots, size_t top)
{
    double n = (double)n_dots;
    double highest = fmax(dots[0].score, -log10(order_quantile(1, n, 0.025)));
    LcScale y = lc_log_p_scale(highest, 0.08, 1.0 / 70, "Observed −log₁₀ p");
    lc_caption_log_p_scale(figure, y);
    bool has_significant = lc_count_significant_dots(dots, n_dots) > 0;
    LcKey keys[] = {
        {LC_MARK_LINE, LC_DARK_GREY, "Expected"},
        {LC_MARK_BOX, LC_LIGHT_GREY, "95% range for independent tests"},
        {LC_MARK_DOT, LC_VERMILION, has_significant ? "Significant" : NULL},
    };
    lc_figure_legend(figure, keys, G_N_ELEMENTS(keys));

    double widest = fmax(expected_at(1, n), 1);
    LcScale x = {LC_SCALE_LINEAR, -widest / 80, 1.12 * widest, "Expected −log₁₀ p"};
    LcPanel panel = lc_panel_new(figure, HEIGHT, x, y);
    lc_draw_x_axis(figure, &panel);
    lc_draw_y_axis(figure, &panel);
    draw_expectation(figure, &panel, n);

    for (size_t i = 0; i < n_dots; i++)
        dots[i].at = lc_panel_point(&panel, expected_at((double)i + 1, n), dots[i].score);
    g_autoptr(LcLabels) labels = lc_labels_new(panel.box);
    lc_draw_test_dots(figure, labels, dots, n_dots);
    lc_label_top_dots(figure, labels, dots, n_dots, top);
}
