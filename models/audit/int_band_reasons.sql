-- One row per row of int_accept_rule: its verdict in words, and where it is open, the cheapest way to settle it.
{% set allowed = 'internal.percent(' ~ allowed_error() ~ ')' %}
{% set row = 'collection, task_class, panel, band, slice_kind, slice' %}

with first_golds as (
    select
        {{ row }},
        printf(
            'Under the labels before review, the error is %sbetween %s and %s.',
            coalesce(internal.percent(rate) || ', ', ''), internal.percent(low), internal.percent(high)
        ) as under_first_golds
    from {{ ref('int_error_estimates') }}
    where reading = 'first_gold' and scope = 'all'
),

sizes as (
    select distinct
        collection,
        task_class,
        panel,
        n_members = 1 as is_alone
    from {{ ref('panel_members') }}
),

phrases as (
    select
        *,
        if(is_alone, 'judge', 'panel') as who,
        if(is_alone, 'of this kind', 'with these votes') as like_these,
        -- The reason quotes the figure that decides: the lower end for an escalated row, and else the bound.
        if(
            verdict = 'escalate',
            'at least ' || internal.percent(standing.low),
            'at most ' || internal.percent(error_bound)
        ) as span,
        case
            when n_questions > 0 then printf('Wrong on %,d of %,d labelled items', n_wrong, n_questions)
            when n_disputed > 0 then 'No item has a label that stands'
        end
        || if(n_disputed > 0, printf(', and people left %,d in dispute', n_disputed), '')
        || case
            when span is null then ''
            when standing.rate is null then printf(' (on all %,d, %s)', standing.n_all, span)
            when internal.percent(standing.rate) = internal.percent(n_wrong / nullif(n_questions, 0))
                then printf(' (%s, %s)', internal.percent(standing.rate), span)
            else printf(' (of all %,d, about %s, and %s)', standing.n_all, internal.percent(standing.rate), span)
        end as evidence,
        list_transform(standing.unseen_strata[:3], lambda part: printf('%,d ', part.n_questions) || coalesce(
            nullif(concat_ws(
                ' ',
                'with ' || part.stratum.votes || ' votes',
                'where the ' || who || ' says "' || part.stratum.answer || '"',
                'in "' || part.stratum.category || '"',
                'from "' || part.stratum.system || '"',
                'with ' || ['low', 'middling', 'high'][part.stratum.confidence_third] || ' confidence',
                printf(
                    'from %d%% to %d%% down the sheet',
                    10 * (part.stratum.sheet_tenth - 1), 10 * part.stratum.sheet_tenth
                ),
                case when part.stratum.n_one_order > 0 then 'judged in one order only' end,
                case coalesce(part.stratum.gap, part.stratum.outside_runs)
                    when 'position' then 'away from the labelled rows'
                    when 'confidence' then 'at confidences that no label has'
                end
            ), ''),
            'others'
        )) as unseen_parts,
        list_bool_or(list_transform(
            standing.unseen_strata,
            lambda part: part.stratum.sheet_tenth is not null
            or 'position' in (part.stratum.gap, part.stratum.outside_runs)
        )) as is_unseen_by_place
    from {{ ref('int_label_budgets') }}
    inner join sizes using (collection, task_class, panel)
    left join first_golds using ({{ row }})
)

