/* The measurements behind each claim's outcome, and beside each figure, in words. */
#ifndef GLC_LAB_PAPERS_CAO2007_EVIDENCE_H
#define GLC_LAB_PAPERS_CAO2007_EVIDENCE_H

#include "lab/papers/paper.h"

sentence explain_total_cost(const study *s, const claim *c);
sentence explain_growth(const study *s, const claim *c);
sentence explain_clustering_cost(const study *s, const claim *c);
sentence explain_readback(const study *s, const claim *c);
sentence explain_rates_by_k(const study *s, const claim *c);
sentence explain_ssq(const study *s, const claim *c);
sentence explain_stream_time(const study *s, const claim *c);
sentence explain_block_sizes(const study *s, const claim *c);

sentence remark_on_cpu_today(const study *s);
sentence remark_on_depth(const study *s);
sentence remark_on_clustream(const study *s);

#endif
