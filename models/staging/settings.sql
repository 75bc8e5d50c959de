-- One row: the build's variables and folders, for the Python models, which cannot read them.
select
    {{ var('seed') }}::bigint as seed,
    {{ var('n_bootstrap') }}::integer as n_bootstrap,
    {{ var('n_permutations') }}::integer as n_permutations,
    {{ var('n_flip_draws') }}::integer as n_flip_draws,
    {{ var('n_selection_draws') }}::integer as n_selection_draws,
    {{ var('flip_rate') }}::double as flip_rate,
    {{ var('confidence_threshold') }}::double as confidence_threshold,
    {{ var('min_category_size') }}::integer as min_category_size,
    {{ var('min_precision') }}::double as min_precision,
    {{ var('apply_reviews') }}::boolean as apply_reviews,
    {{ sql_text(project_folder()) }} as project_folder,
    -- A command names the collections here. Under dbt, PANEL_AUDIT_COLLECTIONS does.
    {{ sql_text(tojson(var('collection_folders', none))) }} as collection_folders
