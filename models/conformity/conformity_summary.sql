-- One row per arm, over all models.
{{ conformity_counts(ref('int_exposures'), 'collection, task_class, arm') }}
