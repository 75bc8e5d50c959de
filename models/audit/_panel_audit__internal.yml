models:
  - name: int_accept_rule
    description: >-
      One row per panel, band and slice: the rule for what to accept.
  - name: int_accepted
    description: >-
      One row per panel and question whose answer int_accept_rule accepts, with the bound of its certificate.
  - name: int_band_reasons
    description: >-
      One row per row of int_accept_rule: its verdict in words, and where it is open, the cheapest way to
      settle it.
  - name: int_label_budgets
    description: >-
      One row per row of int_accept_rule: where its verdict is open for want of labels, how many would settle
      it.
  - name: int_member_accuracy
    description: >-
      One row per member of a panel: how it does beside the panel's own answer, with each label at its weight.
  - name: int_panel_totals
    description: >-
      One row per panel: its majority beside its best member and a constant guess, and its mix of votes.
  - name: int_quintile_doubts
    description: >-
      One row per panel or pool, ranking and quintile: what the ladder's interval does not allow for.
  - name: int_vote_counts
    description: >-
      One row per panel, number of votes, band and slice: the plain counts.
  - name: int_good_labels
    description: >-
      One row per task class with fixed options or a scale: its good label, and the outcome that stands for it.
  - name: int_label_aims
    config: {materialized: ephemeral}
    description: >-
      One row per task class in which more labels may let more items be accepted: where they promise the most.
  - name: int_score_needs
    config: {materialized: ephemeral}
    description: >-
      One row per panel with systems' scores or a leaderboard: what more labels would do for their intervals.
  - name: int_leading_panels
    config: {materialized: ephemeral}
    description: >-
      One row per task class with a panel: the one that its decision and its systems' scores go by.
