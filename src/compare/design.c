#include "compare/design.h"

#include "base/each.h"
#include "base/error.h"

const Design *design_of(const CompareSettings *settings)
{
    static const Design *const designs[] = {[DESIGN_SEQUENTIAL] = &sequential_design,
                                            [DESIGN_FIXED] = &fixed_design,
                                            [DESIGN_RANKING] = &ranking_design,
                                            [DESIGN_PLACING] = &placing_design};
    return designs[settings->design];
}

StoppingRule design_ranking_rule(StoppingRule rule, guint variants)
{
    rule.alpha /= variants * (variants - 1.0) / 2;
    while (interval_sequential_rank(rule.least_blocks, rule.alpha) < 2) /* so that one stray run hides nothing */
        rule.least_blocks++;
    return rule;
}

StoppingRule design_rule(const Plan *plan)
{
    StoppingRule rule = plan->compare.stop;
    rule.blocks = plan->runs;
    if (design_of(&plan->compare)->ranks)
        return design_ranking_rule(rule, plan->scenarios->len);
    guint pairs = 0;
    FOR_EACH (Group, group, plan->groups)
        pairs += design_of(&plan->compare)->judges_all ? group->variants->len - 1 : 1;
    rule.alpha /= MAX(pairs, 1);
    return rule;
}

gboolean design_check_requirement(const Plan *plan, GError **error)
{
    if (!plan_compares(plan) || plan->compare.stop.requirement == REQUIRE_NOTHING ||
        design_of(&plan->compare)->judges_all)
        return TRUE;
    FOR_EACH (Group, group, plan->groups)
        for (guint i = 2; i < group->variants->len; i++)
            if (!((const Scenario *)group->variants->pdata[i])->is_control)
                return fail_input(error, "a fixed design judges only its first two variants, so --require would say "
                                         "nothing of the others; compare two at a time, or leave out --fixed");
    return TRUE;
}

void pair_withhold(const Comparison *comparison, Pair *pair, gboolean call, gboolean proof, Doubt doubt)
{
    gboolean was_answered = question_is_answered(&comparison->rule, pair->call, pair->proof);
    if (call)
        pair->call = CALL_UNRESOLVED;
    if (proof)
        pair->proof = PROOF_UNDECIDED;
    if (was_answered && !question_is_answered(&comparison->rule, pair->call, pair->proof))
        pair->doubt = doubt;
}