select
    {{ row }},
    concat_ws(
        ' ',
        case
            when is_constant
                then
                    coalesce(evidence || '. ', '')
                    || printf(
                        'The %s gives one answer to every item, so %s says nothing.',
                        who, if(is_alone, 'that answer', 'its agreement')
                    )
            when doubt = 'no_labels' and n_unlabelled = 0 then 'All these items are unresolved. Grade them.'
            when doubt = 'no_labels' then 'No item ' || like_these || ' has a label. Label some of them.'
            when verdict = 'certify' then evidence || ': within the ' || {{ allowed }} || ' allowed.'
            when verdict = 'escalate' then evidence || ': more than the ' || {{ allowed }} || ' allowed.'
            when doubt = 'not_reached' and band = last_band
                then evidence || ', but a system is accepted only once all the items ' || like_these || ' are.'
            when doubt = 'not_reached'
                then
                    evidence || ', but items with more ' || if(is_alone, 'confidence', 'votes')
                    || ' are not accepted yet. Settle those first.'
            when doubt = 'misread' then evidence || {{ misread_words() }}
            when doubt = 'lenient'
                then
                    evidence || ', but the ' || who || ' ' || leniency
                    || '. Its error may be low only because those are rare. Use stricter judges.'
            when doubt = 'one_label'
                then
                    evidence || ', but every label is the same. If a blank stands for another label, write that in. '
                    || 'If not, label some items that got another verdict.'
            when doubt = 'uncorrelated'
                then
                    evidence || ', but the ' || who || '''s scores are not shown to rise with people''s, so they may '
                    || 'be near only by the tolerance. Label more, or use judges that tell good items from bad.'
            when doubt = 'one_sided_review'
                then
                    evidence || ', but that rests on corrections, and no label was looked at again at random. '
                    || 'Review the random sample that `review export` mixes in.'
            when doubt = 'unresolved'
                then
                    evidence
                    || printf(', but %,d more are unresolved and could overturn that. Grade them.', n_unresolved)
            when doubt = 'too_few_checks'
                then evidence || ', which is not enough: too few labels were looked at again. Review more at random.'
            when doubt = 'uneven_band'
                then
                    evidence || printf(', but with exactly %d votes it is plainly wrong too often.', failing_votes)
                    || ' Use a smaller panel.'
            when doubt = 'too_few_groups' and n_groups_lacking is null
                then
                    evidence || ', since the labels crowd into a few groups, or a large group has hardly any. '
                    || 'Label items drawn at random from all the groups.'
            when doubt = 'too_few_groups'
                then
                    evidence || printf(
                        ': too few groups to tell (%d of the %d needed). ',
                        sparsest.n_labelled_groups::int, sparsest.n_groups_needed::int
                    ) || if(
                        sparsest.n_groups < {{ fewest_groups() }},
                        'Add items from more groups. Without a `group_id`, items with the same text are one.',
                        printf('Label at random, until %d more groups have labels.', n_groups_lacking::int)
                    )
            when doubt = 'riskier_rest'
                then
                    evidence || printf(
                        ', but the %,d unlabelled ones are of kinds that are wrong about %s of the time. '
                        || 'Send those to a person.',
                        n_unlabelled, internal.percent(unlabelled.seen_rate)
                    )
            when doubt = 'unseen' then evidence || '.'
            when doubt = 'too_near'
                then
                    evidence || ': too near the limit, the ' || {{ allowed }} || ' allowed, for more labels to be '
                    || 'likely to help. Improve the judges, or allow more error with `--max-error`.'
            else evidence || {{ unsettled_words(allowed ~ " || ' allowed'") }}
        end,
        case
            when n_questions > 0 and standing.unseen_rate > 0
                then printf(
                    'No %s speaks for %s of these items: %s%s.%s',
                    if(gold_review = 'sampled', 'checked label', 'label'), internal.percent(standing.unseen_rate),
                    array_to_string(unseen_parts, '; '),
                    if(
                        len(standing.unseen_strata) > 3,
                        printf('; and %,d more such', len(standing.unseen_strata) - 3), ''
                    ),
                    if(doubt = 'unseen', ' Label a random sample of those.', '')
                )
        end,
        case
            when doubt = 'unseen' and is_unseen_by_place
                then 'If the labelled rows were drawn at random, say so instead: import with `--random-labels`.'
        end,
        case when not is_taken_out then {{ budget_words() }} end,
        case
            when not is_taken_out then null
            when among_certified.is_doubtful
                then printf(
                    'These are not accepted: those that would be are wrong about %s of the time.',
                    internal.percent(among_certified.worst_rate)
                )
            when slice_kind = 'answer'
                then printf(
                    'These are not accepted until %d of them have a label.', {{ fewest_labels_of_an_answer() }}
                )
            else 'These are not accepted until some of them have a label.'
        end,
        case
            when verdict = 'escalate' and slice_kind != 'all' and not among_certified.is_taken_out
                then 'The errors lie mostly with answers that are not accepted anyway.'
        end,
        under_first_golds
    ) as reason
from phrases
