-- One row per row of int_band_verdicts: its verdict in words.
{% set allowed = "internal.percent(1 - " ~ var('min_precision') ~ ")" %}

with phrases as (
    select
        *,
        printf('between %s and %s', internal.percent(low), internal.percent(high)) as span,
        case when n_questions > 0 then printf('Wrong on %,d of %,d labelled questions', n_wrong, n_questions) end
        || case
            when span is null then ''
            when rate is null then printf(' (on all %,d, %s)', n_all, span)
            when internal.percent(rate) = internal.percent(n_wrong / n_questions)
                then printf(' (%s, %s)', internal.percent(rate), span)
            else printf(' (weighted to all %,d: %s, %s)', n_all, internal.percent(rate), span)
        end as evidence,
        list_transform(unseen_strata[:3], lambda part: printf('%,d ', part.n_questions) || concat_ws(
            ' ',
            'with ' || part.stratum.votes || ' votes',
            'where the panel says "' || part.stratum.answer || '"',
            'in "' || part.stratum.category || '"',
            'from "' || part.stratum.system || '"',
            if(coalesce(part.stratum.answer, part.stratum.category, part.stratum.system) is null, 'others', null)
        )) as unseen_parts
    from {{ ref('int_band_verdicts') }}
)

select
    collection,
    task_class,
    panel,
    votes_from,
    slice_kind,
    slice,
    concat_ws(
        ' ',
        case
            when is_constant
                then
                    coalesce(evidence || '. ', '')
                    || 'The panel gives one answer to every question, so its agreement says nothing.'
            when doubt = 'no_labels' and n_unlabelled = 0 then 'All these questions are unresolved. Grade them.'
            when doubt = 'no_labels' then 'No labelled question has these votes. Label some of them.'
            when verdict = 'certify' then evidence || ': within the ' || {{ allowed }} || ' allowed.'
            when verdict = 'escalate' then evidence || ': more than the ' || {{ allowed }} || ' allowed.'
            when doubt = 'misread' then evidence || {{ misread_words() }}
            when doubt = 'lenient'
                then
                    evidence || ', but the panel ' || leniency
                    || '. Its error may be low only because those are rare.'
            when doubt = 'one_sided_review'
                then
                    evidence || ', but that rests on corrections, and no gold was looked at again at random. '
                    || 'Review the random sample that `review export` mixes in.'
            when doubt = 'unresolved'
                then
                    evidence
                    || printf(', but %,d more are unresolved and could overturn that. Grade them.', n_unresolved)
            when doubt = 'too_few_checks'
                then evidence || ', which is not enough: too few golds were looked at again. Review more at random.'
            when doubt = 'uneven_band'
                then evidence || printf(', but with exactly %d votes it is plainly wrong too often.', failing_votes)
            when doubt = 'too_few_groups'
                then
                    evidence || printf(
                        ': too few groups to tell (%d). %s questions from more groups.',
                        n_labelled_groups::int, if(n_groups < {{ fewest_groups() }}, 'Add', 'Label')
                    )
            when doubt = 'unseen' then evidence || '.'
            else evidence || {{ unsettled_words(allowed ~ " || ' allowed'") }}
        end,
        case
            when n_questions > 0 and unseen_rate > 0
                then printf(
                    'No %s speaks for %s of these questions: %s%s.%s',
                    if(gold_review = 'sampled', 'checked gold', 'label'), internal.percent(unseen_rate),
                    array_to_string(unseen_parts, '; '),
                    if(len(unseen_strata) > 3, printf('; and %,d smaller parts', len(unseen_strata) - 3), ''),
                    if(doubt = 'unseen', ' Label a random sample of those.', '')
                )
        end,
        {{ budget_words() }},
        printf(
            'Under the first golds the error is %sbetween %s and %s.',
            coalesce(internal.percent(first_rate) || ', ', ''),
            internal.percent(first_low), internal.percent(first_high)
        )
    ) as reason
from phrases
