-- Stored functions for intervals and verdicts. They say `case`, since older clients cannot call a stored `if`.

-- A sum of doubles differs in its last bits with the order of the rows. Ten significant digits of `fsum` do not.
create or replace macro internal.stable(value) as printf('%.9e', value::double)::double;

create or replace macro internal.z95() as 1.959963984540054::double;

-- The normal quantile with this much above it, for a tail of 2.5% or less: Acklam's approximation, good to 1e-8.
create or replace macro internal.acklam(q) as
(
    (((7.784894002430293e-3 * q + 3.223964580411365e-1) * q + 2.400758277161838) * q + 2.549732539343734) * q * q
    - 4.374664141464968 * q - 2.938163982698783
)
/ ((((7.784695709041462e-3 * q + 3.224671290700398e-1) * q + 2.445134137142996) * q + 3.754408661907416) * q + 1);

create or replace macro internal.z_quantile(tail) as
case when tail >= 0.025 then internal.z95() else internal.acklam(sqrt(-2 * ln(tail))) end;

-- Student's quantile, from the normal one with the same tail. Past two degrees of freedom, a Cornish-Fisher series.
create or replace macro internal.t_quantile(tail, z, df) as
case
    when df = 1 then 1 / tan(pi() * tail)
    when df = 2 then (1 - 2 * tail) / sqrt(2 * tail * (1 - tail))
    when df > 2
        then
            z + (pow(z, 3) + z) / (4 * df)
            + (5 * pow(z, 5) + 16 * pow(z, 3) + 3 * z) / (96 * pow(df, 2))
            + (3 * pow(z, 7) + 19 * pow(z, 5) + 17 * pow(z, 3) - 15 * z) / (384 * pow(df, 3))
            + (79 * pow(z, 9) + 776 * pow(z, 7) + 1482 * pow(z, 5) - 1920 * pow(z, 3) - 945 * z) / (92160 * pow(df, 4))
end;

-- A sample in few groups counts as smaller by this factor (Korn and Graubard). With one group, the factor is 0.
create or replace macro internal.group_shrinkage(tail, z, n_groups) as
case when n_groups is null then 1 else coalesce(pow(z / internal.t_quantile(tail, z, n_groups - 1), 2), 0) end;

-- The quantile of χ², from the normal one with the same tail. Past two degrees of freedom, it too is a series.
create or replace macro internal.chi2_quantile(tail, z, df) as
case
    when df = 1 then pow(internal.z_quantile(tail / 2), 2)
    when df = 2 then -2 * ln(tail)
    when df > 2
        then
            df + z * sqrt(2 * df) + 2 * (z * z - 1) / 3
            + (pow(z, 3) - 7 * z) / (9 * sqrt(2 * df))
            - (6 * pow(z, 4) + 14 * z * z - 32) / (405 * df)
            + (9 * pow(z, 5) + 256 * pow(z, 3) - 433 * z) / (4860 * df * sqrt(2 * df))
end;

-- These two call no other function, so that they work wherever the warehouse is attached.
{% for name, sign, edge, bound in [('wilson_low', '-', '0', 0), ('wilson_high', '+', 'n', 1)] %}
    create or replace macro {{ name }}(k, n, z := 1.959963984540054::double) as
    case
        when k = {{ edge }} and n > 0 then {{ bound }}
        else (k + z * z / 2 {{ sign }} z * sqrt(k::double * (n - k) / nullif(n, 0) + z * z / 4)) / (n + z * z)
    end;
{% endfor %}

create or replace macro internal.share_variance(rate) as rate * (1 - rate);

-- A few labels can miss a rare score at the far end of the scale. This is how far such scores could move a mean
-- that lies at this distance from that end, if n labels had a 2.5% chance of missing them all.
create or replace macro internal.least_margin(distance, n) as distance * (1 - pow(0.025, 1 / n));

-- The lower limit of a / b by MOVER (Zou and Donner 2008), where r is the correlation of the two estimates.
-- The root is written so that it stays defined where b is 0. The upper limit is one over the lower limit of b / a.
create or replace macro internal.ratio_root(low_term, high_term, cross_term) as
case
    when low_term = 0 then 0
    else low_term / (cross_term + sqrt(greatest(cross_term * cross_term - low_term * high_term, 0)))
end;

create or replace macro internal.ratio_low(a, a_low, b, b_high, r) as
internal.ratio_root(a_low * (2 * a - a_low), b_high * (2 * b - b_high), a * b - r * (a - a_low) * (b_high - b));

