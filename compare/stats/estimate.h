/* An estimate with Student's t uncertainty. */
#ifndef UTC_ESTIMATE_H
#define UTC_ESTIMATE_H

struct estimate {
    double value, error; /* the standard error; NAN if there is no estimate */
    double freedom;      /* its degrees of freedom */
};

/* Two-sided, against 0. 1 if there is no estimate. */
double estimate_pvalue(struct estimate estimate);
/* Half the width of the interval that covers 1 - alpha. */
double estimate_reach(struct estimate estimate, double alpha);
/* The size that a two-sided test at alpha finds four times in five. */
double estimate_detectable(struct estimate estimate, double alpha);

#endif
