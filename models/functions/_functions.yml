models:
  - name: int_statistics
    description: Stored functions for intervals, quantiles and verdicts.
    config:
      meta:
        functions:
          wilson_low: The lower end of the Wilson interval for k of n, at 95% unless z is given.
          wilson_high: The upper end of that interval.