create or replace macro internal.verdict(precision_low, precision_high, min_precision) as
case
    when precision_low >= min_precision then 'certify'
    when precision_high < min_precision then 'escalate'
    else 'inconclusive'
end;

-- The sample in which an interval clears the limit four times in five; 0.8416 is the normal quantile for that.
create or replace macro internal.powered_size(rate, rate_limit, z) as
pow((z * sqrt(rate_limit * (1 - rate_limit)) + 0.8416 * sqrt(rate * (1 - rate))) / nullif(rate - rate_limit, 0), 2);

-- A rate from few labels may be far from the limit by luck, so a plan adds some labels that lie on it.
create or replace macro internal.cautious_rate(rate, n, rate_limit, n_added) as
rate + (rate_limit - rate) * least(n_added / (n + n_added), 1 / 3);

create or replace macro internal.size_to_settle(rate, n, rate_limit, z) as
internal.powered_size(internal.cautious_rate(rate, n, rate_limit, 10), rate_limit, z);

-- The test that allows repeated looks compares an error at the limit with errors at these four shares of the limit.
{% set shares = ['0.2::double', '0.4::double', '0.6::double', '0.8::double'] %}

-- The log likelihood ratio that one label adds on average, for an error at that share of the limit against the limit.
create or replace macro internal.gain(rate, rate_limit, share) as
rate * ln(share) + (1 - rate) * ln((1 - share * rate_limit) / (1 - rate_limit));

-- The mean of the four ratios. Where the true rate is the limit or more, the chance that it ever reaches 1 / risk is
-- at most the risk (Ville's inequality). The cap keeps it finite.
create or replace macro internal.evidence(rate, n, rate_limit) as
(
    0
    {% for share in shares %}
        + exp(least(n * internal.gain(rate, rate_limit, {{ share }}), 700))
    {% endfor %}
) / {{ shares | length }};

-- The evidence grows with the limit, so a search can go up in halving steps from one that fails.
create or replace macro internal.step_up(failing, step, rate, n, risk) as
case when internal.evidence(rate, n, failing + step) * risk >= 1 then failing else failing + step end;

-- The smallest limit that passes, rounded up.
create or replace macro internal.least_limit(rate, n, risk) as
pow(0.5, 30) + list_reduce(  -- noqa: PRS
    list_transform(range(31), lambda place: sign(place) * pow(0.5, place)),
    lambda failing, step: internal.step_up(failing, step, rate, n, risk)
);

-- The size at which a sum with this gain and spread for each label reaches the goal four times in five.
create or replace macro internal.size_to_reach(goal, gain, spread) as
case
    when gain > 0 then pow((0.8416 * spread + sqrt(pow(0.8416 * spread, 2) + 4 * gain * goal)) / (2 * gain), 2)
end;

-- The sample that passes four times in five, or null where none would. The best share must give three quarters
-- of the evidence, since its neighbours add the rest.
create or replace macro internal.size_to_certify(rate, rate_limit, risk) as
case
    when rate_limit > 0 and rate_limit < 1
        then list_min(list_transform(
            [{{ shares | join(', ') }}],
            lambda share: internal.size_to_reach(
                ln(3 / risk),
                internal.gain(rate, rate_limit, share),
                sqrt(internal.share_variance(rate))
                * (internal.gain(0, rate_limit, share) - internal.gain(1, rate_limit, share))
            )
        ))
end;

-- How much a sample of n with this seen rate must grow on average until it passes, if the coming labels have the
-- other rate. It is the evidence that is lacking over what a label adds (Wald's identity).
create or replace macro internal.growth_to_certify(seen_rate, n, coming_rate, rate_limit, risk) as
case
    when rate_limit > 0 and rate_limit < 1
        then list_min(list_transform(
            [{{ shares | join(', ') }}],
            lambda share: (ln(3 / risk) - n * internal.gain(seen_rate, rate_limit, share))
            / nullif(greatest(internal.gain(coming_rate, rate_limit, share), 0), 0)
        ))
end;

-- A rate is never rounded to none or all.
create or replace macro internal.percent(rate) as
case
    when rate > 0 and rate < 0.0005 then '<0.1%'
    when rate >= 0.9995 and rate < 1 then '>99.9%'
    else printf('%.1f%%', 100 * rate::double)
end;

create or replace macro internal.lift_in_words(lift, is_infinite) as
coalesce(printf('%,.2f', lift), case when is_infinite then 'infinite' else 'undefined' end);
