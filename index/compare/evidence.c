#include "index/compare/evidence.h"

#include <glib.h>
#include <math.h>

#define FALSE_ALARM_RATE 0.001
#define LEAST_COUNT 5           /* on the higher side; with fewer, the test would overstate */
#define ORDINARY_BURST 10       /* samples */
#define LEAST_LOG_VARIANCE 0.04 /* so that a few equal lengths do not pass for certainty */

/* A second: a quarter of a thread's time, or 250 MB. No count of samples comes near it. */
#define GROSS_RATE 2.5e8
#define GROSS_RATIO 20

void amount_note(struct amount *amount, unsigned slice, double weight, int sign)
{
    amount->weight += sign * weight;
    amount->squares += sign * weight * weight;
    if (slice != NO_SLICE)
        amount->slices[slice] += (float)(sign * weight);
}

void amount_add(struct amount *amount, const struct amount *other, int sign)
{
    amount->weight += sign * other->weight;
    amount->squares += sign * other->squares;
    for (unsigned slice = 0; slice < SLICES; slice++)
        amount->slices[slice] += (float)sign * other->slices[slice];
}

/* The variance of the weight over its mean, as its course in time shows it. */
static double burstiness(const struct amount *amount)
{
    double mean = 0, sum = 0;
    for (unsigned slice = 0; slice < SLICES; slice++)
        mean += amount->slices[slice] / SLICES;
    for (unsigned slice = 0; slice < SLICES; slice++)
        sum += (amount->slices[slice] - mean) * (amount->slices[slice] - mean);
    return mean > 0 ? sum / (SLICES - 1) / mean : 0;
}

/* So much where there was next to nothing is no chance burst. */
static bool is_gross(const struct pair *pair, const double exposures[SIDES], enum side high)
{
    enum side low = other_side(high);
    double rate = pair->sides[high].weight / exposures[high];
    return rate >= GROSS_RATE && rate >= GROSS_RATIO * pair->sides[low].weight / exposures[low];
}

/*
 * The weight that counts as one independent sample: more where weights are uneven, and more where
 * samples come in bursts. A large burst on the higher side may be the change, so it counts less.
 */
static double grain(const struct pair *pair, const double exposures[SIDES])
{
    const struct amount *before = &pair->sides[BEFORE], *after = &pair->sides[AFTER];
    double weight = before->weight + after->weight;
    if (weight <= 0)
        return 1;
    bool has_risen = after->weight * exposures[BEFORE] > before->weight * exposures[AFTER];
    double uneven = fmax((before->squares + after->squares) / weight, 1);
    double high = is_gross(pair, exposures, has_risen ? AFTER : BEFORE)
                      ? 0
                      : burstiness(has_risen ? after : before);
    double damped = fmax(fmin(high, ORDINARY_BURST * uneven), sqrt(high * uneven));
    return fmax(fmax(uneven, damped), burstiness(has_risen ? before : after));
}

double pair_effective_count(const struct pair *pair, const double exposures[SIDES], enum side side)
{
    return fmax(pair->sides[side].weight, 0) / grain(pair, exposures);
}

static double deviance(double count, double expected)
{
    return count > 0 ? 2 * count * log(count / expected) : 0;
}

/*
 * The root of the likelihood ratio of two Poisson counts, against the nearest ratio of rates that
 * is tolerated. `doubt` is the variance of the logarithm of the ratio of exposures.
 */
static double count_evidence(const double counts[SIDES], const double exposures[SIDES],
                             double doubt, double tolerance)
{
    bool has_risen = counts[AFTER] * exposures[BEFORE] > counts[BEFORE] * exposures[AFTER];
    enum side high = has_risen ? AFTER : BEFORE, low = has_risen ? BEFORE : AFTER;
    double total = counts[high] + counts[low];
    double allowed = exposures[high] * (1 + tolerance);
    double expected = total * allowed / (allowed + exposures[low]);
    if (!(expected > 0 && counts[high] > expected))
        return 0;
    double squared = deviance(counts[high], expected) + deviance(counts[low], total - expected);
    double variance = 1 / expected + 1 / (total - expected);
    return (has_risen ? 1 : -1) * sqrt(fmax(squared, 0) * variance / (variance + doubt));
}

static void count_both(const struct pair *pair, const double exposures[SIDES], double counts[SIDES])
{
    for (enum side side = 0; side < SIDES; side++)
        counts[side] = pair_effective_count(pair, exposures, side);
}

double rate_evidence(const struct pair *pair, const double exposures[SIDES], double tolerance)
{
    double counts[SIDES];
    count_both(pair, exposures, counts);
    double evidence = count_evidence(counts, exposures, 0, tolerance);
    return counts[evidence > 0 ? AFTER : BEFORE] >= LEAST_COUNT ? evidence : 0;
}

double share_evidence(const struct pair *part, const struct pair *rest,
                      const double exposures[SIDES], double tolerance)
{
    double counts[SIDES], others[SIDES];
    count_both(part, exposures, counts);
    count_both(rest, exposures, others);
    for (enum side side = 0; side < SIDES; side++)
        others[side] += 0.5;
    /* The test is symmetric, and is the more exact with the scarcer of the two as its counts. */
    if (counts[BEFORE] + counts[AFTER] <= others[BEFORE] + others[AFTER])
        return count_evidence(counts, others, 1 / others[BEFORE] + 1 / others[AFTER], tolerance);
    for (enum side side = 0; side < SIDES; side++) {
        others[side] -= 0.5;
        counts[side] += 0.5;
    }
    return -count_evidence(others, counts, 1 / counts[BEFORE] + 1 / counts[AFTER], tolerance);
}

void lengths_note(struct lengths *lengths, double length)
{
    double logarithm = log(fmax(length, 1));
    lengths->count++;
    lengths->sum += logarithm;
    lengths->squares += logarithm * logarithm;
}

double lengths_typical(const struct lengths *lengths)
{
    return lengths->count > 0 ? exp(lengths->sum / lengths->count) : NAN;
}

/* Student's test, with its statistic turned into the normal one that is as rare. */
double length_evidence(const struct lengths lengths[SIDES], double tolerance)
{
    const struct lengths *before = &lengths[BEFORE], *after = &lengths[AFTER];
    double freedom = before->count + after->count - 2;
    if (before->count < 2 || after->count < 2)
        return 0;
    double spread = before->squares - before->sum * before->sum / before->count + after->squares -
                    after->sum * after->sum / after->count;
    double variance =
        fmax(spread / freedom, LEAST_LOG_VARIANCE) * (1 / before->count + 1 / after->count);
    double difference = after->sum / after->count - before->sum / before->count;
    double excess = fmax(fabs(difference) - log1p(tolerance), 0);
    return copysign(sqrt((freedom - 0.5) * log1p(excess * excess / variance / freedom)),
                    difference);
}

double evidence_needed(size_t tests)
{
    double evidence = 3;
    while (erfc(evidence / G_SQRT2) * (double)tests > FALSE_ALARM_RATE)
        evidence += 0.02;
    return evidence;
}
